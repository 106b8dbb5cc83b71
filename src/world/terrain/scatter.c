#include "world/terrain/scatter.h"

#include "base/status.h"

/// One square of a grid, which holds at most one prop.
typedef struct candidate {
    int64_t x, z;
    dice thrown;
    int32_t height;
    placed_prop prop;
} candidate;

enum {
    TREE_SPACING = 96,
    LONE_TREES = PERCENT(1),
    FOREST_TREES = PERCENT(88)
};

static candidate candidate_in(const land *shape, int spacing, int64_t column, int64_t row) {
    candidate site = {.thrown = {hash_cell(shape->seed, (int32_t)column, spacing, (int32_t)row)}};
    site.x = column * spacing + roll(&site.thrown, 0, spacing * 5 / 6);
    site.z = row * spacing + roll(&site.thrown, 0, spacing * 5 / 6);
    site.prop.variant = roll(&site.thrown, 0, PROP_VARIANTS);
    return site;
}

/// Species grow in groves, with conifers on the heights, where all trees are smaller.
static void choose_species(const land *shape, candidate *site) {
    int64_t x = site->x, z = site->z;
    int32_t cold = noise_once(shape->seed, x, z, 410) + ramp(site->height, 20 * METRE, 150 * METRE);
    cold += roll(&site->thrown, PERCENT(-18), PERCENT(18));
    if (cold > PERCENT(24)) {
        site->prop.kind = PROP_SPRUCE;
        if (site->height > TREE_LINE - 60 * METRE)
            site->prop.variant /= 2;
        return;
    }
    int32_t grove = noise_once(shape->seed, x, z, 130) + roll(&site->thrown, PERCENT(-30), PERCENT(30));
    site->prop.kind = grove > PERCENT(34) ? PROP_MAPLE : grove < PERCENT(-20) ? PROP_BIRCH : PROP_OAK;
}

/// Takes the measure of the ground, and rolls against `chance` times its fertility.
static bool takes_root(const land *shape, candidate *site, int32_t chance) {
    int32_t luck = roll(&site->thrown, 0, ONE);
    if (luck >= chance)
        return false;
    land_spot spot = land_spot_at(shape, site->x, site->z);
    site->height = spot.height;
    return luck < scaled(chance, land_fertility(shape, spot.height, spot.slope));
}

/// Trees stand on whole metres, where their stamps line up with the bricks.
static void snap_to_metre(candidate *site) {
    site->x &= -KILN_CELLS_PER_METRE;
    site->z &= -KILN_CELLS_PER_METRE;
}

static int32_t tree_chance(const land *shape, int32_t forest) {
    return blend(scaled(LONE_TREES, shape->tree_density), FOREST_TREES, forest);
}

static bool choose_tree(const land *shape, candidate *site) {
    snap_to_metre(site);
    if (!takes_root(shape, site, tree_chance(shape, land_forest(shape, site->x, site->z))))
        return false;
    choose_species(shape, site);
    site->height = (site->height + METRE / 3) & -METRE;
    return true;
}

/// Bushes gather at the edges of woods.
static bool choose_bush(const land *shape, candidate *site) {
    int32_t forest = land_forest(shape, site->x, site->z);
    site->prop.kind = PROP_BUSH;
    return takes_root(shape, site, PERCENT(3) + forest / 8 + scaled(forest, ONE - forest) * 3 / 2);
}

static bool choose_fern(const land *shape, candidate *site) {
    int32_t bed = ramp(noise_once(shape->seed, site->x, site->z, 19), PERCENT(-10), PERCENT(35));
    site->prop.kind = PROP_FERN;
    return takes_root(shape, site, scaled(land_forest(shape, site->x, site->z), bed) * 2 / 3);
}

static bool choose_log(const land *shape, candidate *site) {
    if (roll(&site->thrown, 0, ONE) >= land_forest(shape, site->x, site->z) / 3)
        return false;
    land_spot spot = land_spot_at(shape, site->x, site->z);
    site->prop.kind = PROP_LOG;
    site->height = spot.height;
    return spot.slope < SLOPE(16) && land_fertility(shape, spot.height, spot.slope) == ONE;
}

static bool choose_rock(const land *shape, candidate *site, prop_kind kind) {
    int32_t field = noise_once(shape->seed, site->x, site->z, 70);
    if (roll(&site->thrown, 0, ONE) >= blend(PERCENT(3), PERCENT(55), ramp(field, PERCENT(20), PERCENT(60))))
        return false;
    land_spot spot = land_spot_at(shape, site->x, site->z);
    site->prop.kind = kind;
    site->prop.variant = roll(&site->thrown, site->prop.variant / 2, site->prop.variant + 1);
    site->height = spot.height;
    return spot.slope < SLOPE(80) && spot.height < SNOW_LINE;
}

static bool choose_boulder(const land *shape, candidate *site) {
    return choose_rock(shape, site, PROP_BOULDER);
}

static bool choose_stone(const land *shape, candidate *site) {
    return choose_rock(shape, site, PROP_STONE);
}

