// Light in glass, water and gas: how it crosses their faces, and what it loses inside.
#ifndef KILN_MEDIUM_GLSL
#define KILN_MEDIUM_GLSL
#include "render/surface.glsl"

#include "presence/shadows.glsl"

const float SOLID_INDEX = 1.5, LIQUID_INDEX = 1.333;
const float CLEAR_PANE = 0.92; // What the reflections at its two faces leave.

// In cells. A body passes its own hue over the first of each pair, and its transparency over the second.
const float SOLID_TINT_DEPTH = 3;
const float LIQUID_TINT_DEPTH = 48, LIQUID_MURK_DEPTH = 10;
const float GAS_MURK_DEPTH = 4;

struct Medium {
    vec3 extinction, scattering; // For each cell of level 0.
    float index;
    float clarity; // The share of each face that is clear. The rest is like an opaque surface.
};

const Medium AIR = Medium(vec3(0), vec3(0), 1, 1);

Medium medium_of(uint material, vec3 color) {
    gpu_material look = material_of(material);
    if (look.phase != PHASE_LIQUID && look.phase != PHASE_GAS)
        return Medium(-log(max(color, 0.002)) / SOLID_TINT_DEPTH, vec3(0), SOLID_INDEX,
                      sqrt(min(look.transparency / CLEAR_PANE, 1)));
    bool liquid = look.phase == PHASE_LIQUID;
    float murk = -log(max(look.transparency, 1e-6)) / (liquid ? LIQUID_MURK_DEPTH : GAS_MURK_DEPTH);
    vec3 dye = -log(max(color / max(max3(color), 1e-3), 0.02)) / LIQUID_TINT_DEPTH;
    return Medium(murk + (liquid ? dye : vec3(0)), murk * color, liquid ? LIQUID_INDEX : 1, 1);
}

// The cosine after refraction, or 0 if there is none. `ratio` is the index before the face over that beyond.
float refracted_cosine(float cosine, float ratio) {
    return sqrt(max(1 - ratio * ratio * (1 - cosine * cosine), 0));
}

// The share of unpolarised light that a face reflects.
float fresnel(float cosine, float ratio) {
    cosine = clamp(cosine, LEAST_COSINE, 1);
    float after = refracted_cosine(cosine, ratio);
    vec2 near = vec2(ratio * cosine, cosine), far = vec2(after, ratio * after);
    vec2 amplitudes = (near - far) / (near + far);
    return ratio == 1 ? 0 : 0.5 * dot(amplitudes, amplitudes);
}

// Where a ray that is in a body of one see-through material gets out of it.
struct Exit {
    Hit hit; // Of the cell beyond; or of the body's last, if there is none. Its face looks back along the
             // ray.
    bool to_air;
    bool unfinished; // The body goes on, in the next level or after too many steps.
};

const int MOST_BODY_STEPS = 64, HASTY_BODY_STEPS = 4, MOST_POOL_STEPS = 16;

float cell_side(Hit hit) {
    return is_object(hit) ? object_at(hit.object).cell_size : 1 / scene.levels[hit.level].scale;
}

// Whether a brick is all one see-through cell.
bool is_clear(uint brick, gpu_grid grid, ivec3 cell) {
    return brick != NO_BRICK && brick - block_entries(grid, cell) == ENTRY_CLEAR;
}

// Whether the 4³ cells around one are all the same as it.
bool fills_group(uint brick, ivec3 cell) {
    uint header = heap_word((brick & ~ENTRY_SEE_THROUGH) + MASK_WORDS);
    return (header & 255) == 0 && heap_pair(brick / 2 + mask_bit(cell) / 64) == uvec2(~0u);
}

