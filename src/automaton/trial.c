#include "automaton/trial.h"

#include "automaton/lattice.h"
#include "automaton/rule.h"
#include "base/hash.h"
#include "base/maths.h"
#include "base/status.h"
#include "shared/trial.h"

#include <assert.h>

extern const gpu_shader shader_automaton_trial;

static_assert(TRIAL_GRID == (int)KILN_TRIAL_GRID && TRIAL_LAP * TRIAL_LAPS == KILN_TRIAL_GENERATIONS,
              "the header describes the kernel");

enum {
    BATCH = 512,
    TRIAL_CELLS = TRIAL_WORDS * TRIAL_GRID,
    NEAREST = 2,
    FARTHEST = 4
};

static const double LEAST_LIVE = 0.002, LEAST_ACTIVITY = 0.05, LEAST_STRUCTURE = 0.025;
/// A population that changes by more than this share in a generation is flashing.
static const double MOST_SWING = 0.3;

static int random_between(uint32_t *state, int low, int high) {
    *state = hash_mix(*state + 1);
    return low + (int)(*state % (uint32_t)(high - low + 1));
}

/// Rules with any shape to them are mostly runs of counts, so this joins a few runs.
static uint32_t random_counts(uint32_t *state, int least, int most) {
    uint32_t counts = 0;
    for (int runs = random_between(state, 1, 3); runs > 0; runs--) {
        int low = random_between(state, least, counts ? most : (most + 1) / 2);
        int length = random_between(state, 0, 1 << random_between(state, 0, 4));
        counts |= (2U << MIN(low + length, most)) - (1U << low);
    }
    return counts;
}

kiln_rule_trial kiln_rule_random_trial(uint32_t seed, uint32_t index) {
    uint32_t state = hash_mix(index ^ hash_mix(seed + 1));
    kiln_rule_trial trial = {.salt = seed};
    kiln_rule *rule = &trial.rule;
    rule->neighbourhood = random_between(&state, 0, 9) == 0 ? KILN_VON_NEUMANN : KILN_MOORE;
    rule->survive = random_counts(&state, 0, rule_neighbours(rule));
    rule->birth = random_counts(&state, rule->neighbourhood == KILN_MOORE ? 3 : 1, rule_neighbours(rule));
    rule->states = random_between(&state, 2, 3 << random_between(&state, 0, 2));
    trial.seed_radius = random_between(&state, 5, 10) / 10.0;
    // A seed whose cells have about as many neighbours as birth needs has the best chance.
    trial.seed_fill = round(10.0 * (__builtin_ctz(rule->birth) + 1) / rule_neighbours(rule)) / 10;
    trial.seed_fill = CLAMP(trial.seed_fill, 0.2, 0.6);
    return trial;
}

static double share_of(const uint32_t *plane) {
    int count = 0;
    for (int i = 0; i < TRIAL_WORDS; i++)
        count += __builtin_popcount(plane[i]);
    return (double)count / TRIAL_CELLS;
}

/// The share of cells that are live both in `a` and, moved round the cube by `by`, in `b`.
static double share_in_both(const uint32_t *a, const uint32_t *b, int3 by) {
    int count = 0;
    for (int i = 0; i < TRIAL_WORDS; i++) {
        uint32_t word = b[(i / TRIAL_GRID + by.z) % TRIAL_GRID * TRIAL_GRID + (i + by.y) % TRIAL_GRID];
        count += __builtin_popcount(a[i] & (word << by.x | word >> (-by.x & (TRIAL_GRID - 1))));
    }
    return (double)count / TRIAL_CELLS;
}

/// The mean product of a cell's change over the last lap with that of the cell `by` away.
static double change_together(const trial_outcome *outcome, int3 by) {
    const uint32_t *now = outcome->last, *then = outcome->lap_before;
    return share_in_both(now, now, by) + share_in_both(then, then, by) - share_in_both(now, then, by) -
           share_in_both(then, now, by);
}

