/// Draws an automaton on the CPU straight from the formulas, in double precision and a cell at a time.
#ifndef KILN_TESTS_AUTOMATON_PAINTER_H
#define KILN_TESTS_AUTOMATON_PAINTER_H

#include "support/automaton_oracle.h"

/// Knows only the spectrum palette, at full saturation and with no bands.
typedef struct painter {
    const kiln_automaton *automaton; ///< Gives the parameters.
    oracle cells;
    int shells;
    const float *levels; ///< One for each shell.
} painter;

/// The premultiplied colour at a place in the picture, given in half heights right of and above its middle.
void paint(const painter *scene, double across, double up, double rgba[4]);

#endif
