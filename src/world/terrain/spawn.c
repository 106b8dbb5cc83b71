#include "world/terrain/spawn.h"

#include "world/terrain/scatter.h"

#include <stdlib.h>

enum {
    CANDIDATES = 12000,
    FINALISTS = 24,
    ELBOW_ROOM = 20, ///< In cells.
    WALK = 12 * KILN_CELLS_PER_METRE,
    EYE_HEIGHT = METRE * 17 / 10,
    TREE_HEIGHT = 14 * METRE,
    /// The morning sun is high in the +x, +z sky. These headings, as fractions of a turn from +x towards +z,
    /// have it behind or beside the player.
    FIRST_HEADING = ONE * 3 / 8,
    LAST_HEADING = ONE * 7 / 8,
    /// With this many trees, the place to start is deep among them.
    FOREST_DENSITY = 2 * ONE,
};

typedef struct outlook {
    int32_t x, z, height, heading, score;
} outlook;

/// What rays from the eye meet. Each is a share of the view's height, as a slope in fractions.
typedef struct sights {
    int32_t water, mountain, trees;
    int32_t blocked; ///< By what is near, or too tall to fit the view.
} sights;

static int32_t height_ahead(const land *shape, outlook from, int32_t heading, int32_t distance,
                            int32_t *forest) {
    int32_t x = from.x + scaled(distance, cosine(heading)), z = from.z + scaled(distance, sine(heading));
    int32_t height = land_height(shape, x, z, 5);
    if (forest)
        *forest = scaled(land_forest(shape, x, z), land_fertility(shape, height, 0));
    return height;
}

static void look_along(const land *shape, outlook from, int32_t heading, sights *seen) {
    int32_t eye = from.height + EYE_HEIGHT, horizon = -ONE / 3;
    for (int32_t metres = 10; metres < 3000; metres += metres / 4 + 3) {
        int32_t forest = 0,
                height = height_ahead(shape, from, heading, metres * KILN_CELLS_PER_METRE, &forest);
        bool wooded = forest > PERCENT(25), wet = height < 0 && land_has(shape, KILN_TERRAIN_WATER);
        int32_t top = (wet ? 0 : height) + (wooded ? TREE_HEIGHT : 0);
        int32_t angle = (int32_t)((int64_t)(top - eye) * (ONE / METRE) / metres),
                shown = MAX(angle - horizon, 0);
        horizon += shown;
        seen->water += wet ? shown : 0;
        seen->mountain += height > SNOW_LINE + 60 * METRE && metres > 700 ? shown : 0;
        seen->trees += wooded && metres < 250 ? shown / (metres < 100 ? 1 : 2) : 0;
        seen->blocked += MIN(shown, MAX(angle - (metres < 700 ? PERCENT(12) : PERCENT(36)), 0));
    }
}

/// Rewards some of everything over much of one thing.
static int32_t score_view(const land *shape, outlook from) {
    sights middle = {0}, sides = {0};
    look_along(shape, from, from.heading - ONE / 40, &middle);
    look_along(shape, from, from.heading + ONE / 40, &middle);
    look_along(shape, from, from.heading - ONE / 11, &sides);
    look_along(shape, from, from.heading + ONE / 11, &sides);
    return 4 * MIN(middle.water + sides.water / 2, PERCENT(32)) +
           5 * MIN(middle.mountain + sides.mountain / 2, PERCENT(24)) + 3 * MIN(sides.trees, PERCENT(30)) +
           2 * MIN(middle.trees, PERCENT(10)) - 3 * middle.blocked - sides.blocked / 2;
}

static int32_t score_forest(const land *shape, outlook from) {
    int32_t score = 0;
    for (int ray = 0; ray < 24; ray++) {
        int32_t forest = 0, height = height_ahead(shape, from, ray * ONE * 3 / 8, (ray + 1) * 120, &forest);
        score += forest - abs(height - from.height) / 16;
    }
    return score / 8 + ONE * 2;
}

static bool is_in_forest(const land *shape) {
    return shape->tree_density >= FOREST_DENSITY && land_has(shape, KILN_TERRAIN_TREES);
}

/// Works through ever costlier tests, so that most places cost one height. Each passed raises the score.
static void assess(const land *shape, outlook *place) {
    enum {
        TIER = 16 * ONE
    };
    bool water = land_has(shape, KILN_TERRAIN_WATER);
    place->height = land_height(shape, place->x, place->z, 3);
    place->score = -3 * TIER;
    bool hills = !shape->host && !shape->map.samples;
    if ((water || hills) && place->height < METRE)
        return;
    place->score = -2 * TIER - MIN(abs(place->height) / 8, TIER / 2);
    if (place->height < 4 * METRE || place->height > 24 * METRE)
        return;
    bool in_forest = is_in_forest(shape);
    if (!in_forest && land_forest(shape, place->x, place->z) > PERCENT(3))
        return;
    place->score = -TIER;
    if (in_forest)
        place->score = place->height > 18 * METRE ? score_forest(shape, *place) : place->score;
    else if (height_ahead(shape, *place, place->heading, 110 * KILN_CELLS_PER_METRE, NULL) < 0 &&
             height_ahead(shape, *place, place->heading, 1500 * KILN_CELLS_PER_METRE, NULL) > TREE_LINE / 2)
        place->score = score_view(shape, *place);
}

