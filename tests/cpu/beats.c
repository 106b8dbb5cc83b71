#include "audio/follower.h"
#include "base/maths.h"
#include "support/drums.h"

/// Low rates keep the tests quick; the windows last about as long at any.
enum {
    RATE = 11025
};

static const double TEMPO_TOLERANCE = 0.02, BEAT_TOLERANCE = 0.05;

static kiln_music *open_drums(const drum_desc *desc, drum_track *track) {
    *track = drums_play(desc);
    const char *path = write_wav("drums.wav", track->samples, track->frames, desc->rate, 1);
    free(track->samples);
    kiln_music *music;
    assert_ok(kiln_music_open(&(kiln_music_desc){.path = path}, &music));
    return music;
}

/// Frames must show every beat, and the list must hold no others among them.
static void check_beats(kiln_music *music, const drum_track *track) {
    for (int i = 0; i < track->beat_count; i++)
        if (!kiln_music_signals(music, track->beats[i] - BEAT_TOLERANCE, track->beats[i] + BEAT_TOLERANCE)
                 .beat)
            fail_msg("the beat at %.3f s was missed", track->beats[i]);
    kiln_music_info info = kiln_music_describe(music);
    assert_true(info.beat_count + 2 >= (size_t)track->beat_count);
    for (size_t i = 0; i < info.beat_count; i++)
        if (info.beats[i] > track->beats[0] && info.beats[i] < track->beats[track->beat_count - 1])
            assert_near(nearest_gap(track->beats, (size_t)track->beat_count, info.beats[i]), 0,
                        BEAT_TOLERANCE);
}

TEST(drum_tracks_from_70_to_180_give_their_tempo_and_beats) {
    test_random random = {1};
    for (int i = 0; i < 3 * DRUM_PATTERNS; i++) {
        int round = i / DRUM_PATTERNS;
        drum_desc desc = {&drum_patterns[i % DRUM_PATTERNS],
                          round == 1 ? 16000 : 22050,
                          14,
                          .lead_in = i % 2 * random_real(&random, 0, 1.5),
                          .tempo = round == 0   ? 70
                                   : round == 1 ? 180
                                                : random_real(&random, 70, 180),
                          .swing = i % 3 == 0 ? random_real(&random, 0.05, 1 / 6.0) : 0,
                          .looseness = 0.006,
                          .noise = i % 4 == 0 ? 0.04 : 0,
                          .seed = (uint64_t)i};
        drum_track track;
        kiln_music *music = open_drums(&desc, &track);
        double tempo = kiln_music_describe(music).tempo;
        if (fabs(tempo / desc.tempo - 1) > TEMPO_TOLERANCE)
            fail_msg("%s at %.1f was heard at %.1f", desc.pattern->name, desc.tempo, tempo);
        assert_near(kiln_music_signals(music, -1, 0).tempo, desc.tempo, desc.tempo * TEMPO_TOLERANCE);
        check_beats(music, &track);
        kiln_music_close(music);
    }
}

TEST(bars_are_found_wherever_in_one_a_track_starts) {
    for (int i = 0; i < DRUM_PATTERNS; i++) {
        const drum_pattern *pattern = &drum_patterns[i];
        drum_desc desc = {pattern,
                          22050,
                          20,
                          .lead_in = 0.3,
                          .tempo = 100 + 6 * i,
                          .first_in_bar = pattern->marks_bars ? 1 + i % 3 : 0,
                          .seed = (uint64_t)i};
        drum_track track;
        kiln_music *music = open_drums(&desc, &track);
        kiln_music_info info = kiln_music_describe(music);
        for (int k = 0; k < track.beat_count; k++) {
            int in_bar = (desc.first_in_bar + k) % 4;
            if (kiln_music_signals(music, 0, track.beats[k] + 0.1).beat_in_bar != in_bar)
                fail_msg("beat %d of %s is misplaced in its bar", k, pattern->name);
            if (k + 1 < track.beat_count)
                assert_int_equal(nearest_gap(info.bars, info.bar_count, track.beats[k]) < 0.05, in_bar == 0);
        }
        kiln_music_close(music);
    }
}

TEST(a_change_of_tempo_is_followed) {
    const drum_desc changes[] = {
        {&drum_patterns[0], RATE, 50, .tempo = 100, .later_tempo = 140, .change_start = 20, .change_end = 20},
        {&drum_patterns[1], RATE, 50, .tempo = 150, .later_tempo = 95, .change_start = 25, .change_end = 25},
        {&drum_patterns[8], RATE, 50, .tempo = 110, .later_tempo = 135, .change_start = 10, .change_end = 40},
    };
    for (const drum_desc *desc = changes; desc < changes + COUNT_OF(changes); desc++) {
        drum_track track;
        kiln_music *music = open_drums(desc, &track);
        check_beats(music, &track);
        assert_near(kiln_music_signals(music, 0, 5).tempo, desc->tempo, 2);
        assert_near(kiln_music_signals(music, 0, 45).tempo, desc->later_tempo, 2);
        kiln_music_close(music);
    }
}

