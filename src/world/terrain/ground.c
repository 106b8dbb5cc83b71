#include "world/terrain/ground.h"

enum {
    TURF_CELLS = 2,
    SOIL_CELLS = 12,
    ROCK_SLOPE = SLOPE(115),
    CLIFF_SLOPE = SLOPE(170),
    LEDGE_CELLS = 104, ///< The most that wear lowers the face of a cliff, at level 0.
    LEDGE_LEVELS = 4,
    STRATA_LINE = 110 * METRE, ///< Cliffs have beds of sandstone below it, and slate above.
};

/// Cells between samples, as a shift. Near land is smooth from cell to cell; far land is not.
static int lattice_shift(int level) {
    return level < 3 ? 2 : 1;
}

static int lattice_side(int level) {
    return (CHUNK_SIDE >> lattice_shift(level)) + 3;
}

/// Sample (i, j) and those after it along x.
static places lattice_places(plot area, int i, int j) {
    int step = 1 << (lattice_shift(area.level) + area.level);
    return places_along(area.x + (int64_t)(i - 1) * step, area.z + (int64_t)(j - 1) * step, step);
}

static void lattice_store(ground_lattice samples, int i, int j, lanes values) {
    memcpy(&samples[j][i], &values, sizeof values);
}

static int ledge_reach(const ground *site) {
    bool ledges = land_has(site->shape, KILN_TERRAIN_ROCKS) && site->area.level < LEDGE_LEVELS;
    return ledges ? LEDGE_CELLS >> site->area.level : 0;
}

void ground_measure(ground *site, const land *shape, plot area) {
    site->shape = shape;
    site->area = area;
    int32_t lowest = INT32_MAX, highest = INT32_MIN;
    for (int j = 0; j < lattice_side(area.level); j++) {
        for (int i = 0; i < lattice_side(area.level); i += LANES)
            lattice_store(site->heights, i, j, land_heights(shape, lattice_places(area, i, j), area.level));
        for (int i = 0; i < lattice_side(area.level); i++) {
            lowest = MIN(lowest, site->heights[j][i]);
            highest = MAX(highest, site->heights[j][i]);
        }
    }
    site->lowest = (height_to_cells(lowest, area.level) - ledge_reach(site) - SOIL_CELLS - 1) & -BRICK_SIDE;
    site->highest = height_to_cells(highest, area.level);
}

/// Interpolates samples to the centres of the cells.
static void spread(ground_lattice samples, int level, int32_t map[CHUNK_SIDE][CHUNK_SIDE]) {
    int shift = lattice_shift(level), step = 1 << shift;
    int32_t rows[LATTICE_SIDE][CHUNK_SIDE];
    for (int j = 1; j < lattice_side(level) - 1; j++)
        for (int x = 0; x < CHUNK_SIDE; x++) {
            const int32_t *pair = &samples[j][(x >> shift) + 1];
            rows[j][x] = pair[0] + ((pair[1] - pair[0]) * (2 * (x & (step - 1)) + 1) >> (shift + 1));
        }
    for (int z = 0; z < CHUNK_SIDE; z++) {
        const int32_t *near = rows[(z >> shift) + 1], *far = rows[(z >> shift) + 2];
        int weight = 2 * (z & (step - 1)) + 1;
        for (int x = 0; x < CHUNK_SIDE; x++)
            map[z][x] = near[x] + ((far[x] - near[x]) * weight >> (shift + 1));
    }
}

static void survey_lattice(ground *site) {
    ground_lattice slope, forest, patch, tone;
    int level = site->area.level, run_shift = lattice_shift(level) + level + 1;
    uint32_t seed = site->shape->seed;
    for (int j = 1; j < lattice_side(level) - 1; j++) {
        for (int i = 1; i < lattice_side(level) - 1; i++)
            slope[j][i] =
                whole_root(square((site->heights[j][i + 1] - site->heights[j][i - 1]) >> run_shift) +
                           square((site->heights[j + 1][i] - site->heights[j - 1][i]) >> run_shift));
        for (int i = 1; i < lattice_side(level) - 1; i += LANES) {
            places at = lattice_places(site->area, i, j);
            lattice_store(forest, i, j, land_forests(site->shape, at));
            lattice_store(patch, i, j,
                          noise_sum(noise_at(seed, at, 23), CLAMP(7 - level, 1, 5), PERCENT(65)));
            lattice_store(tone, i, j, noise_sum(noise_at(seed, at, 170), 2, PERCENT(60)));
        }
    }
    spread(site->heights, level, site->height);
    spread(slope, level, site->slope);
    spread(forest, level, site->forest);
    spread(patch, level, site->patch);
    spread(tone, level, site->tone);
}

