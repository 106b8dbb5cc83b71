#include "audio/beats.h"

#include "base/maths.h"
#include "base/status.h"

#include <stdlib.h>
#include <string.h>

enum {
    SPAN_MOMENTS = 64,
    /// The pulse looks back, so what it says of a span is known this many spans later.
    PULSE_DELAY = 4,
    /// A change of tempo is placed only to within this many spans; the beats then choose for themselves.
    CHANGE_DOUBT = 5,
    DRIFT_STEPS = 6,
    LONGEST_GAP = 256,
    FEWEST_BEATS = 4,
};

/// The costs of a change of tempo, in spans of perfect fit.
static const float DRIFT_COST = 0.015F, JUMP_COST = 2.5F;
/// The cost of a gap between beats, for each square of the logarithm of its ratio to the period.
static const float TIGHTNESS = 500;
static const double WIDEST_RATIO = 1.5;
/// A beat at either end is heard if it has this share of the mean beat's punch.
static const float FAINTEST_BEAT = 0.08F;

typedef struct span {
    drum_weights weights;
    double period;                   ///< In moments.
    uint16_t came_from[TEMPO_STEPS]; ///< The step before, on the best course that ends at each.
} span;

typedef struct piece {
    const accent *accents;
    size_t count, span_count;
    double rate;
    span *spans;
} piece;

static int best_step(const float *scores) {
    int best = 0;
    for (int step = 1; step < TEMPO_STEPS; step++)
        best = scores[step] > scores[best] ? step : best;
    return best;
}

static void extend_courses(float *scores, const float *fits, span *added) {
    float before[TEMPO_STEPS];
    int leader = best_step(scores);
    for (int step = 0; step < TEMPO_STEPS; step++)
        before[step] = scores[step] - scores[leader];
    for (int step = 0; step < TEMPO_STEPS; step++) {
        int from = leader;
        float best = -JUMP_COST;
        for (int near = MAX(step - DRIFT_STEPS, 0); near <= MIN(step + DRIFT_STEPS, TEMPO_STEPS - 1);
             near++) {
            float score = before[near] - DRIFT_COST * (float)abs(near - step);
            from = score > best ? near : from;
            best = MAX(score, best);
        }
        scores[step] = best + fits[step];
        added->came_from[step] = (uint16_t)from;
    }
}

/// False if there is no pulse to speak of.
static bool follow_tempo(const piece *music) {
    pulse felt = {.rate = music->rate};
    float scores[TEMPO_STEPS] = {0}, fits[TEMPO_STEPS];
    size_t pulsing = 0, sounding = 0;
    for (size_t i = 0; i < music->span_count; i++) {
        float loudest = 0;
        for (size_t at = i * SPAN_MOMENTS; at < MIN((i + 1) * SPAN_MOMENTS, music->count); at++) {
            pulse_hear(&felt, &music->accents[at]);
            loudest = MAX(loudest, music->accents[at].loudness);
        }
        pulse_fit(&felt, fits);
        music->spans[i].weights = pulse_weights(&felt);
        extend_courses(scores, fits, &music->spans[i]);
        sounding += loudest > 0;
        pulsing += loudest > 0 && pulse_is_clear(&felt, fits[best_step(scores)]);
    }
    int step = best_step(scores);
    for (size_t i = music->span_count; i-- > 0; step = music->spans[i].came_from[step])
        music->spans[i].period = tempo_step_period(step) * music->rate;
    return pulsing * 5 > sounding;
}

static const span *span_near(const piece *music, size_t at, int offset) {
    ptrdiff_t index = (ptrdiff_t)(at / SPAN_MOMENTS) + offset;
    return &music->spans[CLAMP(index, 0, (ptrdiff_t)music->span_count - 1)];
}

/// Looking a little ahead keeps the first notes after a silence from counting without bound.
static drum_weights weights_at(const piece *music, size_t at) {
    return span_near(music, at, 2)->weights;
}

typedef struct gap_costs {
    size_t shortest, longest;
    float costs[LONGEST_GAP];
} gap_costs;

