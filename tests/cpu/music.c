#include "kiln/music.h"
#include "audio/clock.h"
#include "base/maths.h"
#include "support/drums.h"

enum {
    RATE = 22050
};

static kiln_music *open_samples(const float *samples, size_t frames, int rate, int channels, bool loop) {
    kiln_music *music;
    const char *path = write_wav("music.wav", samples, frames, rate, channels);
    assert_ok(kiln_music_open(&(kiln_music_desc){.path = path, .loop = loop}, &music));
    return music;
}

/// Four bars at 120 a minute.
static kiln_music *open_drums(bool loop) {
    drum_track track = drums_play(&(drum_desc){&drum_patterns[1], RATE, 8, .tempo = 120});
    kiln_music *music = open_samples(track.samples, track.frames, RATE, 1, loop);
    free(track.samples);
    return music;
}

/// A second at 0.5, and then three at 0.05.
static kiln_music *open_tone(double hz, int rate, int channels) {
    size_t frames = 4 * (size_t)rate;
    float *samples = malloc(frames * (size_t)channels * sizeof(float));
    for (size_t i = 0; i < frames * (size_t)channels; i++) {
        size_t frame = i / (size_t)channels;
        double time = (double)frame / rate;
        samples[i] = (float)((time < 1 ? 0.5 : 0.05) * sin(2 * PI * hz * time));
    }
    kiln_music *music = open_samples(samples, frames, rate, channels, false);
    free(samples);
    return music;
}

static kiln_signals at(kiln_music *music, double time) {
    return kiln_music_signals(music, time - 0.01, time);
}

