#version 460
// Finds where each pixel's ray stops for volumes and automata, which show through glass and shallow water.
#include "shared/mingling.h"
PARAMETERS(stop_parameters);
#define frame pass.drawn
#include "render/medium.glsl"
#include "render/pixel.glsl"

// In cells along the ray.
const float DEEPEST_WATER = 128;

bool meets_presence(vec3 point, vec3 direction, float reach) {
    bool meets = false;
    [[dont_unroll]] for (uint index = 0; index < scene.presences.count && !meets; index++) {
        vec3 origin = point, heading = direction;
        vec2 span = cross_presence(index, origin, heading);
        meets = max(span.x, 0) < min(span.y, reach);
    }
    return meets;
}

uvec4 stop_at(float distance) {
    return uvec4(floatBitsToUint(distance), floatBitsToUint(FAR), 0, 0);
}

uvec4 stop_beyond(Surface first, vec3 direction) {
    bool liquid = material_of(first.material).phase == PHASE_LIQUID;
    vec3 start = first.inside ? vec3(0) : lift(first, direction * first.distance, -2 * direction), passed;
    float reach = liquid ? DEEPEST_WATER : FAR;
    if (!meets_presence(start, direction, reach))
        return stop_at(first.distance);
    reach = min(reach, trace_through(start, direction, reach, TRACE_ALL, passed).distance);
    float face = liquid && !first.inside ? 1 - fresnel(-dot(first.normal, direction), 1 / LIQUID_INDEX) : 1;
    vec3 depth = -log2(max(passed / max(face, 1e-3), 1e-30));
    return uvec4(floatBitsToUint(length(start) + reach), floatBitsToUint(first.distance),
                 pack_light(depth, 0.5), packHalf2x16(vec2(liquid ? reach : 0, face)));
}

void main() {
    looks_past_liquid = false;
    ivec2 pixel = pass.first_pixel + thread_pixel();
    if (any(greaterThanEqual(pixel, frame.camera.size)))
        return;
    uint index = pixel_index(frame.camera, pixel);
    uvec4 stop = stop_at(FAR);
    if (frame.surfaces != uvec2(0)) {
        vec3 direction = pixel_direction(frame.camera, pixel);
        Surface first = unpack_surface(Surfaces(frame.surfaces).at[index], direction);
        stop = first.see_through ? stop_beyond(first, direction) : stop_at(first.distance);
    }
    Surfaces(pass.stops).at[index] = stop;
}
