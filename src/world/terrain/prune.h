/// Keeps a stamp in one piece, so that a felled tree leaves no leaves hanging in the air.
#ifndef KILN_TERRAIN_PRUNE_H
#define KILN_TERRAIN_PRUNE_H

#include "world/terrain/stamp.h"

/// Removes the cells that no path through faces joins to a cell below the foot.
kiln_status stamp_prune(stamp *made);

#endif
