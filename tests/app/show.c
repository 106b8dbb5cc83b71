#include "support/desktop.h"
#include "support/presets.h"

#include <signal.h>

#define VOXEL "[voxel]\ngrid = 16\nrules = ['coral']\nseed_radius = 1\n"
#define FLAT(color) VOXEL "[palette]\nstops = [{ at = 0, color = '#" color "' }]\n[params]\ndistance = 2\n"
#define RENDER "KILN_VALIDATE=0 kiln render --size 48x32 --set samples=1 "

enum {
    WIDTH = 320,
    HEIGHT = 180,
    LEFT = (DESKTOP_WIDTH - WIDTH) / 2,
    TOP = (DESKTOP_HEIGHT - HEIGHT) / 2
};

static pid_t player;

TEST(a_frame_is_the_same_in_any_range_and_from_a_windows_file) {
    write_text("a.toml",
               VOXEL "[params]\nreseed = 'beat'\nyaw = { rate = '1 + population' }\nhue = 'hash(time)'\n"
                     "[smoothing]\nhue = 0.3\n");
    assert_runs("printf '\\357\\273\\277' >w.toml; sed 's/$/\\r/' a.toml >>w.toml");
    assert_runs(RENDER "a.toml --fps 5 --frames 0-6 -o all.#.png");
    assert_runs(RENDER "w.toml --fps 5 --frames 6-6 -o one.#.png");
    assert_runs("cmp all.6.png one.6.png && ! cmp -s all.5.png all.6.png");
}

TEST(moving_pictures_take_fewer_samples_than_a_still) {
    bool software =
        strstr(assert_runs("echo 'print(kiln.device().software)' >ask.lua && kiln run ask.lua")->out, "true");
    write_text("a.toml", VOXEL "[params]\nyaw = 'time'\n");
    assert_runs("KILN_VALIDATE=0 kiln render a.toml --size 48x32 --frames 0-2 -o moving.#.png");
    assert_runs("KILN_VALIDATE=0 kiln render a.toml --size 48x32 --frames 2 -o still.png");
    assert_runs(RENDER "a.toml --set samples=%d --frames 2-2 -o piece.#.png", software ? 1 : 4);
    assert_runs("cmp moving.2.png piece.2.png && ! cmp -s moving.2.png still.png");
}

TEST(settings_and_the_seed_act_as_edits) {
    write_text("a.toml", VOXEL);
    write_text("b.toml", VOXEL "[generator]\nseed = 5\n[params]\nyaw = 1\nfov = 0.5\n");
    assert_runs(RENDER "a.toml --seed 5 --set 'yaw=1 + time' --set fov=0.5 -o a.png");
    assert_runs(RENDER "b.toml -o b.png && cmp a.png b.png");
    assert_exits(2, "did you mean 'brightness'?", RENDER "a.toml --set brigtness=2 -o c.png");
    assert_exits(2, "unknown name 'tim'", RENDER "a.toml --set yaw=tim -o c.png");
    assert_exits(2, "no setting called 'hue'", RENDER "--set hue=1 -o c.png");
}

TEST(a_song_alone_plays_the_shipped_presets) {
    assert_runs("ffmpeg -v error -f lavfi -i sine=60:d=1 song.wav");
    assert_runs(RENDER "song.wav --set grid=32 --frames 9-9 -o a.png");
    assert_runs(RENDER "--audio song.wav --set grid=32 --frames 9-9 -o b.png && cmp a.png b.png");
    assert_exits(1, "absent.flac", RENDER "reef --audio absent.flac -o c.png");
}

TEST(presets_are_listed_described_and_copied_out_without_loss) {
    assert_non_null(strstr(assert_runs("kiln presets")->out, "reef "));
    assert_non_null(
        strstr(assert_runs("kiln info reef --json")->out, "{\"kind\":\"preset\",\"name\":\"Reef\""));
    assert_runs("kiln presets -o mine && diff -r mine " KILN_SOURCE
                "/presets && echo edited >mine/reef.toml");
    assert_exits(1, "is there already", "kiln presets reef -o mine/reef.toml");
    assert_true(file_holds("mine/reef.toml", "edited"));
    assert_exits(1, "mine/reef.toml:1:", "kiln info mine");
    assert_exits(1, "no presets", "mkdir empty && " RENDER "empty -o a.png");
    write_text("a.toml", VOXEL "[params]\nkey = 2\n");
    assert_exits(0, "a.toml:6: key does nothing under glow", "kiln info a.toml");
}

/// As 0xRGB. Frees the pixels.
static int lit_channels(bitmap picture) {
    int lit = 0;
    for (int i = 0; i < picture.width * picture.height * 4; i++)
        lit |= i % 4 < 3 && picture.pixels[i] > 8 ? 0x100 >> i % 4 * 4 : 0;
    free(picture.pixels);
    return lit;
}

