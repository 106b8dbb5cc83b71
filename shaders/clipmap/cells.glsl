// Reads single cells of a grid. The includer defines `scene`.

const uint NO_BRICK = 0;

// The offset of the record of the brick that holds `cell`, plus ENTRY_SEE_THROUGH; or NO_BRICK.
uint find_brick(gpu_grid grid, ivec3 cell) {
    ivec3 block = cell >> 6, brick = cell >> 3 & 7;
    if (any(greaterThanEqual(uvec3(block), uvec3(grid.size))))
        return NO_BRICK;
    ReadWords heap = ReadWords(scene.heap);
    uint entries = heap.at[grid.blocks + block.x + grid.size.x * (block.y + grid.size.y * block.z)];
    if (entries == 0)
        return NO_BRICK;
    uint entry = heap.at[entries + brick.x + 8 * brick.y + 64 * brick.z];
    return entry >= ENTRY_EMPTY ? NO_BRICK : entries + entry;
}

// A cell's place in a mask: 64 × its group, plus its place in the group.
uint mask_bit(ivec3 cell) {
    ivec3 parts = (cell & 3) * ivec3(1, 4, 16) + (cell & 4) * ivec3(16, 32, 64);
    return parts.x + parts.y + parts.z;
}

uint opaque_mask(uint brick) {
    return brick - (brick & ENTRY_SEE_THROUGH) * (MASK_WORDS + 1);
}

bool is_opaque(uint brick, ivec3 cell) {
    uint bit = mask_bit(cell);
    return brick != NO_BRICK &&
           (ReadWords(scene.heap).at[opaque_mask(brick) + bit / 32] >> bit % 32 & 1) != 0;
}

// The material and colour of a cell that is not air.
uint read_cell(uint brick, ivec3 cell) {
    ReadWords heap = ReadWords(scene.heap);
    uint palette = (brick & ~ENTRY_SEE_THROUGH) + MASK_WORDS + 1;
    uint header = heap.at[palette - 1], bits = header & 255, index = 0;
    if (bits != 0) {
        uint bit = mask_bit(cell);
        uint groups_before = bitCount(bitfieldExtract(header, 24, int(bit / 64)));
        uint position = (groups_before * 64 + bit % 64) * bits;
        uint word = heap.at[palette + (header >> 8 & 0xFFFF) + position / 32];
        index = bitfieldExtract(word, int(position % 32), int(bits));
    }
    return heap.at[palette + index];
}

uint cell_material(uint cell) {
    return cell >> 24 != 0 ? cell >> 24 : cell;
}
