#version 460
// Gives each bin its part of the list of rays, and empties it for the next round.
#include "cache/upkeep.glsl"

void main() {
    uint count = Bins(cache.bins).at[gl_GlobalInvocationID.x].count;
    if (count > 0)
        Bins(cache.bins).at[gl_GlobalInvocationID.x] =
            gpu_bin(0, list_extend(List(cache.rays), count, cache.budget));
}
