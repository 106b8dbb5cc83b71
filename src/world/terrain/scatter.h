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

/// `foot` is in cells of level 0 from the plot's corner, and its y is 0.
typedef void scatter_tree_fn(void *context, placed_prop tree);

/// Visits nearly the same trees much sooner, by judging the ground from a survey at its own level.
void scatter_distant_trees(const ground *site, scatter_tree_fn *visit, void *context);

#endif
