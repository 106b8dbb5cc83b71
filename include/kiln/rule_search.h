/// Trying many rules quickly, to find those worth looking at.
#ifndef KILN_RULE_SEARCH_H
#define KILN_RULE_SEARCH_H

#include "kiln/rule.h"

enum {
    /// A trial runs for this many generations in a wrapped cube of this grid.
    KILN_TRIAL_GRID = 32,
    KILN_TRIAL_GENERATIONS = 120,
};

typedef struct kiln_rule_trial {
    kiln_rule rule;
    uint32_t salt;
    double seed_radius, seed_fill; ///< As for an automaton.
} kiln_rule_trial;

/// The same for the same seed and index.
KILN_API kiln_rule_trial kiln_rule_random_trial(uint32_t seed, uint32_t index);

typedef enum kiln_rule_fate {
    KILN_FATE_DIES,    ///< Next to nothing is left.
    KILN_FATE_FREEZES, ///< It stands still, or repeats within 24 generations.
    KILN_FATE_NOISE,   ///< It churns with no shapes, or the whole cube flashes.
    KILN_FATE_THRIVES,
    KILN_FATES,
} kiln_rule_fate;

typedef struct kiln_rule_verdict {
    kiln_rule_fate fate;
    double live;      ///< The share of the cube, at the end.
    double activity;  ///< 0 to 1: how unlike the live cells are to those of 24 generations before.
    double structure; ///< 0 to 1: how well a cell's change predicts that of cells two to four away.
    double score;     ///< Higher is more promising; 0 unless it thrives.
} kiln_rule_verdict;

/// Runs the trials side by side on the GPU, and waits for their verdicts.
KILN_API kiln_status kiln_rule_try(kiln_engine *engine, const kiln_rule_trial *trials, size_t count,
                                   kiln_rule_verdict *verdicts);

#endif
