#version 460
// Holds the engine's cells to the plain ones.
#include "bench/shaders/plain_grid.glsl"

shared uint tallies[3];

void main() {
    uint thread = gl_LocalInvocationIndex, cell = cell_at(pass.source, thread_cell());
    if (thread < 3)
        tallies[thread] = 0;
    barrier();
    cell = (cell & 255) == 0 ? 0 : cell;
    bvec3 found = bvec3(cell != cell_in_planes(thread_cell()), cell != 0, cell == 1);
    [[unroll]] for (int i = 0; i < 3; i++) if (found[i]) atomicAdd(tallies[i], 1);
    barrier();
    if (thread < 3 && tallies[thread] != 0)
        atomicAdd(Words(pass.tallies).at[thread], tallies[thread]);
}
