#version 460
// Turns light into a display's bytes.
#include "shared/frame.h"
PARAMETERS(post_parameters, pass);
#include "render/color.glsl"
#include "render/noise.glsl"

layout(local_size_x = ROW_GROUP) in;

// A toe for contrast and a long shoulder. Very bright colours pale towards white, as on film.
vec3 tone_map(vec3 light) {
    light += 0.02 * (light.r + light.g + light.b) * min(max(light.r, max(light.g, light.b)), 4) / 4;
    vec3 curved = light * (light + 0.22);
    return curved / (curved + 0.17 * light + 0.26);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (pixel.x >= pass.size.x)
        return;
    int index = pixel.x + pixel.y * pass.size.x;
    vec3 color = max(unpack_color(HalfColors(pass.radiance).at[index]).rgb, 0);
    if (pass.exposure > 0)
        color = linear_to_srgb(tone_map(color * pass.exposure)) + (hash3(ivec3(pixel, 0)).x - 0.5) / 256;
    else
        color = linear_to_srgb(color);
    Words(pass.pixels).at[index] = packUnorm4x8(vec4(pass.blue_first != 0 ? color.bgr : color, 1));
}
