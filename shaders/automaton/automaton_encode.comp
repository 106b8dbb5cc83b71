#version 460
// Turns planes into codes, with the cut cells dead. A thread takes one word of each of a brick's rows, and
// leaves alone what was empty and still is.
#include "shared/automaton.h"
PARAMETERS(encode_parameters);
#include "automaton/planes.glsl"

layout(local_size_x = WORD_GROUP) in;
layout(constant_id = 0) const int COUNTERS = 6;

BUFFER(Quads, uvec4, 16);

// Swaps the bits of `mask` in the second word with those `shift` higher in the first.
void swap_bits(inout uint a, inout uint b, int shift, uint mask) {
    uint low = a & mask | b << shift & ~mask;
    b = a >> shift & mask | b & ~mask;
    a = low;
}

// Eight planes in, and 32 bytes out.
void store_bytes(uint words[8], uvec2 address) {
    [[unroll]] for (int i = 0; i < 4; i++) swap_bits(words[2 * i], words[2 * i + 1], 1, 0x55555555);
    [[unroll]] for (int i = 0; i < 4; i++)
        swap_bits(words[i + (i & 2)], words[i + (i & 2) + 2], 2, 0x33333333);
    [[unroll]] for (int i = 0; i < 4; i++) swap_bits(words[i], words[i + 4], 4, 0x0F0F0F0F);
    // Byte j of word i is now cell 8j + i.
    [[unroll]] for (int i = 0; i < 4; i++) swap_bits(words[2 * i], words[2 * i + 1], 8, 0x00FF00FF);
    [[unroll]] for (int i = 0; i < 4; i++)
        swap_bits(words[i + (i & 2)], words[i + (i & 2) + 2], 16, 0x0000FFFF);
    Quads quads = Quads(address);
    quads.at[0] = uvec4(words[0], words[4], words[1], words[5]);
    quads.at[1] = uvec4(words[2], words[6], words[3], words[7]);
}

uint uncut_cells(ivec3 place) {
    vec3 first = vec3(place.x * 32, place.yz) + 0.5 * (1 - pass.planes.grid);
    float room = pass.cut_offset - dot(first, pass.cut_normal), slope = pass.cut_normal.x;
    if (abs(room) >= 32 * abs(slope))
        return room >= 0 ? ~0u : 0;
    return slope > 0 ? low_bits(int(floor(room / slope)) + 1) : ~low_bits(int(ceil(room / slope)));
}

// Returns the cells that are not dead.
uint encode_word(ivec3 place, bool was_empty) {
    uint uncut = pass.cuts != 0 ? uncut_cells(place) : ~0u, occupied = 0;
    int index = live_index(pass.planes, place);
    uint bits[MAX_COUNTERS + 1];
    [[unroll]] for (int i = 0; i <= MAX_COUNTERS; i++) {
        int plane = i < COUNTERS ? i + 1 : 0;
        bits[i] =
            i <= COUNTERS ? ReadWords(pass.planes.rows).at[index + plane * pass.planes.words] & uncut : 0;
        occupied |= bits[i];
    }
    if (occupied == 0 && was_empty)
        return 0;
    int offset = pass.codes.first + place.x * 32 + place.y * pass.codes.row + place.z * pass.codes.slice;
    store_bytes(uint[](bits[0], bits[1], bits[2], bits[3], bits[4], bits[5], bits[6], bits[7]),
                offset_address(pass.codes.bytes, offset));
    if (COUNTERS == MAX_COUNTERS)
        store_bytes(uint[](bits[8], 0, 0, 0, 0, 0, 0, 0), offset_address(pass.codes.ninth_bits, offset));
    return occupied;
}

void main() {
    ivec3 place;
    if (!thread_place(ivec2(pass.planes.words, pass.bricks.side), place))
        return;
    int index = (place.z * pass.bricks.side + place.y) * pass.planes.words + place.x;
    bool was_empty = Words(pass.bricks.occupied).at[index] == 0;
    uint occupied = 0;
    for (int y = place.y << pass.bricks.shift; y < min(place.y + 1 << pass.bricks.shift, pass.planes.grid);
         y++)
        occupied |= encode_word(ivec3(place.x, y, place.z), was_empty);
    Words(pass.bricks.occupied).at[index] = occupied;
}
