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

/// The channels that are lit in the middle of the window, as 0xRGB.
static int colour(void) {
    bitmap middle = desktop_grab(DESKTOP_WIDTH / 2 - 8, TOP + HEIGHT / 6, 16, 16);
    int lit = 0;
    for (int i = 0; i < 16 * 16 * 4; i++)
        lit |= i % 4 < 3 && middle.pixels[i] > 8 ? 0x100 >> i % 4 * 4 : 0;
    free(middle.pixels);
    return lit;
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

static void start_set(char address[32]) {
    assert_runs("mkdir -p set; rm -f set.log; xdotool mousemove %d %d", DESKTOP_WIDTH / 2,
                DESKTOP_HEIGHT / 2);
    write_text("set/a.toml", FLAT("00ff00"));
    write_text("set/b.toml", FLAT("0000ff"));
    WAIT_UNTIL(colour() == 0);
    player = start_process(
        "exec kiln set --size 320x180 --set scale=0.2 --set crossfade=0.1 --set osc=0 2>set.log");
    WAIT_UNTIL(colour() == 0x010);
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
    start_set(address);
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

TEST(a_display_that_is_not_there_is_refused) {
    assert_non_null(strstr(assert_runs("kiln info --json")->out, "\"size\":[480,270]"));
    assert_exits(1, "there is no display 1", "kiln reef --set display=1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_is_the_same_in_any_range_and_from_a_windows_file),
        cmocka_unit_test(settings_and_the_seed_act_as_edits),
        cmocka_unit_test(a_song_alone_plays_the_shipped_presets),
        cmocka_unit_test(presets_are_listed_described_and_copied_out_without_loss),
        cmocka_unit_test_teardown(keys_and_osc_run_a_set_and_a_typo_does_not_stop_it, stop_set),
        cmocka_unit_test(a_display_that_is_not_there_is_refused),
    };
    return cmocka_run_group_tests(tests, start_desktop, stop_desktop);
}
