/// The things that stand on the ground, and how each is shaped.
#ifndef KILN_TERRAIN_PROPS_H
#define KILN_TERRAIN_PROPS_H

#include "world/terrain/stamp.h"

typedef enum prop_kind {
    PROP_OAK,
    PROP_MAPLE,
    PROP_BIRCH,
    PROP_SPRUCE,
    PROP_BUSH,
    PROP_FERN,
    PROP_LOG,
    PROP_BOULDER,
    PROP_STONE,
    PROP_CRYSTAL,
    PROP_STALAGMITE,
    PROP_KINDS,
} prop_kind;

enum {
    PROP_VARIANTS = 5, ///< Of each kind, from the smallest to the largest.
    PROP_LEVELS = 6,   ///< Coarser cells are as large as trees.
    /// No prop reaches further from its foot, in cells of level 0.
    PROP_REACH = 128,
    PROP_HEIGHT = 352,
    PROP_DEPTH = 32,
};

/// Stamps, made as they are first needed. Zero is empty.
typedef struct props {
    _Atomic(stamp *) stamps[PROP_KINDS][PROP_VARIANTS][PROP_LEVELS];
} props;

void props_release(props *store);

/// Safe on any thread. The stamp lasts as long as the store.
kiln_status props_get(props *store, prop_kind kind, int variant, int level, const stamp **found);

/// Holds every variant, in cells of level 0 from its foot.
kiln_box prop_bounds(prop_kind kind);

/// About how tall one is, in cells of level 0.
int prop_height(prop_kind kind, int variant);

/// About how far a tree's crown spreads from its trunk, likewise.
int prop_crown(prop_kind kind, int variant);

/// What it looks like from afar.
uint8_t prop_ink(prop_kind kind);

#endif
