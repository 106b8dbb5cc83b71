#include "world/terrain/caves.h"

#include "world/terrain/props.h"

#include <stdlib.h>

/// In cells of level 0.
enum {
    STRIDE = 40,
    NARROWEST = 42, ///< A radius that leaves headroom between hollows, however rough they are.
    CHAMBER_RADIUS = 112,
    WALL = 22,          ///< The thickness of the rock that lines a hollow.
    ROUGHNESS = 14,     ///< The most that noise moves a wall.
    LOWEST_FLOOR = -12, ///< Shallow enough to wade.
    OVERREACH = 640,    ///< How far a hollow's centre may be outside its square.
    /// A hollow can matter to a plot this far from its centre, by displacing a tree.
    INFLUENCE = CHAMBER_RADIUS + WALL + ROUGHNESS + 2 * PROP_REACH,
};

/// In hollows from the open air.
enum {
    ARCH_DEPTH = 2,
    GALLERY_DEPTH = 42
};

_Static_assert(2 * (OVERREACH + INFLUENCE) + (CHUNK_SIDE << (CAVE_LEVELS - 1)) <= 2 * CAVE_SPACING,
               "a plot must meet at most three squares along each axis");

typedef struct digger {
    const land *shape;
    int64_t x, z; ///< The corner of the square.
    dice thrown;
    hollow *hollows;
    int count;
} digger;

static int32_t ground_over(const digger *work, kiln_ivec3 at) {
    return land_height(work->shape, work->x + at.x, work->z + at.z, 3) >> HEIGHT_SHIFT;
}

static kiln_ivec3 ahead(const hollow *from, int32_t distance) {
    return (kiln_ivec3){from->floor.x + scaled(distance, cosine(from->heading)),
                        from->floor.y + scaled(distance, from->grade),
                        from->floor.z + scaled(distance, sine(from->heading))};
}

/// Rules out a ledge with a drop in front of it.
static bool can_approach(const digger *work, const hollow *mouth) {
    return abs(ground_over(work, ahead(mouth, -6 * STRIDE)) - mouth->floor.y) < 5 * STRIDE / 2;
}

/// Looks for dry ground, gentle enough to walk on, with as much hill as possible just beyond it.
static bool find_mouth(digger *work, hollow *mouth) {
    int32_t best_rise = 4 * KILN_CELLS_PER_METRE;
    mouth->radius = 0;
    for (int attempt = 0; attempt < 10; attempt++) {
        hollow tried = {.radius = roll(&work->thrown, NARROWEST, NARROWEST + 12)};
        tried.floor.x = roll(&work->thrown, 0, CAVE_SPACING);
        tried.floor.z = roll(&work->thrown, 0, CAVE_SPACING);
        land_spot spot = land_spot_at(work->shape, work->x + tried.floor.x, work->z + tried.floor.z);
        if (spot.slope < SLOPE(15) || spot.slope > SLOPE(55) || spot.height > SNOW_LINE ||
            (land_has(work->shape, KILN_TERRAIN_WATER) && spot.height < 3 * METRE))
            continue;
        tried.floor.y = spot.height >> HEIGHT_SHIFT;
        tried.heading = angle_of(spot.slope_x, spot.slope_z);
        int32_t rise = ground_over(work, ahead(&tried, 5 * STRIDE)) - tried.floor.y;
        if (rise > best_rise && can_approach(work, &tried)) {
            best_rise = rise;
            *mouth = tried;
        }
    }
    mouth->grade = PERCENT(-4);
    return mouth->radius > 0;
}

static bool is_within_reach(kiln_ivec3 at) {
    return MIN(at.x, at.z) >= -OVERREACH && MAX(at.x, at.z) < CAVE_SPACING + OVERREACH;
}

/// Floors stay gentle enough to walk, and stop sinking at the water.
static int32_t next_grade(digger *work, const hollow *at, int32_t roof) {
    int32_t wanted =
        roof < 2 * CHAMBER_RADIUS + WALL ? PERCENT(-24) : roll(&work->thrown, PERCENT(-22), PERCENT(14));
    if (land_has(work->shape, KILN_TERRAIN_WATER) && at->floor.y < LOWEST_FLOOR + STRIDE / 3)
        wanted = PERCENT(6);
    return blend(at->grade, wanted, PERCENT(50));
}

