#version 460
// Applies the flash limiter's dimming, blended between regions.
#include "shared/post.h"
PARAMETERS(flash_parameters);
#include "post/picture.glsl"

layout(local_size_x = ROW_GROUP) in;

READONLY_BUFFER(Regions, flash_region, 4);

float dimming_of(ivec2 region) {
    region = clamp(region, ivec2(0), ivec2(FLASH_COLUMNS, FLASH_ROWS) - 1);
    return Regions(pass.regions).at[region.x + region.y * FLASH_COLUMNS].dimming;
}

void main() {
    ivec2 pixel;
    int index;
    if (!row_pixel(pass.picture, pixel, index))
        return;
    vec2 place = (vec2(pixel) + 0.5) / pass.picture.size * vec2(FLASH_COLUMNS, FLASH_ROWS) - 0.5;
    ivec2 corner = ivec2(floor(place));
    vec2 weight = place - vec2(corner);
    float dimming = mix(mix(dimming_of(corner), dimming_of(corner + ivec2(1, 0)), weight.x),
                        mix(dimming_of(corner + ivec2(0, 1)), dimming_of(corner + 1), weight.x), weight.y);
    if (dimming > 0) {
        vec3 light = srgb_to_linear(fetch(pass.picture, BYTES, pixel)) * (1 - dimming);
        Words(pass.picture.pixels).at[index] = packUnorm4x8(vec4(linear_to_srgb(light), 1));
    }
}
