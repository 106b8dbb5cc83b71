#version 460
// Gives each word of the planes as two: its live cells, and its decaying ones.
#include "shared/automaton.h"
PARAMETERS(census_parameters);
#include "automaton/planes.glsl"

layout(local_size_x = WORD_GROUP) in;

// Without this the second words are left as they were, which spares reading the counters.
layout(constant_id = 0) const bool DECAYING = false;

void main() {
    ivec3 place;
    if (!thread_place(ivec2(pass.planes.words, pass.planes.grid), place))
        return;
    ReadWords rows = ReadWords(pass.planes.rows);
    int index = live_index(pass.planes, place);
    int target = (place.z * pass.planes.grid + place.y) * 2 * pass.planes.words + place.x;
    uint live = rows.at[index], counted = 0;
    Words(pass.counts).at[target] = live;
    if (!DECAYING)
        return;
    for (int plane = 1; plane <= pass.planes.counters; plane++)
        counted |= rows.at[index + plane * pass.planes.words];
    Words(pass.counts).at[target + pass.planes.words] = counted & ~live;
}