/// Digs on from a hollow until it is `deepest` from the open air, or would break out of the hill.
static void dig(digger *work, hollow at, int deepest) {
    int32_t turning = 0;
    while (at.depth < deepest && work->count < CAVE_HOLLOWS) {
        at.floor = ahead(&at, STRIDE);
        at.depth++;
        int32_t roof = ground_over(work, at.floor) - at.floor.y, room = (roof - WALL) * 5 / 8;
        if (at.depth > MOUTH_DEPTH) {
            bool chamber = at.depth % 14 < 3;
            at.radius =
                blend(at.radius, chamber ? CHAMBER_RADIUS : roll(&work->thrown, NARROWEST, NARROWEST + 14),
                      PERCENT(65));
            at.radius = MIN(at.radius, room);
            if (at.radius < NARROWEST || !is_within_reach(at.floor))
                return;
        }
        if (at.depth >= MOUTH_DEPTH / 2) {
            turning = turning * 2 / 3 + roll(&work->thrown, -ONE / 28, ONE / 28);
            at.heading += turning;
        }
        at.grade = next_grade(work, &at, roof);
        work->hollows[work->count++] = at;
    }
}

int cave_plan(const land *shape, int64_t column, int64_t row, hollow hollows[CAVE_HOLLOWS]) {
    digger work = {shape,
                   column * CAVE_SPACING,
                   row * CAVE_SPACING,
                   {hash_cell(shape->seed, (int32_t)column, CAVE_SPACING, (int32_t)row)},
                   hollows,
                   1};
    if (!find_mouth(&work, &hollows[0]))
        return 0;
    dig(&work, hollows[0], GALLERY_DEPTH);
    if (work.count <= FORK_DEPTH)
        return 0;
    hollow branch = hollows[FORK_DEPTH];
    branch.heading += roll(&work.thrown, 0, 2) ? ONE / 5 : -ONE / 5;
    branch.grade = 0;
    dig(&work, branch, GALLERY_DEPTH);
    return work.count;
}

static int32_t centre_height(const hollow *at) {
    return at->floor.y + at->radius / 2;
}

static bool hollow_touches(const hollow *at, kiln_box box, int margin) {
    int32_t y = centre_height(at);
    return square(at->floor.x - CLAMP(at->floor.x, box.min.x, box.max.x)) +
               square(y - CLAMP(y, box.min.y, box.max.y)) +
               square(at->floor.z - CLAMP(at->floor.z, box.min.z, box.max.z)) <
           square(at->radius + ROUGHNESS + margin);
}

static void add_cave(caves *found, const land *shape, int64_t column, int64_t row) {
    hollow hollows[CAVE_HOLLOWS];
    int count = cave_plan(shape, column, row, hollows), width = plot_width(found->area);
    for (int i = 0; i < count; i++) {
        hollow *at = &hollows[i];
        at->floor.x += (int32_t)(column * CAVE_SPACING - found->area.x);
        at->floor.z += (int32_t)(row * CAVE_SPACING - found->area.z);
        // From afar, only the mouth can be seen.
        if (MIN(at->floor.x, at->floor.z) > -INFLUENCE && MAX(at->floor.x, at->floor.z) < width + INFLUENCE &&
            (found->area.level < 3 || at->depth <= MOUTH_DEPTH + 2))
            found->hollows[found->count++] = *at;
    }
}

void caves_find(caves *found, const land *shape, plot area) {
    found->area = area;
    found->count = 0;
    if (!land_has(shape, KILN_TERRAIN_CAVES) || area.level >= CAVE_LEVELS)
        return;
    squares grid = squares_around(area, CAVE_SPACING, OVERREACH + INFLUENCE);
    for (int64_t row = grid.first_row; row <= grid.last_row; row++)
        for (int64_t column = grid.first_column; column <= grid.last_column; column++)
            add_cave(found, shape, column, row);
}

bool caves_touch_chunk(const caves *found, int32_t bottom) {
    for (int i = 0; i < found->count; i++)
        if (hollow_touches(&found->hollows[i], plot_chunk(found->area, bottom), WALL))
            return true;
    return false;
}

bool caves_touch_mouth(const caves *found, kiln_ivec3 point, int margin) {
    for (int i = 0; i < found->count; i++)
        if (found->hollows[i].depth <= MOUTH_DEPTH &&
            hollow_touches(&found->hollows[i], (kiln_box){point, point}, margin))
            return true;
    return false;
}

/// How far inside the open space of a cave a point is, and how far inside that with the rock that lines it,
/// in 16ths of a cell of level 0.
typedef struct cave_depths {
    int32_t open, lined;
} cave_depths;

/// The hollows that touch one brick.
typedef struct carver {
    const land *shape;
    plot area;
    int count;
    const hollow *hollows[9 * CAVE_HOLLOWS];
} carver;

/// How far noise moves the walls out at a point, in 16ths of a cell.
static int32_t lumps_at(const carver *work, kiln_ivec3 at) {
    uint32_t x = (uint32_t)(work->area.x + at.x), z = (uint32_t)(work->area.z + at.z), y = (uint32_t)at.y;
    // Flat noises, sheared by height in different directions, pass for a solid one.
    places sheared = {{x + y, x + ONE, 3 * (x - y), 7 * x}, {z, z - 2 * y, 3 * (z + y), 7 * z + 9 * y}};
    lanes layers = noise(noise_at(work->shape->seed, sheared, 4));
    int32_t lumps = scaled(ROUGHNESS * 14, layers[0] + layers[1] + layers[2] / 2 + layers[3] / 4);
    return CLAMP(lumps, -ROUGHNESS * 16, ROUGHNESS * 16);
}

