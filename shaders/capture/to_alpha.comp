#version 460
// Gives a developed picture straight alpha.
#include "shared/capture.h"
PARAMETERS(alpha_parameters);
#include "post/picture.glsl"

layout(local_size_x = ROW_GROUP) in;

void main() {
    ivec2 pixel;
    int index;
    if (!row_pixel(pass.source, pixel, index))
        return;
    vec3 color = fetch(pass.source, BYTES, pixel);
    float alpha = round(255 * clamp(unpack_color(HalfColors(pass.radiance).at[index]).a, 0, 1)) / 255;
    if (pass.over_black != 0) {
        // A glow adds light and hides nothing, which straight alpha cannot say.
        alpha = max(alpha, max(color.r, max(color.g, color.b)));
        color /= max(alpha, 1.0 / 255);
    }
    Words(pass.target).at[index] = packUnorm4x8(vec4(color, alpha));
}
