/// The plain automaton: a word for each cell, with the state in its low byte and the age above.
#ifndef KILN_BENCH_PLAIN_AUTOMATON_H
#define KILN_BENCH_PLAIN_AUTOMATON_H

#include "shared/automaton.h"

/// Drivers limit the size of one buffer, so a large grid has two.
CONSTANT(PART_SLICES, 512);
CONSTANT(PLAIN_BRICK, 8);
CONSTANT(PLAIN_GROUP_X, 32);
CONSTANT(PLAIN_GROUP_Y, 8);

STRUCT(plain_cells) {
    gpu_address parts[2];
    int32_t grid;
};

STRUCT(plain_parameters) {
    plain_cells source, target;
    gpu_planes planes;
    gpu_address flags;   ///< A word for each brick.
    gpu_address tallies; ///< Cells that differ from the planes, cells that are not dead, and the newly born.
    uint32_t survive, birth, states;
};

STRUCT(plain_march_parameters) {
    march_parameters view;
    plain_cells cells;
    gpu_address flags;
    float trail, hue_spread, age_tint, density, shells;
};

#endif
