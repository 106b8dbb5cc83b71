#include "audio/follower.h"

#include "audio/bars.h"
#include "base/maths.h"
#include "base/status.h"

#include <stdlib.h>
#include <string.h>

enum {
    REMEMBERED = 1024, ///< Moments: eight seconds or more.
    REVIEW_MOMENTS = 16,
    COMB_BEATS = 12,
    /// Tempo steps within this reach are the same pulse, drifting.
    DRIFT_STEPS = 8,
    METRE = KILN_BEATS_PER_BAR,
};

static const double FIT_SECONDS = 1, STALE_SECONDS = 0.5;
/// How much better a rival tempo, phase or first beat must be to take over.
static const float RIVAL_TEMPO = 1.12F, RIVAL_PHASE = 1.35F, RIVAL_BAR = 0.2F;
static const float OLDER_BEAT = 0.9F, OLDER_BAR = 0.9F;
/// In a break the beat runs on: it is moved only while the comb finds this mean strength.
static const float WEAKEST_COMB = 0.8F;
static const double NEAR_PHASE = 0.12;

struct follower {
    ear *hearing;
    pulse felt;
    size_t count;     ///< In the arrays, whose older half is dropped when they fill.
    double forgotten; ///< The moments before them.
    levels levels[2 * REMEMBERED];
    accent accents[2 * REMEMBERED];
    float fits[TEMPO_STEPS];
    int step;     ///< Of the tempo; -1 until known.
    beat tracked; ///< The tracker's own view, which may move either way.
    double judged_time;
    int judged_beats;        ///< Since the first beat of the bar was last decided.
    float bar_scores[METRE]; ///< For each number of beats by which `tracked` might be behind in the bar.
    bool changed;
    metronome ticking; ///< What callers see.
    double asked_time;
};

kiln_status follower_create(int rate, follower **created) {
    follower *live = *created = calloc(1, sizeof *live);
    if (!live)
        return FAIL_MEMORY();
    kiln_status status = ear_create(rate, true, &live->hearing);
    if (status != KILN_OK) {
        free(live);
        *created = NULL;
        return status;
    }
    live->felt.rate = ear_moment_rate(live->hearing);
    live->step = -1;
    live->ticking = (metronome){0, IDLE_BEAT, IDLE_BEAT};
    return KILN_OK;
}

void follower_destroy(follower *live) {
    if (live)
        ear_destroy(live->hearing);
    free(live);
}

static double time_of(const follower *live, double position) {
    return (live->forgotten + position + ACCENT_LEAD) / live->felt.rate;
}

static int best_between(const float *fits, int first, int last) {
    int best = MAX(first, 0);
    for (int step = best; step <= MIN(last, TEMPO_STEPS - 1); step++)
        best = fits[step] > fits[best] ? step : best;
    return best;
}

/// False while there is no pulse.
static bool review_tempo(follower *live) {
    float fits[TEMPO_STEPS], share = (float)(REVIEW_MOMENTS / (FIT_SECONDS * live->felt.rate));
    pulse_fit(&live->felt, fits);
    for (int step = 0; step < TEMPO_STEPS; step++)
        live->fits[step] += (fits[step] - live->fits[step]) * share;
    int best = best_between(live->fits, 0, TEMPO_STEPS);
    if (!pulse_is_clear(&live->felt, live->fits[best]))
        return false;
    int near = best_between(live->fits, live->step - DRIFT_STEPS, live->step + DRIFT_STEPS);
    live->step = live->step < 0 || live->fits[best] > live->fits[near] * RIVAL_TEMPO ? best : near;
    return true;
}

/// The mean strength on beats that end at `position`, the newer counting for more.
static float comb_strength(const follower *live, drum_weights weights, size_t position, double period) {
    float sum = 0, total = 0, weight = 1;
    int beats = MIN(COMB_BEATS, (int)ceil((double)position / period));
    for (int i = 0; i < beats; i++) {
        double at = MAX((double)position - i * period, 0);
        const accent *before = &live->accents[(size_t)at], *after = &live->accents[(size_t)ceil(at)];
        float share = (float)(at - floor(at));
        sum += weight *
               (accent_strength(before, weights) * (1 - share) + accent_strength(after, weights) * share);
        total += weight;
        weight *= OLDER_BEAT;
    }
    return total > 0 ? sum / total : 0;
}

