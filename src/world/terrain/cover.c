#include "world/terrain/cover.h"

#include "world/terrain/scatter.h"

enum {
    TUFT_SPACING = 8
};

static void add_stalk(cover *grown, int x, int z, int height, uint8_t ink, uint8_t tip) {
    grown->stalks[grown->count++] = (struct stalk){(uint8_t)x, (uint8_t)z, (uint8_t)height, ink, tip};
}

/// The top of the highest crown over the centre of each cell.
typedef struct canopy {
    int level;
    int16_t heights[CHUNK_SIDE][CHUNK_SIDE]; ///< Over the ground, in cells of level 0.
    uint8_t inks[CHUNK_SIDE][CHUNK_SIDE];
} canopy;

static void add_crown(void *context, placed_prop tree) {
    canopy *roof = context;
    int level = roof->level, half = 1 << level >> 1;
    int tip = prop_height(tree.kind, tree.variant), radius = prop_crown(tree.kind, tree.variant);
    int last_x = MIN((tree.foot.x + radius - half) >> level, CHUNK_SIDE - 1),
        last_z = MIN((tree.foot.z + radius - half) >> level, CHUNK_SIDE - 1);
    for (int z = MAX((tree.foot.z - radius + half) >> level, 0); z <= last_z; z++)
        for (int x = MAX((tree.foot.x - radius + half) >> level, 0); x <= last_x; x++) {
            int64_t out =
                square((x << level) + half - tree.foot.x) + square((z << level) + half - tree.foot.z);
            int height = tip - (int)(tip * out / (2 * square(radius)));
            if (out <= square(radius) && height > roof->heights[z][x]) {
                roof->heights[z][x] = (int16_t)height;
                roof->inks[z][x] = prop_ink(tree.kind);
            }
        }
}

static void grow_canopy(cover *grown, const ground *site) {
    canopy roof = {.level = site->area.level};
    scatter_distant_trees(site, add_crown, &roof);
    for (int z = 0; z < CHUNK_SIDE; z++)
        for (int x = 0; x < CHUNK_SIDE; x++)
            if (roof.heights[z][x] > 0) {
                int32_t top =
                    height_to_cells(site->height[z][x] + (roof.heights[z][x] << HEIGHT_SHIFT), roof.level);
                add_stalk(grown, x, z, MAX(top - site->top[z][x], 1), roof.inks[z][x], roof.inks[z][x]);
            }
}

/// Flowers come in drifts of one colour.
static uint8_t petal_at(const land *shape, int64_t x, int64_t z, dice *thrown) {
    int32_t drift = noise_once(shape->seed, x, z, 11);
    if (roll(thrown, 0, ONE) >= blend(PERCENT(4), PERCENT(70), ramp(drift, PERCENT(15), PERCENT(55))))
        return KILN_PLANT;
    int32_t hue = noise_once(shape->seed, x, z, 37) + roll(thrown, PERCENT(-14), PERCENT(14));
    return hue < PERCENT(-28)  ? INK_VIOLET_PETAL
           : hue < 0           ? INK_WHITE_PETAL
           : hue < PERCENT(30) ? INK_YELLOW_PETAL
                               : INK_RED_PETAL;
}

/// How likely a tuft is on a surface; `lush` is a fraction.
static int32_t tuft_chance(uint8_t surface, int32_t lush) {
    if (surface == KILN_GRASS)
        return blend(PERCENT(22), PERCENT(80), lush);
    return surface == KILN_MOSS || surface == KILN_HEATH ? blend(PERCENT(12), PERCENT(50), lush) : 0;
}

/// One tuft, within the square whose corner is (x, z) cells of level 0 into the plot.
static void grow_tuft(cover *grown, const ground *site, const caves *near, int x, int z) {
    int level = site->area.level;
    int64_t world_x = site->area.x + x, world_z = site->area.z + z;
    dice thrown = {hash_cell(site->shape->seed, (int32_t)world_x, TUFT_SPACING, (int32_t)world_z)};
    x += roll(&thrown, 1, TUFT_SPACING - 1);
    z += roll(&thrown, 1, TUFT_SPACING - 1);
    kiln_ivec3 foot = {x, site->top[z >> level][x >> level] * (1 << level), z};
    uint8_t surface = site->surface[z >> level][x >> level];
    int32_t lush = ramp(-site->patch[z >> level][x >> level], PERCENT(-40), PERCENT(50));
    bool reeds = surface == KILN_SAND && foot.y > -5 && foot.y < 3 && lush > PERCENT(85);
    if (roll(&thrown, 0, ONE) >= (reeds ? PERCENT(45) : tuft_chance(surface, lush)) ||
        caves_touch_mouth(near, foot, 0))
        return;
    uint8_t tip = reeds                  ? INK_REED_HEAD
                  : surface == KILN_MOSS ? KILN_PLANT
                                         : petal_at(site->shape, world_x, world_z, &thrown);
    int tallest = reeds ? roll(&thrown, 9, COVER_HEIGHT)
                        : roll(&thrown, 2, 4) + scaled(3, lush) + 2 * (tip != KILN_PLANT);
    add_stalk(grown, x >> level, z >> level, tallest >> level, KILN_PLANT, tip);
    for (int blade = 0; blade < 4 && level == 0; blade++) {
        int height = roll(&thrown, -1, tallest);
        if (height > 0)
            add_stalk(grown, x + (blade & 1 ? 1 : -1), z + (blade & 2 ? 1 : -1), height, KILN_PLANT,
                      height > 2 && !reeds ? tip : KILN_PLANT);
    }
}

void cover_grow(cover *grown, const ground *site, const caves *near) {
    grown->count = 0;
    if (site->area.level >= PROP_LEVELS && land_has(site->shape, KILN_TERRAIN_TREES))
        grow_canopy(grown, site);
    if (site->area.level <= 1 && land_has(site->shape, KILN_TERRAIN_PLANTS))
        for (int z = 0; z < plot_width(site->area); z += TUFT_SPACING)
            for (int x = 0; x < plot_width(site->area); x += TUFT_SPACING)
                grow_tuft(grown, site, near, x, z);
}

void cover_draw(const cover *grown, const ground *site, int32_t bottom, canvas *drawn) {
    for (int i = 0; i < grown->count; i++) {
        struct stalk stalk = grown->stalks[i];
        int32_t foot = site->top[stalk.z][stalk.x] - bottom, tip = foot + stalk.height - 1;
        for (int y = MAX(foot, 0); y <= MIN(tip, CHUNK_SIDE - 1); y++) {
            uint8_t *ink = canvas_open(drawn, brick_index(stalk.x >> 3, y >> 3, stalk.z >> 3)) +
                           brick_index(stalk.x & 7, y & 7, stalk.z & 7);
            if (*ink == KILN_AIR || *ink == KILN_WATER)
                *ink = y == tip ? stalk.tip : stalk.ink;
        }
    }
}
