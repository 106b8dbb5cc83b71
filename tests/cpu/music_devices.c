#include "base/maths.h"
#include "kiln/music.h"
#include "support/drums.h"
#include "support/program.h"

enum {
    RATE = 48000,
    RAMP_FRAMES = RATE / 4
};

static void count_warning(void *count, kiln_log_level level, const char *message) {
    *(int *)count += level == KILN_LOG_WARNING && strstr(message, "no sound card");
}

/// Each sample says which frame it is, from 1.
static const char *write_ramp(void) {
    static float ramp[RAMP_FRAMES];
    for (int i = 0; i < RAMP_FRAMES; i++)
        ramp[i] = (float)(i + 1) / 32768;
    return write_wav("ramp.wav", ramp, RAMP_FRAMES, RATE, 1);
}

/// Plays from a tenth of a second to past the end, and checks that the card got each frame in turn.
static void play_ramp(const char *path, bool loop) {
    setenv("SDL_AUDIODRIVER", "disk", 1);
    setenv("SDL_DISKAUDIOFILE", scratch_path("played.raw"), 1);
    unsetenv("SDL_DISKAUDIODELAY");
    kiln_music *music;
    assert_ok(kiln_music_open(&(kiln_music_desc){.path = path, .loop = loop}, &music));
    assert_ok(kiln_music_seek(music, 0.1));
    assert_ok(kiln_music_set_volume(music, 0.5));
    assert_ok(kiln_music_play(music));
    bool ended = false;
    for (double since = -1; !ended; keep_waiting(&since, "the sound is played", __FILE__, __LINE__)) {
        FILE *file = fopen(scratch_path("played.raw"), "rb");
        int next = RATE / 10, played = 0;
        for (float pair[2]; fread(pair, sizeof pair, 1, file) == 1;) {
            ended |= loop ? played > 2 * RAMP_FRAMES : next == 0 && played > 0;
            if (pair[0] == 0)
                continue;
            assert_near(pair[0] * 65536, next + 1, 0);
            assert_near(pair[1], pair[0], 0);
            next = (next + 1) % RAMP_FRAMES;
            played++;
        }
        fclose(file);
        assert_true(loop || played <= RAMP_FRAMES - RATE / 10);
    }
    assert_true(kiln_music_time(music) > (loop ? 0.45 : 0.1));
    kiln_music_close(music);
}

TEST(a_file_plays_from_where_it_was_sought_and_loops_without_a_gap) {
    play_ramp(write_ramp(), false);
    play_ramp(write_ramp(), true);
}

TEST(so_does_one_that_ffmpeg_decodes) {
    assert_runs("ffmpeg -v error -i %s -c:a alac %s", write_ramp(), scratch_path("ramp.m4a"));
    play_ramp(scratch_path("ramp.m4a"), true);
}

TEST(with_no_card_time_still_runs_pauses_and_seeks) {
    setenv("SDL_AUDIODRIVER", "absent", 1);
    int warnings = 0;
    kiln_music *music;
    assert_ok(kiln_music_open(
        &(kiln_music_desc){.path = write_ramp(), .log = count_warning, .log_user = &warnings}, &music));
    assert_false(kiln_music_playing(music));
    assert_ok(kiln_music_play(music));
    WAIT_UNTIL(kiln_music_time(music) > 0.3);
    kiln_music_pause(music);
    double paused = kiln_music_time(music);
    assert_true(paused > 0.3);
    assert_near(kiln_music_time(music), paused, 0);
    assert_ok(kiln_music_seek(music, 7));
    assert_near(kiln_music_time(music), 7, 0);
    assert_ok(kiln_music_play(music));
    WAIT_UNTIL(kiln_music_time(music) > 7);
    assert_int_equal(warnings, 1);
    assert_fails(kiln_music_seek(music, -1), KILN_ERROR_ARGUMENT, "seek");
    kiln_music_close(music);
    assert_fails(kiln_music_open(&(kiln_music_desc){.input = "default"}, &music), KILN_ERROR_DEVICE,
                 "listen");
}

static void keep_name(void *kept, const char *name) {
    snprintf(kept, 256, "%s", name);
}

TEST(an_input_is_listed_heard_and_tracked) {
    drum_track track = drums_play(&(drum_desc){&drum_patterns[8], RATE, 12, .tempo = 136});
    FILE *file = fopen(scratch_path("heard.raw"), "wb");
    for (size_t i = 0; i < 2 * track.frames; i++)
        fwrite(&track.samples[i / 2], sizeof(float), 1, file);
    fclose(file);
    free(track.samples);
    setenv("SDL_AUDIODRIVER", "disk", 1);
    setenv("SDL_DISKAUDIOFILEIN", scratch_path("heard.raw"), 1);
    // Ten times as fast as a real card, which the clock must follow.
    setenv("SDL_DISKAUDIODELAY", "1", 1);
    char name[256] = "";
    kiln_music_inputs(keep_name, name);
    assert_true(*name);

    kiln_music *music;
    assert_fails(kiln_music_open(&(kiln_music_desc){.input = "no such"}, &music), KILN_ERROR_DEVICE, name);
    assert_ok(kiln_music_open(&(kiln_music_desc){.input = name + 1}, &music));
    assert_fails(kiln_music_seek(music, 0), KILN_ERROR_ARGUMENT, "live");
    WAIT_UNTIL(kiln_music_time(music) > 8);
    double now = fmin(kiln_music_time(music), 11), on_beat = track.beats[(int)(now * 136 / 60) - 1];
    assert_near(kiln_music_signals(music, 0, now).tempo, 136, 2);
    assert_true(kiln_music_signals(music, 0, on_beat + 0.03).bass > 0.7);
    assert_true(kiln_music_signals(music, 0, on_beat - 0.06).bass < 0.1);
    kiln_music_close(music);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_plays_from_where_it_was_sought_and_loops_without_a_gap),
        cmocka_unit_test(so_does_one_that_ffmpeg_decodes),
        cmocka_unit_test(with_no_card_time_still_runs_pauses_and_seeks),
        cmocka_unit_test(an_input_is_listed_heard_and_tracked),
    };
    return cmocka_run_group_tests(tests, enter_home, NULL);
}
