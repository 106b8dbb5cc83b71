// Stores cast_ray() for each pixel.
#include "render/pixel.glsl"

void main() {
    ivec2 pixel = thread_pixel();
    if (all(lessThan(pixel, pass.camera.size)))
        Distances(pass.results).at[pixel.x + pixel.y * pass.camera.size.x] =
            cast_ray(pass.origin, pixel_direction(pass.camera, pixel));
}
