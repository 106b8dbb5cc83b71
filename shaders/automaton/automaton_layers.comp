#version 460
// Stretches the marches of full-screen automata, sums them and lays the sum over the frame.
#include "shared/automaton.h"
PARAMETERS(layer_parameters);
#include "render/color.glsl"
#include "render/pixel.glsl"

vec4 fetch(gpu_layer layer, ivec2 pixel) {
    pixel = clamp(pixel, ivec2(0), layer.size - 1);
    return unpack_color(HalfColors(layer.pixels).at[pixel.x + pixel.y * layer.size.x]);
}

vec4 stretched(gpu_layer layer, ivec2 pixel) {
    if (layer.size == pass.frame.size)
        return fetch(layer, pixel);
    vec2 place = (vec2(pixel) + 0.5) * vec2(layer.size) / vec2(pass.frame.size) - 0.5, weight = fract(place);
    ivec2 corner = ivec2(floor(place));
    return mix(mix(fetch(layer, corner), fetch(layer, corner + ivec2(1, 0)), weight.x),
               mix(fetch(layer, corner + ivec2(0, 1)), fetch(layer, corner + 1), weight.x), weight.y);
}

void main() {
    ivec2 pixel = thread_pixel();
    if (any(greaterThanEqual(pixel, pass.frame.size)))
        return;
    vec4 sum = vec4(0);
    for (int i = 0; i < pass.count; i++)
        sum += stretched(pass.layers[i], pixel) * pass.layers[i].opacity;
    sum.a = min(sum.a, 1);
    HalfColors(pass.frame.pixels).at[pixel.x + pixel.y * pass.frame.size.x] =
        pack_color(sum + (1 - sum.a) * fetch(pass.frame, pixel));
}
