#version 460
// Smooths each updated patch with those that it is linked to, and puts it where drawing reads it.
#include "cache/upkeep.glsl"

// A kind of ray that has seldom been seen borrows this much from the other kind.
const float PRIOR = 0.02;

void main() {
    uint place = list_place();
    if (place >= List(cache.chosen).head.count)
        return;
    gpu_errand errand = Errands(cache.errands).at[place];
    uint slot = errand_slot(errand);
    if (errand_rays(errand) == 0)
        return;
    gpu_patch sum = Patches(cache.patches).at[slot];
    float openness = sum.openness, total = 1, pull = mix(1, 0.35, smoothstep(16, 128, sum.age));
    vec3 lamps = sum.lamps;
    uvec4 links = Quads(cache.links).at[slot];
    for (int i = 0; i < 4; i++) {
        uint beside = links[i] & NO_PATCH;
        if (beside == NO_PATCH)
            continue;
        gpu_patch other = Patches(cache.patches).at[beside];
        float weight = pull * min(other.age / sum.age, 4);
        if (weight > 0) {
            sum.far += weight * other.far;
            sum.near += weight * other.near;
            sum.lamps += weight * other.lamps;
            sum.openness += weight * other.openness;
            total += weight;
        }
    }
    vec3 mean = (sum.far + sum.near) / total;
    float young = 1 - smoothstep(4, 32, sum.age);
    Gathered light =
        Gathered((sum.far + PRIOR * mean) / (sum.openness + PRIOR),
                 (sum.near + PRIOR * 0.5 * mean) / (total - sum.openness + PRIOR),
                 mix(lamps, sum.lamps / total, young), mix(openness, sum.openness / total, young), sum.age);
    Quads(cache.shown).at[slot] = pack_gathered(light, Words(cache.keys).at[slot]);
}
