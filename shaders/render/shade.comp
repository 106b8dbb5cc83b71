#version 460
// Puts together the light of the sky and of each opaque surface, from its own rays and from the cache.
#include "render/samples.glsl"

#include "render/denoise.glsl"

layout(local_size_x = WIDE_TILE_SIDE, local_size_y = WIDE_TILE_SIDE) in;

vec3 shade(ivec2 pixel, Surface surface, vec3 direction) {
    uvec4 words = Quads(frame.samples).at[pixel_index(frame.camera, pixel)];
    vec3 point = direction * surface.distance;
    Material material = surface_material(surface, -direction);
    Gathered known = gathered_at(words[SAMPLE_PATCH] & NO_PATCH, surface, point);
    vec4 seen = unpackUnorm4x8(words[SAMPLE_SEEN]);
    Rays rays = Rays(seen.rgb, min(seen.a * (known.openness + 0.1), 1), known.lamps, known.lamps, 1);
    if (!LEAN)
        rays = denoise(pixel, words[SAMPLE_PATCH] >> SLOT_BITS, surface, point, material.width, known.age);
    vec3 indirect = indirect_light(known, rays.openness);
    return emitted_light(surface) + rays.sun * sun_reflected(surface, material) +
           material.diffuse * (indirect + rays.lamps) +
           material.specular * (rays.mirrored + (is_glossy(surface) ? vec3(0) : indirect));
}

void main() {
    if (!LEAN)
        load_tile();
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, frame.camera.size)))
        return;
    vec3 direction = pixel_direction(frame.camera, pixel);
    Surface surface = surface_at(pixel, direction);
    bool is_lit = is_opaque_surface(surface);
    vec3 light = is_lit ? with_brush(surface, shade(pixel, surface, direction)) : vec3(0);
    // Lavapipe runs both branches, so they share one look at the sky.
    vec4 texel = blended_texel(is_lit ? haze_heading(direction, surface.distance) : direction), color;
    if (is_lit) {
        color = vec4(through_haze(texel, light, direction, surface.distance), 1);
    } else {
        color = vec4(seen_sky(texel, direction, false), 0);
        if (!LEAN)
            Quads(frame.history).at[pixel_index(frame.camera, pixel)] = uvec4(NO_PLANE);
    }
    if (!surface.see_through)
        HalfColors(frame.radiance).at[pixel_index(frame.camera, pixel)] = pack_color(color);
}
