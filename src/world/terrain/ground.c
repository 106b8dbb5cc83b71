#include "world/terrain/ground.h"

enum {
    TURF_CELLS = 2,
    SOIL_CELLS = 12,
    ROCK_SLOPE = SLOPE(115),
    CLIFF_SLOPE = SLOPE(170),
    LEDGE_CELLS = 48, ///< The most that a ledge moves the face of a cliff up or down, at level 0.
    LEDGE_LEVELS = 4,
};

/// Cells between samples, as a shift. Near land is smooth from cell to cell; far land is not.
static int lattice_shift(int level) {
    return level < 3 ? 2 : 1;
}

static int lattice_side(int level) {
    return (CHUNK_SIDE >> lattice_shift(level)) + 3;
}

/// From a plot's corner to a sample, in cells of level 0.
static int lattice_offset(int level, int index) {
    return (index - 1) * (1 << (lattice_shift(level) + level));
}

static int ledge_reach(const ground *site) {
    bool ledges = land_has(site->shape, KILN_TERRAIN_ROCKS) && site->area.level < LEDGE_LEVELS;
    return ledges ? LEDGE_CELLS >> site->area.level : 0;
}

void ground_measure(ground *site, const land *shape, plot area) {
    site->shape = shape;
    site->area = area;
    int32_t lowest = INT32_MAX, highest = INT32_MIN;
    for (int j = 0; j < lattice_side(area.level); j++)
        for (int i = 0; i < lattice_side(area.level); i++) {
            int32_t height = land_height(shape, area.x + lattice_offset(area.level, i),
                                         area.z + lattice_offset(area.level, j), area.level);
            site->heights[j][i] = height;
            lowest = MIN(lowest, height);
            highest = MAX(highest, height);
        }
    site->lowest = (height_to_cells(lowest, area.level) - ledge_reach(site) - SOIL_CELLS - 1) & -BRICK_SIDE;
    site->highest = height_to_cells(highest, area.level) + ledge_reach(site);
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
    ground_lattice slope, forest, patch;
    int level = site->area.level, run_shift = lattice_shift(level) + level + 1;
    for (int j = 1; j < lattice_side(level) - 1; j++)
        for (int i = 1; i < lattice_side(level) - 1; i++) {
            int64_t x = site->area.x + lattice_offset(level, i), z = site->area.z + lattice_offset(level, j);
            slope[j][i] =
                whole_root(square((site->heights[j][i + 1] - site->heights[j][i - 1]) >> run_shift) +
                           square((site->heights[j + 1][i] - site->heights[j - 1][i]) >> run_shift));
            forest[j][i] = land_forest(site->shape, x, z);
            patch[j][i] = noise_sum(noise_at(site->shape->seed, (uint32_t)x, (uint32_t)z, 23),
                                    CLAMP(6 - level, 1, 5), PERCENT(65));
        }
    spread(site->heights, level, site->top);
    spread(slope, level, site->slope);
    spread(forest, level, site->forest);
    spread(patch, level, site->patch);
}

static uint8_t surface_of(const land *shape, int32_t height, int32_t slope, int32_t forest, int32_t patch) {
    int32_t altitude = height + patch * (30 * METRE / ONE + 1);
    slope += patch >> 11;
    if (altitude > SNOW_LINE)
        return slope < SLOPE(90) + MIN((altitude - SNOW_LINE) >> 12, SLOPE(70)) ? KILN_SNOW : KILN_STONE;
    if (slope > ROCK_SLOPE - CLAMP((altitude - TREE_LINE + 40 * METRE) >> 11, 0, SLOPE(70)))
        return KILN_STONE;
    if (altitude > TREE_LINE + 60 * METRE)
        return KILN_GRAVEL;
    if (land_has(shape, KILN_TERRAIN_WATER) && height + patch / 32 < METRE * 3 / 4)
        return slope > SLOPE(45) || height + patch / 4 < -4 * METRE ? KILN_GRAVEL : KILN_SAND;
    if (forest + patch > PERCENT(80) && altitude < TREE_LINE)
        return patch > PERCENT(45) ? KILN_DIRT : KILN_MOSS;
    return KILN_GRASS;
}

static uint8_t subsoil_of(uint8_t surface) {
    return surface == KILN_GRASS || surface == KILN_MOSS ? KILN_DIRT : surface;
}

static void survey_span(ground *site, int brick_x, int brick_z) {
    int32_t lowest = INT32_MAX, highest = INT32_MIN, steepest = 0;
    for (int z = brick_z * BRICK_SIDE; z < (brick_z + 1) * BRICK_SIDE; z++)
        for (int x = brick_x * BRICK_SIDE; x < (brick_x + 1) * BRICK_SIDE; x++) {
            lowest = MIN(lowest, site->top[z][x]);
            highest = MAX(highest, site->top[z][x]);
            steepest = MAX(steepest, site->slope[z][x]);
        }
    bool cliff = steepest > CLIFF_SLOPE;
    int reach = cliff ? ledge_reach(site) : 0, depth = site->area.level == 0 ? SOIL_CELLS : 2;
    site->spans[brick_z][brick_x] =
        (struct ground_span){(lowest - reach - depth) & -BRICK_SIDE, highest + reach, cliff};
}

void ground_survey(ground *site) {
    survey_lattice(site);
    int level = site->area.level;
    for (int z = 0; z < CHUNK_SIDE; z++)
        for (int x = 0; x < CHUNK_SIDE; x++) {
            uint8_t surface = surface_of(site->shape, site->top[z][x], site->slope[z][x], site->forest[z][x],
                                         site->patch[z][x]);
            site->surface[z][x] = surface;
            site->subsoil[z][x] = level == 0 ? subsoil_of(surface) : surface;
            site->top[z][x] = height_to_cells(site->top[z][x], level);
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

/// A bed of rock: `y` is in cells of level 0. The low byte says how far it juts, and the next what it is.
static uint32_t stratum(uint32_t seed, int32_t y) {
    uint32_t thick = hash_mix(seed + (uint32_t)(y >> 5));
    return hash_mix(thick + (uint32_t)((y & 31) > (int32_t)(thick & 31)));
}

static void draw_cliff(const ground *site, kiln_ivec3 corner, uint8_t *inks) {
    int level = site->area.level, reach = ledge_reach(site);
    uint8_t open = land_open_material(site->shape, corner.y);
    for (int z = 0; z < BRICK_SIDE; z++)
        for (int x = 0; x < BRICK_SIDE; x++) {
            int32_t top = site->top[corner.z + z][corner.x + x],
                    slope = site->slope[corner.z + z][corner.x + x];
            int32_t sway = CLAMP(slope - CLIFF_SLOPE, 0, 1024) * reach;
            int32_t fold = site->patch[corner.z + z][corner.x + x] >> 13;
            uint8_t surface = site->surface[corner.z + z][corner.x + x];
            for (int y = 0; y < BRICK_SIDE; y++) {
                uint32_t bed = stratum(site->shape->seed, (corner.y + y) * (1 << level) + fold);
                int32_t jut = ((int32_t)(bed & 255) - 128) * sway / (128 * 1024);
                bool sandy = surface == KILN_STONE && slope > CLIFF_SLOPE && (bed >> 8 & 255) < 110 &&
                             (corner.y + y) * (1 << level) < (90 * METRE >> HEIGHT_SHIFT);
                inks[brick_index(x, y, z)] = corner.y + y >= top + jut ? open
                                             : sandy                   ? KILN_SANDSTONE
                                                                       : surface;
            }
        }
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
