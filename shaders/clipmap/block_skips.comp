#version 460
// Fills a grid's skip tables: a thread for each block of each octant.
#include "shared/voxels.h"

layout(local_size_x = 64) in;
PARAMETERS(skip_parameters);

bvec3 rising;

ivec3 unmirror(ivec3 block) {
    return mix(block, pass.grid.size - 1 - block, rising);
}

// The empty blocks in a row, from a mirrored block down along x.
int empty_run(ivec3 mirrored) {
    ivec3 block = unmirror(mirrored);
    uvec2 row = ReadPairs(pass.heap).at[pass.rows / 2 + block.y + block.z * pass.grid.size.y];
    int start = block.x;
    if (!rising.x) {
        row = bitfieldReverse(row.yx);
        start = 63 - start;
    }
    uint low = start < 32 ? row.x & ~0u << start : 0;
    uint high = row.y & ~0u << max(start - 32, 0);
    int blocked = low != 0 ? findLSB(low) : high != 0 ? 32 + findLSB(high) : 128;
    return min(blocked - start, mirrored.x + 1);
}

// The shortest run among `count` rows.
int shortest_run(ivec3 first, ivec3 stride, int count) {
    int run = MAX_GRID_BLOCKS;
    for (int i = 0; i < count && run > 0; i++)
        run = min(run, empty_run(first - i * stride));
    return run;
}

// Grows a box along each axis in turn, until none can grow. Returns its size.
ivec3 grow_box(ivec3 block) {
    int run = empty_run(block);
    ivec3 size = ivec3(1);
    bool deeper = true, taller = true;
    while (deeper || taller) {
        size.x = min(size.x + 1, run);
        deeper = deeper && size.z <= block.z;
        if (deeper) {
            int slice = shortest_run(block - ivec3(0, 0, size.z), ivec3(0, 1, 0), size.y);
            deeper = slice >= size.x;
            run = deeper ? min(run, slice) : run;
            size.z += int(deeper);
        }
        taller = taller && size.y <= block.y;
        if (taller) {
            int slice = shortest_run(block - ivec3(0, size.y, 0), ivec3(0, 0, 1), size.z);
            taller = slice >= size.x;
            run = taller ? min(run, slice) : run;
            size.y += int(taller);
        }
    }
    return ivec3(run, size.yz);
}

void main() {
    ivec3 size = pass.grid.size, padded = size + 1;
    int index = int(gl_GlobalInvocationID.x), count = padded.x * padded.y * padded.z;
    if (index >= count)
        return;
    uint octant = gl_WorkGroupID.y;
    rising = notEqual(uvec3(octant) & uvec3(1, 2, 4), uvec3(0));
    ivec3 corner = ivec3(index % padded.x, index / padded.x % padded.y, index / (padded.x * padded.y));

    uint entry = 0;
    if (all(greaterThan(corner, ivec3(0)))) {
        ivec3 block = unmirror(corner - 1);
        entry = Words(pass.heap).at[pass.grid.blocks + block.x + size.x * (block.y + size.y * block.z)];
        if (entry == 0 && pass.keeps_boxes != 0)
            return;
        if (entry == 0)
            corner -= grow_box(corner - 1) - 1;
    }
    if (entry == 0)
        entry = ENTRY_EMPTY | uint(corner.x << 17 | corner.y << 6 | corner.z);
    Words(pass.heap).at[pass.grid.skips + octant * count + index] = entry;
}