// `within` is a hit on one of the body's cells, at `point`.
Exit leave_body(Hit within, uint material, vec3 point, vec3 direction, int most_steps) {
    const float inset = 1.0 / 1024;
    gpu_grid grid = hit_grid(within);
    vec3 start = clamp(hit_local(within, point), vec3(within.cell) + inset, vec3(within.cell + 1) - inset);
    vec3 along = is_object(within) ? turn(object_at(within.object).to_grid, direction)
                                   : direction * scene.levels[within.level].scale;
    Walk walk;
    walk_start(walk, grid, start, along);
    Exit exit = Exit(within, false, true);
    ivec3 cell;
    int side_shift = 0;
    for (int steps = 0; exit.unfinished && steps < most_steps; steps++) {
        walk_leave(walk, intBitsToFloat(align_down(floatBitsToInt(walk.position), side_shift)));
        cell = walk_cell(walk, grid);
        uint brick = find_brick(grid, cell);
        exit.to_air = !is_filled(brick, cell);
        exit.hit.steps++;
        if (exit.to_air)
            break;
        exit.hit.cell = cell;
        exit.unfinished = cell_material(read_cell(brick, cell)) == material;
        side_shift = is_clear(brick, grid, cell) ? 3 : fills_group(brick, cell) ? 2 : 0;
    }
    bool next_level = !is_object(within) && any(greaterThanEqual(uvec3(cell >> 6), uvec3(grid.size)));
    exit.to_air = exit.to_air && !next_level;
    exit.unfinished = exit.unfinished && !exit.to_air;
    cell = exit.hit.cell;
    record_hit(walk, grid, exit.hit);
    exit.hit.cell = cell;
    return exit;
}

// What one face passes of light that is taken to go straight on.
float face_passes(Medium medium, float cosine) {
    return medium.clarity * (1 - fresnel(cosine, 1 / medium.index));
}

// What reaches `depth` cells under a flat top, of light that meets it at this cosine.
vec3 pool_passes(Medium medium, float depth, float cosine) {
    return face_passes(medium, cosine) *
           exp(-medium.extinction * (depth / max(refracted_cosine(cosine, 1 / medium.index), LEAST_COSINE)));
}

// The see-through cells in the column above a point in the world, which lies in the cell that was hit.
float depth_above(Hit within, vec3 point) {
    gpu_grid grid = hit_grid(within);
    ivec3 cell = within.cell;
    for (int steps = 0; steps < MOST_POOL_STEPS; steps++) {
        uint brick = find_brick(grid, cell), group = mask_bit(cell) / 64;
        if (brick == NO_BRICK)
            break;
        uvec2 stops = heap_pair(opaque_mask(brick) / 2 + group) | ~heap_pair(brick / 2 + group);
        uint column =
            (stops[cell.z >> 1 & 1] >> (cell.x & 3) + 16 * (cell.z & 1) & 0x1111) >> 4 * (cell.y & 3);
        if (column != 0) {
            cell.y += findLSB(column) / 4;
            break;
        }
        cell.y = (cell.y | (is_clear(brick, grid, cell) ? 7 : 3)) + 1;
    }
    return max(cell.y - hit_local(within, point).y, 0) * cell_side(within);
}

// A liquid is taken to lie between a flat top and a bed, which spares a slanting ray a long walk through it.
vec3 cross_pool(Hit hit, Medium medium, inout vec3 origin, vec3 direction, inout float reach) {
    float depth = direction.y > 0 ? depth_above(hit, origin) : 0;
    float length = direction.y > 0 ? min(depth / direction.y, reach) : reach;
    vec3 passed = length < reach ? pool_passes(medium, depth, direction.y) : exp(-medium.extinction * length);
    origin += direction * length + vec3(0, cell_side(hit) / 256, 0);
    reach -= length;
    return hit.face.y == 1 ? passed * face_passes(medium, -direction.y) : passed;
}

// A kernel whose straight rays are only seen at second hand clears this. They then look no further than the
// first liquid, since spray is many bodies that each take little, and do not search long for its far side.
bool looks_past_liquid = true;