/// Of the middle of the window, which is below the hint and above an error.
static int colour(void) {
    return lit_channels(desktop_grab(DESKTOP_WIDTH / 2 - 8, DESKTOP_HEIGHT / 2 - 8, 16, 16));
}

/// Whether there is red in the corner, as there is in an error's text.
static bool error_shows(void) {
    bitmap corner = desktop_grab(LEFT, TOP + HEIGHT - 40, 100, 40);
    bool red = false;
    for (int i = 0; i < 100 * 40; i++)
        red |= corner.pixels[(size_t)4 * i] > 200;
    free(corner.pixels);
    return red;
}

/// Plays until the picture has the colour `first`, and gives the address for OSC.
static void start_player(const char *arguments, int first, char address[32]) {
    assert_runs("rm -f set.log; xdotool mousemove %d %d", DESKTOP_WIDTH / 2, DESKTOP_HEIGHT / 2);
    WAIT_UNTIL(colour() == 0);
    char command[512];
    snprintf(command, sizeof command, "exec env %s --size 320x180 --set scale=0.2 --set osc=0 2>set.log",
             arguments);
    player = start_process(command);
    WAIT_UNTIL(colour() == first);
    assert_int_equal(sscanf(strstr(shell("cat set.log")->out, "127.0.0.1:"), "%31s", address), 1);
}

static int stop_set(void **state) {
    (void)state;
    int status = player ? finish_process(player, SIGTERM) : 0;
    player = 0;
    return status;
}

#define SEND(packet) send_packet(address, packet, sizeof(packet) - 1)

TEST(keys_and_osc_run_a_set_and_a_typo_does_not_stop_it) {
    char address[32];
    assert_runs("mkdir set");
    write_text("set/a.toml", FLAT("00ff00"));
    write_text("set/b.toml", FLAT("0000ff"));
    start_player("kiln set --set crossfade=0.1", 0x010, address);
    assert_runs("xdotool key Right");
    WAIT_UNTIL(colour() == 0x001);
    assert_runs("xdotool key b");
    WAIT_UNTIL(colour() == 0);
    SEND("/kiln/blackout\0\0,i\0\0\0\0\0\0");
    SEND("/kiln/previous\0\0,f\0\0\x3F\x80\0\0");
    SEND("/kiln/previous\0\0,f\0\0\0\0\0\0");
    WAIT_UNTIL(colour() == 0x010);
    SEND("nonsense");
    SEND("/kiln/param/hew\0,f\0\0\0\0\0\0");
    WAIT_UNTIL(file_holds("set.log", "no parameter 'hew'"));
    SEND("/kiln/param/saturation\0\0,s\0\0"
         "0*time\0\0");
    WAIT_UNTIL(colour() == 0x111);
    SEND("/kiln/release\0\0\0,\0\0\0");
    WAIT_UNTIL(colour() == 0x010 && !error_shows());

    write_text("set/a.toml", FLAT("00ff00") "yaw = 'tmie'");
    WAIT_UNTIL(error_shows());
    assert_true(file_holds("set.log", "set/a.toml:9: yaw: unknown name 'tmie'"));
    assert_int_equal(colour(), 0x010);
    write_text("set/a.toml", FLAT("00ffff"));
    WAIT_UNTIL(colour() == 0x011 && !error_shows());
    // Fades cannot wait for time that is paused.
    assert_runs("xdotool key space b");
    WAIT_UNTIL(colour() == 0);
    SEND("/kiln/blackout\0\0,\0\0\0");
    SEND("/kiln/preset\0\0\0\0,s\0\0b\0\0\0");
    WAIT_UNTIL(colour() == 0x001);
}

/// Its last picture, drawn with no window, no socket and no sound.
static int replayed_colour(const char *recording) {
    assert_int_equal(stop_set(NULL), 0);
    assert_exits(0, "matches: ", RENDER "%s --frames 9999 -o end.png", recording);
    return lit_channels(read_png("end.png"));
}

TEST(a_set_replays_its_keys_and_osc_and_its_presets_as_they_were_edited) {
    char address[32];
    assert_runs("mkdir kept");
    write_text("kept/a.toml", FLAT("00ff00"));
    write_text("kept/b.toml", FLAT("0000ff"));
    write_text("kept/c.toml", FLAT("ff0000"));
    start_player("kiln kept --set crossfade=0 --record set.krec", 0x010, address);
    assert_runs("xdotool key t Right");
    WAIT_UNTIL(colour() == 0x001);
    SEND("/kiln/next\0\0,\0\0\0");
    WAIT_UNTIL(colour() == 0x100);
    write_text("kept/c.toml", FLAT("ff00ff") "yaw = 'tmie'");
    WAIT_UNTIL(error_shows());
    write_text("kept/c.toml", FLAT("ff00ff"));
    WAIT_UNTIL(colour() == 0x101);
    write_text("kept/d.toml", FLAT("ffff00"));
    assert_runs("rm kept/a.toml");
    WAIT_UNTIL(file_holds("set.log", "loaded kept/d.toml"));
    SEND("/kiln/next\0\0,\0\0\0");
    WAIT_UNTIL(colour() == 0x110);
    assert_runs("mv kept gone");
    assert_int_equal(replayed_colour("set.krec"), 0x110);
}

