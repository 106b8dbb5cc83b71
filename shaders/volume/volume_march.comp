#version 460
// Marches a volume that no other one mingles with.
#include "shared/volume_march.h"
PARAMETERS(volume_march_parameters);
#define ALONE 1
#define volume pass.few[0]
#include "volume/stretch.glsl"

#include "volume/probe.glsl"

layout(local_size_x = SLICES) in;

// With one colour, the steps of a stretch need not be told apart.
const bool ONE_COLOR =
    (NEEDS & (NEEDS_RGBA | NEEDS_TRANSFER | NEEDS_FIRE | NEEDS_SURFACE | NEEDS_CELLS)) == 0;

// Returns whether the stretch held anything.
bool cross_stretch(Ray ray, Lighting lighting, float start, inout vec4 seen) {
    if (!ONE_COLOR) {
        Stretch sum = NOTHING;
        bool found = gather(ray, lighting, start, sum);
        if (found)
            absorb(seen, sum);
        return found;
    }
    vec3 tints[4];
    vec4 depths = fog_depths(ray, start, tints);
    float depth = depths.x + depths.y + depths.z + depths.w;
    if (depth == 0)
        return false;
    Shade light = shade(lighting, ray.origin + light_time(ray, start, depths) * ray.stride);
    float left = seen.a * exp2(-depth);
    seen = vec4(seen.rgb + (light.tinted + light.gloss) * (seen.a - left), left);
    return true;
}

// `busy` is from probe_tile().
vec4 march(ivec2 pixel, Span busy) {
    vec4 seen = UNSEEN;
    vec3 through = through_pixel(pass.camera, pixel);
    vec3 direction = normalize(through);
    Ray ray = aim(direction, visible_span(pixel));
    Span span = whole_span(ray);
    if (is_empty(span))
        return seen;
    Lighting lighting = lighting_along(direction, span.x);
    float step = step_metres(ray), origin = stretch_start(span.x, step, jitter_of(pixel));
    ray = in_steps(ray, origin, step);
    busy = (busy * dot(through, direction) - origin) / step;
    float end = min(min(whole_span(ray).y, busy.y + 1), volume.most_steps);
    bool occupied = false;
    // One flat loop: a ray that jumps does not hold up its neighbours for more than that jump.
    for (float start = max(floor(busy.x / STRETCH) * STRETCH, 0); start < end && seen.a > OPAQUE;) {
        float next = occupied ? start : next_stretch(ray, start);
        if (next == start) {
            occupied = cross_stretch(ray, lighting, start, seen);
            note_veil(seen, max(origin + start * step, span.x));
            next += STRETCH;
        }
        start = next;
    }
    return seen;
}

void main() {
    ivec2 corner = pass.first_pixel + ivec2(gl_WorkGroupID.xy) * ivec2(MARCH_TILE_WIDTH, MARCH_TILE_HEIGHT);
    Span busy = probe_tile(corner);
    // Neighbouring threads get compact patches: 4×2, 4×4, 4×8.
    uint i = gl_LocalInvocationIndex;
    ivec2 pixel = corner + ivec2(i & 3 | i >> 3 & 12, i >> 2 & 7);
    bool in_hole = all(greaterThanEqual(pixel, pass.hole_first)) && all(lessThan(pixel, pass.hole_end));
    if (all(lessThan(pixel, pass.end_pixel)) && !in_hole)
        store(pixel, is_empty(busy) ? UNSEEN : march(pixel, busy));
}
