#version 460
// Blurs upwards, and writes each page with its apron into the pools.
#include "effects/fumes.glsl"

layout(set = 1, binding = 0, rgba16f) uniform restrict writeonly image3D smoke_pool;
layout(set = 1, binding = 1) uniform restrict writeonly image3D flame_pool;

// Flames are scattered cells, of which a full tongue needs about this share. They lie in sheets, which fill
// less of each coarser voxel.
const float FULL_FLAME = 0.13, COARSER_FLAME = 0.55;
// For each metre. The marcher looks for flame only where there is some smoke.
const float LEAST_SOOT = 0.05, THICKEST = 24;

void store_texel(ivec3 within, Puff puff) {
    float fullness =
        1 - exp2(-2 * puff.flame.x / (FULL_FLAME * pow(COARSER_FLAME, pass.level - FINEST_FUME_LEVEL)));
    float heat = fullness * (0.3 + 0.7 * puff.flame.y / max(puff.flame.x, 1e-4));
    ivec3 texel = block_of_number(gl_WorkGroupID.y) * FUME_BLOCK + within;
    imageStore(smoke_pool, texel,
               puff.smoke / (1 + puff.smoke.a / THICKEST) + vec4(0, 0, 0, LEAST_SOOT * heat));
    imageStore(flame_pool, texel, vec4(heat));
}

void main() {
    int index = int(gl_GlobalInvocationID.x);
    if (index >= FUME_BLOCK * FUME_BLOCK)
        return;
    ivec3 column = ivec3(index % FUME_BLOCK, 0, index / FUME_BLOCK);
    read_line(listed_page(gl_WorkGroupID.y).at * FUME_SIDE + column - ivec3(1, 0, 1), ivec3(0, 1, 0));
    [[unroll]] for (int y = 0; y < FUME_BLOCK; y++) store_texel(column + ivec3(0, y, 0), spread(y - 1, true));
}