static void review_phase(follower *live) {
    double period = tempo_step_period(live->step), moments = period * live->felt.rate, best_time = 0;
    drum_weights weights = pulse_weights(&live->felt);
    float best = WEAKEST_COMB;
    for (size_t back = 1; back <= MIN((size_t)ceil(moments), live->count); back++) {
        double time = time_of(live, (double)(live->count - back));
        float strength = comb_strength(live, weights, live->count - back, moments);
        if (live->tracked.tempo > 0 && fabs(remainder((time - live->tracked.time) / period, 1)) < NEAR_PHASE)
            strength *= RIVAL_PHASE;
        best_time = strength > best ? time : best_time;
        best = MAX(best, strength);
    }
    if (best_time == 0)
        return;
    double passed = live->tracked.tempo > 0 ? round((best_time - live->tracked.time) / period) : 0;
    live->tracked = (beat){best_time, period, 60 / period, 0, live->tracked.place + passed};
    live->changed = true;
}

/// Only after a whole bar has each choice had the same evidence. It also fades a bar at a time: faded beat by
/// beat, it would favour whichever choice had its first beat last.
static void choose_first_beat(follower *live) {
    float scores[METRE];
    int best = 0;
    for (int shift = 0; shift < METRE; shift++) {
        scores[shift] = live->bar_scores[shift] * OLDER_BAR;
        best = scores[shift] > scores[best] ? shift : best;
    }
    best = scores[best] > scores[0] + RIVAL_BAR ? best : 0;
    for (int shift = 0; shift < METRE; shift++)
        live->bar_scores[shift] = scores[(shift + best) % METRE];
    live->tracked.place += best;
    live->changed |= best > 0;
    live->judged_beats = 0;
}

/// Judges the latest beat that has been heard out, once.
static void review_bar(follower *live) {
    double now = time_of(live, (double)live->count), period = live->tracked.period;
    beat judged = beat_carry(live->tracked, now - HARMONY_BEATS * period);
    double position = (double)live->count - (now - judged.time) * live->felt.rate;
    if (judged.time < live->judged_time + period / 2 || position < 0)
        return;
    live->judged_time = judged.time;
    float evidence[METRE];
    bar_evidence(live->accents, live->count, (size_t)lround(position), (size_t)(period * live->felt.rate),
                 pulse_weights(&live->felt), evidence);
    for (int shift = 0; shift < METRE; shift++)
        live->bar_scores[shift] += evidence[(beat_in_bar(judged) + shift) % METRE];
    if (++live->judged_beats == METRE)
        choose_first_beat(live);
}

static void remember(follower *live, const moment *heard) {
    if (live->count == COUNT_OF(live->levels)) {
        memcpy(live->levels, live->levels + REMEMBERED, sizeof live->levels / 2);
        memcpy(live->accents, live->accents + REMEMBERED, sizeof live->accents / 2);
        live->count = REMEMBERED;
        live->forgotten += REMEMBERED;
    }
    live->levels[live->count] = heard->levels;
    live->accents[live->count++] = heard->accent;
    pulse_hear(&live->felt, &heard->accent);
}

void follower_hear(follower *live, const float *samples, size_t count) {
    for (moment heard; ear_hear(live->hearing, &samples, &count, &heard);) {
        remember(live, &heard);
        if (live->count % REVIEW_MOMENTS != 0 || !review_tempo(live))
            continue;
        review_phase(live);
        if (live->tracked.tempo > 0)
            review_bar(live);
    }
}

void follower_levels(const follower *live, double time, kiln_signals *signals) {
    double position = time * live->felt.rate - live->forgotten, newest = (double)live->count - 1;
    bool stale = position > newest + (KILN_MAX_LATENCY + STALE_SECONDS) * live->felt.rate;
    levels_sample(live->levels, live->count, stale ? position : MIN(position, newest), signals);
}

beat follower_beat(follower *live, double time) {
    if (live->changed && time > live->asked_time) {
        live->ticking = metronome_reset(metronome_beat(&live->ticking, live->asked_time), live->asked_time,
                                        live->tracked.time, live->tracked.period, beat_in_bar(live->tracked));
        live->changed = false;
    }
    live->asked_time = MAX(live->asked_time, time);
    return metronome_beat(&live->ticking, time);
}
