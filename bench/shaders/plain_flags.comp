#version 460
// Marks the bricks that hold any cell. The flags start clear, and a thread takes a column through one brick.
#include "bench/shaders/plain_grid.glsl"

void main() {
    ivec3 at = thread_cell() * ivec3(1, 1, PLAIN_BRICK), brick = at / PLAIN_BRICK;
    uint states = 0, side = pass.source.grid / PLAIN_BRICK;
    [[unroll]] for (int z = 0; z < PLAIN_BRICK; z++) states |=
        cell_at(pass.source, at + ivec3(0, 0, z)) & 255;
    if (states != 0)
        Words(pass.flags).at[(brick.z * side + brick.y) * side + brick.x] = 1;
}