static const struct layer {
    bool (*choose)(const land *shape, candidate *site);
    kiln_terrain_feature feature;
    int spacing;
    prop_kind widest;
    int levels; ///< At coarser ones, its props are smaller than a cell.
} layers[] = {
    {choose_boulder, KILN_TERRAIN_ROCKS, 150, PROP_BOULDER, 5},
    {choose_stone, KILN_TERRAIN_ROCKS, 44, PROP_STONE, 3},
    {choose_tree, KILN_TERRAIN_TREES, TREE_SPACING, PROP_OAK, PROP_LEVELS},
    {choose_bush, KILN_TERRAIN_PLANTS, 70, PROP_BUSH, 4},
    {choose_log, KILN_TERRAIN_TREES, 170, PROP_LOG, 3},
    {choose_fern, KILN_TERRAIN_PLANTS, 30, PROP_FERN, 3},
};

static int32_t nearest_cell(int64_t cells, int level) {
    return (int32_t)((cells + (1 << level >> 1)) >> level);
}

static kiln_status place(placed_prop prop, kiln_ivec3 foot, int level, placed_props *placed) {
    prop.foot =
        (kiln_ivec3){nearest_cell(foot.x, level), nearest_cell(foot.y, level), nearest_cell(foot.z, level)};
    return ARRAY_PUSH(*placed, prop);
}

static kiln_status scatter_layer(const land *shape, const caves *near, const struct layer *layer,
                                 placed_props *placed) {
    plot area = near->area;
    int width = prop_bounds(layer->widest).max.x;
    squares grid = squares_around(area, layer->spacing, width + (1 << area.level));
    for (int64_t row = grid.first_row; row <= grid.last_row; row++)
        for (int64_t column = grid.first_column; column <= grid.last_column; column++) {
            candidate site = candidate_in(shape, layer->spacing, column, row);
            if (!layer->choose(shape, &site))
                continue;
            kiln_ivec3 foot = {(int32_t)(site.x - area.x), site.height >> HEIGHT_SHIFT,
                               (int32_t)(site.z - area.z)};
            if (!caves_touch_mouth(near, foot, width * 2 / 3))
                TRY(place(site.prop, foot, area.level, placed));
        }
    return KILN_OK;
}

/// Glowing crystals and stalagmites stand by the walls.
static kiln_status furnish_caves(const land *shape, const caves *near, placed_props *placed) {
    for (int i = 0; i < near->count; i++) {
        const hollow *at = &near->hollows[i];
        dice thrown = {hash_cell(shape->seed, at->heading, at->floor.y, at->depth)};
        int32_t side = at->heading + (roll(&thrown, 0, 2) ? ONE / 4 : -ONE / 4), out = at->radius * 5 / 8;
        bool junction = at->depth >= FORK_DEPTH && at->depth <= FORK_DEPTH + 2;
        if (at->depth <= MOUTH_DEPTH || junction || roll(&thrown, 0, 128) > at->radius + 16)
            continue;
        placed_prop prop = {.kind = roll(&thrown, 0, 2) ? PROP_CRYSTAL : PROP_STALAGMITE};
        prop.variant = roll(&thrown, 0, MIN(at->radius / 16, PROP_VARIANTS));
        kiln_ivec3 foot = {at->floor.x + scaled(out, cosine(side)), at->floor.y,
                           at->floor.z + scaled(out, sine(side))};
        TRY(place(prop, foot, near->area.level, placed));
    }
    return KILN_OK;
}

kiln_status scatter_props(const land *shape, const caves *near, placed_props *placed) {
    for (size_t i = 0; i < COUNT_OF(layers); i++)
        if (land_has(shape, layers[i].feature) && near->area.level < layers[i].levels)
            TRY(scatter_layer(shape, near, &layers[i], placed));
    return near->area.level < 2 ? furnish_caves(shape, near, placed) : KILN_OK;
}

void scatter_distant_trees(const ground *site, scatter_tree_fn *visit, void *context) {
    plot area = site->area;
    squares grid = squares_around(area, TREE_SPACING, PROP_REACH / 2);
    for (int64_t row = grid.first_row; row <= grid.last_row; row++)
        for (int64_t column = grid.first_column; column <= grid.last_column; column++) {
            candidate tree = candidate_in(site->shape, TREE_SPACING, column, row);
            snap_to_metre(&tree);
            tree.prop.foot = (kiln_ivec3){(int32_t)(tree.x - area.x), 0, (int32_t)(tree.z - area.z)};
            int x = CLAMP(tree.prop.foot.x >> area.level, 0, CHUNK_SIDE - 1),
                z = CLAMP(tree.prop.foot.z >> area.level, 0, CHUNK_SIDE - 1);
            int32_t luck = roll(&tree.thrown, 0, ONE), chance = tree_chance(site->shape, site->forest[z][x]);
            tree.height = site->height[z][x];
            if (luck >= chance ||
                luck >= scaled(chance, land_fertility(site->shape, tree.height, site->slope[z][x])))
                continue;
            choose_species(site->shape, &tree);
            visit(context, tree.prop);
        }
}