TEST(the_beat_runs_on_through_a_break) {
    drum_track track = drums_play(&(drum_desc){&drum_patterns[1], RATE, 30, .tempo = 128});
    memset(track.samples + 12 * RATE, 0, 5 * RATE * sizeof(float));
    kiln_music *music;
    const char *path = write_wav("break.wav", track.samples, track.frames, RATE, 1);
    assert_ok(kiln_music_open(&(kiln_music_desc){.path = path}, &music));
    check_beats(music, &track);
    kiln_music_close(music);
    free(track.samples);
}

TEST(noise_and_a_steady_tone_have_no_tempo) {
    static float samples[2][20 * RATE];
    test_random random = {3};
    for (size_t i = 0; i < COUNT_OF(samples[0]); i++) {
        samples[0][i] = (float)random_real(&random, -0.5, 0.5);
        samples[1][i] = (float)(0.5 * sin(2 * PI * 441.7 * (double)i / RATE));
    }
    for (int i = 0; i < 2; i++) {
        kiln_music *music;
        const char *path = write_wav("steady.wav", samples[i], COUNT_OF(samples[i]), RATE, 1);
        assert_ok(kiln_music_open(&(kiln_music_desc){.path = path}, &music));
        assert_near(kiln_music_describe(music).tempo, 0, 0);
        assert_int_equal(kiln_music_describe(music).beat_count, 0);
        kiln_music_close(music);
    }
}

/// Hears a hundredth of a second at a time, and checks every beat after `settled` as it is announced.
static void follow(const drum_desc *desc, double settled) {
    drum_track track = drums_play(desc);
    follower *live;
    assert_ok(follower_create(desc->rate, &live));
    beat last = follower_beat(live, 0);
    assert_near(last.tempo, 0, 0);
    int announced = 0, played = 0;
    for (size_t step = (size_t)desc->rate / 100, at = step; at < track.frames - 10 * step; at += step) {
        follower_hear(live, track.samples + at - step, step);
        double now = (double)at / desc->rate;
        beat latest = follower_beat(live, now);
        assert_in_range(latest.number - last.number, 0, 1);
        assert_true(floor(latest.place / 4) >= floor(last.place / 4));
        while (played < track.beat_count && track.beats[played] < now + BEAT_TOLERANCE)
            played++;
        if (latest.number > last.number && now > settled) {
            assert_near(now, track.beats[played - 1], BEAT_TOLERANCE);
            if (desc->pattern->bass_line)
                assert_int_equal(beat_in_bar(latest), (desc->first_in_bar + played - 1) % 4);
            announced++;
        }
        last = latest;
    }
    double tempo = desc->later_tempo ? desc->later_tempo : desc->tempo;
    assert_near(last.tempo, tempo, tempo * TEMPO_TOLERANCE);
    assert_near(announced, (desc->seconds - settled) * tempo / 60, 1.5);
    follower_destroy(live);
    free(track.samples);
}

TEST(live_tracking_locks_on_and_fires_once_a_beat) {
    follow(&(drum_desc){&drum_patterns[0], RATE, 18, .tempo = 70, .noise = 0.02}, 9);
    follow(&(drum_desc){&drum_patterns[8], RATE, 12, .tempo = 124, .lead_in = 0.4}, 5);
    follow(&(drum_desc){&drum_patterns[4], RATE, 16, .tempo = 174, .looseness = 0.005}, 8);
    follow(&(drum_desc){&drum_patterns[1], RATE, 30, .tempo = 128, .swing = 0.1, .first_in_bar = 2}, 12);
    follow(&(drum_desc){&drum_patterns[0], RATE, 36, .tempo = 100, .later_tempo = 132, .change_start = 15,
                        .change_end = 15},
           24);
}

TEST(live_bars_keep_four_beats_where_the_first_sounds_like_the_third) {
    const drum_pattern even = {"even", .kick = "X...o...X...o...", .snare = "o...x...o...x...",
                               .crash = "x.......x......."};
    drum_track track = drums_play(&(drum_desc){&even, RATE, 40, .tempo = 132, .noise = 0.02});
    follower *live;
    assert_ok(follower_create(RATE, &live));
    beat last = {0};
    int upsets = 0;
    for (size_t step = RATE / 10, at = step; at < track.frames; at += step) {
        follower_hear(live, track.samples + at - step, step);
        beat latest = follower_beat(live, (double)at / RATE);
        upsets += at > 10 * RATE && latest.place - last.place != latest.number - last.number;
        last = latest;
    }
    assert_near(last.tempo, 132, 2);
    assert_in_range(upsets, 0, 1);
    follower_destroy(live);
    free(track.samples);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drum_tracks_from_70_to_180_give_their_tempo_and_beats),
        cmocka_unit_test(bars_are_found_wherever_in_one_a_track_starts),
        cmocka_unit_test(a_change_of_tempo_is_followed),
        cmocka_unit_test(the_beat_runs_on_through_a_break),
        cmocka_unit_test(noise_and_a_steady_tone_have_no_tempo),
        cmocka_unit_test(live_tracking_locks_on_and_fires_once_a_beat),
        cmocka_unit_test(live_bars_keep_four_beats_where_the_first_sounds_like_the_third),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
