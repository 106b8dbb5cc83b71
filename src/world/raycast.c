#include "world/districts.h"
#include "world/query.h"
#include "world/sites.h"

enum {
    /// Chunks that a ray crosses one by one in the sky before it is worth settling the coarser levels.
    SKY_PATIENCE = 64,
    /// In cells. A ray no longer than this meets too few chunks for districts to pay.
    SHORT_RAY = 4 * CHUNK_SIDE
};

/// A ray, mirrored so that it never goes down an axis. Distances are in cells.
///
/// It visits the cells that a walk of one face at a time would, where the nearest plane is crossed first and
/// a tie goes to the lower axis. A plane's distance comes from one formula however the ray got there, so
/// skipping a box changes nothing.
typedef struct ray {
    double origin[3], speed[3], slowness[3];
    int32_t flip[3]; ///< All ones on a mirrored axis.
    int index_flip;  ///< Turns a mirrored brick_index() into the true one.
    int32_t cell[3];
    double distance, limit;
    int axis; ///< Of the latest plane crossed; -1 for none.
} ray;

/// Beyond every cell.
static const int32_t EDGE = KILN_CELL_LIMIT + 2;

static inline double plane_distance(const ray *walk, int axis, int32_t plane) {
    return (plane - walk->origin[axis]) * walk->slowness[axis];
}

/// Written in place: a copy would load in pairs what was stored singly, and stall.
static void start_ray(ray *walk, kiln_vec3 origin, kiln_vec3 direction, double max_distance) {
    const double from[3] = {origin.x, origin.y, origin.z}, along[3] = {direction.x, direction.y, direction.z};
    *walk = (ray){.axis = -1, .limit = max_distance * KILN_CELLS_PER_METRE};
    for (int a = 0; a < 3; a++) {
        double at = from[a] * KILN_CELLS_PER_METRE;
        bool moves = fabs(along[a]) > 1e-290;
        walk->flip[a] = moves && along[a] < 0 ? -1 : 0;
        walk->index_flip |= (walk->flip[a] & 7) << 3 * a;
        walk->cell[a] = (int32_t)floor(at) ^ walk->flip[a];
        walk->origin[a] = !moves ? walk->cell[a] + 0.5 : walk->flip[a] ? -at : at;
        walk->speed[a] = moves ? fabs(along[a]) : 0;
        walk->slowness[a] = moves ? 1 / walk->speed[a] : INFINITY;
        double out = plane_distance(walk, a, KILN_CELL_LIMIT + 1);
        walk->limit = MIN(walk->limit, out);
    }
}

static inline kiln_ivec3 ray_cell(const ray *walk) {
    return (kiln_ivec3){walk->cell[0] ^ walk->flip[0], walk->cell[1] ^ walk->flip[1],
                        walk->cell[2] ^ walk->flip[2]};
}

static inline void cross_nearest(ray *walk, const int32_t planes[3]) {
    double x = plane_distance(walk, 0, planes[0]), y = plane_distance(walk, 1, planes[1]),
           z = plane_distance(walk, 2, planes[2]);
    double nearer = MIN(x, y);
    walk->axis = z < nearer ? 2 : y < x;
    walk->distance = MIN(nearer, z);
}

/// Settles which side of `plane` the ray is on, when it is too close for its position to tell.
static int32_t cell_beside(const ray *walk, int axis, int32_t plane) {
    double distance = plane_distance(walk, axis, plane);
    bool crossed = distance < walk->distance || (distance == walk->distance && axis < walk->axis);
    return MAX(crossed ? plane : plane - 1, walk->cell[axis]);
}

/// Moves to the first cell past a box that holds the present one and ends at `planes`.
static inline void leave_box(ray *walk, const int32_t planes[3]) {
    cross_nearest(walk, planes);
    for (int a = 0; a < 3; a++) {
        double at = walk->origin[a] + walk->speed[a] * walk->distance, below = floor(at);
        if (a == walk->axis)
            walk->cell[a] = planes[a];
        else if (__builtin_expect(fabs(at - below - 0.5) > 0.5 - 1e-5, 0))
            walk->cell[a] = cell_beside(walk, a, (int32_t)rint(at));
        else
            walk->cell[a] = (int32_t)below;
    }
}