/// Green while `condition` holds, and otherwise blue.
#define LAMP(condition) \
    FLAT("0000ff") "palette_mix = '" condition "'\n[palette_b]\nstops = [{ at = 0, color = '#00ff00' }]\n"

TEST(latency_shifts_the_beat_and_taps_replace_the_tempo) {
    char address[32];
    write_text("a.toml", LAMP("abs(mod(bar - 2 * time, 1) - 0.5) < 0.01 && tempo == 120"));
    start_player("kiln a.toml --set latency=0.25", 0x010, address);
    assert_runs("xdotool key bracketright");
    WAIT_UNTIL(colour() == 0x001);
    SEND("/kiln/latency\0\0\0,f\0\0\xBE\x80\0\0");
    WAIT_UNTIL(colour() == 0x010);
    WAIT_UNTIL(shell("xdotool key t")->status == 0 && colour() == 0x001);
    SEND("/kiln/auto_tempo\0\0\0\0,\0\0\0");
    WAIT_UNTIL(colour() == 0x010);
}

TEST(a_live_input_reaches_the_expressions) {
    char address[32];
    write_text("a.toml", LAMP("bass_raw > 10 * treb_raw && bass > 0.5"));
    assert_runs("mkfifo heard");
    pid_t tone =
        start_process("exec ffmpeg -v quiet -nostdin -f lavfi -i sine=60 -ar 48000 -ac 2 -f f32le -y heard");
    start_player(
        "SDL_AUDIODRIVER=disk SDL_DISKAUDIOFILEIN=heard kiln a.toml --set input=default --record in.krec",
        0x010, address);
    finish_process(tone, SIGKILL);
    WAIT_UNTIL(colour() == 0x001);
    assert_int_equal(replayed_colour("in.krec"), 0x001);
    assert_runs(
        RENDER
        "in.krec --fps 4 -o in.####.png && test $(cksum in.*.png | cut -d' ' -f1 | sort -u | wc -l) -gt 1");
}

/// A strobe is white or black, unless it is held down.
static bool strobe_is_dimmed(void) {
    bitmap middle = desktop_grab(DESKTOP_WIDTH / 2, DESKTOP_HEIGHT / 2, 1, 1);
    bool dimmed = middle.pixels[1] > 30 && middle.pixels[1] < 200;
    free(middle.pixels);
    return dimmed;
}

TEST(flashes_are_limited_unless_that_is_turned_off) {
    char address[32];
    write_text("a.toml", "[voxel]\ngrid = 16\nseed_fill = 1\n[params]\nstep_rate = 0\ndistance = 0\n"
                         "saturation = 0\nbrightness = '100 * (hash(time) > 0.5)'");
    start_player("KILN_VALIDATE=0 kiln a.toml --set hud=off", 0x111, address);
    WAIT_UNTIL(strobe_is_dimmed());
    assert_int_equal(stop_set(state), 0);
    start_player("KILN_VALIDATE=0 kiln a.toml --set hud=off --set limit_flashes=off", 0x111, address);
    for (int flash = 0; flash < 12; flash++) {
        WAIT_UNTIL(colour() == 0);
        WAIT_UNTIL(colour() != 0);
        assert_false(strobe_is_dimmed());
    }
}

TEST(a_display_that_is_not_there_is_refused) {
    assert_non_null(strstr(assert_runs("kiln info --json")->out, "\"size\":[480,270]"));
    assert_exits(1, "there is no display 1", "kiln reef --set display=1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_is_the_same_in_any_range_and_from_a_windows_file),
        cmocka_unit_test(moving_pictures_take_fewer_samples_than_a_still),
        cmocka_unit_test(settings_and_the_seed_act_as_edits),
        cmocka_unit_test(a_song_alone_plays_the_shipped_presets),
        cmocka_unit_test(presets_are_listed_described_and_copied_out_without_loss),
        cmocka_unit_test_teardown(keys_and_osc_run_a_set_and_a_typo_does_not_stop_it, stop_set),
        cmocka_unit_test_teardown(a_set_replays_its_keys_and_osc_and_its_presets_as_they_were_edited,
                                  stop_set),
        cmocka_unit_test_teardown(latency_shifts_the_beat_and_taps_replace_the_tempo, stop_set),
        cmocka_unit_test_teardown(a_live_input_reaches_the_expressions, stop_set),
        cmocka_unit_test_teardown(flashes_are_limited_unless_that_is_turned_off, stop_set),
        cmocka_unit_test(a_display_that_is_not_there_is_refused),
    };
    return cmocka_run_group_tests(tests, start_desktop, stop_desktop);
}
