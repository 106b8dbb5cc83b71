// Finds words in the planes. Kernels with a thread for each word have a row of groups for each slice.

// Constant indices from the result become part of the load, which those from a distant base do not.
uvec2 offset_address(uvec2 address, uint bytes) {
    uint carry, low = uaddCarry(address.x, bytes, carry);
    return uvec2(low, address.y + carry);
}

// `place` is a word, a row and a slice. The word's counter planes follow it, `planes.words` apart.
int live_index(gpu_planes planes, ivec3 place) {
    return (place.z * planes.grid + place.y) * (planes.counters + 1) * planes.words + place.x;
}

// The lowest `count` bits, for any count.
uint low_bits(int count) {
    return count >= 32 ? ~0u : (1u << max(count, 0)) - 1;
}

// False past the end of a slice that is `size` threads across and down.
bool thread_place(ivec2 size, out ivec3 place) {
    int index = int(gl_GlobalInvocationID.x);
    place = ivec3(index % size.x, index / size.x, gl_GlobalInvocationID.y);
    return place.y < size.y;
}

// Makes the cells of `changed` what `bits` says: the live plane, and then the counter's.
void replace_cells(gpu_planes planes, ivec3 place, uint changed, uint bits[MAX_COUNTERS + 1]) {
    int index = live_index(planes, place);
    [[unroll]] for (int plane = 0; plane <= MAX_COUNTERS;
                    plane++, index += planes.words) if (plane <= planes.counters) Words(planes.rows)
        .at[index] = Words(planes.rows).at[index] & ~changed | bits[plane] & changed;
}
