#include "audio/pulse.h"

#include "base/maths.h"

#include <string.h>

static const double MEMORY_SECONDS = 4, MEAN_SECONDS = 1;
static const float WEAKEST_PULSE = 0.15F;
/// The ripple of a steady tone stays below this share of its loudness.
static const float RIPPLE = 0.004F;
/// Neither drum is scaled up from less than this share of the other, so a hi-hat is not taken for a snare.
static const float LEAST_SNARE = 0.32F, LEAST_KICK = 0.25F;
/// A pulse also fits at half its tempo, so the faster is favoured.
static const double FAVOUR_PER_OCTAVE = 0.25, USUAL_PERIOD = 0.5;
static const float BACKBEAT_WEIGHT = 0.6F, HALVES_WEIGHT = 0.55F;
/// Kicks are played off the beat more often than snares are.
static const float SNARE_STRENGTH = 1.5F;
/// Keeps sums out of the slow subnormal range through a silence.
static const float TRACE = 1e-15F;

static float remembered_moments(const pulse *felt) {
    return (float)(MEMORY_SECONDS * felt->rate);
}

/// Stretches the gap between a drum and the lighter hits around it.
static float expand(float rise) {
    return rise * sqrtf(rise);
}

static void push_front(float *history, float *mean, float rise, double rate) {
    float value = expand(rise);
    *mean += (value + TRACE - *mean) / (float)(MEAN_SECONDS * rate);
    memmove(history + 1, history, (PULSE_LAGS - 1) * sizeof *history);
    history[0] = value - *mean;
}

void pulse_hear(pulse *felt, const accent *heard) {
    const accent *last = felt->latest;
    push_front(felt->kicks, &felt->mean_kick, (heard->kick + 2 * last[0].kick + last[1].kick) / 4,
               felt->rate);
    push_front(felt->snares, &felt->mean_snare, (heard->snare + 2 * last[0].snare + last[1].snare) / 4,
               felt->rate);
    felt->latest[1] = felt->latest[0];
    felt->latest[0] = *heard;
    float kept = 1 - 1 / remembered_moments(felt), kick = felt->kicks[0], snare = felt->snares[0];
    float ripple = expand(heard->loudness * RIPPLE);
    felt->filled = 1 - (1 - felt->filled) * kept;
    felt->noise = felt->noise * kept + ripple * ripple + TRACE * TRACE;
    for (int lag = 0; lag < PULSE_LAGS; lag++) {
        felt->kick_kick[lag] = felt->kick_kick[lag] * kept + kick * felt->kicks[lag];
        felt->snare_snare[lag] = felt->snare_snare[lag] * kept + snare * felt->snares[lag];
        felt->kick_snare[lag] =
            felt->kick_snare[lag] * kept + kick * felt->snares[lag] + snare * felt->kicks[lag];
    }
}

bool pulse_is_clear(const pulse *felt, float fit) {
    return fit * felt->filled > WEAKEST_PULSE;
}

/// For expanded rises.
static drum_weights balance_drums(const pulse *felt) {
    float kick = sqrtf((felt->kick_kick[0] + felt->noise + TRACE) / remembered_moments(felt));
    float snare = sqrtf((felt->snare_snare[0] + felt->noise + TRACE) / remembered_moments(felt));
    return (drum_weights){1 / MAX(kick, snare * LEAST_KICK), 1 / MAX(snare, kick * LEAST_SNARE)};
}

drum_weights pulse_weights(const pulse *felt) {
    drum_weights expanded = balance_drums(felt);
    return (drum_weights){cbrtf(expanded.kick * expanded.kick), cbrtf(expanded.snare * expanded.snare)};
}

float accent_strength(const accent *heard, drum_weights weights) {
    return 2 * sqrtf(1 + heard->kick * weights.kick + SNARE_STRENGTH * heard->snare * weights.snare) - 2;
}

/// A parabola through the three nearest lags, which unlike a line keeps the height of a peak.
static float correlation_at(const float *values, double lag) {
    int nearest = (int)(lag + 0.5);
    float x = (float)(lag - nearest), before = values[nearest - 1], after = values[nearest + 1];
    return values[nearest] + x / 2 * (after - before + x * (after + before - 2 * values[nearest]));
}

/// The mean correlation over one and three beats, and over two and four, where the whole bar counts double.
typedef struct comb {
    float odd, even;
} comb;

static comb comb_at(const float *values, double lag, float scale) {
    return (comb){scale * (correlation_at(values, lag) + correlation_at(values, 3 * lag)) / 2,
                  scale * (correlation_at(values, 2 * lag) + 2 * correlation_at(values, 4 * lag)) / 3};
}

void pulse_fit(const pulse *felt, float fits[TEMPO_STEPS]) {
    drum_weights weights = balance_drums(felt);
    float kk = weights.kick * weights.kick, ss = weights.snare * weights.snare;
    float ks = weights.kick * weights.snare;
    float whole = kk * felt->kick_kick[0] + ss * felt->snare_snare[0] + ks * MAX(felt->kick_snare[0], 0) +
                  (kk + ss) * (felt->noise + TRACE);
    float sum = 0;
    for (int step = 0; step < TEMPO_STEPS; step++) {
        double period = tempo_step_period(step), lag = period * felt->rate;
        comb kick = comb_at(felt->kick_kick, lag, kk / whole);
        comb snare = comb_at(felt->snare_snare, lag, ss / whole);
        comb both = comb_at(felt->kick_snare, lag, ks / whole);
        float fit = (kick.odd + kick.even + snare.odd + snare.even + both.odd + both.even) / 2;
        // Snares two beats apart, with kicks between them, settle which level is the beat.
        float backbeat = MIN(snare.even - snare.odd, both.odd);
        // Snares four beats apart mean that these beats are really halves.
        float halves =
            ss / whole *
            (correlation_at(felt->snare_snare, 4 * lag) - correlation_at(felt->snare_snare, 2 * lag));
        double octaves = log2(USUAL_PERIOD / period);
        fits[step] = (fit + BACKBEAT_WEIGHT * MAX(backbeat, 0) - HALVES_WEIGHT * MAX(halves, 0)) *
                     (float)exp(octaves * FAVOUR_PER_OCTAVE);
        sum += fits[step];
    }
    // A swell fits every tempo alike.
    for (int step = 0; step < TEMPO_STEPS; step++)
        fits[step] -= sum / TEMPO_STEPS;
}

double tempo_step_period(int step) {
    return 60.0 / KILN_MIN_TEMPO * pow((double)KILN_MIN_TEMPO / KILN_MAX_TEMPO, step / (TEMPO_STEPS - 1.0));
}
