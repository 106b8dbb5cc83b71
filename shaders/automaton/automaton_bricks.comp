#version 460
// Marks the bricks that hold any cell: a reach of 0 for those, and the greatest for the rest.
#include "shared/automaton.h"
PARAMETERS(brick_parameters);
#include "automaton/bytes.glsl"
#include "automaton/planes.glsl"

layout(local_size_x = WORD_GROUP) in;

void main() {
    int side = pass.bricks.side, shift = pass.bricks.shift;
    ivec3 brick;
    if (!thread_place(ivec2(side), brick))
        return;
    int x = brick.x << shift;
    uint occupied = 0;
    for (int z = brick.z << shift; z < min(brick.z + 1 << shift, pass.planes.grid); z++)
        occupied |= ReadWords(pass.bricks.occupied).at[(z * side + brick.y) * pass.planes.words + x / 32];
    bool empty = bitfieldExtract(occupied, x & 31, 1 << shift) == 0;
    Bytes(pass.target).at[(brick.z * side + brick.y) * side + brick.x] = uint8_t(empty ? BRICK_REACH : 0);
}
