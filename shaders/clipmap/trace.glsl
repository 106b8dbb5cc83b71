// The one traversal, over the clipmap and the objects. The includer defines `scene`.
// Positions are in cells of level 0, relative to the camera, and directions have unit length.
#include "clipmap/cells.glsl"
#include "clipmap/walk.glsl"

READONLY_BUFFER(Objects, gpu_object, 16);
READONLY_BUFFER(Nodes, gpu_node, 16);

const int NO_OBJECT = -1;

struct Hit {
    float distance; // FAR for a miss.
    int object;     // Its index, or NO_OBJECT for the world.
    int level;      // An index into the scene's levels, for the world.
    ivec3 cell;     // In the grid that was hit.
    ivec3 face;     // The outward normal in that grid; zero if the ray began in the cell.
    uint steps;
};

bool is_object(Hit hit) {
    return ONE_OBJECT_ONLY || !WORLD_ONLY && hit.object != NO_OBJECT;
}

gpu_object object_at(int index) {
    if (ONE_OBJECT_ONLY)
        return scene.first_object;
    return Objects(scene.objects).at[index];
}

vec3 turn(gpu_affine matrix, vec3 v) {
    return vec3(dot(matrix.x, v), dot(matrix.y, v), dot(matrix.z, v));
}

vec3 transform(gpu_affine matrix, vec3 point) {
    return turn(matrix, point) + matrix.offset;
}

void record_hit(Walk walk, gpu_grid grid, inout Hit hit) {
    hit.distance = walk.distance;
    hit.cell = walk_cell(walk, grid);
    hit.face = mix(ivec3(0), mix(ivec3(1), ivec3(-1), walk.rising), entry_axis(walk));
}

vec3 to_level(int level, vec3 point) {
    return point * scene.levels[level].scale + scene.levels[level].camera;
}

bool level_holds(int level, vec3 point) {
    gpu_bounds bounds = scene.levels[level].grid.bounds;
    return all(lessThan(abs(to_level(level, point) + GRID_CORNER - bounds.centre), bounds.extent));
}

// The finest level that holds the point, or else the coarsest.
int level_at(vec3 point, out bool held) {
    int level = 0;
    for (held = level_holds(0, point); !held && level < scene.level_count - 1;
         held = level_holds(level, point))
        level++;
    return level;
}

// The levels are nested cubes, so a ray passes through finer and finer ones, and then coarser and coarser.
void trace_world(vec3 origin, vec3 direction, float reach, bool opaque_only, inout Hit hit) {
    Walk walk;
    walk.rising = rising_axes(direction);
    vec3 speed = speed_of(direction), slowness = 1 / speed;
    bool inward = true, starts_here;
    int level = level_at(origin, starts_here);
    for (; level < scene.level_count; starts_here = false) {
        gpu_grid grid = scene.levels[level].grid;
        grid.size = grid.size.xxx; // Spares two loads and their arithmetic.
        gpu_bounds hole = scene.levels[level].hole;
        walk.speed = speed * (scene.levels[level].scale * FORWARD_ROUNDING);
        walk.slowness = slowness * float(1 << scene.levels[level].level);
        walk_place(walk, grid, to_level(level, origin));
        if (starts_here)
            walk_from_origin(walk);
        else if (inward)
            walk_enter(walk, grid.bounds);
        else
            walk_leave(walk, far_corner(walk, hole));

        vec3 exits = crossings_of(walk, far_corner(walk, grid.bounds));
        float end = min3(exits);
        float clearing_rise = scene.levels[level].clear_slope * max(speed.x, speed.z);
        bool clears_all = all(bvec2(end == exits.y, direction.y >= clearing_rise));
        inward = inward && level > 0;
        if (inward) {
            float hole_start = max3(crossings_of(walk, near_corner(walk, hole)));
            inward = max(hole_start, 0) < min3(crossings_of(walk, far_corner(walk, hole)));
            end = inward ? hole_start : end;
        }
        int next = end >= reach ? MAX_LEVELS : inward ? level - 1 : clears_all ? MAX_LEVELS : level + 1;
        if (walk_grid(walk, grid, min(end, reach), opaque_only, hit.steps)) {
            hit.level = level;
            record_hit(walk, grid, hit);
            return;
        }
        level = next;
    }
}

gpu_grid object_grid(int index) {
    gpu_object object = object_at(index);
    vec3 extent = vec3(object.cells) / 2;
    return gpu_grid(gpu_bounds(extent + GRID_CORNER, extent), object.cells + 63 >> 6, object.blocks,
                    object.skips);
}

// Set once a walk through an object has raised `veiled_until`.
bool objects_veil = false;

