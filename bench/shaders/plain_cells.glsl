uvec2 slice_address(plain_cells cells, int z) {
    uvec2 part = z < PART_SLICES ? cells.parts[0] : cells.parts[1];
    return offset_address(part, uint(z) % PART_SLICES * cells.grid * cells.grid * 4);
}

uint cell_at(plain_cells cells, ivec3 at) {
    return ReadWords(slice_address(cells, at.z)).at[at.y * cells.grid + at.x];
}

bool is_inside(plain_cells cells, ivec3 at) {
    return all(lessThan(uvec3(at), uvec3(cells.grid)));
}
