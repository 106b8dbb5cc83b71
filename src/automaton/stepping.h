/// Chooses and runs the kernels that take a lattice through generations.
#ifndef KILN_AUTOMATON_STEPPING_H
#define KILN_AUTOMATON_STEPPING_H

#include "automaton/lattice.h"

/// The planes that a counter needs to reach `most`.
static inline int counters_for(int most) {
    return most == 0 ? 0 : 32 - __builtin_clz((unsigned)most);
}

/// Gives the lattice the shapes that suit its device, and builds each rule's kernels for a frame.
kiln_status stepping_prepare(lattice *cells);

/// A long run is sent to the GPU in parts as it is recorded.
kiln_status lattice_step(lattice *cells, const kiln_rule *rule, int generations);

#endif
