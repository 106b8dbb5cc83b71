/// The shape of the built-in land: lake basins, rolling hills, plateaus and mountain ranges.
#ifndef KILN_TERRAIN_HILLS_H
#define KILN_TERRAIN_HILLS_H

#include "world/terrain/land.h"

/// As land_height().
int32_t hills_height(const land *shape, uint32_t x, uint32_t z, int level);

#endif
