// A ray's walk through one grid. The includer defines `scene`.
//
// Each step finds an empty box around the current cell and leaves it through exactly one face: on the other
// two axes the next cell is held to the box's whole-number bounds. So a ray cannot slip between cells that
// touch. Points along the ray are rounded forwards, never back, so it cannot stall either.
#include "shared/vectors.glsl"

const int FRACTION_BITS = 11;
const int LOWEST_BITS = 0x45800000; // Of 4096.0.

// More than the relative error of a reciprocal and two products.
const float FORWARD_ROUNDING = 1 + 1.0 / (1 << 20);
const float FAR = 1e30;

struct Walk {
    bvec3 rising;   // The axes that are mirrored.
    vec3 origin;    // Mirrored, from GRID_CORNER below the grid.
    vec3 speed;     // The cells it falls for each unit of distance, rounded up.
    vec3 slowness;  // The reciprocal.
    vec3 mirror;    // Twice the grid's centre.
    vec3 position;  // A point in the current cell.
    vec3 crossings; // Least on the axis by which that cell was entered; all FAR if the ray began in it.
    float distance;
};

// Never zero, so that its reciprocal is finite.
vec3 speed_of(vec3 direction) {
    return max(abs(direction), 1e-20);
}

// A ray that starts on a face starts in the cell that it heads into. One that runs along a face counts as
// rising, which keeps it in the cell that floor() gives.
bvec3 rising_axes(vec3 direction) {
    return greaterThanEqual(direction, vec3(0));
}

vec3 mirrored(Walk walk, vec3 point) {
    precise vec3 result = mix(point, walk.mirror - point, walk.rising);
    return result;
}

// `origin` is in the grid's cells.
void walk_place(inout Walk walk, gpu_grid grid, vec3 origin) {
    walk.mirror = vec3(grid.size * 64 + 2 * GRID_CORNER);
    precise vec3 shifted = origin + GRID_CORNER;
    walk.origin = mirrored(walk, shifted);
}

// Every crossing comes from here, so that a step to a bound and the test against it agree to the bit.
vec3 crossings_of(Walk walk, vec3 planes) {
    precise vec3 distances = (walk.origin - planes) * walk.slowness;
    return distances;
}

vec3 near_corner(Walk walk, gpu_bounds bounds) {
    return mirrored(walk, bounds.centre) + bounds.extent;
}

vec3 far_corner(Walk walk, gpu_bounds bounds) {
    return mirrored(walk, bounds.centre) - bounds.extent;
}

vec3 just_below(vec3 point) {
    return intBitsToFloat(floatBitsToInt(point) - 1);
}

// On the axis of a crossing at the walk's distance, this is always past the plane.
vec3 walk_point(Walk walk) {
    return just_below(walk.origin) - walk.speed * walk.distance;
}

// The axis by which the current cell was entered, if any. Ties go to x, then y.
bvec3 entry_axis(Walk walk) {
    bvec3 tied = equal(walk.crossings, vec3(min(min3(walk.crossings), FAR / 2)));
    return bvec3(tied.x, tied.y && !tied.x, tied.z && !tied.x && !tied.y);
}

void walk_from_origin(inout Walk walk) {
    walk.distance = 0;
    walk.crossings = vec3(FAR);
    walk.position = just_below(walk.origin);
}

// Starts where the ray enters `bounds`, or at its origin if that is inside.
void walk_enter(inout Walk walk, gpu_bounds bounds) {
    vec3 near = near_corner(walk, bounds), crossings = crossings_of(walk, near);
    walk.distance = max(max3(crossings), 0);
    walk.crossings = mix(vec3(FAR), crossings, equal(crossings, vec3(max(walk.distance, 1 / FAR))));
    walk.position = clamp(walk_point(walk), far_corner(walk, bounds), just_below(near));
}

ivec3 walk_cell(Walk walk, gpu_grid grid) {
    ivec3 cell = ((floatBitsToInt(walk.position) - LOWEST_BITS) >> FRACTION_BITS) - 64;
    return mix(cell, grid.size * 64 - 1 - cell, walk.rising);
}

// Rounds down to a multiple of 2^shift cells.
ivec3 align_down(ivec3 position, int shift) {
    return position & -(1 << FRACTION_BITS + shift);
}

// Steps out of the box that runs from the current cell down to `corner`.
void walk_leave(inout Walk walk, vec3 corner) {
    walk.crossings = crossings_of(walk, corner);
    float first_two = min(walk.crossings.x, walk.crossings.y);
    walk.distance = min(first_two, walk.crossings.z);
    bool stays_x = walk.crossings.x > walk.distance, stays_z = first_two <= walk.crossings.z;
    vec3 point = walk_point(walk);
    walk.position = mix(point, max(point, corner), bvec3(stays_x, stays_x != stays_z, stays_z));
}

