#version 460
// Ends a round, in one group: finds the typical light of the patches in view, and clears the counts.
#include "cache/upkeep.glsl"

const uint SAMPLED_SLOTS = 1024;

shared vec4 sums[LIST_GROUP];

void main() {
    uint count = List(cache.live).head.count, thread = gl_LocalInvocationIndex;
    vec4 sum = vec4(0);
    // The table is in no order, so its start is a fair sample. The list's order would differ from run to run.
    [[unroll]] for (uint first = 0; first < SAMPLED_SLOTS; first += LIST_GROUP) {
        uint slot = first + thread, expiry = Words(cache.expiries).at[slot];
        Gathered light = unpack_gathered(Quads(cache.shown).at[slot]);
        sum += vec4(indirect_light(light, light.openness), 1) *
               float(light.age > 0 && expiry + 1 >= cache.clock + PATCH_LIFE);
    }
    sums[thread] = sum;
    barrier();
    if (thread != 0)
        return;
    for (uint i = 1; i < LIST_GROUP; i++)
        sum += sums[i];
    totals = cache_summary(cache_census(0, 0), uint(count > cache.slots / 2), sum.rgb / max(sum.a, 1));
    list_empty(List(cache.live));
    list_empty(List(cache.chosen));
    list_empty(List(cache.rays));
}
