#version 460
// Shares out the round's rays, and makes the patches near a change young again.
#include "cache/upkeep.glsl"

const float MOST_RAYS = 192;

// In cells: how far from an upset a patch keeps twice as many updates as one inside it.
const float UPSET_RANGE = 80;

float age_allowed(uint slot) {
    float age = cache.oldest;
    gpu_place place = Places(cache.places).at[slot];
    if (cache.upset_count == 0 || !is_in_scene(place))
        return age;
    Spot spot = spot_at(place);
    vec3 point;
    spot_surface(spot, vec3(spot.cell), point);
    for (int i = 0; i < cache.upset_count; i++) {
        float apart = max(distance(point, cache.upsets[i].centre) - cache.upsets[i].radius, 0) / UPSET_RANGE;
        age = min(age, cache.upsets[i].age * (1 + apart * apart));
    }
    return age;
}

void main() {
    if (list_place() >= List(cache.live).head.count)
        return;
    uint slot = List(cache.live).items[list_place()];
    // A little is kept back, as chance would otherwise take the sum past the budget half of the time.
    float share = min(0.97 * cache.budget * need_of(slot) / totals.now.need, MOST_RAYS);
    uint count = uint(share + float(Words(cache.keys).at[slot] + cache.round * 0x9E3779B9u >> 8) / (1 << 24));
    if (count > 0) {
        uint bin = bin_of(Places(cache.places).at[slot]),
             first = atomicAdd(Bins(cache.bins).at[bin].count, count);
        uint life = Words(cache.expiries).at[slot] - cache.clock;
        Errands(cache.errands).at[list_extend(List(cache.chosen), 1, cache.slots)] =
            gpu_errand(uint[2](bin, 0), life << SLOT_BITS | slot, first << RAY_COUNT_BITS | count);
    }
    float allowed = age_allowed(slot);
    if (allowed < Patches(cache.patches).at[slot].age)
        Patches(cache.patches).at[slot].age = allowed;
}
