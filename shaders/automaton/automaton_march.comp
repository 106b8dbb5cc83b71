#version 460
// Draws an automaton with premultiplied alpha, into a target of its own or over the frame.
#include "shared/automaton.h"
PARAMETERS(march_parameters);

layout(local_size_x = MARCH_TILE * MARCH_TILE) in;
layout(constant_id = 0) const int COUNTERS = 6;
layout(constant_id = 1) const bool SOLID = false;
layout(constant_id = 2) const bool MODULATED = false; // By fog or the shells.
layout(constant_id = 3) const bool BOUNCE = false;

#include "automaton/bytes.glsl"
#include "automaton/walk.glsl"
#include "render/color.glsl"

#include "automaton/shading.glsl"

const float SCENE_CELL = 1.0 / 16; // In metres.

// Crosses several cells, whose loads go out together, unless the walk would end among them. `seen` gets their
// codes ORed together.
bool stride(out uint seen) {
    uint codes[MARCH_STRIDE];
    float squares[MARCH_STRIDE], times[MARCH_STRIDE + 1];
    vec2 crossed[MARCH_STRIDE];
    times[0] = time;
    seen = 0;
    [[unroll]] for (int i = 0; i < MARCH_STRIDE; i++) {
        seen |= codes[i] = code_at(address);
        squares[i] = squared_radius();
        cross_one();
        times[i + 1] = time;
    }
    if (seen == 0)
        return true;
    float deepest = optical_depth;
    [[unroll]] for (int i = 0; i < MARCH_STRIDE; i++) {
        crossed[i] = looks[codes[i]];
        deepest = deepened(deepest, crossed[i], times[i], times[i + 1]);
    }
    if (time >= ray.end || deepest > OPAQUE || SOLID && seen >= LIVE)
        return false;
    [[unroll]] for (int i = 0; i < MARCH_STRIDE; i++)
        absorb(crossed[i], sqrt(squares[i]), times[i], times[i + 1]);
    return true;
}

// Takes the ray to within a stride of where it ends.
void approach() {
    for (uint seen = 0; time < ray.end;) {
        if (seen == 0) {
            while (jump()) {
            }
            if (time >= ray.end)
                return;
        }
        vec4 start = vec4(cell, time);
        int start_address = address;
        if (!stride(seen)) {
            cell = start.xyz;
            time = start.w;
            address = start_address;
            return;
        }
    }
}

// Takes it the rest of the way. Returns the code of the live cell that it stops in, or 0.
uint finish() {
    exits = crossings(cell);
    for (; time < ray.end && optical_depth <= OPAQUE; cross_one()) {
        uint code = code_at(address);
        if (SOLID && code >= LIVE)
            return code;
        float until = min(min3(exits), ray.end);
        if (code != 0)
            absorb(looks[code], sqrt(squared_radius()), time, until);
    }
    return 0;
}

vec4 march() {
    glow = vec3(0);
    optical_depth = 0;
    land(time);
    approach();
    uint hit = finish();
    float transmittance = exp2(-optical_depth);
    if (SOLID && hit != 0)
        return vec4(glow * pass.emission + transmittance * face_light(hit), 1);
    return vec4(glow * pass.emission, 1 - transmittance);
}

vec3 through(gpu_camera camera, ivec2 pixel) {
    return camera.corner + pixel.x * camera.right + pixel.y * camera.down;
}

bool aim(ivec2 pixel, int index) {
    vec3 direction = through(pass.rays, pixel);
    float depth_per_cell = inversesqrt(dot(direction, direction)), end = 1e30;
    direction *= depth_per_cell;
    if (pass.surfaces != uvec2(0)) {
        float metres = min(uintBitsToFloat(ReadWords(pass.surfaces).at[4 * index]), 1e12) * SCENE_CELL;
        end = metres / length(through(pass.view_rays, pixel)) / depth_per_cell;
    }
    // Starting near the cube keeps the times precise.
    float lead = max(-dot(pass.eye, direction) - pass.grid, 0);
    fog = vec2(pass.fog.x + lead * depth_per_cell * pass.fog.y, 0.5 * depth_per_cell * pass.fog.y);
    return start_walk(pass.eye + lead * direction, direction, end - lead);
}

void main() {
    ivec2 corner = pass.first_pixel + ivec2(gl_WorkGroupID.xy) * MARCH_TILE;
    bool covered = all(greaterThan(corner + MARCH_TILE, pass.least)) && all(lessThan(corner, pass.most));
    if (covered)
        load_tables();
    // Neighbouring threads get compact patches: 4×2, 4×4, 8×4, 8×8.
    uint i = gl_LocalInvocationIndex;
    ivec2 pixel = corner + ivec2(i & 3 | i >> 2 & 4 | i >> 3 & 8, i >> 2 & 3 | i >> 3 & 4 | i >> 4 & 8);
    if (any(greaterThanEqual(pixel, pass.rays.size)))
        return;
    int index = pixel.x + pixel.y * pass.rays.size.x;
    vec4 color = covered && aim(pixel, index) ? march() * pass.opacity : vec4(0);
    if (pass.blends != 0) {
        if (color == vec4(0))
            return;
        color += (1 - color.a) * unpack_color(HalfColors(pass.target).at[index]);
    }
    HalfColors(pass.target).at[index] = pack_color(color);
}