/// Whether the player can stand here and walk a little way ahead, with dry feet.
static bool is_gentle(const land *shape, outlook place) {
    for (int32_t ahead = 0; ahead <= WALK; ahead += WALK / 4) {
        land_spot spot = land_spot_at(shape, place.x + scaled(ahead, cosine(place.heading)),
                                      place.z + scaled(ahead, sine(place.heading)));
        if (spot.slope > (ahead ? SLOPE(50) : SLOPE(25)) ||
            (land_has(shape, KILN_TERRAIN_WATER) && spot.height < METRE))
            return false;
    }
    return true;
}

/// `prop` is placed from the player's feet, in cells of level 0.
static bool is_in_the_way(const land *shape, placed_prop prop, int32_t heading) {
    int size = prop_height(prop.kind, prop.variant);
    int32_t ahead = scaled(prop.foot.x, cosine(heading)) + scaled(prop.foot.z, sine(heading));
    int32_t aside = scaled(prop.foot.z, cosine(heading)) - scaled(prop.foot.x, sine(heading));
    if (square(ahead) + square(aside) < square(ELBOW_ROOM + MIN(size * 3 / 2, 48)))
        return true;
    return !is_in_forest(shape) && ahead > 0 && ahead < MIN(size * 10, 2 * WALK) &&
           abs(aside) < ahead * 2 / 3 + size / 4;
}

static bool is_clear(const land *shape, outlook place) {
    enum {
        LEVEL = 2,
        HALF = CHUNK_SIDE << LEVEL >> 1
    };
    kiln_ivec3 feet = {HALF - scaled(HALF, cosine(place.heading)), place.height >> HEIGHT_SHIFT,
                       HALF - scaled(HALF, sine(place.heading))};
    caves *near = malloc(sizeof *near);
    if (!near)
        return false;
    caves_find(near, shape, (plot){place.x - feet.x, place.z - feet.z, LEVEL});
    placed_props placed = {0};
    bool clear = !caves_touch_mouth(near, feet, WALK) && scatter_props(shape, near, &placed) == KILN_OK;
    for (size_t i = 0; i < placed.count && clear; i++) {
        placed_prop prop = placed.items[i];
        prop.foot.x = prop.foot.x * (1 << LEVEL) - feet.x;
        prop.foot.z = prop.foot.z * (1 << LEVEL) - feet.z;
        clear = !is_in_the_way(shape, prop, place.heading);
    }
    free(placed.items);
    free(near);
    return clear;
}

/// Tries a few steps around a place.
static bool find_footing(const land *shape, outlook *place) {
    for (int step = 0; step < 16; step++) {
        outlook tried = *place;
        tried.x += scaled(step * 12, cosine(step * ONE * 3 / 8));
        tried.z += scaled(step * 12, sine(step * ONE * 3 / 8));
        tried.height = land_height(shape, tried.x, tried.z, 0);
        if (is_gentle(shape, tried) && is_clear(shape, tried)) {
            *place = tried;
            return true;
        }
    }
    return false;
}

/// How far from the origin to look, in cells. Land that the host made is seen from near its middle.
static int32_t search_radius(const land *shape) {
    int64_t map_side = (int64_t)MIN(shape->map.width, shape->map.depth) * shape->map.spacing >> HEIGHT_SHIFT;
    int32_t furthest = 6000 * KILN_CELLS_PER_METRE;
    return shape->map.samples ? (int32_t)MIN(map_side * 2 / 5, furthest)
           : shape->host      ? 64 * KILN_CELLS_PER_METRE
                              : furthest;
}

/// Keeps the best, in order, and the earlier of equals.
static void rank(outlook best[FINALISTS], outlook place) {
    for (int i = FINALISTS - 1; i >= 0 && best[i].score < place.score; i--) {
        if (i + 1 < FINALISTS)
            best[i + 1] = best[i];
        best[i] = place;
    }
}

/// The top of the ground under a player's feet, which is never higher than the samples around it.
static int32_t standing_height(const land *shape, outlook place) {
    int32_t highest = land_has(shape, KILN_TERRAIN_WATER) ? 0 : INT32_MIN;
    for (int z = -8; z <= 8; z += 4)
        for (int x = -8; x <= 8; x += 4)
            highest = MAX(highest, land_height(shape, place.x + x, place.z + z, 0));
    return height_to_cells(highest, 0);
}

void spawn_find(const land *shape, kiln_vec3 *feet, double *yaw) {
    outlook best[FINALISTS];
    for (int i = 0; i < FINALISTS; i++)
        best[i] = (outlook){.score = INT32_MIN};
    dice thrown = {shape->seed};
    int32_t radius = search_radius(shape);
    for (int i = 0; i < CANDIDATES; i++) {
        int32_t reach = scaled(radius, whole_root(square(ONE) * i / CANDIDATES));
        outlook place = {.heading = roll(&thrown, FIRST_HEADING, LAST_HEADING)};
        place.x = roll(&thrown, -reach, reach + 1);
        place.z = roll(&thrown, -reach, reach + 1);
        assess(shape, &place);
        rank(best, place);
    }
    int chosen = 0;
    while (chosen < FINALISTS && !find_footing(shape, &best[chosen]))
        chosen++;
    outlook place = best[chosen % FINALISTS];
    place.x &= -4;
    place.z &= -4;
    *feet =
        vec3_scale((kiln_vec3){place.x, standing_height(shape, place), place.z}, 1.0 / KILN_CELLS_PER_METRE);
    *yaw = (ONE * 3.0 / 4 - place.heading) * (2 * PI / ONE);
}
