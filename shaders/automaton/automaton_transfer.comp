#version 460
// Copies a box of cells out of the planes, or into them. A thread takes one word.
#include "shared/automaton.h"
PARAMETERS(transfer_parameters);
#include "automaton/bytes.glsl"
#include "automaton/planes.glsl"

layout(local_size_x = WORD_GROUP) in;
layout(constant_id = 0) const bool WRITES = false;

void read_word(ivec3 place, int first, int end, int row) {
    uint bits[MAX_COUNTERS + 1];
    [[unroll]] for (int plane = 0; plane <= MAX_COUNTERS; plane++) {
        int index = live_index(pass.planes, place) + plane * pass.planes.words;
        bits[plane] = plane <= pass.planes.counters ? Words(pass.planes.rows).at[index] : 0;
    }
    for (int x = first; x < end; x++) {
        uint counter = 0;
        [[unroll]] for (int i = 0; i < MAX_COUNTERS; i++) counter |= (bits[i + 1] >> (x & 31) & 1) << i;
        bool live = (bits[0] >> (x & 31) & 1) != 0;
        Bytes(pass.cells).at[2 * (row + x)] = uint8_t(live ? 1 : counter + min(counter, 1));
        Bytes(pass.cells).at[2 * (row + x) + 1] = uint8_t(live ? counter : 0);
    }
}

void write_word(ivec3 place, int first, int end, int row) {
    uint bits[MAX_COUNTERS + 1] = uint[](0, 0, 0, 0, 0, 0, 0, 0, 0);
    for (int x = first; x < end; x++) {
        uint state = uint(Bytes(pass.cells).at[2 * (row + x)]);
        uint counter = state == 1 ? uint(Bytes(pass.cells).at[2 * (row + x) + 1]) : state - min(state, 1);
        bits[0] |= uint(state == 1) << (x & 31);
        [[unroll]] for (int i = 0; i < MAX_COUNTERS; i++) bits[i + 1] |= (counter >> i & 1) << (x & 31);
    }
    replace_cells(pass.planes, place, low_bits(end - first) << (first & 31), bits);
}

void main() {
    ivec3 place;
    if (!thread_place(ivec2(pass.planes.words, pass.size.y), place))
        return;
    int first = max(place.x * 32, pass.corner.x), end = min(place.x * 32 + 32, pass.corner.x + pass.size.x);
    if (first >= end)
        return;
    int row = (place.z * pass.size.y + place.y) * pass.size.x - pass.corner.x;
    place.yz += pass.corner.yz;
    if (WRITES)
        write_word(place, first, end, row);
    else
        read_word(place, first, end, row);
}
