#version 460
// Fits a picture to the window.
#include "shared/post.h"
PARAMETERS(resample_parameters);
#include "post/picture.glsl"

layout(local_size_x = ROW_GROUP) in;

void main() {
    ivec2 pixel;
    int index;
    if (!row_pixel(pass.target, pixel, index))
        return;
    vec2 place = (vec2(pixel) + 0.5) * vec2(pass.source.size) / vec2(pass.target.size);
    // Blending costs a CPU more than it is worth.
    Words(pass.target.pixels).at[index] =
        ON_CPU ? Words(pass.source.pixels).at[clamped_index(pass.source, ivec2(place))]
               : packUnorm4x8(vec4(blend_at(pass.source, BYTES, place), 1));
}