TEST(a_tone_lands_in_its_own_band_at_any_rate) {
    const struct {
        int band, level, rate, channels;
    } cases[] = {{8, 0, 44100, 2}, {14, 0, 8000, 1}, {30, 1, 48000, 6}, {42, 1, 11025, 3}, {58, 2, 96000, 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double hz = 35 * pow(18000 / 35.0, (cases[i].band + 0.5) / 64);
        kiln_music *music = open_tone(hz, cases[i].rate, cases[i].channels);
        kiln_signals heard = at(music, 0.5);
        const double raw[] = {heard.bass_raw, heard.mid_raw, heard.treb_raw};
        for (int level = 0; level < 3; level++)
            assert_near(raw[level], level == cases[i].level ? 0.5 : 0, 0.01);
        assert_near(heard.spectrum[cases[i].band], 1, 0.02);
        for (int band = 0; band < KILN_SPECTRUM_BANDS; band++)
            if (abs(band - cases[i].band) > 2)
                assert_near(heard.spectrum[band], 0, 0.03);
        kiln_music_close(music);
    }
}

TEST(a_peak_rises_at_once_and_falls_over_two_and_a_half_seconds) {
    kiln_music *music = open_tone(1000, RATE, 1);
    assert_near(at(music, 0.05).mid, 1, 1e-3);
    for (int step = 1; step < 6; step++) {
        double after = step * 0.5;
        assert_near(at(music, 1 + after).mid, 0.1 / exp(-after / 2.5), 0.005);
    }
    assert_near(at(music, 0.5).onset, 0, 0.01);
    assert_near(at(music, 5).mid, 0, 0);
    kiln_music_close(music);
}

TEST(every_frame_rate_sees_each_beat_once_and_the_same_signals) {
    kiln_music *music = open_drums(false);
    kiln_signals expected = at(music, 3.5);
    for (const int *fps = (const int[]){24, 30, 60, 144, 0}; *fps; fps++) {
        int beats = 0, onsets = 0;
        for (int frame = 0; frame < 7.75 * *fps; frame++) {
            kiln_signals now = kiln_music_signals(music, (frame - 1.0) / *fps, (double)frame / *fps);
            beats += (int)now.beat;
            onsets += now.beat && fmax(now.onset, at(music, now.time - 1.0 / *fps).onset) > 0.25;
            assert_int_equal(now.beat_index, beats - 1);
            assert_int_equal(now.bar_index * 4 + now.beat_in_bar, now.beat_index);
            assert_near(now.time_since_beat, now.bar * 0.5, 0.015);
            assert_near(now.bar_phase, (now.beat_in_bar + now.bar) / 4, 1e-9);
            now.beat = expected.beat;
            if (now.time == expected.time)
                assert_memory_equal(&now, &expected, sizeof now);
        }
        assert_int_equal(beats, 16);
        assert_int_equal(onsets, 16);
    }
    kiln_music_close(music);
}

TEST(a_short_lead_in_belongs_to_the_first_bar) {
    drum_track track = drums_play(&(drum_desc){
        .pattern = &drum_patterns[1], .rate = RATE, .seconds = 12, .lead_in = 0.3, .tempo = 120});
    kiln_music *music;
    assert_ok(kiln_music_open(
        &(kiln_music_desc){.path = write_wav("late.wav", track.samples, track.frames, RATE, 1)}, &music));
    kiln_music_info info = kiln_music_describe(music);
    assert_true(info.bar_count >= 5 && info.bars[0] > 0.2);
    for (size_t bar = 0; bar < info.bar_count; bar++)
        assert_int_equal(at(music, info.bars[bar] + 0.01).bar_index, bar);
    kiln_music_close(music);
    free(track.samples);
}

TEST(a_loop_repeats_its_levels_and_counts_on) {
    kiln_music *music = open_drums(true);
    for (int step = 0; step < 32; step++) {
        double time = 0.1 + step * 0.25;
        kiln_signals first = at(music, time), later = at(music, time + 24);
        assert_near(later.bass, first.bass, 1e-6);
        assert_int_equal(later.beat_index, first.beat_index + 48);
        assert_int_equal(later.bar_index, first.bar_index + 12);
        assert_near(later.bar_phase, first.bar_phase, 1e-6);
    }
    kiln_music_close(music);
}

static void check_idle(kiln_music *music, double tempo) {
    for (int frame = 0; frame < 300; frame++) {
        kiln_signals now = kiln_music_signals(music, (frame - 1) / 30.0, frame / 30.0);
        kiln_signals expected = {.time = now.time,
                                 .beat = frame % 15 == 0,
                                 .beat_index = floor(frame / 15.0),
                                 .time_since_beat = now.time_since_beat,
                                 .bar = now.bar,
                                 .tempo = tempo,
                                 .beat_in_bar = frame / 15 % 4,
                                 .bar_index = floor(frame / 60.0),
                                 .bar_phase = now.bar_phase};
        assert_memory_equal(&now, &expected, sizeof now);
        assert_near(now.time_since_beat, frame % 15 / 30.0, 1e-9);
        assert_near(now.bar, frame % 15 / 15.0, 1e-9);
        assert_near(now.bar_phase, frame % 60 / 60.0, 1e-9);
    }
    kiln_music_close(music);
}

TEST(with_no_sound_or_silence_beats_run_at_120_and_nothing_is_nan) {
    static const float silence[8 * RATE];
    kiln_music *music;
    assert_ok(kiln_music_open(NULL, &music));
    check_idle(music, 120);
    check_idle(open_samples(silence, COUNT_OF(silence), RATE, 1, false), 0);
    check_idle(open_samples(silence, 1, RATE, 1, true), 0);
}

TEST(any_time_gives_finite_signals) {
    for (int loop = 0; loop < 2; loop++) {
        kiln_music *music = open_drums(loop);
        const double times[] = {NAN, INFINITY, -INFINITY, -3, 8, 1e300};
        for (size_t i = 0; i < COUNT_OF(times); i++) {
            kiln_signals now = at(music, times[i]);
            assert_true(isfinite(now.time + now.bass + now.beat_index + now.bar_index + now.time_since_beat));
            assert_true(now.bar_phase >= 0 && now.bar_phase < 1);
        }
        kiln_music_close(music);
    }
}

TEST(latency_delays_every_signal) {
    kiln_music *music = open_drums(false);
    kiln_signals before = at(music, 2.25);
    assert_ok(kiln_music_set_latency(music, 0.375));
    kiln_signals after = at(music, 2.625);
    assert_memory_equal(after.spectrum, before.spectrum, sizeof after.spectrum);
    assert_near(after.bar_phase, before.bar_phase, 1e-9);
    assert_fails(kiln_music_set_latency(music, NAN), KILN_ERROR_ARGUMENT, "latency");
    kiln_music_close(music);
}

TEST(taps_take_over_the_beat_and_never_repeat_or_skip_one) {
    test_random random = {5};
    for (int trial = 0; trial < 200; trial++) {
        kiln_music *music;
        assert_ok(kiln_music_open(NULL, &music));
        int first = random_int(&random, 0, 300), gap = random_int(&random, 32, 95);
        kiln_signals last = kiln_music_signals(music, -1, 0);
        for (int frame = 1; frame <= first + 12 * gap; frame++) {
            int since = frame - 1 - first;
            if (since >= 0 && since % gap == 0 && since < 5 * gap)
                kiln_music_tap(music, last.time);
            kiln_signals now = kiln_music_signals(music, last.time, frame / 100.0);
            assert_int_equal(now.beat_index - last.beat_index, now.beat);
            assert_true(now.bar_index >= last.bar_index);
            if (since > 5 * gap) {
                assert_near(now.tempo, 6000.0 / gap, 1e-6);
                assert_near(remainder(now.bar_phase - (since + 1.0) / (4 * gap), 1), 0, 1e-6);
            }
            last = now;
        }
        kiln_music_clear_taps(music);
        assert_near(at(music, 1).tempo, 120, 0);
        kiln_music_close(music);
    }
}

TEST(the_clock_follows_a_jittery_card_smoothly) {
    test_random random = {9};
    sound_clock clock;
    clock_set(&clock, 10, true, 100);
    double last = 10;
    // The card runs a thousandth fast, which alone would be 60 ms out by the end.
    for (int frame = 1; frame < 3600; frame++) {
        double now = 100 + frame / 60.0, truth = 10 + 1.001 * frame / 60;
        clock_report(&clock, truth + random_real(&random, -0.01, 0.01), now);
        double time = clock_read(&clock, now);
        assert_near(time - last, 1 / 60.0, 0.001);
        assert_near(time, truth, 0.005);
        last = time;
    }
    clock_report(&clock, 20, 160);
    assert_near(clock_read(&clock, 160), last, 0);
    clock_set(&clock, 3, false, 161);
    assert_near(clock_read(&clock, 170), 3, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tone_lands_in_its_own_band_at_any_rate),
        cmocka_unit_test(a_peak_rises_at_once_and_falls_over_two_and_a_half_seconds),
        cmocka_unit_test(every_frame_rate_sees_each_beat_once_and_the_same_signals),
        cmocka_unit_test(a_short_lead_in_belongs_to_the_first_bar),
        cmocka_unit_test(a_loop_repeats_its_levels_and_counts_on),
        cmocka_unit_test(with_no_sound_or_silence_beats_run_at_120_and_nothing_is_nan),
        cmocka_unit_test(any_time_gives_finite_signals),
        cmocka_unit_test(latency_delays_every_signal),
        cmocka_unit_test(taps_take_over_the_beat_and_never_repeat_or_skip_one),
        cmocka_unit_test(the_clock_follows_a_jittery_card_smoothly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