/// The planes that end the aligned cube around the present cell.
static inline void cube_planes(const ray *walk, int32_t side, int32_t planes[3]) {
    for (int a = 0; a < 3; a++)
        planes[a] = (walk->cell[a] | (side - 1)) + 1;
}

/// Whether the ray is still in the aligned cube that ends at `planes`, and within its limit.
static inline bool is_before(const ray *walk, const int32_t planes[3]) {
    return (walk->cell[0] < planes[0]) & (walk->cell[1] < planes[1]) & (walk->cell[2] < planes[2]) &
           (walk->distance <= walk->limit);
}

/// Steps from one aligned cube to the next, without working out the cells on the way.
typedef struct stepper {
    int32_t planes[3]; ///< Those that end the present cube.
    double ahead[3];   ///< Their distances.
} stepper;

static inline stepper start_stepper(const ray *walk, int32_t side) {
    stepper steps;
    cube_planes(walk, side, steps.planes);
    for (int a = 0; a < 3; a++)
        steps.ahead[a] = plane_distance(walk, a, steps.planes[a]);
    return steps;
}

static inline int cross(const ray *walk, stepper *steps, int axis, int32_t side) {
    steps->planes[axis] += side;
    steps->ahead[axis] = plane_distance(walk, axis, steps->planes[axis]);
    return axis;
}

static inline double exit_distance(const stepper *steps) {
    double nearer = MIN(steps->ahead[0], steps->ahead[1]);
    return MIN(nearer, steps->ahead[2]);
}

/// Returns the axis that it stepped along. With a constant axis in each branch, the stepper stays in
/// registers.
static inline int step(const ray *walk, stepper *steps, int32_t side) {
    if (steps->ahead[0] <= steps->ahead[1] && steps->ahead[0] <= steps->ahead[2])
        return cross(walk, steps, 0, side);
    return steps->ahead[1] <= steps->ahead[2] ? cross(walk, steps, 1, side) : cross(walk, steps, 2, side);
}

/// The place of the present cube among the 8³ around it, as if the ray were not mirrored.
static inline int stepper_index(const stepper *steps, int shift) {
    return index_in_block(
        block_of((kiln_ivec3){steps->planes[0] - 1, steps->planes[1] - 1, steps->planes[2] - 1}, shift));
}

static inline bool is_within(const stepper *steps, const int32_t end[3]) {
    return (steps->planes[0] <= end[0]) & (steps->planes[1] <= end[1]) & (steps->planes[2] <= end[2]);
}

/// Stops in a cell that blocks and returns true, or else leaves the brick.
static inline bool walk_brick(ray *walk, const site *here, const bool blocks[256]) {
    int place = index_in_block(block_of(ray_cell(walk), BRICK_SHIFT));
    brick_slot edited = chunk_slot(here->edits->cells, place), under = chunk_slot(here->terrain, place);
    uint64_t filled[BRICK_SIDE];
    for (int z = 0; z < BRICK_SIDE; z++)
        filled[z] = slot_filled_layer(edited, z) | slot_filled_layer(under, z);
    stepper steps = start_stepper(walk, 1);
    int mirrored = stepper_index(&steps, 0);
    bool blocked = false;
    do {
        int index = mirrored ^ walk->index_flip;
        if (filled[index >> 6] >> (index & 63) & 1) {
            kiln_cell cell = slot_get(edited, index);
            blocked = blocks[kiln_cell_material(cell == CELL_KEEP ? slot_get(under, index) : cell)];
            if (blocked)
                break;
        }
        walk->distance = exit_distance(&steps);
        walk->axis = step(walk, &steps, 1);
        mirrored += 1 << BRICK_SHIFT * walk->axis;
    } while (mirrored >> BRICK_SHIFT * walk->axis & (BRICK_SIDE - 1));
    for (int a = 0; a < 3; a++)
        walk->cell[a] = steps.planes[a] - 1;
    return blocked && walk->distance <= walk->limit;
}