bool trace_object(int index, vec3 origin, vec3 direction, float reach, bool opaque_only, inout Hit hit) {
    gpu_affine to_grid = object_at(index).to_grid;
    gpu_grid grid = object_grid(index);
    Walk walk;
    float end = walk_start(walk, grid, transform(to_grid, origin), turn(to_grid, direction));
    float start = walk.distance;
    if (!(start < min(end, reach)))
        return false;
    // The ray begins again where it enters, as rounding grows with the cells behind it.
    vec3 far = far_corner(walk, grid.bounds);
    walk.origin = clamp(walk.origin - start / walk.slowness, far, near_corner(walk, grid.bounds));
    walk.position = max(just_below(walk.origin), far);
    walk.distance = 0;
    float veiled_before = veiled_until;
    veiled_until = 0;
    bool found =
        walk_grid(walk, grid, min(min3(crossings_of(walk, far)), reach - start), opaque_only, hit.steps);
    objects_veil = objects_veil || veiled_until > 0;
    veiled_until = max(veiled_before, veiled_until > 0 ? veiled_until + start : 0);
    if (!found)
        return false;
    record_hit(walk, grid, hit);
    hit.distance += start;
    hit.object = index;
    return true;
}

void trace_objects(vec3 origin, vec3 direction, float reach, bool opaque_only, bool any_hit, inout Hit hit) {
    vec3 slowness = 1 / speed_of(direction);
    vec3 signed_slowness = mix(-slowness, slowness, rising_axes(direction));
    gpu_node node = scene.root;
    for (uint index = 0;; node = Nodes(scene.nodes).at[index]) {
        // Rays that find a leaf wait for the others, so that they walk their objects together.
        int object;
        for (;; node = Nodes(scene.nodes).at[index]) {
            vec3 middle = (node.centre - origin) * signed_slowness;
            float start = max(max3(middle - node.extent * slowness), 0);
            bool entered = start <= min(min3(middle + node.extent * slowness), reach);
            index = entered ? index + 1 : node.after;
            object = entered ? node.object : NO_OBJECT;
            if (object != NO_OBJECT || index >= scene.node_count)
                break;
        }
        if (object == NO_OBJECT)
            return;
        bool found = trace_object(object, origin, direction, reach, opaque_only, hit);
        if (found && any_hit || index >= scene.node_count)
            return;
        reach = min(reach, hit.distance);
    }
}

const uint TRACE_ALL = 0;
const uint TRACE_OPAQUE = 1; // Passes through see-through cells.
const uint TRACE_ANY = 2;    // Settles for a hit that may not be the nearest.
const uint TRACE_WORLD = 4;  // May pass through objects.

// The first cell that the ray enters before `reach`.
Hit trace(vec3 origin, vec3 direction, float reach, uint flags) {
    Hit hit = Hit(FAR, NO_OBJECT, 0, ivec3(0), ivec3(0), 0);
    bool opaque_only = (flags & TRACE_OPAQUE) != 0, any_hit = (flags & TRACE_ANY) != 0;
    if (!ONE_OBJECT_ONLY)
        trace_world(origin, direction, reach, opaque_only, hit);
    if (ONE_OBJECT_ONLY)
        trace_object(0, origin, direction, reach, opaque_only, hit);
    else if (!WORLD_ONLY && scene.node_count > 0 && (flags & TRACE_WORLD) == 0 &&
             !(any_hit && hit.distance < FAR))
        trace_objects(origin, direction, min(reach, hit.distance), opaque_only, any_hit, hit);
    return hit;
}

gpu_grid hit_grid(Hit hit) {
    if (is_object(hit))
        return object_grid(hit.object);
    return scene.levels[hit.level].grid;
}

// A ray that began inside a cell gets a normal that faces it.
vec3 hit_normal(Hit hit, vec3 direction) {
    if (hit.face == ivec3(0))
        return -direction;
    if (!is_object(hit))
        return vec3(hit.face);
    gpu_affine to_grid = object_at(hit.object).to_grid;
    return normalize(to_grid.x * hit.face.x + to_grid.y * hit.face.y + to_grid.z * hit.face.z);
}

// `point` in the cells of the grid that was hit.
vec3 hit_local(Hit hit, vec3 point) {
    if (is_object(hit))
        return transform(object_at(hit.object).to_grid, point);
    return to_level(hit.level, point);
}

// How far the surface at `point` has moved since the frame before.
vec3 hit_motion(Hit hit, vec3 point) {
    if (!is_object(hit))
        return vec3(0);
    return transform(object_at(hit.object).motion, hit_local(hit, point));
}
