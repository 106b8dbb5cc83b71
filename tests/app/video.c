#include "support/drums.h"
#include "support/program.h"

#include <signal.h>

#define RENDER "kiln render corner.lua --size 33x19 --set samples=1 --set validate=off "
#define RENDER_PRESET "kiln render cube.toml --size 33x19 --set samples=1 --audio=-a:song.wav --fps 29.97 "

enum {
    RATE = 48000
};

/// Each sample of the song is its own time.
static int set_up(void **state) {
    static float ramp[RATE * 9 / 10];
    enter_home(state);
    for (size_t i = 0; i < sizeof ramp / sizeof *ramp; i++)
        ramp[i] = (float)i / RATE;
    assert_runs("mv %s ./-a:song.wav", write_wav("ramp.wav", ramp, sizeof ramp / sizeof *ramp, RATE, 1));
    write_text("corner.lua",
               "kiln.sky:set{ hidden = true }\n"
               "function kiln.draw()\n"
               "  local width, height = kiln.hud:size()\n"
               "  kiln.hud:rect{ x = width / 2, y = height / 2, width = width, height = height,\n"
               "                 color = { kiln.time() * 5 % 1, 1, 0 } }\n"
               "end\n");
    write_text("cube.toml", "system = 'voxel'\n[voxel]\ngrid = 16\nrules = ['coral']\n[params]\n"
                            "step_rate = 20\nyaw = 'time + bar_phase'\nbrightness = '1 + bass'\n"
                            "[smoothing]\nyaw = 0.2\n");
    return 0;
}

static const char *probe(const char *path, const char *entries) {
    return assert_runs("ffprobe -v error -show_entries stream=%s -of csv=p=0 file:%s", entries, path)->out;
}

TEST(an_mp4_lasts_as_long_as_its_song_and_is_tagged) {
    assert_exits(0, "34x20", RENDER "--audio=-a:song.wav --output=-b:video.MP4");
    assert_string_equal(probe("-b:video.MP4", "codec_name,width,height,pix_fmt,color_range,color_space,"
                                              "color_transfer,color_primaries,duration"),
                        "h264,34,20,yuv420p,tv,bt709,bt709,bt709,0.900000\naac,0.900000\n");
}

TEST(a_piece_has_its_own_frames_and_sound) {
    assert_runs(RENDER "--audio=-a:song.wav --frames 6-11 --fps 10 -o piece.mov");
    assert_string_equal(probe("piece.mov", "codec_name,width,height,pix_fmt,color_space,nb_frames"),
                        "prores,33,19,yuva444p12le,bt709,6\npcm_s24le,28800\n");
    assert_runs("ffmpeg -i piece.mov -f f32le piece.raw -frames 1 -pix_fmt rgba piece.png");
    FILE *file = fopen("piece.raw", "rb");
    int frame = RATE * 6 / 10;
    for (float sample; fread(&sample, sizeof sample, 1, file) == 1; frame++)
        assert_near(sample, frame < RATE * 9 / 10 ? (double)frame / RATE : 0, 1e-6);
    fclose(file);
    assert_int_equal(frame, RATE * 12 / 10);
    bitmap first = read_png("piece.png");
    assert_int_equal(first.pixels[3], 0);
    assert_int_equal(first.pixels[33 * 19 * 4 - 1], 255);
    free(first.pixels);
}

TEST(pieces_drawn_by_gnu_parallel_equal_the_whole) {
    assert_runs(RENDER_PRESET "--seconds 0.4 -o whole.y4m");
    assert_string_equal(probe("whole.y4m", "r_frame_rate"), "30000/1001\n");
    assert_runs("parallel " RENDER_PRESET "--frames {} -o piece{#}.y4m ::: 0-4 5-11");
    assert_runs("printf 'file %%s\\n' piece?.y4m > pieces.txt && ffmpeg -f concat -i pieces.txt -f rawvideo "
                "joined.raw && ffmpeg -i whole.y4m -f rawvideo whole.raw -f framemd5 sums.txt && "
                "cmp joined.raw whole.raw");
    assert_string_equal(assert_runs("grep -v '^#' sums.txt | cut -d, -f6 | sort -u | wc -l")->out, "12\n");
}

TEST(numbered_pictures_equal_stills_and_replace_old_ones) {
    assert_runs("mkdir shots && echo old > shots/a.099.png && " RENDER
                "--frames 98-100 -o 'shots/a.###.png' && " RENDER
                "--frames 99 -o still.png && cmp still.png shots/a.099.png");
    assert_string_equal(assert_runs("ls -A shots")->out, "a.098.png\na.099.png\na.100.png\n");
    assert_exits(1, "", "cmp still.png shots/a.098.png");
}

