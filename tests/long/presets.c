/// Ten minutes of each shipped preset, in silence and to music.
#include "support/drums.h"

#include "kiln/kiln.h"

#include <math.h>

enum {
    SECONDS = 600,
    FPS = 30,
    SAMPLE_RATE = 44100
};

typedef struct census {
    double least, most, mean; ///< Of the live share, over every frame.
    int longest_still;        ///< Frames in a row with no change in it.
} census;

static census play(kiln_engine *engine, const char *name, const char *setting, kiln_music *music) {
    kiln_show *show;
    assert_ok(kiln_show_open(
        engine, &(kiln_show_desc){.path = name, .settings = (const char *[]){setting, NULL}}, &show));
    census seen = {.least = 1};
    double before = -1, share;
    for (int frame = 0, still = 0; frame < SECONDS * FPS; frame++) {
        kiln_signals signals = kiln_music_signals(music, (frame - 1.0) / FPS, (double)frame / FPS);
        assert_ok(kiln_show_update(show, &signals, frame ? 1.0 / FPS : 0));
        assert_ok(kiln_automaton_recent_population(kiln_show_describe(show).automaton, &share));
        still = share == before ? still + 1 : 0;
        before = share;
        seen = (census){fmin(seen.least, share), fmax(seen.most, share), seen.mean + share / (SECONDS * FPS),
                        still > seen.longest_still ? still : seen.longest_still};
    }
    kiln_show_close(show);
    return seen;
}

static int count_failures(kiln_engine *engine, const char *setting, kiln_music *music) {
    int failures = 0;
    const kiln_shipped_preset *shipped;
    for (int i = 0; (shipped = kiln_preset_shipped(i)); i++) {
        census seen = play(engine, shipped->name, setting, music);
        print_message("%-8s %-8s live share %.6f to %.3f, mean %.3f; still for at most %d frames\n",
                      shipped->name, setting ? setting : "", seen.least, seen.most, seen.mean,
                      seen.longest_still);
        failures += seen.least == 0 || seen.most > 0.5 || seen.mean < 0.002 || seen.longest_still > 2 * FPS;
    }
    return failures;
}

static void check_presets(const char *song) {
    kiln_engine *engine;
    kiln_music *music;
    assert_ok(kiln_engine_create(NULL, &engine));
    assert_ok(kiln_music_open(&(kiln_music_desc){.path = song, .loop = song != NULL}, &music));
    kiln_device_info device;
    assert_ok(kiln_engine_device(engine, &device));
    // The floor tier caps the grid at 64. The full size takes too long in software.
    int failures = count_failures(engine, "grid=64", music);
    if (!device.software)
        failures += count_failures(engine, NULL, music);
    kiln_music_close(music);
    kiln_engine_destroy(engine);
    assert_int_equal(failures, 0);
}

TEST(none_dies_freezes_or_fills_the_cube_in_silence) {
    check_presets(NULL);
}

TEST(none_does_so_to_drums_that_pause_and_change_tempo) {
    drum_track track = drums_play(&(drum_desc){.pattern = &drum_patterns[0],
                                               .rate = SAMPLE_RATE,
                                               .seconds = 130,
                                               .lead_in = 10,
                                               .tempo = 80,
                                               .later_tempo = 170,
                                               .change_start = 70,
                                               .change_end = 70});
    check_presets(write_wav("drums.wav", track.samples, track.frames, SAMPLE_RATE, 1));
    free(track.samples);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(none_dies_freezes_or_fills_the_cube_in_silence),
        cmocka_unit_test(none_does_so_to_drums_that_pause_and_change_tempo),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
