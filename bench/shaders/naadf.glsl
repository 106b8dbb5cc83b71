// Kiln's rendition of NAADF, as a baseline. It has the shipping walk's step, way of loading and way of
// gathering indices, so the difference between the two is what they store. The scene's heap is its buffer.
#include "bench/shaders/kernel.glsl"
#include "bench/shaders/naadf.h"

uint block_in_chunk(uint place) {
    return (place & 0x1861800 << 2) * (0xA020 >> 2) >> 26;
}

uint voxel_in_block(uint place) {
    return (place & 0x1861800) * 0xA020 >> 26;
}

float walk_naadf(vec3 origin, vec3 direction, inout uint steps) {
    Walk walk;
    float end = walk_start(walk, pass.grid, origin, direction);
    ivec3 size = pass.grid.size * 4;
    uint flip = flipped_bits(walk);
    uvec3 faces = uvec3(0, 2, 4) + uvec3(walk.rising);
    uvec3 chunk_shifts = faces * NAADF_CHUNK_BITS, inner_shifts = faces * NAADF_INNER_BITS + NAADF_HALF;

    // Strides run backwards along mirrored axes, so that a chunk's index takes three products.
    const uint CHUNK_SHIFT = FRACTION_BITS + 4, FIRST_CHUNK = (LOWEST_BITS >> CHUNK_SHIFT) + 4;
    uvec3 strides = uvec3(1, size.x, size.x * size.y), firsts = (size - 1 & -ivec3(walk.rising)) * strides;
    strides = mix(strides, -strides, walk.rising);
    firsts -= FIRST_CHUNK * strides;
    uint first = firsts.x + firsts.y + firsts.z;

    if (walk.distance < end) {
        do {
            steps++;
            ivec3 position = floatBitsToInt(walk.position), corner;
            uvec3 chunk = uvec3(position) >> CHUNK_SHIFT;
            uint word = heap_word(first + chunk.x * strides.x + chunk.y * strides.y + chunk.z * strides.z);
            if (word >= NAADF_EMPTY) {
                corner =
                    ivec3(chunk - (uvec3(word) >> chunk_shifts & (1 << NAADF_CHUNK_BITS) - 1) << CHUNK_SHIFT);
            } else {
                int backwards = -4 << FRACTION_BITS;
                if (word < NAADF_FULL) {
                    uint place = place_in_block(position) ^ flip;
                    word = heap_word(word + block_in_chunk(place));
                    if (word < NAADF_FULL) {
                        uint voxel = voxel_in_block(place);
                        word = heap_word(word + voxel % 32) << (voxel / 2 & NAADF_HALF);
                        backwards = -1 << FRACTION_BITS;
                    }
                }
                if (word < NAADF_EMPTY)
                    break;
                ivec3 reach = ivec3(uvec3(word) >> inner_shifts & (1 << NAADF_INNER_BITS) - 1);
                corner = (position & backwards) + reach * backwards;
            }
            walk_leave(walk, intBitsToFloat(corner));
        } while (walk.distance < end);
    }
    return walk.distance < end ? walk.distance : FAR;
}

float cast_ray(vec3 origin, vec3 direction) {
    uint steps = 0;
    return walk_naadf(origin, direction, steps);
}
