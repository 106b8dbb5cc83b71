#version 460
// Sends a ray from each opaque surface to one lamp.
#include "render/samples.glsl"

#include "render/pixel.glsl"

void main() {
    looks_past_liquid = false;
    ivec2 pixel = thread_pixel();
    if (any(greaterThanEqual(pixel, frame.camera.size)))
        return;
    uint first = 4 * pixel_index(frame.camera, pixel);
    Gathered known = read_patch(Words(frame.samples).at[first + SAMPLE_PATCH] & NO_PATCH);
    if (lamps_are_faint(known)) {
        if (max3(known.lamps) > 0)
            Words(frame.samples).at[first + SAMPLE_LAMPS] = pack_light(known.lamps, 0.5);
        return;
    }
    vec3 direction = pixel_direction(frame.camera, pixel), to_lamp;
    Surface surface = surface_at(pixel, direction);
    if (!is_opaque_surface(surface) || surface.inside)
        return;
    Random random = pixel_random(pixel, 1);
    vec3 point = lift(surface, direction * surface.distance, surface.normal);
    vec3 light = sample_lamps(point, surface.normal, random, to_lamp);
    Material material = surface_material(surface, -direction);
    vec3 highlight = specular_evaluate(material, to_lamp) / max(material.specular, 1e-4);

    Words(frame.samples).at[first + SAMPLE_LAMPS] =
        pack_light(light * max(dot(surface.normal, to_lamp), 0) / PI, 0.5);
    Words(frame.samples).at[first + SAMPLE_MIRRORED] =
        mirrors_lamps(surface, material) ? 0 : pack_light(light * highlight, 0.5);
}
