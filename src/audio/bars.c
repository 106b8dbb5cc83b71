#include "audio/bars.h"

#include "base/maths.h"
#include "base/status.h"

#include <stdlib.h>
#include <string.h>

enum {
    METRE = KILN_BEATS_PER_BAR,
    HIT_REACH = 4, ///< The moments either side of a beat over which a drum's rise is spread.
};

static const float CRASH_WEIGHT = 2.5F, HARMONY_WEIGHT = 3, BACKBEAT_WEIGHT = 0.5F;
/// The summed strength of a typical hit.
static const float TYPICAL_HIT = 20, GREATEST_HIT = 4;
/// Most music starts with a bar, which decides when the sound does not.
static const float FROM_THE_START = 0.07F;
static const float SHORT_BAR_COST = 6;

typedef struct stretch {
    float kick, snare, sizzle, pitches[PITCH_CLASSES];
} stretch;

static stretch sum_accents(const accent *accents, size_t count, ptrdiff_t first, ptrdiff_t end) {
    stretch sum = {0};
    for (ptrdiff_t at = MAX(first, 0); at < MIN(end, (ptrdiff_t)count); at++) {
        sum.kick += accents[at].kick;
        sum.snare += accents[at].snare;
        sum.sizzle += accents[at].sizzle;
        for (int i = 0; i < PITCH_CLASSES; i++)
            sum.pitches[i] += (float)accents[at].pitches[i];
    }
    return sum;
}

/// 0 for the same notes, and 1 for none in common.
static float harmony_change(const stretch *before, const stretch *after) {
    float shared = 0, old = 0, new = 0;
    for (int i = 0; i < PITCH_CLASSES; i++) {
        shared += before->pitches[i] * after->pitches[i];
        old += before->pitches[i] * before->pitches[i];
        new += after->pitches[i] * after->pitches[i];
    }
    return old > 0 && new > 0 ? 1 - shared / (sqrtf(old) * sqrtf(new)) : 0;
}

static float contrast(float more, float less) {
    return more + less > 0 ? (more - less) / (more + less) : 0;
}

void bar_evidence(const accent *accents, size_t count, size_t at, size_t period, drum_weights weights,
                  float evidence[METRE]) {
    ptrdiff_t beat = (ptrdiff_t)at, length = (ptrdiff_t)period;
    stretch hit = sum_accents(accents, count, beat - HIT_REACH, beat + HIT_REACH + 1);
    stretch before = sum_accents(accents, count, beat - length, beat);
    stretch after = sum_accents(accents, count, beat, beat + length);
    stretch earlier = sum_accents(accents, count, beat - HARMONY_BEATS * length, beat);
    stretch later = sum_accents(accents, count, beat, beat + HARMONY_BEATS * length);
    float kick = hit.kick * weights.kick / TYPICAL_HIT, snare = hit.snare * weights.snare / TYPICAL_HIT;
    // A snare is loud and bright too, so stress tells only the first beat from the third.
    float stress =
        MIN(kick + snare, GREATEST_HIT) + CRASH_WEIGHT * MAX(contrast(after.sizzle, before.sizzle), 0);
    evidence[0] = stress / 2 + HARMONY_WEIGHT * harmony_change(&earlier, &later);
    evidence[2] = -stress / 2;
    evidence[1] = evidence[3] = BACKBEAT_WEIGHT * contrast(snare, kick);
}

static int likeliest(const float scores[METRE]) {
    int best = 0;
    for (int place = 1; place < METRE; place++)
        best = scores[place] > scores[best] ? place : best;
    return best;
}

/// Returns the place that the beat before had, on the best run that starts a bar here.
static int extend_runs(float scores[METRE], const float evidence[METRE]) {
    float before[METRE], top = scores[likeliest(scores)];
    for (int place = 0; place < METRE; place++)
        before[place] = scores[place] - top;
    for (int place = 1; place < METRE; place++) {
        scores[place] = before[place - 1] + evidence[place];
        before[place - 1] -= SHORT_BAR_COST;
    }
    int from = likeliest(before);
    scores[0] = before[from] + evidence[0];
    return from;
}

kiln_status bars_find(const accent *accents, size_t count, found_beats *beats) {
    uint8_t *before_bar = malloc(beats->count);
    if (!before_bar)
        return FAIL_MEMORY();
    float scores[METRE] = {0}, evidence[METRE], stresses[2] = {0};
    for (size_t i = 0; i < beats->count; i++) {
        const found_beat *beat = &beats->items[i], *later = &beats->items[MAX(i, 1)];
        bar_evidence(accents, count, beat->moment, later->moment - later[-1].moment, beat->weights, evidence);
        // Stress counts against that of two beats before, so that a piece may end anywhere in a bar.
        float earlier = stresses[i % 2];
        stresses[i % 2] = -evidence[2];
        evidence[0] -= earlier;
        evidence[2] += earlier;
        // Against the silence before them, the first beats all sound like changes.
        if (i < METRE - 1)
            memset(evidence, 0, sizeof evidence);
        evidence[i % METRE] += FROM_THE_START;
        before_bar[i] = (uint8_t)extend_runs(scores, evidence);
    }
    int place = likeliest(scores);
    for (size_t i = beats->count; i-- > 0;) {
        beats->items[i].in_bar = place;
        place = place > 0 ? place - 1 : before_bar[i];
    }
    free(before_bar);
    return KILN_OK;
}
