#version 460
// Counts the live cells, a share for each group.
#include "shared/automaton.h"
PARAMETERS(census_parameters);
#include "automaton/planes.glsl"

layout(local_size_x = WORD_GROUP) in;

shared uint total;

void main() {
    if (gl_LocalInvocationIndex == 0)
        total = 0;
    barrier();
    int words = pass.planes.words, thread = int(gl_GlobalInvocationID.x), live = 0;
    int rows_at_once = int(gl_NumWorkGroups.x) * WORD_GROUP / words,
        rows = pass.planes.grid * pass.planes.grid;
    if (thread < rows_at_once * words)
        for (ivec3 place = ivec3(thread % words, thread / words, 0); place.y < rows; place.y += rows_at_once)
            live += bitCount(ReadWords(pass.planes.rows).at[live_index(pass.planes, place)]);
    atomicAdd(total, live);
    barrier();
    if (gl_LocalInvocationIndex == 0)
        Words(pass.counts).at[gl_WorkGroupID.x] = total;
}
