#version 460
// Fits a picture to the window.
#include "shared/frame.h"
PARAMETERS(stretch_parameters, pass);

layout(local_size_x = ROW_GROUP) in;

uint source_pixel(ivec2 pixel) {
    pixel = clamp(pixel, ivec2(0), pass.source_size - 1);
    return ReadWords(pass.source).at[pixel.x + pixel.y * pass.source_size.x];
}

vec4 blend_pair(ivec2 left, float weight) {
    return mix(unpackUnorm4x8(source_pixel(left)), unpackUnorm4x8(source_pixel(left + ivec2(1, 0))), weight);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (pixel.x >= pass.target_size.x)
        return;
    vec2 place = (vec2(pixel) + 0.5) * vec2(pass.source_size) / vec2(pass.target_size) - 0.5;
    ivec2 corner = ivec2(floor(place));
    vec2 weight = place - vec2(corner);
    vec4 color = mix(blend_pair(corner, weight.x), blend_pair(corner + ivec2(0, 1), weight.x), weight.y);
    Words(pass.target).at[pixel.x + pixel.y * pass.target_size.x] = packUnorm4x8(color);
}
