#version 460
// For each opaque surface: asks the cache for its patch, and sends a ray to the sun and a short one around.
#include "render/samples.glsl"

#include "render/pixel.glsl"

// Stands in for the short ray: darkens a face towards the cells that stand beside it.
float corner_openness(Surface surface, vec3 point) {
    Hit hit = surface_hit(surface);
    gpu_grid grid = hit_grid(hit);
    vec3 within = hit_local(hit, point) - vec3(hit.cell);
    ivec3 axis = abs(hit.face), above = hit.cell + hit.face;
    ivec3 toward = mix(ivec3(-1), ivec3(1), greaterThan(within, vec3(0.5)));
    ivec3 u = axis.zxy * toward, v = axis.yzx * toward;
    vec3 closeness = min(abs(within - 0.5) * 2, 1);
    float near_u = dot(closeness, vec3(axis.zxy)), near_v = dot(closeness, vec3(axis.yzx));
    float beside_u = float(is_opaque(find_brick(grid, above + u), above + u));
    float beside_v = float(is_opaque(find_brick(grid, above + v), above + v));
    return 1 - 0.4 * (beside_u * near_u + beside_v * near_v);
}

bool is_open(Surface surface, vec3 point, vec2 random) {
    return trace(lift(surface, point, surface.normal), cosine_direction(surface.normal, random),
                 ldexp(CONTACT_REACH, surface.size_shift), TRACE_OPAQUE | TRACE_ANY)
               .distance == FAR;
}

// In pixels.
const float SHARP_EDGE = 3, NARROW_EDGE = 8;

uint shadow_edge(Surface surface) {
    float pixels = 2 * SUN_RADIUS * blocked_at / (surface.distance * length(frame.camera.right));
    return blocked_at == FAR      ? 0
           : pixels < SHARP_EDGE  ? EDGE_IS_SHARP
           : pixels < NARROW_EDGE ? EDGE_IS_NARROW
                                  : EDGE_IS_WIDE;
}

void main() {
    ivec2 pixel = thread_pixel();
    if (any(greaterThanEqual(pixel, frame.camera.size)))
        return;
    vec3 direction = pixel_direction(frame.camera, pixel);
    Surface surface = surface_at(pixel, direction);
    if (surface.see_through)
        list_add(List(is_pool(surface) ? frame.pools : frame.see_through), pixel.x | pixel.y << 16);
    if (!is_opaque_surface(surface)) {
        Quads(frame.samples).at[pixel_index(frame.camera, pixel)] = uvec4(NO_PATCH, 0, 0, 0);
        return;
    }
    if (is_glossy(surface))
        list_add(List(frame.glossy), pixel.x | pixel.y << 16);
    vec3 point = direction * surface.distance;
    Random random = pixel_random(pixel, 0);
    uint slot = visible_patch(surface);
    vec3 sun = sun_share(surface, point, LEAN ? frame.sky.sun_direction : sun_sample(random2(random)));
    uint seen = packUnorm4x8(vec4(sun, LEAN ? corner_openness(surface, point) : 0));
    if (!LEAN)
        seen |= shadow_edge(surface) | uint(is_open(surface, point, random2(random))) << 31;
    Quads(frame.samples).at[pixel_index(frame.camera, pixel)] =
        uvec4(plane_of(surface) << SLOT_BITS | slot, seen, 0, 0);
}
