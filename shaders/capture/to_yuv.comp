#version 460
// Converts sRGB bytes to 4:2:0 planes: the BT.709 matrix, limited range, and chroma sited on even columns.
#include "shared/capture.h"
PARAMETERS(yuv_parameters);
#include "post/picture.glsl"

layout(local_size_x = ROW_GROUP) in;

const vec3 LUMA = vec3(0.2126, 0.7152, 0.0722);

uint pack_levels(vec4 values, float zero, float range) {
    return packUnorm4x8((zero + range * values) / 255);
}

void main() {
    ivec2 block = ivec2(gl_GlobalInvocationID.xy), corner = block * ivec2(YUV_BLOCK_WIDTH, YUV_BLOCK_HEIGHT);
    if (block.x >= pass.blocks.x)
        return;
    Words planes = Words(pass.planes);
    vec3 columns[YUV_BLOCK_WIDTH + 1];
    [[unroll]] for (int x = 0; x <= YUV_BLOCK_WIDTH; x++) columns[x] = vec3(0);
    [[unroll]] for (int y = 0; y < YUV_BLOCK_HEIGHT; y++) {
        columns[0] += fetch(pass.source, BYTES, corner + ivec2(-1, y));
        [[unroll]] for (int word = 0; word < 2; word++) {
            vec4 lumas;
            [[unroll]] for (int x = 0; x < 4; x++) {
                vec3 color = fetch(pass.source, BYTES, corner + ivec2(4 * word + x, y));
                columns[1 + 4 * word + x] += color;
                lumas[x] = dot(color, LUMA);
            }
            planes.at[2 * (block.x + (corner.y + y) * pass.blocks.x) + word] = pack_levels(lumas, 16, 219);
        }
    }
    vec4 blues, reds;
    [[unroll]] for (int x = 0; x < 4; x++) {
        vec3 color = (columns[2 * x] + 2 * columns[2 * x + 1] + columns[2 * x + 2]) / 8;
        vec3 differences = (color - dot(color, LUMA)) / (2 * (1 - LUMA));
        blues[x] = differences.b;
        reds[x] = differences.r;
    }
    int count = pass.blocks.x * pass.blocks.y, index = block.x + block.y * pass.blocks.x;
    planes.at[4 * count + index] = pack_levels(blues, 128, 224);
    planes.at[5 * count + index] = pack_levels(reds, 128, 224);
}