TEST(with_no_length_a_video_lasts_ten_seconds_and_a_terminal_sees_progress) {
    const char *shown = assert_runs("TERM=xterm script -qec '" RENDER "--fps 2 -o ten.y4m' /dev/null")->out;
    assert_non_null(strstr(shown, "10 seconds"));
    assert_non_null(strstr(shown, "5% 1/20"));
    assert_null(strchr(assert_runs(RENDER "--frames 0-3 -o quiet.y4m")->err, '\r'));
}

static void assert_kept(const char *name) {
    assert_string_equal(assert_runs("cd kept && ls -A | grep -v '^[0-9]*[.]png$'; cat %s", name)->out,
                        "a.mp4\na.y4m\nold\n");
}

TEST(a_failed_or_stopped_export_leaves_what_was_there) {
    assert_runs("mkdir kept dying && echo old | tee kept/a.mp4 kept/a.y4m kept/0.png");
    write_text("dying/ffmpeg", "#!/bin/sh\necho partial; echo 'No room' >&2; exit 1\n");
    assert_runs("chmod +x dying/ffmpeg");
    assert_exits(1, "a.mp4: this needs the ffmpeg program", "PATH=$(dirname %s) " RENDER "-o kept/a.mp4",
                 KILN_PROGRAM);
    assert_exits(1, "ffmpeg failed: No room", "PATH=$PWD/dying:$PATH " RENDER "--seconds 9999 -o kept/a.mp4");
    assert_exits(1, "absent.mp3", RENDER "--audio absent.mp3 -o kept/a.mp4");
    assert_exits(1, "nowhere/a.mp4", RENDER "-o nowhere/a.mp4");
    assert_exits(1, "File too large", "ulimit -f 8; " RENDER "-o kept/a.y4m");
    assert_kept("a.y4m");

    const int signals[] = {SIGINT, SIGKILL};
    for (int i = 0; i < 2; i++) {
        pid_t export = start_process("exec " RENDER "--seconds 9999 -o kept/a.mp4 2> log");
        WAIT_UNTIL(shell("ls -l /proc/%d/fd | grep -q /kept/", export)->status == 0);
        assert_int_equal(finish_process(export, signals[i]), signals[i] == SIGINT ? 1 : -1);
        assert_int_equal(file_holds("log", "stopped"), signals[i] == SIGINT);
        assert_kept("a.mp4");
    }
    pid_t export = start_process("exec " RENDER "--seconds 9999 -o 'kept/#.png' 2> log");
    WAIT_UNTIL(file_holds("kept/9.png", "PNG"));
    assert_int_equal(finish_process(export, SIGTERM), 1);
    assert_kept("0.png");
}

static double number_after(const char *text, const char *label) {
    const char *found = strstr(text, label);
    assert_non_null(found);
    return strtod(found + strlen(label), NULL);
}

TEST(info_describes_a_sound_and_lists_inputs) {
    drum_track track = drums_play(&(drum_desc){&drum_patterns[0], 16000, 9.6, .tempo = 100});
    const char *facts =
        assert_runs("kiln info %s --json", write_wav("drums.wav", track.samples, track.frames, 16000, 1))
            ->out;
    free(track.samples);
    assert_non_null(strstr(facts, "{\"kind\":\"audio\",\"seconds\":9.6,"));
    assert_near(number_after(facts, "\"tempo\":"), 100, 1);
    assert_near(number_after(facts, ",\"beats\":[0,"), 0.6, 0.02);
    assert_non_null(strstr(assert_runs("SDL_AUDIODRIVER=disk kiln info --json")->out, "\"soundInputs\":[\""));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_mp4_lasts_as_long_as_its_song_and_is_tagged),
        cmocka_unit_test(a_piece_has_its_own_frames_and_sound),
        cmocka_unit_test(pieces_drawn_by_gnu_parallel_equal_the_whole),
        cmocka_unit_test(numbered_pictures_equal_stills_and_replace_old_ones),
        cmocka_unit_test(with_no_length_a_video_lasts_ten_seconds_and_a_terminal_sees_progress),
        cmocka_unit_test(a_failed_or_stopped_export_leaves_what_was_there),
        cmocka_unit_test(info_describes_a_sound_and_lists_inputs),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
