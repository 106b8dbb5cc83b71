/// The shape of the built-in land: lake basins, rolling hills, plateaus and mountain ranges.
#ifndef KILN_TERRAIN_HILLS_H
#define KILN_TERRAIN_HILLS_H

#include "world/terrain/land.h"

/// As land_heights().
lanes hills_heights(const land *shape, places at, int level);

#endif
