/// Palettes, as colours that can be looked up anywhere.
#ifndef KILN_AUTOMATON_GRADIENT_H
#define KILN_AUTOMATON_GRADIENT_H

#include "kiln/gradient.h"

/// In linear light. With no stops it is the spectrum.
typedef struct gradient {
    double at[KILN_MAX_GRADIENT_STOPS];
    kiln_vec3 colors[KILN_MAX_GRADIENT_STOPS];
    int stop_count;
} gradient;

/// Makes an automaton's two. Either description may be NULL, and a failure leaves `pair` alone.
kiln_status gradient_pair(const kiln_gradient *first, const kiln_gradient *second, gradient pair[2]);

/// `at` runs from 0 to 1.
kiln_vec3 gradient_color(const gradient *colors, double at);

#endif
