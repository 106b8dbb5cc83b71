#version 460
// Walks cell by cell, jumps over empty bricks, and shades each cell from its state and age.
#include "bench/shaders/plain_automaton.h"
PARAMETERS(plain_march_parameters);
#include "automaton/planes.glsl"
#include "bench/shaders/plain_cells.glsl"
#include "render/color.glsl"
#include "render/pixel.glsl"

layout(constant_id = 0) const bool SOLID = false;

READONLY_BUFFER(Tables, march_tables, 16);
READONLY_BUFFER(Colors, vec4, 16);

vec3 origin, direction, slope;
ivec3 steps;
float depth_per_cell;

vec3 crossings(ivec3 cell) {
    return (vec3(cell + max(steps, 0)) - origin) * slope;
}

bvec3 earliest(vec3 times) {
    bool x = times.x <= times.y && times.x <= times.z, y = !x && times.y <= times.z;
    return bvec3(x, y, !x && !y);
}

vec3 cell_light(ivec3 at, uint cell, float time) {
    float radius = length((vec3(at) + 0.5) * (2.0 / pass.cells.grid) - 1);
    float age = (cell & 255) == 1 ? min(float(cell >> 8) / MAX_AGE, 1) : 1;
    float place = fract(pass.hue_spread * (radius / sqrt(3) - 0.5) + pass.age_tint * age);
    float shell = Tables(pass.view.tables).at[0].shells[int(min(radius, 1) * pass.shells)];
    float fog = clamp(pass.view.fog.x + pass.view.fog.y * time * depth_per_cell, 0, 1);
    return Colors(pass.view.tables).at[int(place * PALETTE_SIZE + 0.5) & PALETTE_SIZE - 1].rgb *
           (shell * fog);
}

float is_live(ivec3 at) {
    return float(is_inside(pass.cells, at) && (cell_at(pass.cells, at) & 255) == 1);
}

float face_shade(ivec3 at, bvec3 face, float time) {
    ivec3 normal = -ivec3(face) * steps, front = at + normal, u = ivec3(face.zxy), v = ivec3(face.yzx);
    vec3 within = clamp(origin + direction * time - vec3(at), 0, 1);
    vec2 place = vec2(dot(within, u), dot(within, v));
    vec2 sides_u = vec2(is_live(front - u), is_live(front + u)),
         sides_v = vec2(is_live(front - v), is_live(front + v));
    float occlusion = 0;
    [[unroll]] for (int corner = 0; corner < 4; corner++) {
        int i = corner & 1, k = corner >> 1;
        float diagonal = is_live(front + (2 * i - 1) * u + (2 * k - 1) * v);
        float open = sides_u[i] * sides_v[k] > 0 ? 0 : 1 - (sides_u[i] + sides_v[k] + diagonal) / 3;
        occlusion += open * (i == 1 ? place.x : 1 - place.x) * (k == 1 ? place.y : 1 - place.y);
    }
    return pass.view.ambient * mix(1, occlusion, pass.view.ao) + max(dot(vec3(normal), pass.view.facing), 0);
}

vec4 march() {
    int grid = pass.cells.grid, side = grid / PLAIN_BRICK;
    vec3 entries = min(-origin * slope, (grid - origin) * slope),
         leavings = max(-origin * slope, (grid - origin) * slope);
    float time = max(max(entries.x, entries.y), max(entries.z, 0)), transmittance = 1;
    if (time >= min(min(leavings.x, leavings.y), leavings.z))
        return vec4(0);
    ivec3 at = clamp(ivec3(floor(origin + direction * time)), 0, grid - 1);
    bvec3 face = earliest(-entries);
    vec3 light = vec3(0);
    while (is_inside(pass.cells, at) && transmittance >= 1.0 / 255) {
        ivec3 brick = at >> 3;
        bool empty = ReadWords(pass.flags).at[(brick.z * side + brick.y) * side + brick.x] == 0;
        ivec3 last = empty ? brick * PLAIN_BRICK + max(steps, 0) * (PLAIN_BRICK - 1) : at;
        vec3 exits = crossings(last);
        float until = min(min(exits.x, exits.y), exits.z);
        uint cell = empty ? 0 : cell_at(pass.cells, at), state = cell & 255;
        if (SOLID && state == 1)
            return vec4(light + transmittance * cell_light(at, cell, time) * face_shade(at, face, time), 1);
        if (state != 0) {
            float depth = (state == 1 ? 1 : pow(pass.trail, state - 1)) * (until - time) * (2.0 / grid);
            light += cell_light(at, cell, 0.5 * (time + until)) * (2 * transmittance * depth);
            transmittance *= exp(-pass.density * depth);
        }
        face = earliest(exits);
        if (empty)
            at = clamp(ivec3(floor(origin + direction * until)), min(at, last), max(at, last));
        at = mix(at, last + steps, face);
        time = until;
    }
    return vec4(light, 1 - transmittance);
}

void main() {
    ivec2 pixel = thread_pixel();
    gpu_camera rays = pass.view.rays;
    if (any(greaterThanEqual(pixel, rays.size)))
        return;
    direction = rays.corner + pixel.x * rays.right + pixel.y * rays.down;
    depth_per_cell = inversesqrt(dot(direction, direction));
    direction *= depth_per_cell;
    origin = pass.view.eye + 0.5 * pass.cells.grid;
    steps = mix(ivec3(1), ivec3(-1), lessThan(direction, vec3(0)));
    slope = steps / max(abs(direction), 1e-12);
    HalfColors(pass.view.target).at[pixel.x + pixel.y * rays.size.x] = pack_color(march());
}
