/// Palettes, which colour an automaton's cells or the whole picture.
#ifndef KILN_GRADIENT_H
#define KILN_GRADIENT_H

#include "kiln/base.h"

enum {
    KILN_MAX_GRADIENT_STOPS = 32
};

typedef struct kiln_gradient_stop {
    double at;      ///< 0 to 1, and no less than the stop before.
    uint32_t color; ///< 0xRRGGBB, in sRGB.
} kiln_gradient_stop;

/// A palette: a name or stops, but not both. Zero is "spectrum". It repeats outside 0 to 1.
typedef struct kiln_gradient {
    const char *name;
    kiln_gradient_stop stops[KILN_MAX_GRADIENT_STOPS];
    int stop_count;
} kiln_gradient;

/// The named palettes, from 0; NULL past the last.
KILN_API const char *kiln_gradient_name(int index);
KILN_API kiln_status kiln_gradient_check(const kiln_gradient *palette);

#endif
