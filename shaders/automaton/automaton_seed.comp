#version 460
// Refills a ball of cells.
#include "shared/automaton.h"
PARAMETERS(seed_parameters);
#include "automaton/planes.glsl"
#include "automaton/seeding.glsl"

layout(local_size_x = WORD_GROUP) in;

void main() {
    ivec3 place;
    if (!thread_place(ivec2(pass.planes.words, pass.planes.grid), place))
        return;
    uint ball, drawn;
    draw_word(pass, place, ball, drawn);
    if (ball != 0)
        replace_cells(pass.planes, place, ball, uint[](drawn, 0, 0, 0, 0, 0, 0, 0, 0));
}
