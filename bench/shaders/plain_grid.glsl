// What the kernels with a thread for each cell share.
#include "bench/shaders/plain_automaton.h"
PARAMETERS(plain_parameters);
#include "automaton/planes.glsl"
#include "bench/shaders/plain_cells.glsl"

layout(local_size_x = PLAIN_GROUP_X, local_size_y = PLAIN_GROUP_Y) in;

// The benchmarks' grids are whole numbers of groups.
ivec3 thread_cell() {
    uint across = pass.source.grid / PLAIN_GROUP_X;
    uvec2 group = uvec2(gl_WorkGroupID.x % across, gl_WorkGroupID.x / across);
    return ivec3(group * gl_WorkGroupSize.xy + gl_LocalInvocationID.xy, gl_WorkGroupID.y);
}

void store_cell(plain_cells cells, ivec3 at, uint cell) {
    Words(slice_address(cells, at.z)).at[at.y * cells.grid + at.x] = cell;
}

uint cell_in_planes(ivec3 at) {
    int index = live_index(pass.planes, ivec3(at.x / 32, at.yz));
    uint bits = 0;
    for (int plane = 0; plane <= pass.planes.counters; plane++)
        bits |= (ReadWords(pass.planes.rows).at[index + plane * pass.planes.words] >> at.x % 32 & 1) << plane;
    return (bits & 1) != 0 ? 1 | bits >> 1 << 8 : bits == 0 ? 0 : (bits >> 1) + 1;
}
