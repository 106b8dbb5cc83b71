#version 460
// Blurs a sharp edge along its own direction, which hides its stair steps.
#include "shared/post.h"
PARAMETERS(resample_parameters);
#include "post/picture.glsl"

layout(local_size_x = ROW_GROUP) in;

const float LEAST_CONTRAST = 0.07, LONGEST_REACH = 4;

// The same for either order of channels.
float brightness(vec3 color) {
    return dot(color, vec3(0.25, 0.5, 0.25));
}

float brightness_at(ivec2 pixel) {
    return brightness(fetch(pass.source, BYTES, pixel));
}

vec3 pair_along(vec2 centre, vec2 offset) {
    return (blend_at(pass.source, BYTES, centre - offset) + blend_at(pass.source, BYTES, centre + offset)) /
           2;
}

void main() {
    ivec2 pixel;
    int index;
    if (!row_pixel(pass.target, pixel, index))
        return;
    vec3 color = fetch(pass.source, BYTES, pixel);
    mat3 around;
    float darkest = 1, brightest = 0;
    [[unroll]] for (int i = 0; i < 9; i++) {
        float value = around[i % 3][i / 3] = brightness_at(pixel + ivec2(i % 3, i / 3) - 1);
        darkest = min(darkest, value);
        brightest = max(brightest, value);
    }
    if (brightest - darkest > max(LEAST_CONTRAST, brightest / 6)) {
        const vec3 tent = vec3(1, 2, 1), slope = vec3(-1, 0, 1);
        vec2 along = vec2(-dot(around * tent, slope), dot(around * slope, tent));
        // A shallow edge has long steps, and so needs a long reach.
        along /= min(abs(along.x), abs(along.y)) + 0.25 * (brightest - darkest);
        along *= LONGEST_REACH / max(max(abs(along.x), abs(along.y)), LONGEST_REACH);
        vec3 near = pair_along(vec2(pixel) + 0.5, along / 4);
        vec3 wide = (near + pair_along(vec2(pixel) + 0.5, along * 0.7)) / 2;
        color = brightness(wide) < darkest || brightness(wide) > brightest ? near : wide;
    }
    Words(pass.target.pixels).at[index] = packUnorm4x8(vec4(color, 1));
}
