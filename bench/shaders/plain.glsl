// The baseline: one flat loop that crosses one empty block, brick or cell at a time. It shares the shipping
// walk's data and its step, so the difference between the two is the skipping alone.
#include "bench/shaders/kernel.glsl"

float cast_ray(vec3 origin, vec3 direction) {
    Walk walk;
    float end = walk_start(walk, pass.grid, origin, direction);
    ivec3 size = pass.grid.size;
    while (walk.distance < end) {
        ivec3 cell = walk_cell(walk, pass.grid), block = clamp(cell >> 6, ivec3(0), size - 1);
        uint entries = heap_word(pass.grid.blocks + block.x + size.x * (block.y + size.y * block.z));
        int shift = 6;
        if (entries != 0) {
            ivec3 brick = cell >> 3 & 7;
            uint entry = heap_word(entries + brick.x + 8 * brick.y + 64 * brick.z);
            shift = 3;
            if (entry < ENTRY_EMPTY) {
                uint bit = mask_bit(cell);
                if ((heap_word(entries + (entry & ~ENTRY_SEE_THROUGH) + bit / 32) >> bit % 32 & 1) != 0)
                    return walk.distance;
                shift = 0;
            }
        }
        walk_leave(walk, intBitsToFloat(align_down(floatBitsToInt(walk.position), shift)));
    }
    return FAR;
}
