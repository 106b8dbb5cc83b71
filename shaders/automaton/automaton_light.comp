#version 460
// Counts the live cells of each block of the light field, and sums their ages. A thread takes the eight
// blocks that one word spans.
#include "shared/automaton.h"
PARAMETERS(light_parameters);
#include "automaton/planes.glsl"

layout(local_size_x = WORD_GROUP) in;

const int AGE_PLANES = 6;

// The bits set in each group of four: a byte each, for the even groups and for the odd.
uvec2 count_nibbles(uint bits) {
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    return uvec2(bits, bits >> 4) & 0x0F0F0F0F;
}

uint count_of(uvec2 counts, int block) {
    return counts[block & 1] >> block / 2 * 8 & 255;
}

void main() {
    ivec3 place;
    if (!thread_place(ivec2(pass.planes.words, pass.side), place))
        return;
    uvec2 live = uvec2(0), ages[AGE_PLANES] = uvec2[](live, live, live, live, live, live);
    for (int row = 0; row < LIGHT_CELL * LIGHT_CELL; row++) {
        ivec2 at = place.yz * LIGHT_CELL + ivec2(row % LIGHT_CELL, row / LIGHT_CELL);
        int index = live_index(pass.planes, ivec3(place.x, at));
        uint bits = max(at.x, at.y) < pass.planes.grid ? ReadWords(pass.planes.rows).at[index] : 0;
        if (bits == 0)
            continue;
        live += count_nibbles(bits);
        [[unroll]] for (int i = 0; i < AGE_PLANES; i++) ages[i] +=
            count_nibbles(bits & ReadWords(pass.planes.rows).at[index + (i + 1) * pass.planes.words]);
    }
    [[unroll]] for (int block = 0; block < 8; block++) {
        uint texel = count_of(live, block);
        [[unroll]] for (int i = 0; i < AGE_PLANES; i++) texel += count_of(ages[i], block)
                                                                 << LIGHT_COUNT_BITS + i;
        if (place.x * 8 + block < pass.side)
            Words(pass.sums).at[(place.z * pass.side + place.y) * pass.side + place.x * 8 + block] = texel;
    }
}
