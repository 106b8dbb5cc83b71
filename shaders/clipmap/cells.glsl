// Reads single cells of a grid. The includer defines `scene`.

// Lavapipe runs every line whether or not a lane needs it, so it gets kernels cut down to the scene.
layout(constant_id = 0) const bool HEAP_IS_TABLE = false;
layout(constant_id = 1) const bool WORLD_ONLY = false;
layout(constant_id = 2) const bool ONE_OBJECT_ONLY = false;

layout(binding = 1, r32ui) uniform restrict readonly uimageBuffer heap_table;

uint heap_word(uint offset) {
    return HEAP_IS_TABLE ? imageLoad(heap_table, int(offset)).x : ReadWords(scene.heap).at[offset];
}

uvec2 heap_pair(uint index) {
    return HEAP_IS_TABLE ? uvec2(heap_word(2 * index), heap_word(2 * index + 1))
                         : ReadPairs(scene.heap).at[index];
}

const uint NO_BRICK = 0;

// The offset of the entries of the block that holds `cell`, which must be in the grid; or 0 if it is all air.
uint block_entries(gpu_grid grid, ivec3 cell) {
    ivec3 block = cell >> 6;
    return heap_word(grid.blocks + block.x + grid.size.x * (block.y + grid.size.y * block.z));
}

// The offset of the record of the brick that holds `cell`, plus ENTRY_SEE_THROUGH; or NO_BRICK.
uint find_brick(gpu_grid grid, ivec3 cell) {
    ivec3 block = cell >> 6, brick = cell >> 3 & 7;
    if (any(greaterThanEqual(uvec3(block), uvec3(grid.size))))
        return NO_BRICK;
    uint entries = block_entries(grid, cell);
    if (entries == 0)
        return NO_BRICK;
    uint entry = heap_word(entries + brick.x + 8 * brick.y + 64 * brick.z);
    return entry >= ENTRY_EMPTY ? NO_BRICK : entries + entry;
}

// A cell's place in a mask: 64 × its group, plus its place in the group.
uint mask_bit(ivec3 cell) {
    ivec3 parts = (cell & 3) * ivec3(1, 4, 16) + (cell & 4) * ivec3(16, 32, 64);
    return parts.x + parts.y + parts.z;
}

uint opaque_mask(uint brick) {
    return brick - (brick & ENTRY_SEE_THROUGH) * (SHAPE_WORDS + 1);
}

bool is_opaque(uint brick, ivec3 cell) {
    uint bit = mask_bit(cell);
    return brick != NO_BRICK && (heap_word(opaque_mask(brick) + bit / 32) >> bit % 32 & 1) != 0;
}

bool is_filled(uint brick, ivec3 cell) {
    uint bit = mask_bit(cell);
    return brick != NO_BRICK && (heap_word((brick & ~ENTRY_SEE_THROUGH) + bit / 32) >> bit % 32 & 1) != 0;
}

// The material and colour of a cell that is not air.
uint read_cell(uint brick, ivec3 cell) {
    uint palette = (brick & ~ENTRY_SEE_THROUGH) + MASK_WORDS + 1;
    uint header = heap_word(palette - 1), bits = header & 255, index = 0;
    if (bits != 0) {
        uint bit = mask_bit(cell);
        uint groups_before = bitCount(bitfieldExtract(header, 24, int(bit / 64)));
        uint position = (groups_before * 64 + bit % 64) * bits;
        uint word = heap_word(palette + (header >> 8 & 0xFFFF) + position / 32);
        index = bitfieldExtract(word, int(position % 32), int(bits));
    }
    return heap_word(palette + index);
}

uint cell_material(uint cell) {
    return cell >> 24 != 0 ? cell >> 24 : cell;
}
