/// How well each tempo fits the last few seconds, from running correlations of the accents.
#ifndef KILN_AUDIO_PULSE_H
#define KILN_AUDIO_PULSE_H

#include "audio/ear.h"

enum {
    TEMPO_STEPS = 384,
    /// Four of the slowest beats, at the highest rate of moments.
    PULSE_LAGS = 544,
};

/// A strength peaks this many moments before the sound that causes it is at a window's centre.
static const double ACCENT_LEAD = 0.15;

typedef struct pulse {
    double rate; ///< Of moments.
    accent latest[2];
    float mean_kick, mean_snare;
    float filled;                                ///< How much of its memory, from 0 to 1.
    float noise;                                 ///< What a steady tone would add to a correlation.
    float kicks[PULSE_LAGS], snares[PULSE_LAGS]; ///< Newest first.
    float kick_kick[PULSE_LAGS], snare_snare[PULSE_LAGS], kick_snare[PULSE_LAGS];
} pulse;

/// What makes a typical kick and a typical snare count alike.
typedef struct drum_weights {
    float kick, snare;
} drum_weights;

void pulse_hear(pulse *felt, const accent *heard);

/// About 1 for a strict pulse at the level that a listener would tap, and 0 for none.
void pulse_fit(const pulse *felt, float fits[TEMPO_STEPS]);

/// Whether a fit is better than noise would give.
bool pulse_is_clear(const pulse *felt, float fit);

/// With these, the root mean square of recent weighted rises is about 1.
drum_weights pulse_weights(const pulse *felt);

/// How well a beat would sit here. It grows ever more slowly, so that one loud hit off the beat does not
/// outweigh several on it.
float accent_strength(const accent *heard, drum_weights weights);

/// The seconds between beats. Steps run from the slowest tempo to the fastest, in equal ratios.
double tempo_step_period(int step);

#endif