/// The side of the largest aligned cube around a cell that holds no brick of the outline; 0 if its own is
/// one.
static inline int32_t empty_side(const outline *blocking, kiln_ivec3 cell) {
    const uint64_t two_cubed = 0x330033;
    kiln_ivec3 at = block_of(cell, BRICK_SHIFT);
    uint64_t octant = blocking->octants[outline_octant(at)];
    int bit = outline_bit(at);
    return (BRICK_SIDE * !(octant >> bit & 1)) << (!octant + !(octant >> (bit & 0x2A) & two_cubed));
}

/// Stops in a cell that blocks and returns true, or else leaves the chunk.
static inline bool walk_chunk(ray *walk, const world *cells, site *here) {
    const outline *blocking = site_outline(cells, here);
    int32_t end[3], planes[3];
    cube_planes(walk, CHUNK_SIDE, end);
    do {
        kiln_ivec3 cell = ray_cell(walk);
        if ((cell.y & (CHUNK_SIDE - 1)) >= blocking->top) {
            leave_box(walk, (int32_t[]){end[0], end[1] - (blocking->top & walk->flip[1]), end[2]});
            continue;
        }
        int32_t side = empty_side(blocking, cell);
        if (side > 0) {
            cube_planes(walk, side, planes);
            leave_box(walk, planes);
        } else if (walk_brick(walk, here, cells->materials->blocks)) {
            return true;
        }
    } while (is_before(walk, end));
    return false;
}

/// Passes over the chunks of a district that are known to be clear where the ray goes. False if the first is
/// not.
static inline bool cross_district(ray *walk, const world *cells, kiln_ivec3 chunk_at) {
    const district *known = district_of(cells, chunk_at);
    if (!known || known->materials_revision != cells->materials->revision)
        return false;
    int32_t end[3], last[3];
    cube_planes(walk, CHUNK_SIDE << DISTRICT_SHIFT, end);
    stepper steps = start_stepper(walk, CHUNK_SIDE);
    bool crossed = false;
    for (double entry = walk->distance; is_within(&steps, end) && entry <= walk->limit;) {
        double leaving = exit_distance(&steps);
        // How far under the chunk's top the ray gets, with a margin for rounding.
        double depth = walk->flip[1]
                           ? walk->origin[1] + walk->speed[1] * leaving - (steps.planes[1] - CHUNK_SIDE)
                           : steps.planes[1] - (walk->origin[1] + walk->speed[1] * entry);
        int clear_rows = known->clear_rows[stepper_index(&steps, CHUNK_SHIFT) ^ walk->index_flip];
        if (clear_rows < CHUNK_SIDE && clear_rows < depth + 1e-3)
            break;
        memcpy(last, steps.planes, sizeof last);
        crossed = true;
        entry = leaving;
        step(walk, &steps, CHUNK_SIDE);
    }
    if (crossed)
        leave_box(walk, last);
    return crossed;
}

/// If the ray is outside the bounds of the edits, finds the planes of a box that holds none.
static bool plan_around_edits(const ray *walk, kiln_box bounds, int32_t planes[3]) {
    kiln_box box = blocks_cells(bounds, CHUNK_SHIFT);
    const int32_t low[3] = {box.min.x, box.min.y, box.min.z}, high[3] = {box.max.x, box.max.y, box.max.z};
    bool outside = false;
    planes[0] = planes[1] = planes[2] = EDGE;
    if (box_is_empty(bounds))
        return true;
    for (int a = 0; a < 3 && !outside; a++) {
        int32_t first = walk->flip[a] ? -high[a] : low[a], end = walk->flip[a] ? -low[a] : high[a];
        planes[a] = walk->cell[a] < first ? first : EDGE;
        outside = walk->cell[a] < first || walk->cell[a] >= end;
    }
    return outside;
}

