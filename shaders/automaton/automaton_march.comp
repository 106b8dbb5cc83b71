#version 460
// Draws an automaton with premultiplied alpha, into a target of its own or over the frame.
#include "shared/automaton.h"
PARAMETERS(march_parameters, pass);

layout(local_size_x = MARCH_TILE * MARCH_TILE) in;
layout(constant_id = 0) const int COUNTERS = 6;
layout(constant_id = 1) const bool SOLID = false;

#include "automaton/bytes.glsl"
#include "automaton/walk.glsl"
#include "render/color.glsl"

#include "automaton/shading.glsl"

const float SCENE_CELL = 1.0 / 16; // In metres.

// Loads for several cells go out together, and one branch passes over them all if they are dead.
void glow_stride() {
    uint codes[MARCH_STRIDE], any_code = 0;
    float squares[MARCH_STRIDE], times[MARCH_STRIDE + 1];
    times[0] = time;
    [[unroll]] for (int i = 0; i < MARCH_STRIDE; i++) {
        any_code |= codes[i] = code_at(address);
        squares[i] = squared_radius();
        cross_one();
        times[i + 1] = min(time, ray.end);
    }
    if (any_code == 0)
        return;
    if (pass.modulated != 0) {
        [[unroll]] for (int i = 0; i < MARCH_STRIDE; i++)
            absorb(codes[i], sqrt(squares[i]), times[i], times[i + 1], true);
    } else {
        [[unroll]] for (int i = 0; i < MARCH_STRIDE; i++)
            absorb(codes[i], sqrt(squares[i]), times[i], times[i + 1], false);
    }
}

// Returns the code of the last cell looked at, and stays in that cell if it is live.
uint solid_stride() {
    uint code;
    [[unroll]] for (int i = 0; i < MARCH_STRIDE; i++) {
        code = code_at(address);
        if (code >= LIVE)
            break;
        if (code != 0)
            absorb(code, sqrt(squared_radius()), min(time, ray.end), min(min3(exits), ray.end),
                   pass.modulated != 0);
        cross_one();
    }
    return code;
}

bool is_walking() {
    return time < ray.end && transmittance >= LEAST_TRANSMITTANCE;
}

vec4 march() {
    glow = vec3(0);
    transmittance = 1;
    uint code = 0;
    land(time);
    while (code < LIVE && is_walking()) {
        if (jump())
            continue;
        if (SOLID)
            code = solid_stride();
        else
            glow_stride();
    }
    // A cell is 2 / grid long, and emits 2 for each unit of length.
    vec4 color = vec4(glow * (4.0 / pass.grid), 1 - transmittance);
    if (SOLID && is_walking())
        color = vec4(color.rgb + transmittance * face_light(code), 1);
    return color;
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
    fog = vec2(pass.fog.x + lead * depth_per_cell * pass.fog.y, depth_per_cell * pass.fog.y);
    return start_walk(pass.eye + lead * direction, direction, end - lead);
}

void main() {
    load_tables();
    // Neighbouring threads get compact patches: 4×2, 4×4, 8×4, 8×8.
    uint i = gl_LocalInvocationIndex;
    ivec2 pixel = pass.first_pixel +
                  ivec2(gl_WorkGroupID.xy * MARCH_TILE +
                        uvec2(i & 3 | i >> 2 & 4 | i >> 3 & 8, i >> 2 & 3 | i >> 3 & 4 | i >> 4 & 8));
    if (any(greaterThanEqual(pixel, pass.rays.size)))
        return;
    int index = pixel.x + pixel.y * pass.rays.size.x;
    vec4 color = aim(pixel, index) ? march() * pass.opacity : vec4(0);
    if (pass.blends != 0) {
        if (color == vec4(0))
            return;
        color += (1 - color.a) * unpack_color(HalfColors(pass.target).at[index]);
    }
    HalfColors(pass.target).at[index] = pack_color(color);
}
