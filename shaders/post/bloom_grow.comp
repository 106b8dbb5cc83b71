#version 460
// Doubles a picture, and adds it to one of that size.
#include "shared/post.h"
PARAMETERS(bloom_parameters);
#include "post/picture.glsl"

layout(local_size_x = ROW_GROUP) in;

void main() {
    ivec2 pixel;
    int index;
    if (!row_pixel(pass.target, pixel, index))
        return;
    vec3 sum = pass.target_weight * fetch(pass.target, HALVES, pixel) +
               pass.source_weight * blend_at(pass.source, HALVES, (vec2(pixel) + 0.5) / 2);
    HalfColors(pass.target.pixels).at[index] = pack_color(vec4(sum, 0));
}
