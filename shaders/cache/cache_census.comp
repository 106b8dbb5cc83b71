#version 460
// Frees the patches that have gone unused, and lists the rest.
#include "cache/upkeep.glsl"

void main() {
    uint first = gl_GlobalInvocationID.x * CENSUS_SLOTS, live = 0, expired = 0, hidden = 0;
    uint deadline = cache.clock + (totals.crowded != 0 ? PATCH_LIFE * 5 / 8 : 0);
    [[unroll]] for (uint i = 0; i < CENSUS_SLOTS; i++) {
        uint expiry = Words(cache.expiries).at[first + i];
        live |= uint(expiry > deadline) << i;
        expired |= uint(expiry != 0 && expiry <= deadline) << i;
        hidden += uint(expiry > deadline && expiry + 1 < cache.clock + PATCH_LIFE);
    }
    for (; expired != 0; expired &= expired - 1) {
        uint slot = first + findLSB(expired);
        Words(cache.keys).at[slot] = Words(cache.expiries).at[slot] = 0;
        Patches(cache.patches).at[slot].age = 0;
        Quads(cache.shown).at[slot] = uvec4(0);
    }
    if (live == 0)
        return;
    uint place = list_extend(List(cache.live), bitCount(live), cache.slots), need = 0;
    for (; live != 0; live &= live - 1) {
        uint slot = first + findLSB(live);
        List(cache.live).items[place++] = slot;
        need += need_of(slot);
    }
    atomicAdd(totals.now.need, need);
    atomicAdd(totals.now.hidden, hidden);
}
