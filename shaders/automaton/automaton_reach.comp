#version 460
// Extends the bricks' reach along one more axis, each way: one volume in for x, two for y and four for z, and
// twice as many out. A cube of side n is empty if the next n bricks along the axis each reach that far.
#include "shared/automaton.h"
PARAMETERS(brick_parameters);
#include "automaton/bytes.glsl"
#include "automaton/planes.glsl"

layout(local_size_x = WORD_GROUP) in;

void main() {
    int side = pass.bricks.side, volume = side * side * side;
    ivec3 brick;
    if (!thread_place(ivec2(side), brick))
        return;
    int octant = brick.z / side;
    brick.z %= side;
    bool backwards = octant >> pass.axis != 0;
    int index = (brick.z * side + brick.y) * side + brick.x;
    int stride = ivec3(1, side, side * side)[pass.axis] * (backwards ? -1 : 1);
    int ahead = backwards ? brick[pass.axis] : side - 1 - brick[pass.axis];
    int source = (octant & (1 << pass.axis) - 1) * volume + index;
    int reach = int(ReadBytes(pass.source).at[source]);
    for (int i = 1; i < reach && i <= ahead; i++)
        reach = min(reach, max(i, int(ReadBytes(pass.source).at[source + i * stride])));
    Bytes(pass.target).at[octant * volume + index] = uint8_t(reach);
}
