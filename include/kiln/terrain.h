/// What a world holds before anyone edits it.
#ifndef KILN_TERRAIN_H
#define KILN_TERRAIN_H

#include "kiln/material.h"

typedef enum kiln_terrain_kind {
    KILN_TERRAIN_HILLS, ///< Hills, mountains, cliffs, caves, lakes, trees and rocks.
    KILN_TERRAIN_FLAT,  ///< Stone where y < 0.
    KILN_TERRAIN_EMPTY,
} kiln_terrain_kind;

/// Parts of the hills that can be left out.
typedef enum kiln_terrain_feature {
    KILN_TERRAIN_TREES = 1 << 0,
    KILN_TERRAIN_ROCKS = 1 << 1,
    KILN_TERRAIN_PLANTS = 1 << 2,
    KILN_TERRAIN_CAVES = 1 << 3,
    KILN_TERRAIN_WATER = 1 << 4,
    KILN_TERRAIN_ALL_FEATURES = (1 << 5) - 1,
} kiln_terrain_feature;

typedef struct kiln_terrain_desc {
    kiln_terrain_kind kind;
    uint32_t seed;
    uint32_t without; ///< kiln_terrain_feature bits. Without all of them, the hills are a bare heightfield.
    float tree_density; ///< Up to 4, which is forest wherever trees can grow. 0 means 1.
} kiln_terrain_desc;

#endif
