#version 460
// Adds a frame to the mean of those before it, and puts the mean in the frame's place.
#include "shared/frame.h"
PARAMETERS(accumulate_parameters);
#include "render/color.glsl"
#include "render/pixel.glsl"

BUFFER(Colors, vec4, 16);

void main() {
    ivec2 pixel = thread_pixel();
    if (any(greaterThanEqual(pixel, pass.size)))
        return;
    int index = pixel.x + pixel.y * pass.size.x;
    vec4 color = unpack_color(HalfColors(pass.radiance).at[index]);
    if (pass.frames_before > 0) {
        vec4 mean = Colors(pass.mean).at[index];
        color = mean + (color - mean) / (pass.frames_before + 1);
    }
    Colors(pass.mean).at[index] = color;
    HalfColors(pass.radiance).at[index] = pack_color(color);
}
