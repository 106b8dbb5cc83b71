#include "support/drums.h"

#include "base/maths.h"

#include <sndfile.h>

const drum_pattern drum_patterns[DRUM_PATTERNS] = {
    {"rock", "X.......x.......", "....x.......x...", "x.x.x.x.x.x.x.x.", .marks_bars = true},
    {"house", "x...x...x...x...", "....x.......x...", "..x...x...x...x.", .bass_line = true,
     .marks_bars = true},
    {"techno", "x...x...x...x...", NULL, "xoxoxoxoxoxoxoxo", "x...............", .marks_bars = true},
    {"hip-hop", "X.....x...x.....", "....X.......X...", "x.x.x.x.x.x.x.x.", .marks_bars = true},
    {"two-step", "X.........x.....", "....X.......X...", "x.o.x.o.x.o.x.o.", .marks_bars = true},
    {"funk", "X..o....x.o.....", "....X..o.o..X...", "xoxoxoxoxoxoxoxo", .bass_line = true,
     .marks_bars = true},
    {"pop", "x.......x.x.....", "....x.......x...", "x.x.x.x.x.x.x.x.", .bass_line = true,
     .marks_bars = true},
    {"plain", "x.......x.......", .snare = "....x.......x..."},
    {"disco", "x...x...x...x...", "....x.......x...", .hat = "x.x.x.x.x.x.x.x."},
    {"offbeat", "x...x...x...x...", .hat = "..X...X...X...X."},
    {"metronome", .click = "X...x...x...x..."},
};

typedef enum drum {
    KICK,
    SNARE,
    HAT,
    CRASH,
    CLICK,
    DRUM_COUNT
} drum;

typedef struct player {
    const drum_desc *desc;
    drum_track *track;
    test_random random;
    double kick_hz, snare_level, hat_level, hat_brightness;
} player;

static double drum_sample(const player *kit, drum which, double t, double noise, double earlier_noise) {
    double bright = noise - kit->hat_brightness * earlier_noise;
    switch (which) {
    case KICK:
        return 0.6 * sin(2 * PI * (kit->kick_hz * t + 2 * (1 - exp(-t * 35)))) * exp(-t * 16);
    case SNARE:
        return kit->snare_level * (noise + 0.6 * sin(2 * PI * 190 * t)) * exp(-t * 24);
    case HAT:
        return kit->hat_level * bright * exp(-t * 70);
    case CRASH:
        return 0.15 * (noise - earlier_noise) * exp(-t * 5);
    default:
        return 0.5 * sin(2 * PI * 1000 * t) * exp(-t * 150);
    }
}

static void hit(player *kit, drum which, double time, double level) {
    static const double lengths[DRUM_COUNT] = {0.35, 0.25, 0.08, 1, 0.04};
    int rate = kit->desc->rate;
    size_t first = (size_t)(MAX(time, 0) * rate);
    double earlier = 0;
    for (size_t i = 0; i < lengths[which] * rate && first + i < kit->track->frames; i++) {
        double noise = random_real(&kit->random, -1, 1);
        kit->track->samples[first + i] +=
            (float)(level * drum_sample(kit, which, (double)i / rate, noise, earlier));
        earlier = noise;
    }
}

static void play_beat(player *kit, int number, double time, double period) {
    const drum_desc *desc = kit->desc;
    const drum_pattern *pattern = desc->pattern;
    const char *parts[] = {pattern->kick, pattern->snare, pattern->hat, pattern->crash, pattern->click};
    for (int step = 0; step < 4; step++) {
        double offset = step / 4.0 + desc->swing * (step % 2 ? 0.5 : step / 2.0);
        for (drum which = 0; which < DRUM_COUNT; which++) {
            char mark = parts[which] ? parts[which][number % 4 * 4 + step] : '.';
            double level = (mark == 'X' ? 1.3 : mark == 'x' ? 1 : 0.4) * random_real(&kit->random, 0.9, 1.1);
            double slip = desc->looseness * random_real(&kit->random, -1, 1);
            if (mark != '.')
                hit(kit, which, time + offset * period + slip, level);
        }
    }
    static const double notes[] = {110, 87.3, 130.8, 98};
    for (size_t i = (size_t)(time * desc->rate);
         pattern->bass_line && i < MIN((size_t)((time + period) * desc->rate), kit->track->frames); i++) {
        double angle = 2 * PI * notes[number / 4 % 4] * (double)i / desc->rate;
        kit->track->samples[i] += (float)(0.08 * sin(angle) + 0.04 * sin(2 * angle));
    }
}

static double tempo_at(const drum_desc *desc, double time) {
    if (desc->later_tempo == 0 || time <= desc->change_start)
        return desc->tempo;
    double share = MIN((time - desc->change_start) / (desc->change_end - desc->change_start), 1);
    return desc->tempo + (desc->later_tempo - desc->tempo) * share;
}

drum_track drums_play(const drum_desc *desc) {
    drum_track track = {.frames = (size_t)(desc->seconds * desc->rate)};
    track.samples = calloc(track.frames, sizeof(float));
    assert_non_null(track.samples);
    player kit = {.desc = desc, .track = &track, .random = {desc->seed + 1}};
    kit.kick_hz = random_real(&kit.random, 45, 65);
    kit.snare_level = random_real(&kit.random, 0.2, 0.45);
    kit.hat_level = kit.snare_level * random_real(&kit.random, 0.15, 0.55);
    kit.hat_brightness = fmax(random_real(&kit.random, -0.7, 1), 0);
    double time = desc->lead_in;
    while (time < desc->seconds - 0.05) {
        assert_true(track.beat_count < MAX_DRUM_BEATS);
        play_beat(&kit, desc->first_in_bar + track.beat_count, time, 60 / tempo_at(desc, time));
        track.beats[track.beat_count++] = time;
        time += 60 / tempo_at(desc, time);
    }
    for (size_t i = 0; desc->noise > 0 && i < track.frames; i++)
        track.samples[i] += (float)random_real(&kit.random, -desc->noise, desc->noise);
    return track;
}

const char *write_wav(const char *name, const float *samples, size_t frames, int rate, int channels) {
    const char *path = scratch_path(name);
    SF_INFO about = {.samplerate = rate, .channels = channels, .format = SF_FORMAT_WAV | SF_FORMAT_FLOAT};
    SNDFILE *file = sf_open(path, SFM_WRITE, &about);
    assert_non_null(file);
    assert_int_equal(sf_writef_float(file, samples, (sf_count_t)frames), frames);
    sf_close(file);
    return path;
}

double nearest_gap(const double *times, size_t count, double time) {
    double gap = INFINITY;
    for (size_t i = 0; i < count; i++)
        gap = MIN(gap, fabs(times[i] - time));
    return gap;
}