/// Goes by what changes, since a ball of noise that stays put is a shape too.
static double structure_of(const trial_outcome *outcome) {
    double sum = 0;
    for (int gap = NEAREST; gap <= FARTHEST; gap++)
        sum +=
            fabs(change_together(outcome, (int3){gap, 0, 0}) + change_together(outcome, (int3){0, gap, 0}) +
                 change_together(outcome, (int3){0, 0, gap}));
    return sum == 0 ? 0 : sum / (3 * (FARTHEST - NEAREST + 1) * change_together(outcome, (int3){0}));
}

static kiln_rule_verdict judge(const trial_outcome *outcome) {
    double live = share_of(outcome->last),
           kept = share_in_both(outcome->last, outcome->lap_before, (int3){0});
    kiln_rule_verdict verdict = {.fate = KILN_FATE_DIES, .live = live};
    if (live < LEAST_LIVE)
        return verdict;
    double before = share_of(outcome->generation_before);
    verdict.activity = 1 - kept / (live + share_of(outcome->lap_before) - kept);
    verdict.structure = structure_of(outcome);
    if (verdict.activity < LEAST_ACTIVITY) {
        verdict.fate = KILN_FATE_FREEZES;
    } else if (verdict.structure < LEAST_STRUCTURE || fabs(live - before) > MOST_SWING * fmax(live, before)) {
        verdict.fate = KILN_FATE_NOISE;
    } else {
        verdict.fate = KILN_FATE_THRIVES;
        // A cube that is nearly empty or nearly full has little to show.
        verdict.score = verdict.structure * sqrt(verdict.activity) * fmin(fmin(live * 20, (1 - live) * 2), 1);
    }
    return verdict;
}

static kiln_status describe_trial(const kiln_rule_trial *trial, gpu_trial *described) {
    kiln_automaton_desc desc = {.grid = TRIAL_GRID,
                                .salt = trial->salt,
                                .has_seed_radius = true,
                                .has_seed_fill = true,
                                .seed_radius = trial->seed_radius,
                                .seed_fill = trial->seed_fill};
    blueprint made_from;
    TRY(kiln_rule_check(&trial->rule));
    TRY(blueprint_from_desc(&desc, &made_from));
    const kiln_rule *rule = &trial->rule;
    *described = (gpu_trial){first_seed(&made_from), rule->survive, rule->birth, (uint32_t)rule_states(rule),
                             rule->neighbourhood == KILN_VON_NEUMANN};
    described->seed.planes.grid = TRIAL_GRID;
    return KILN_OK;
}

/// The buffer holds a batch's outcomes, and then its trials.
static kiln_status run_batch(gpu *device, const gpu_buffer *buffer, const kiln_rule_trial *trials,
                             size_t count, kiln_rule_verdict *verdicts) {
    trial_outcome *outcomes = buffer->mapped;
    for (size_t i = 0; i < count; i++)
        TRY(describe_trial(&trials[i], (gpu_trial *)(outcomes + count) + i));
    const trial_parameters pass = {buffer->address + count * sizeof *outcomes, buffer->address};
    TRY(gpu_run(device, &shader_automaton_trial, &pass, sizeof pass, (uint32_t)count, 1));
    TRY(gpu_finish(device));
    for (size_t i = 0; i < count; i++)
        verdicts[i] = judge(&outcomes[i]);
    return KILN_OK;
}

kiln_status trials_run(gpu *device, const kiln_rule_trial *trials, size_t count,
                       kiln_rule_verdict *verdicts) {
    gpu_buffer buffer;
    TRY(gpu_buffer_create(device, BATCH * (sizeof(trial_outcome) + sizeof(gpu_trial)), GPU_MEMORY_READBACK,
                          "trying rules", &buffer));
    kiln_status status = KILN_OK;
    for (size_t first = 0; first < count && status == KILN_OK; first += BATCH)
        status = run_batch(device, &buffer, trials + first, MIN(count - first, BATCH), verdicts + first);
    gpu_buffer_destroy(device, &buffer);
    return status;
}
