/// Trials of rules. A row of a trial's cube is one word.
#ifndef KILN_SHARED_TRIAL_H
#define KILN_SHARED_TRIAL_H

#include "shared/automaton.h"

CONSTANT(TRIAL_GRID, 32);
CONSTANT(TRIAL_WORDS, TRIAL_GRID *TRIAL_GRID);
/// A trial is a number of laps, and ends early if one brings it back to where it was.
CONSTANT(TRIAL_LAP, 24);
CONSTANT(TRIAL_LAPS, 5);

STRUCT(gpu_trial) {
    seed_parameters seed;
    uint32_t survive, birth, states, von_neumann;
};

/// Live planes.
STRUCT(trial_outcome) {
    uint32_t lap_before[TRIAL_WORDS], generation_before[TRIAL_WORDS], last[TRIAL_WORDS];
};

STRUCT(trial_parameters) {
    gpu_address trials, outcomes;
};

#endif
