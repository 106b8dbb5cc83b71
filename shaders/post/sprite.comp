#version 460
// Blends one rectangle over the picture.
#include "shared/post.h"
PARAMETERS(sprite_parameters);

layout(local_size_x = ROW_GROUP) in;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (pixel.x >= pass.size.x)
        return;
    vec4 color = unpackUnorm4x8(pass.color);
    if (pass.coverage_stride != 0) {
        uint byte_index = pass.first_byte + pixel.x + pixel.y * pass.coverage_stride;
        color.a *= (ReadWords(pass.coverage).at[byte_index / 4] >> byte_index % 4 * 8 & 255) / 255.0;
    }
    Words pixels = Words(pass.first_pixel);
    int index = pixel.x + pixel.y * pass.pixel_stride;
    pixels.at[index] = packUnorm4x8(vec4(mix(unpackUnorm4x8(pixels.at[index]).rgb, color.rgb, color.a), 1));
}