// Takes a straight ray from a see-through hit to the far side of that body, which is no further than
// `veiled`. Returns the share that passes.
vec3 cross_body(Hit hit, uint cell, float veiled, inout vec3 origin, vec3 direction, inout float reach) {
    uint material = cell_material(cell);
    gpu_material look = material_of(material);
    Medium medium = medium_of(material, cell == material ? mix(look.color, look.color2, 0.5)
                                                         : srgb_to_linear(unpackUnorm4x8(cell).bgr));
    origin += direction * hit.distance;
    reach -= hit.distance;
    bool has_end = direction.y > 0 || reach < FAR / 2;
    if (look.phase == PHASE_LIQUID && !is_object(hit) && (hit.face == ivec3(0) || hit.face.y == 1) && has_end)
        return cross_pool(hit, medium, origin, direction, reach);
    bool hasty = !looks_past_liquid && look.phase == PHASE_LIQUID;
    Exit exit = leave_body(hit, material, origin, direction, hasty ? HASTY_BODY_STEPS : MOST_BODY_STEPS);
    if (hasty && exit.unfinished)
        exit.hit.distance = veiled - hit.distance;
    vec3 normal = hit_normal(exit.hit, direction);
    float depth = min(exit.hit.distance, reach), cosine = -dot(normal, direction);
    float passed =
        hit.face == ivec3(0) ? 1 : face_passes(medium, -dot(hit_normal(hit, direction), direction));
    origin += direction * depth - normal * (cell_side(hit) / 256);
    reach -= depth;
    if (exit.to_air && reach > 0) {
        passed *= face_passes(medium, cosine);
        // The real ray is bent towards the normal, and so is shorter.
        depth *= cosine / max(refracted_cosine(cosine, 1 / medium.index), LEAST_COSINE);
    }
    return passed * exp(-medium.extinction * depth);
}

// Beyond this many, bodies take nothing from a straight ray.
const int MOST_BODIES = 4;

// The first opaque cell, and the share of its light that gets back. Glass and water dim and tint this ray,
// but do not bend it. With TRACE_ANY, the share is only for a miss. At the lowest quality it is 1.
Hit trace_through(vec3 origin, vec3 direction, float reach, uint flags, out vec3 passed) {
    passed = vec3(1);
    veiled_until = 0;
    objects_veil = false;
    Hit opaque = trace(origin, direction, reach, TRACE_OPAQUE | flags);
    // That cell is found first, so no step over a body can let light leak, and most rays end here.
    reach = min(reach, opaque.distance);
    float veiled = min(veiled_until, reach);
    if (LEAN || veiled == 0 || (flags & TRACE_ANY) != 0 && opaque.distance < FAR)
        return opaque;
    [[dont_unroll]] for (int body = 0; body < MOST_BODIES && veiled > 0; body++) {
        Hit hit = trace(origin, direction, veiled, objects_veil ? TRACE_ALL : TRACE_WORLD);
        uint brick = hit.distance == FAR ? NO_BRICK : find_brick(hit_grid(hit), hit.cell);
        if ((brick & ENTRY_SEE_THROUGH) == 0 || is_opaque(brick, hit.cell))
            break;
        vec3 before = origin;
        uint cell = read_cell(brick, hit.cell);
        passed *= cross_body(hit, cell, veiled, origin, direction, reach);
        if (!looks_past_liquid && material_of(cell_material(cell)).phase == PHASE_LIQUID)
            break;
        veiled = min(veiled - distance(before, origin), reach);
    }
    return opaque;
}

// How far the latest light_passed() found something opaque.
float blocked_at = FAR;

// The share of the light from beyond the scene that gets along a ray.
vec3 light_passed(vec3 origin, vec3 direction) {
    vec3 passed;
    blocked_at = trace_through(origin, direction, FAR, TRACE_ANY, passed).distance;
    return blocked_at == FAR ? passed : vec3(0);
}

// The same for the sun, whose light volumes and automata take from too.
vec3 sun_passed(vec3 origin, vec3 to_sun) {
    vec3 passed = light_passed(origin, to_sun);
    return max3(passed) > 0 ? passed * presences_pass(origin, to_sun) : passed;
}

#endif
