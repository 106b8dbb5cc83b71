/// Where the props stand. Each is decided at full detail, so every level has the same ones.
#ifndef KILN_TERRAIN_SCATTER_H
#define KILN_TERRAIN_SCATTER_H

#include "world/terrain/caves.h"
#include "world/terrain/props.h"

typedef struct placed_prop {
    prop_kind kind;
    int variant;
    kiln_ivec3 foot; ///< In cells of the plot's level; x and z are from its corner.
} placed_prop;

typedef ARRAY(placed_prop) placed_props;

/// Appends the props that may reach into the plot of `near`, in an order that all plots agree on.
kiln_status scatter_props(const land *shape, const caves *near, placed_props *placed);

/// The tree that a place would have, for cells too coarse to hold a stamp. False for none.
bool scatter_canopy(const land *shape, int64_t x, int64_t z, int32_t forest, int32_t fertility,
                    int32_t height, placed_prop *tree);

#endif
