#version 460
// A group runs one rule from its seed to its end without leaving the chip. A thread has a few rows of one
// slice.
#include "shared/trial.h"
PARAMETERS(trial_parameters);
#include "automaton/generation.glsl"
#include "automaton/seeding.glsl"

const int ROWS = 4, LAST = TRIAL_GRID - 1;

layout(local_size_x = TRIAL_WORDS / ROWS) in;

READONLY_BUFFER(Trials, gpu_trial, 4);
BUFFER(Outcomes, trial_outcome, 4);

shared uint live[TRIAL_WORDS];
shared int laps_changed;

Cells cells[ROWS];
int first_word;

uint live_at(int y, int z) {
    return live[(first_word / TRIAL_GRID + z & LAST) * TRIAL_GRID + (first_word + y & LAST)];
}

uvec2 west(uvec2 bits) {
    return bits << 1 | bits >> LAST;
}

uvec2 east(uvec2 bits) {
    return bits >> 1 | bits << LAST;
}

void run_generation(gpu_trial trial) {
    [[unroll]] for (int row = 0; row < ROWS; row++) live[first_word + row] = cells[row].live;
    barrier();
    uint middles[ROWS + 2];
    uvec2 columns[ROWS + 2];
    uvec4 across[ROWS + 2];
    [[unroll]] for (int i = 0; i < ROWS + 2; i++) {
        middles[i] = i > 0 && i <= ROWS ? cells[clamp(i - 1, 0, ROWS - 1)].live : live_at(i - 1, 0);
        columns[i] = add_bits(live_at(i - 1, -1), middles[i], live_at(i - 1, 1));
        across[i] = add_threes(west(columns[i]), columns[i], east(columns[i]));
    }
    barrier();
    [[unroll]] for (int row = 0; row < ROWS; row++) {
        uvec2 own = uvec2(middles[row + 1]);
        Count count = trial.von_neumann != 0 ? add_cross(columns[row + 1], middles[row], middles[row + 2],
                                                         west(own).x, east(own).x)
                                             : add_nines(across[row], across[row + 1], across[row + 2]);
        cells[row] = next_cells(cells[row], count, Rule(trial.survive, trial.birth, trial.states), ~0u,
                                MAX_COUNTERS, false);
    }
}

uvec4 own_live() {
    return uvec4(cells[0].live, cells[1].live, cells[2].live, cells[3].live);
}

void main() {
    gpu_trial trial = Trials(pass.trials).at[gl_WorkGroupID.x];
    first_word = int(gl_LocalInvocationIndex) * ROWS;
    if (first_word == 0)
        laps_changed = 0;
    [[unroll]] for (int row = 0; row < ROWS; row++) {
        uint ball;
        cells[row] = DEAD;
        draw_word(trial.seed, ivec3(0, first_word % TRIAL_GRID + row, first_word / TRIAL_GRID), ball,
                  cells[row].live);
    }
    uvec4 lap_before, generation_before;
    for (int lap = 1; lap <= TRIAL_LAPS; lap++) {
        lap_before = own_live();
        [[dont_unroll]] for (int i = 0; i < TRIAL_LAP; i++) {
            generation_before = own_live();
            run_generation(trial);
        }
        if (own_live() != lap_before)
            atomicMax(laps_changed, lap);
        barrier();
        if (laps_changed < lap)
            break;
    }
    [[unroll]] for (int row = 0; row < ROWS; row++) {
        Outcomes(pass.outcomes).at[gl_WorkGroupID.x].lap_before[first_word + row] = lap_before[row];
        Outcomes(pass.outcomes).at[gl_WorkGroupID.x].generation_before[first_word + row] =
            generation_before[row];
        Outcomes(pass.outcomes).at[gl_WorkGroupID.x].last[first_word + row] = cells[row].live;
    }
}