/// The side of a cube around `cell` that the coarser levels show to hold no edit; 0 if there is none.
static kiln_status unedited_side(world *cells, kiln_ivec3 cell, int32_t *side) {
    TRY(edits_settle(cells));
    *side = 0;
    for (int level = WORLD_LEVELS - 1; level > 0 && *side == 0; level -= 2) {
        chunk coarse;
        TRY(edits_read(cells, key_at(block_of(cell, CHUNK_SHIFT + level), level), &coarse));
        if (!coarse.mixed && !cell_is_filled(coarse.uniform))
            *side = CHUNK_SIDE << level;
        chunk_release(coarse);
    }
    return KILN_OK;
}

/// Above the terrain only edits block, so the ray can cross more than a chunk at a time.
static kiln_status skip_sky(ray *walk, world *cells, int *patience, bool *skipped) {
    int32_t planes[3];
    *skipped = plan_around_edits(walk, cells->extents[0], planes);
    if (!*skipped && --*patience < 0) {
        int32_t side;
        TRY(unedited_side(cells, ray_cell(walk), &side));
        *skipped = side > 0;
        cube_planes(walk, MAX(side, 1), planes);
    }
    if (walk->flip[1])
        planes[1] = MIN(planes[1], -cells->sky * CHUNK_SIDE);
    if (*skipped)
        leave_box(walk, planes);
    return KILN_OK;
}

static kiln_hit describe_hit(const ray *walk, const site *here, kiln_vec3 origin, kiln_vec3 direction) {
    double distance = fabs(walk->distance) / KILN_CELLS_PER_METRE;
    kiln_vec3 point = vec3_add(origin, vec3_scale(direction, distance));
    double position[3] = {point.x, point.y, point.z};
    int32_t normal[3];
    for (int a = 0; a < 3; a++) {
        normal[a] = a != walk->axis ? 0 : walk->flip[a] ? 1 : -1;
        position[a] =
            a != walk->axis ? position[a] : (double)(-normal[a] * walk->cell[a]) / KILN_CELLS_PER_METRE;
    }
    return (kiln_hit){.found = true,
                      .cell = ray_cell(walk),
                      .normal = {normal[0], normal[1], normal[2]},
                      .position = {position[0], position[1], position[2]},
                      .distance = distance,
                      .value = site_get(here, ray_cell(walk))};
}

/// How far, in cells, a ray is followed at heights that terrain can reach. Where those are bounded, rising
/// and falling is cheap and soon over, so it hardly counts.
static double terrain_reach(const world *cells, kiln_vec3 direction) {
    bool bounded = cells->sky < KILN_CELL_LIMIT >> CHUNK_SHIFT;
    double level_part = sqrt(direction.x * direction.x + direction.z * direction.z);
    return KILN_QUERY_REACH * KILN_CELLS_PER_METRE / (bounded ? MAX(level_part, 0.125) : 1);
}

kiln_status world_raycast(world *cells, kiln_vec3 origin, kiln_vec3 direction, double max_distance,
                          kiln_hit *hit) {
    ray walk;
    start_ray(&walk, origin, direction, max_distance);
    double left_sky = 0, reach = terrain_reach(cells, direction);
    int patience = SKY_PATIENCE;
    bool is_long = walk.limit > SHORT_RAY;
    *hit = (kiln_hit){0};
    while (walk.distance <= walk.limit && walk.distance - left_sky <= reach) {
        kiln_ivec3 chunk_at = block_of(ray_cell(&walk), CHUNK_SHIFT);
        bool in_sky = chunk_at.y >= cells->sky, skipped = false;
        if (in_sky)
            TRY(skip_sky(&walk, cells, &patience, &skipped));
        if (!skipped && !(is_long && cross_district(&walk, cells, chunk_at))) {
            site *here;
            TRY(site_at(cells, chunk_at, &here));
            if (is_long && here->edits == &here->stored)
                district_learn(cells, chunk_at, CHUNK_SIDE - site_outline(cells, here)->top);
            if (walk_chunk(&walk, cells, here)) {
                *hit = describe_hit(&walk, here, origin, direction);
                break;
            }
        }
        left_sky = in_sky ? walk.distance : left_sky;
    }
    return KILN_OK;
}
