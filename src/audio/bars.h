/// Finds which beats start a bar of four: those with the heavier kick, a crash, or a change of harmony, and
/// with snares on the second and fourth.
#ifndef KILN_AUDIO_BARS_H
#define KILN_AUDIO_BARS_H

#include "audio/beats.h"

enum {
    HARMONY_BEATS = 2
};

/// How much the beat at `at` sounds like each beat of a bar. It listens for HARMONY_BEATS periods, in
/// moments, either way, as far as there are accents.
void bar_evidence(const accent *accents, size_t count, size_t at, size_t period, drum_weights weights,
                  float evidence[KILN_BEATS_PER_BAR]);

/// Sets each beat's `in_bar`. A bar may be cut short where the music calls for it. Needs two beats or more.
kiln_status bars_find(const accent *accents, size_t count, found_beats *beats);

#endif
