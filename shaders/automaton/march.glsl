// Takes a pixel's ray through an automaton.

layout(local_size_x = MARCH_TILE * MARCH_TILE) in;
layout(constant_id = 0) const int COUNTERS = 6;
layout(constant_id = 1) const bool SOLID = false;
layout(constant_id = 2) const bool MODULATED = false; // By fog or the shells.
layout(constant_id = 3) const bool BOUNCE = false;
layout(constant_id = 4) const bool IN_SCENE = false;

#include "automaton/bytes.glsl"
#include "automaton/walk.glsl"
#include "render/camera.glsl"
#include "render/color.glsl"

#include "automaton/shading.glsl"
#include "presence/veil.glsl"

// Fog, shells and bounce take registers, and a shorter stride leaves room for more threads.
const int STRIDE = MODULATED || BOUNCE ? 6 : MARCH_STRIDE;

float lead, metres_a_cell; // In cells, from the eye to where the ray's time starts.
float first_met;           // About when the ray first crossed a cell that is not dead.

float metres_at(float when) {
    return (lead + when) * metres_a_cell;
}

// Crosses several cells, whose loads go out together, unless the walk would end among them. `seen` gets their
// codes ORed together.
bool stride(out uint seen) {
    uint codes[MARCH_STRIDE];
    float squares[MARCH_STRIDE], times[MARCH_STRIDE + 1];
    vec2 crossed[MARCH_STRIDE];
    times[0] = time;
    seen = 0;
    [[unroll]] for (int i = 0; i < MARCH_STRIDE; i++) if (i < STRIDE) {
        seen |= codes[i] = code_at(address);
        squares[i] = squared_radius();
        cross_one();
        times[i + 1] = time;
    }
    if (seen == 0)
        return true;
    float deepest = optical_depth;
    [[unroll]] for (int i = 0; i < MARCH_STRIDE; i++) if (i < STRIDE) {
        crossed[i] = looks[codes[i]];
        deepest = deepened(deepest, crossed[i], times[i], times[i + 1]);
    }
    if (time >= ray.end || deepest > OPAQUE || SOLID && seen >= LIVE)
        return false;
    [[unroll]] for (int i = 0; i < MARCH_STRIDE; i++) if (i < STRIDE)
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
        if (IN_SCENE && optical_depth == 0)
            first_met = time;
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

// Returns the code of the live cell that stops the ray, or 0.
uint walk_through() {
    glow = vec3(0);
    optical_depth = 0;
    first_met = time;
    land(time, false);
    approach();
    return finish();
}

bool aim(ivec2 pixel, int index) {
    vec3 direction = through_pixel(pass.rays, pixel);
    float depth_per_cell = inversesqrt(dot(direction, direction)), end = 1e30;
    direction *= depth_per_cell;
    if (IN_SCENE) {
        metres_a_cell = length(through_pixel(pass.view_rays, pixel)) * depth_per_cell;
        end = min(uintBitsToFloat(Stops(pass.stops).at[index].x), 1e12) * SCENE_CELL / metres_a_cell;
    }
    // Starting near the cube keeps the times precise.
    lead = max(-dot(pass.eye, direction) - pass.grid, 0);
    fog = vec2(pass.fog.x + lead * depth_per_cell * pass.fog.y, 0.5 * depth_per_cell * pass.fog.y);
    return start_walk(pass.eye + lead * direction, direction, end - lead);
}

ivec2 tile_corner() {
    return pass.first_pixel + ivec2(gl_WorkGroupID.xy) * MARCH_TILE;
}

// Neighbouring threads get compact patches: 4×2, 4×4, 8×4, 8×8.
ivec2 own_pixel() {
    uint i = gl_LocalInvocationIndex;
    return tile_corner() + ivec2(i & 3 | i >> 2 & 4 | i >> 3 & 8, i >> 2 & 3 | i >> 3 & 4 | i >> 4 & 8);
}

void cover(int index, vec4 color) {
    HalfColors target = HalfColors(pass.target);
    if (color != vec4(0))
        target.at[index] = pack_color(color + (1 - color.a) * unpack_color(target.at[index]));
}
