#version 460
// Lights the sky and the opaque surfaces, with one shadow ray each.
#include "shared/frame.h"
PARAMETERS(frame_parameters);
#include "render/light.glsl"
#include "render/pixel.glsl"

void main() {
    ivec2 pixel = thread_pixel();
    if (any(greaterThanEqual(pixel, frame.camera.size)))
        return;
    int index = pixel.x + pixel.y * frame.camera.size.x;
    uvec4 words = Surfaces(frame.surfaces).at[index];
    Surface surface = unpack_surface(words);
    if (surface.see_through) {
        PixelList later = PixelList(frame.see_through);
        uint place = atomicAdd(later.head.count, 1);
        later.pixels[place] = pixel.x | pixel.y << 16;
        if (place % LIST_ROW == 0)
            atomicAdd(later.head.rows, 1);
        return;
    }
    vec3 direction = pixel_direction(frame.camera, pixel);
    vec4 color = vec4(backdrop(direction), 0);
    if (surface.material != 0) {
        bool sunlit = is_sunlit(surface, direction * surface.distance);
        vec3 light = with_brush(surface, surface_light(surface, direction, sunlit));
        color = vec4(through_haze(light, direction, surface.distance), 1);
    }
    HalfColors(frame.radiance).at[index] = pack_color(color);
}
