#version 460
// Fits a picture to the window.
#include "shared/post.h"
PARAMETERS(resample_parameters, pass);
#include "post/picture.glsl"

layout(local_size_x = ROW_GROUP) in;

// Blending costs a CPU more than the picture is worth.
layout(constant_id = 0) const bool NEAREST = false;

void main() {
    ivec2 pixel;
    int index;
    if (!row_pixel(pass.target, pixel, index))
        return;
    vec2 place = (vec2(pixel) + 0.5) * vec2(pass.source.size) / vec2(pass.target.size);
    Words(pass.target.pixels).at[index] =
        NEAREST ? Words(pass.source.pixels).at[clamped_index(pass.source, ivec2(place))]
                : packUnorm4x8(vec4(blend_at(pass.source, BYTES, place), 1));
}
