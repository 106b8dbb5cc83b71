/// Drum tracks with known beats.
#ifndef KILN_TESTS_DRUMS_H
#define KILN_TESTS_DRUMS_H

#include "support/test.h"

/// Each drum has a bar of sixteenths: 'X' is loud, 'x' normal, 'o' soft and '.' a rest. NULL is silent.
typedef struct drum_pattern {
    const char *name;
    const char *kick, *snare, *hat, *crash, *click;
    bool bass_line;  ///< A held note that changes with each bar.
    bool marks_bars; ///< The first beat can be told from the third.
} drum_pattern;

enum {
    DRUM_PATTERNS = 11,
    MAX_DRUM_BEATS = 512
};

extern const drum_pattern drum_patterns[DRUM_PATTERNS];

typedef struct drum_desc {
    const drum_pattern *pattern;
    int rate;
    double seconds, lead_in;
    double tempo;
    double later_tempo, change_start, change_end; ///< A ramp, or a step if the times are equal; 0 for none.
    double swing;                                 ///< How late the off-beat eighth is, in beats.
    double looseness;                             ///< The most that a hit is early or late, in seconds.
    double noise;
    int first_in_bar;
    uint64_t seed;
} drum_desc;

typedef struct drum_track {
    float *samples; ///< One channel. The caller frees them.
    size_t frames;
    double beats[MAX_DRUM_BEATS];
    int beat_count;
} drum_track;

drum_track drums_play(const drum_desc *desc);

/// Writes a float WAV file in the scratch folder, and gives its path.
const char *write_wav(const char *name, const float *samples, size_t frames, int rate, int channels);

/// The distance from `time` to the nearest in a list.
double nearest_gap(const double *times, size_t count, double time);

#endif
