#include "world/terrain/land.h"

#include "world/terrain/hills.h"

/// The Catmull-Rom curve between the middle two of four values.
static int32_t spline(const int32_t p[4], int32_t along) {
    int32_t cubic = 3 * (p[1] - p[2]) + p[3] - p[0], quadratic = 2 * p[0] - 5 * p[1] + 4 * p[2] - p[3];
    return p[1] + scaled(p[2] - p[0] + scaled(quadratic + scaled(cubic, along), along), along) / 2;
}

/// Where a position falls along one axis of a map.
typedef struct map_place {
    int32_t index[4], along;
    int32_t inside; ///< A fraction, which falls to 0 past the edge.
} map_place;

static map_place map_place_of(const land_map *map, int64_t cells, int32_t side) {
    int64_t place = floor_divide(cells * ONE * (1 << HEIGHT_SHIFT), map->spacing) + (side - 1) * (ONE / 2);
    map_place found = {.along = (int32_t)(place & (ONE - 1)), .inside = ONE};
    int64_t last = side - 1, period = MAX(2 * last, 1);
    for (int i = 0; i < 4; i++) {
        int64_t index = (place >> 16) + i - 1;
        if (map->repeat) {
            index -= floor_divide(index, period) * period;
            index = MIN(index, period - index);
        }
        found.index[i] = (int32_t)CLAMP(index, 0, last);
    }
    // The land sinks no more steeply than about 1 in 1, nor within less than a sample.
    int64_t past = MAX(-place, place - last * ONE);
    if (past > 0 && !map->repeat)
        found.inside = ONE - ease((int32_t)MIN(past / (2 * (map->high - map->low) / map->spacing + 1), ONE));
    return found;
}

static int32_t map_height(const land_map *map, int64_t x, int64_t z) {
    enum {
        EXTRA_BITS = 8,
        FULL = UINT16_MAX << EXTRA_BITS
    };
    map_place column = map_place_of(map, x, map->width), row = map_place_of(map, z, map->depth);
    int32_t rows[4], samples[4];
    for (int j = 0; j < 4; j++) {
        for (int i = 0; i < 4; i++)
            samples[i] = map->samples[row.index[j] * map->width + column.index[i]] << EXTRA_BITS;
        rows[j] = spline(samples, column.along);
    }
    int32_t value = spline(rows, row.along);
    value = scaled(scaled(CLAMP(value, 0, FULL), column.inside), row.inside);
    return map->low + (int32_t)((int64_t)(map->high - map->low) * value / FULL);
}

static int32_t host_height(const land *shape, int64_t x, int64_t z) {
    double metres = shape->host->height(shape->host->user, (double)x / KILN_CELLS_PER_METRE,
                                        (double)z / KILN_CELLS_PER_METRE);
    if (fabs(metres) <= KILN_MAX_TERRAIN_HEIGHT)
        return (int32_t)lround(metres * METRE);
    *shape->host_failed = true;
    return 0;
}

lanes land_heights(const land *shape, places at, int level) {
    if (!shape->map.samples && !shape->host)
        return hills_heights(shape, at, level);
    lanes x = (lanes)at.x, z = (lanes)at.z, heights = {0};
    for (int i = 0; i < LANES; i++) {
        if (i > 0 && x[i] == x[i - 1] && z[i] == z[i - 1])
            heights[i] = heights[i - 1];
        else
            heights[i] = shape->host ? host_height(shape, x[i], z[i]) : map_height(&shape->map, x[i], z[i]);
    }
    return heights;
}

land_range land_range_of(const land *shape, int64_t x, int64_t z, int reach) {
    const int32_t limit = KILN_MAX_TERRAIN_HEIGHT * KILN_CELLS_PER_METRE;
    if (shape->map.samples)
        return (land_range){shape->map.low >> HEIGHT_SHIFT, shape->map.high >> HEIGHT_SHIFT};
    if (shape->host)
        return (land_range){-limit, limit};
    int32_t middle = land_height(shape, x, z, 4) >> HEIGHT_SHIFT;
    int32_t margin = scaled(96 * KILN_CELLS_PER_METRE + 6 * reach, MAX(shape->height_scale, ONE));
    return (land_range){middle - margin, middle + margin};
}

land_spot land_spot_at(const land *shape, int64_t x, int64_t z) {
    enum {
        DETAIL = 2,
        RUN = METRE / SLOPE(100)
    };
    places at = places_along(x, z, 0);
    at.x += (wrapping_lanes){0, KILN_CELLS_PER_METRE, 0, 0};
    at.z += (wrapping_lanes){0, 0, KILN_CELLS_PER_METRE, KILN_CELLS_PER_METRE};
    lanes heights = land_heights(shape, at, DETAIL);
    land_spot spot = {heights[0], (heights[1] - heights[0]) / RUN, (heights[2] - heights[0]) / RUN, 0};
    spot.slope = whole_root(square(spot.slope_x) + square(spot.slope_z));
    return spot;
}

lanes land_forests(const land *shape, places at) {
    if (!land_has(shape, KILN_TERRAIN_TREES))
        return lanes_of(0);
    lanes growth =
        noise_sum(noise_at(shape->seed, at, 290), 3, PERCENT(55)) + (shape->tree_density - ONE) / 2;
    return lanes_times(lanes_ramp(growth, PERCENT(-4), PERCENT(22)), lanes_of(MIN(shape->tree_density, ONE)));
}

int32_t land_fertility(const land *shape, int32_t height, int32_t slope) {
    int32_t dry = land_has(shape, KILN_TERRAIN_WATER) ? ramp(height, METRE * 3 / 4, METRE * 3 / 2) : ONE;
    int32_t cold = ramp(height, TREE_LINE - 90 * METRE, TREE_LINE + 30 * METRE);
    return scaled(dry - cold, ONE - ramp(slope, SLOPE(75), SLOPE(110)));
}
