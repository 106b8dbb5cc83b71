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
    vec2 scale = vec2(pass.source.size) / vec2(pass.target.size);
    if (!ON_CPU) {
        vec3 color = blend_at(pass.source, BYTES, (vec2(pixel) + 0.5) * scale);
        Words(pass.target.pixels).at[index] = packUnorm4x8(vec4(color, 1));
        return;
    }
    // Blending costs a CPU more than it is worth. There a thread fills all the rows of one row of the source.
    uint color =
        Words(pass.source.pixels).at[clamped_index(pass.source, ivec2((pixel.x + 0.5) * scale.x, pixel.y))];
    ivec2 rows = ((pixel.y + ivec2(0, 1)) * pass.target.size.y + pass.source.size.y / 2) / pass.source.size.y;
    for (int y = rows.x; y < rows.y; y++)
        Words(pass.target.pixels).at[pixel.x + y * pass.target.size.x] = color;
}