// Starts a ray, given in the grid's cells. Returns the distance at which it leaves the grid.
float walk_start(out Walk walk, gpu_grid grid, vec3 origin, vec3 direction) {
    walk.rising = rising_axes(direction);
    walk.speed = speed_of(direction) * FORWARD_ROUNDING;
    walk.slowness = 1 / speed_of(direction);
    walk_place(walk, grid, origin);
    walk_enter(walk, grid.bounds);
    return min3(crossings_of(walk, far_corner(walk, grid.bounds)));
}

// A cell's place in its block is x << 11 | z << 17 | y << 23. At these spacings, one product gathers any of
// the indices below at the top of a word, which spares a GPU's scarce integer units.
uint place_in_block(ivec3 position) {
    uvec3 cell = uvec3(position) & 63 << FRACTION_BITS;
    return cell.x + cell.y * 4096 + cell.z * 64;
}

// The bits of a place that the walk's mirror flips.
uint flipped_bits(Walk walk) {
    return place_in_block(-ivec3(walk.rising));
}

uint brick_in_block(uint place) {
    return (place & 0x1C71C000) * 0x201 >> 23;
}

uint pad_word(uint place) {
    return (place & 0x20C3000) * 0x40404 >> 27;
}

// How far below the top of that word the cell's bit is. Its pad is as many whole bytes down.
uint depth_in_word(uint place) {
    return (place & 0x1820800) * -0x11080 - 1 >> 27;
}

// Tests a cell of a brick. If it is empty, finds the corner of its pad's box.
bool cell_stops(uint mask, uint place, ivec3 position, uint height_shift, out ivec3 corner) {
    uint word = heap_word(mask - PAD_WORDS + pad_word(place)), depth = depth_in_word(place);
    // In the top byte, a pad's reaches are where an empty brick has its heights.
    uint pad = word << (depth & 24);
    ivec3 sides = ivec3(pad >> 30, 0, pad >> 26 & 3);
    corner = position & ivec3(-1 << FRACTION_BITS) << sides;
    if (sides.x != 0)
        corner.y += int(pad >> height_shift & MAX_PAD_REACH) * (-1 << FRACTION_BITS);
    return int(sides.x == 0 ? word << depth : 0) < 0;
}

// Walks raise this past every brick with see-through cells that they meet. It costs nothing unless it is
// read.
float veiled_until = 0;

// Walks until a cell stops the ray, or the next cell would begin at `end` or later.
bool walk_grid(inout Walk walk, gpu_grid grid, float end, bool opaque_only, inout uint steps) {
    uint octant = uint(walk.rising.x) + 2 * uint(walk.rising.y) + 4 * uint(walk.rising.z),
         flip = flipped_bits(walk);
    uint width_shift = octant * REACH_BITS, height_shift = HEIGHT_SHIFT + (walk.rising.y ? HEIGHT_STRIDE : 0);
    uint row = grid.size.x + 1, slice = row * (grid.size.y + 1);
    uint skips = grid.skips + octant * slice * (grid.size.z + 1) - (LOWEST_BITS >> 17) * (1 + row + slice);

    // A test at the foot of the loop is quicker on lavapipe and on a GPU.
    if (walk.distance < end) {
        do {
            steps++;
            ivec3 position = floatBitsToInt(walk.position), corner;
            uvec3 block = uvec3(position) >> FRACTION_BITS + 6;
            uint entries = heap_word(skips + block.x + block.y * row + block.z * slice);
            if (entries >= ENTRY_EMPTY) {
                corner = ivec3(entries) << ivec3(0, 11, 17) & 63 << 17 | LOWEST_BITS;
            } else {
                uint place = place_in_block(position) ^ flip;
                uint entry = heap_word(entries + brick_in_block(place));
                if (entry >= ENTRY_EMPTY) {
                    ivec2 reach = ivec2(uvec2(entry) >> uvec2(width_shift, height_shift) & MAX_REACH);
                    corner = align_down(position, 3) + (reach * -(8 << FRACTION_BITS)).xyx;
                } else {
                    if ((entry & ENTRY_SEE_THROUGH) != 0)
                        veiled_until = max(veiled_until, walk.distance + 8 * min3(walk.slowness));
                    uint mask = opaque_only ? opaque_mask(entry) : entry & ~ENTRY_SEE_THROUGH;
                    if (cell_stops(entries + mask, place, position, height_shift, corner))
                        break;
                }
            }
            walk_leave(walk, intBitsToFloat(corner));
        } while (walk.distance < end);
    }
    return walk.distance < end;
}
