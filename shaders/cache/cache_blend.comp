#version 460
// Folds each patch's new rays into its means, forgetting the old ones as fast as the light is changing.
#include "cache/upkeep.glsl"

// `lamps` stands unless some of the rays looked at them.
gpu_patch mean_of_rays(uint first, uint count, vec3 lamps) {
    uint looks = 0;
    gpu_patch mean = gpu_patch(vec3(0), 0, vec3(0), 0, vec3(0), 0);
    for (uint ray = first; ray < first + count; ray++) {
        uvec2 result = ReadPairs(cache.results).at[ray];
        vec3 light = unpack_light(result.x) / count;
        float far = float(result.y & RAY_WENT_FAR);
        mean.far += light * far;
        mean.near += light * (1 - far);
        mean.openness += far / count;
        mean.lamps += unpack_light(result.y & ~RAY_NOTES);
        looks += uint((result.y & RAY_SAW_LAMPS) != 0);
    }
    mean.lamps = looks > 0 ? mean.lamps / looks : scene.lamps.count > 0 ? lamps : vec3(0);
    return mean;
}

float brightness(gpu_patch light) {
    return luminance(light.far + light.near + light.lamps);
}

// Notices changes that nothing announced, such as a door that swings: errors that keep one sign.
bool is_drifting(inout gpu_patch kept, gpu_patch fresh) {
    float error = min((brightness(fresh) + 1e-7) / (brightness(kept) + 1e-7) - 1, 8);
    vec2 trend = mix(unpackHalf2x16(kept.trend), vec2(error, error * error), vec2(1.0 / 8, 1.0 / 20));
    kept.trend = packHalf2x16(trend);
    return trend.x * trend.x > max(0.6 * trend.y, 0.008);
}

void main() {
    uint place = list_place();
    if (place >= List(cache.chosen).head.count)
        return;
    gpu_errand errand = Errands(cache.errands).at[place];
    uint slot = errand_slot(errand);
    uint count = errand_rays(errand);
    gpu_patch kept = Patches(cache.patches).at[slot];
    if (count == 0)
        return;
    gpu_patch fresh = mean_of_rays(errand.rays >> RAY_COUNT_BITS, count, kept.age > 0 ? kept.lamps : vec3(0));
    if (kept.age == 0)
        kept = fresh;
    if (is_drifting(kept, fresh))
        kept.age = min(kept.age, 6);
    // An even mean would keep the dark first rounds, from before the light had bounced, for too long.
    float haste = mix(clamp(1.2 * sqrt(float(count)), 1.3, 7), 1, smoothstep(16, 128, kept.age));
    float share = haste / (kept.age + haste);
    kept = gpu_patch(mix(kept.far, fresh.far, share), mix(kept.openness, fresh.openness, share),
                     mix(kept.near, fresh.near, share), min(floor(kept.age) + 1, OLDEST_AGE),
                     mix(kept.lamps, fresh.lamps, share), kept.trend);
    Patches(cache.patches).at[slot] = kept;
}
