#include "world/terrain/hills.h"

#include <stdlib.h>

/// How many octaves of a noise that starts `metres` wide are at least three cells wide at `level`.
static int octaves_for(int metres, int level, int most) {
    int count = 0;
    for (int cells = metres * KILN_CELLS_PER_METRE; cells >= 3 << level && count < most;
         cells = cells * 4 / 9)
        count++;
    return count;
}

/// Sharp crests, with the finer ones gathered on the heights: 0 to about ONE.
static int32_t ridges(noise_point at, int octaves) {
    int32_t sum = PERCENT(22), strength = PERCENT(62), weight = ONE;
    for (int octave = 0; octave < octaves; octave++) {
        int32_t crest = MAX(ONE - abs(noise(at)) * 5 / 4, 0);
        crest = scaled(crest, crest);
        sum += scaled(scaled(crest - (octave ? PERCENT(48) : 0), weight), strength);
        weight = blend(weight, MIN(crest * 2, ONE), PERCENT(45));
        strength = scaled(strength, PERCENT(45));
        at = noise_finer(at);
    }
    return sum;
}

/// Two steps of cliff around a plateau, which sink into the hills at their ends.
static int32_t plateaus(uint32_t seed, uint32_t x, uint32_t z, int level) {
    int32_t strength = ramp(noise(noise_at(seed, x, z, 610)), PERCENT(-5), PERCENT(40));
    if (strength == 0)
        return 0;
    int32_t inland = noise_sum(noise_at(seed, x, z, 380), 3, PERCENT(36)) - PERCENT(14);
    if (inland > PERCENT(-22) && inland < PERCENT(26))
        inland += scaled(noise_sum(noise_at(seed, x, z, 26), octaves_for(26, level, 4), PERCENT(48)),
                         scaled(PERCENT(4), ramp(inland, PERCENT(-22), PERCENT(-8)) -
                                                ramp(inland, PERCENT(18), PERCENT(26))));
    int32_t height = scaled(6 * METRE, ramp(inland, PERCENT(-14), PERCENT(3))) +
                     scaled(17 * METRE, ramp(inland, 0, PERCENT(2))) +
                     scaled(11 * METRE, ramp(inland, PERCENT(12), PERCENT(14)));
    return scaled(height, strength);
}

/// Flattens the land about the waterline, which makes beaches and shallows.
static int32_t shelve(int32_t height) {
    return scaled(height, blend(PERCENT(40), ONE, ramp(abs(height), 0, 9 * METRE)));
}

int32_t hills_height(const land *shape, uint32_t x, uint32_t z, int level) {
    uint32_t seed = shape->seed;
    int32_t upland = noise(noise_at(seed, x, z, 2600)) + noise(noise_at(seed, x, z, 1250)) / 3;
    int32_t height = 12 * METRE + scaled(22 * METRE, upland) +
                     scaled(36 * METRE, noise_sum(noise_at(seed, x, z, 520), 4, PERCENT(42)));
    int32_t range = ramp(upland, PERCENT(-2), PERCENT(62));
    if (range > 0) {
        uint32_t bent_x = x + (uint32_t)scaled(1500, noise(noise_at(seed, x, z, 540)));
        uint32_t bent_z = z + (uint32_t)scaled(1500, noise(noise_at(seed, x, z, 560)));
        int32_t crests = ridges(noise_at(seed, bent_x, bent_z, 1100), octaves_for(1100, level, 9));
        height += scaled(scaled(680 * METRE, range), crests);
    }
    height += plateaus(seed, x, z, level);
    height = shelve(scaled(height, shape->height_scale) - shape->water_level);
    int32_t bumps = noise_sum(noise_at(seed, x, z, 17), octaves_for(17, level + 1, 4), PERCENT(42));
    return height + scaled(scaled(bumps, blend(METRE / 6, METRE * 2 / 3, ramp(height, 0, 5 * METRE))),
                           MIN(shape->height_scale, ONE));
}