/// `grain` is a fraction, different in each cell, that frays the borders.
static uint8_t surface_at(const ground *site, int x, int z, int32_t grain) {
    int32_t height = site->height[z][x], patch = site->patch[z][x] + grain / 8,
            slope = site->slope[z][x] + (patch >> 11);
    int32_t tone = site->tone[z][x] + patch / 3 + grain / 3, altitude = height + 2 * (patch + tone);
    bool rocks = land_has(site->shape, KILN_TERRAIN_ROCKS),
         plants = land_has(site->shape, KILN_TERRAIN_PLANTS);
    uint8_t rock =
        rocks && tone + (slope - CLIFF_SLOPE) * 96 > 0 && altitude > STRATA_LINE ? KILN_SLATE : KILN_STONE;
    if (altitude > SNOW_LINE)
        return slope < SLOPE(80) + MIN((altitude - SNOW_LINE) >> 12, SLOPE(75)) ? KILN_SNOW : rock;
    if (slope > ROCK_SLOPE - CLAMP((altitude - TREE_LINE) >> 12, 0, SLOPE(50)))
        return rock;
    if (altitude > SNOW_LINE - 30 * METRE)
        return KILN_GRAVEL;
    if (land_has(site->shape, KILN_TERRAIN_WATER) && height + patch / 32 < METRE * 3 / 4)
        return slope > SLOPE(55) || height + patch / 4 < -4 * METRE ? KILN_GRAVEL : KILN_SAND;
    int32_t forest = site->forest[z][x];
    if (forest > PERCENT(30) && forest + patch / 2 + grain / 3 > PERCENT(65) && altitude < TREE_LINE)
        return patch + grain / 4 > ONE + PERCENT(48) - forest ? KILN_DIRT : KILN_MOSS;
    return plants && tone + MAX(height - 80 * METRE, 0) / 14 > PERCENT(32) ? KILN_HEATH : KILN_GRASS;
}

static uint8_t subsoil_of(uint8_t surface) {
    return surface == KILN_GRASS || surface == KILN_MOSS || surface == KILN_HEATH ? KILN_DIRT : surface;
}

static void survey_span(ground *site, int brick_x, int brick_z) {
    int32_t lowest = INT32_MAX, highest = INT32_MIN, steepest = 0;
    for (int z = brick_z * BRICK_SIDE; z < (brick_z + 1) * BRICK_SIDE; z++)
        for (int x = brick_x * BRICK_SIDE; x < (brick_x + 1) * BRICK_SIDE; x++) {
            lowest = MIN(lowest, site->top[z][x]);
            highest = MAX(highest, site->top[z][x]);
            steepest = MAX(steepest, site->slope[z][x]);
        }
    bool cliff = land_has(site->shape, KILN_TERRAIN_ROCKS) && steepest > CLIFF_SLOPE &&
                 (site->area.level < LEDGE_LEVELS || lowest < height_to_cells(STRATA_LINE, site->area.level));
    int reach = cliff ? ledge_reach(site) : 0, depth = site->area.level == 0 ? SOIL_CELLS : 2;
    site->spans[brick_z][brick_x] =
        (struct ground_span){(lowest - reach - depth) & -BRICK_SIDE, highest, cliff};
}

void ground_survey(ground *site) {
    survey_lattice(site);
    int level = site->area.level;
    bool frayed = land_has(site->shape, KILN_TERRAIN_PLANTS);
    for (int z = 0; z < CHUNK_SIDE; z++)
        for (int x = 0; x < CHUNK_SIDE; x++) {
            uint32_t cell_x = (uint32_t)(site->area.x >> level) + (uint32_t)x,
                     cell_z = (uint32_t)(site->area.z >> level) + (uint32_t)z;
            int32_t grain = frayed ? (int32_t)hash_mix(cell_x + cell_z * 0x9E3779B1U) >> 16 : 0;
            uint8_t surface = surface_at(site, x, z, grain);
            site->surface[z][x] = surface;
            site->subsoil[z][x] = level == 0 ? subsoil_of(surface) : surface;
            // A lake keeps its shore at every level, however shallow it is.
            bool wet = land_open_material(site->shape, height_to_cells(site->height[z][x], 0)) == KILN_WATER;
            site->top[z][x] = MIN(height_to_cells(site->height[z][x], level), wet ? -1 : INT32_MAX);
        }
    for (int z = 0; z < BRICK_SIDE; z++)
        for (int x = 0; x < BRICK_SIDE; x++)
            survey_span(site, x, z);
}