/// The floor is a blend of those of the hollows around, so that it has no steps.
static cave_depths depths_at(const carver *work, kiln_ivec3 at) {
    int32_t lumps = lumps_at(work, at);
    cave_depths depths = {-WALL * 16, -WALL * 16};
    int64_t above_floors = 0, weights = 1;
    for (int i = 0; i < work->count; i++) {
        const hollow *near = work->hollows[i];
        int32_t dx = (at.x - near->floor.x) * 16, dy = (at.y - centre_height(near)) * 16,
                dz = (at.z - near->floor.z) * 16;
        int32_t inside = near->radius * 16 - whole_root(square(dx) + square(dy) + square(dz));
        int32_t along = scaled(dx, cosine(near->heading)) + scaled(dz, sine(near->heading));
        int64_t weight = square(MAX(inside + ROUGHNESS * 16, 0));
        above_floors += weight * ((at.y - near->floor.y) * 16 - scaled(along, near->grade));
        weights += weight;
        depths.open = MAX(depths.open, inside + lumps);
        if (near->depth >= ARCH_DEPTH && near->depth <= MOUTH_DEPTH)
            depths.lined = MAX(depths.lined, inside + lumps + WALL * 16);
    }
    depths.open = MIN(depths.open, (int32_t)(above_floors / weights) + lumps / 10);
    return depths;
}

/// Carves a cube of cells, `side` wide, between the depths at its corners.
static void carve_cube(const cave_depths corners[8], int side, uint8_t open_ink, uint8_t *inks) {
    int full = 2 * side;
    for (int z = 0; z < side; z++)
        for (int y = 0; y < side; y++) {
            cave_depths ends[2] = {{0}};
            for (int i = 0; i < 8; i++) {
                int weight = (i & 2 ? 2 * y + 1 : full - 2 * y - 1) * (i & 4 ? 2 * z + 1 : full - 2 * z - 1);
                ends[i & 1].open += corners[i].open * weight;
                ends[i & 1].lined += corners[i].lined * weight;
            }
            for (int x = 0; x < side; x++) {
                int high = 2 * x + 1, low = full - high;
                if (ends[0].open * low + ends[1].open * high > 0)
                    inks[brick_index(x, y, z)] = open_ink;
                else if (ends[0].lined * low + ends[1].lined * high > 0)
                    inks[brick_index(x, y, z)] = KILN_STONE;
            }
        }
}

static void carve_brick(const carver *work, kiln_ivec3 corner, uint8_t *inks) {
    enum {
        MOST_CUBES = 4
    };
    int level = work->area.level, cubes = MIN(1 << level, MOST_CUBES), side = BRICK_SIDE / cubes,
        step = side << level;
    cave_depths depths[MOST_CUBES + 1][MOST_CUBES + 1][MOST_CUBES + 1];
    for (int z = 0; z <= cubes; z++)
        for (int y = 0; y <= cubes; y++)
            for (int x = 0; x <= cubes; x++)
                depths[z][y][x] = depths_at(
                    work, (kiln_ivec3){corner.x + x * step, corner.y + y * step, corner.z + z * step});
    for (int z = 0; z < cubes; z++)
        for (int y = 0; y < cubes; y++)
            for (int x = 0; x < cubes; x++) {
                cave_depths corners[8];
                for (int i = 0; i < 8; i++)
                    corners[i] = depths[z + (i >> 2)][y + (i >> 1 & 1)][x + (i & 1)];
                carve_cube(corners, side, land_open_material(work->shape, corner.y),
                           inks + brick_index(x * side, y * side, z * side));
            }
}

void caves_draw(const caves *found, const land *shape, int32_t bottom, canvas *drawn) {
    int level = found->area.level, side = BRICK_SIDE << level;
    if (!caves_touch_chunk(found, bottom))
        return;
    carver work = {.shape = shape, .area = found->area};
    for (int index = 0; index < CHUNK_BRICKS; index++) {
        kiln_ivec3 corner = {(index & 7) * side, bottom * (1 << level) + (index >> 3 & 7) * side,
                             (index >> 6) * side};
        kiln_box box = {corner, {corner.x + side, corner.y + side, corner.z + side}};
        work.count = 0;
        for (int i = 0; i < found->count; i++) {
            const hollow *near = &found->hollows[i];
            if (hollow_touches(near, box, near->depth <= MOUTH_DEPTH ? WALL : 0))
                work.hollows[work.count++] = near;
        }
        if (work.count > 0)
            carve_brick(&work, corner, canvas_open(drawn, index));
    }
}
