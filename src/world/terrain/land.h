/// The lie of the land and what grows on it, as functions of a position in cells of level 0.
#ifndef KILN_TERRAIN_LAND_H
#define KILN_TERRAIN_LAND_H

#include "kiln/terrain.h"
#include "world/terrain/noise.h"

/// Heights are in 256ths of a cell of level 0.
enum {
    HEIGHT_SHIFT = 8,
    METRE = KILN_CELLS_PER_METRE << HEIGHT_SHIFT
};

/// The first cell above ground of that height.
static inline int32_t height_to_cells(int32_t height, int level) {
    return ((height >> (HEIGHT_SHIFT - 1 + level)) + 1) >> 1;
}

/// Slopes are rise over run, in 256ths.
#define SLOPE(percent) ((percent)*256 / 100)

enum {
    TREE_LINE = 250 * METRE,
    SNOW_LINE = 350 * METRE
};

/// A kiln_heightmap in whole numbers.
typedef struct land_map {
    int32_t width, depth;
    int32_t spacing; ///< In the units of heights.
    int32_t low, high;
    bool repeat;
    uint16_t *samples;
} land_map;

typedef struct land {
    uint32_t seed;
    uint32_t features;          ///< kiln_terrain_feature bits.
    int32_t height_scale;       ///< A fraction.
    int32_t water_level;        ///< A height, by which the land is lowered.
    int32_t tree_density;       ///< A fraction; ONE is the usual.
    land_map map;               ///< Takes the place of the hills if it has samples.
    const kiln_generator *host; ///< Takes their place if it is not NULL.
    bool *host_failed;          ///< Set when the host gives a height that is out of range.
} land;

/// Leaves out what is too fine to show at `level`.
lanes land_heights(const land *shape, places at, int level);

static inline int32_t land_height(const land *shape, int64_t x, int64_t z, int level) {
    return land_heights(shape, places_along(x, z, 0), level)[0];
}

/// In cells of level 0.
typedef struct land_range {
    int32_t lowest, highest;
} land_range;

/// Quick, loose bounds on the ground within `reach` cells of a place, along each axis.
land_range land_range_of(const land *shape, int64_t x, int64_t z, int reach);

typedef struct land_spot {
    int32_t height;
    int32_t slope_x, slope_z, slope; ///< Over the next metre.
} land_spot;

land_spot land_spot_at(const land *shape, int64_t x, int64_t z);

static inline bool land_has(const land *shape, kiln_terrain_feature feature) {
    return shape->features & feature;
}

/// What fills the space that is not ground, at cell `y` of any level.
static inline kiln_material land_open_material(const land *shape, int64_t y) {
    return y < 0 && land_has(shape, KILN_TERRAIN_WATER) ? KILN_WATER : KILN_AIR;
}

/// How wooded a place would be if it were level, dry and low: a fraction.
lanes land_forests(const land *shape, places at);

static inline int32_t land_forest(const land *shape, int64_t x, int64_t z) {
    return land_forests(shape, places_along(x, z, 0))[0];
}

/// The share of that forest which can grow at this height and slope.
int32_t land_fertility(const land *shape, int32_t height, int32_t slope);

#endif