static void draw_slope(const ground *site, kiln_ivec3 corner, uint8_t *inks) {
    ink_row open = row_of(land_open_material(site->shape, corner.y));
    for (int z = 0; z < BRICK_SIDE; z++) {
        int8_t tops[BRICK_SIDE];
        for (int x = 0; x < BRICK_SIDE; x++)
            tops[x] = (int8_t)CLAMP(site->top[corner.z + z][corner.x + x] - corner.y, 0, 2 * BRICK_SIDE);
        ink_row top = row_load(tops), surface = row_load(&site->surface[corner.z + z][corner.x]),
                subsoil = row_load(&site->subsoil[corner.z + z][corner.x]);
        for (int y = 0; y < BRICK_SIDE; y++) {
            ink_row solid = row_select(top > row_of(y + TURF_CELLS), subsoil, surface);
            row_store(inks + brick_index(0, y, z), row_select(top > row_of(y), solid, open));
        }
    }
}

/// A hash of the bed of rock at `y`, in cells of level 0.
static uint32_t stratum(uint32_t seed, int32_t y) {
    uint32_t pair = hash_mix(seed + (uint32_t)(y >> 5));
    return hash_mix(pair + (uint32_t)((y & 31) > (int32_t)(pair & 31)));
}

/// How far a bed has worn back at a place, from 0 to 255. Joints that run askew break it into blocks.
static int32_t wear_of(uint32_t bed, uint32_t x, uint32_t z) {
    uint32_t block = hash_mix(bed + ((3 * x + z + bed) >> 7) + ((3 * z - x + (bed >> 8)) >> 7 << 16));
    return (int32_t)((bed >> 24) * 3 + (block >> 24) * 5) / 8;
}

/// One column of a brick: `at` is its lowest cell.
static void draw_cliff_column(const ground *site, kiln_ivec3 at, uint8_t *inks) {
    int size = 1 << site->area.level;
    int32_t top = site->top[at.z][at.x], steep = site->slope[at.z][at.x] - CLIFF_SLOPE;
    int32_t sway = CLAMP(steep, 0, 1024) * ledge_reach(site),
            fold = (site->patch[at.z][at.x] >> 13) + (site->tone[at.z][at.x] >> 10);
    uint32_t x = (uint32_t)site->area.x + (uint32_t)(at.x * size),
             z = (uint32_t)site->area.z + (uint32_t)(at.z * size);
    uint8_t surface = site->surface[at.z][at.x], open = land_open_material(site->shape, at.y);
    for (int y = at.y; y < at.y + BRICK_SIDE; y++) {
        uint32_t bed = stratum(site->shape->seed, y * size + fold);
        bool solid = y < top - (sway ? wear_of(bed, x, z) * sway / (256 * 1024) : 0);
        bool sandy =
            surface == KILN_STONE && steep > 0 && (bed & 255) < 140 && y * size < STRATA_LINE >> HEIGHT_SHIFT;
        inks[brick_index(0, y - at.y, 0)] = !solid ? open : sandy ? KILN_SANDSTONE : surface;
    }
}

static void draw_cliff(const ground *site, kiln_ivec3 corner, uint8_t *inks) {
    for (int z = 0; z < BRICK_SIDE; z++)
        for (int x = 0; x < BRICK_SIDE; x++)
            draw_cliff_column(site, (kiln_ivec3){corner.x + x, corner.y, corner.z + z},
                              inks + brick_index(x, 0, z));
}

void ground_draw(const ground *site, int32_t bottom, canvas *drawn) {
    bool buried = bottom + CHUNK_SIDE <= site->lowest;
    canvas_clear(drawn, buried ? KILN_STONE : land_open_material(site->shape, bottom));
    if (buried || bottom >= site->highest)
        return;
    for (int z = 0; z < BRICK_SIDE; z++)
        for (int x = 0; x < BRICK_SIDE; x++) {
            struct ground_span span = site->spans[z][x];
            for (int y = 0; y < BRICK_SIDE && bottom + y * BRICK_SIDE < span.top; y++) {
                kiln_ivec3 corner = {x * BRICK_SIDE, bottom + y * BRICK_SIDE, z * BRICK_SIDE};
                if (corner.y < span.floor)
                    canvas_fill_brick(drawn, brick_index(x, y, z), KILN_STONE);
                else
                    (span.cliff ? draw_cliff : draw_slope)(site, corner,
                                                           canvas_replace(drawn, brick_index(x, y, z)));
            }
        }
}