static gap_costs price_gaps(const piece *music, size_t at) {
    gap_costs prices = {.shortest = LONGEST_GAP};
    for (size_t gap = 0; gap < LONGEST_GAP; gap++)
        prices.costs[gap] = INFINITY;
    for (int doubt = -CHANGE_DOUBT; doubt <= CHANGE_DOUBT; doubt += CHANGE_DOUBT) {
        double period = span_near(music, at, PULSE_DELAY + doubt)->period;
        size_t shortest = (size_t)(period / WIDEST_RATIO), longest = (size_t)(period * WIDEST_RATIO);
        for (size_t gap = shortest; gap <= longest; gap++) {
            float error = (float)log((double)gap / period);
            prices.costs[gap] = MIN(prices.costs[gap], TIGHTNESS * error * error);
        }
        prices.shortest = MIN(prices.shortest, shortest);
        prices.longest = MAX(prices.longest, longest);
    }
    return prices;
}

/// Sets the gap back to the beat before, on the best run of beats that ends at each moment; 0 at a run's
/// start. Returns the end of the best run of all.
static size_t link_beats(const piece *music, uint8_t *gaps) {
    double scores[LONGEST_GAP] = {0}, best_end = -INFINITY;
    gap_costs prices = {0};
    size_t last = 0;
    for (size_t at = 0; at < music->count; at++) {
        if (at % SPAN_MOMENTS == 0)
            prices = price_gaps(music, at);
        double best = -INFINITY;
        for (size_t gap = prices.shortest; gap <= prices.longest; gap++) {
            double score = (gap <= at ? scores[(at - gap) % LONGEST_GAP] : 0) - prices.costs[gap];
            if (score > best) {
                best = score;
                gaps[at] = (uint8_t)(gap <= at ? gap : 0);
            }
        }
        best += accent_strength(&music->accents[at], weights_at(music, at));
        scores[at % LONGEST_GAP] = best;
        if (at + prices.longest >= music->count && best > best_end) {
            best_end = best;
            last = at;
        }
    }
    return last;
}

/// The greatest rise in the spectrum from a beat until shortly before the next, less the mean.
static float punch_of(const piece *music, const found_beat *beat) {
    size_t length = (size_t)(0.75 * span_near(music, beat->moment, 0)->period);
    float greatest = 0, sum = 0;
    for (size_t at = beat->moment; at < MIN(beat->moment + length, music->count); at++) {
        float rise = music->accents[at].kick + music->accents[at].snare;
        greatest = MAX(greatest, rise);
        sum += rise;
    }
    return greatest - sum / (float)length;
}

static void trim_unheard(const piece *music, found_beats *beats) {
    double sum = 0;
    for (size_t i = 0; i < beats->count; i++)
        sum += punch_of(music, &beats->items[i]);
    double faintest = FAINTEST_BEAT * sum / (double)beats->count;
    size_t first = 0, end = beats->count;
    while (first < end && punch_of(music, &beats->items[first]) <= faintest)
        first++;
    while (first < end && punch_of(music, &beats->items[end - 1]) <= faintest)
        end--;
    beats->count = end - first < FEWEST_BEATS ? 0 : end - first;
    memmove(beats->items, beats->items + first, beats->count * sizeof *beats->items);
}

static kiln_status place_beats(const piece *music, uint8_t *gaps, found_beats *beats) {
    size_t last = link_beats(music, gaps), count = 1;
    for (size_t at = last; gaps[at] > 0; at -= gaps[at])
        count++;
    TRY(ARRAY_RESERVE(*beats, count));
    beats->count = count;
    for (size_t at = last; count-- > 0; at -= gaps[at])
        beats->items[count] = (found_beat){.moment = at, .weights = weights_at(music, at)};
    trim_unheard(music, beats);
    return KILN_OK;
}

kiln_status beats_find(const accent *accents, size_t count, double rate, found_beats *beats) {
    *beats = (found_beats){0};
    piece music = {accents, count, (count + SPAN_MOMENTS - 1) / SPAN_MOMENTS, rate, NULL};
    music.spans = calloc(music.span_count, sizeof *music.spans);
    uint8_t *gaps = calloc(count, sizeof *gaps);
    kiln_status status = music.spans && gaps ? KILN_OK : FAIL_MEMORY();
    if (status == KILN_OK && follow_tempo(&music))
        status = place_beats(&music, gaps, beats);
    free(music.spans);
    free(gaps);
    return status;
}
