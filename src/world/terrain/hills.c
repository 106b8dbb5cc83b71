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

/// Above 0 are mountains, and well below it the largest lakes.
static int32_t upland_at(uint32_t seed, uint32_t x, uint32_t z) {
    return noise(noise_at(seed, x, z, 3600)) + noise(noise_at(seed, x, z, 1500)) / 3;
}

/// 0 to ONE, with a sharp line where it is highest.
static int32_t crest(noise_point at) {
    int32_t height = MAX(ONE - abs(noise(at)), 0);
    return scaled(height, height);
}

/// A range before water has cut into it.
static int32_t massif(uint32_t seed, uint32_t x, uint32_t z, int32_t upland) {
    int32_t range = ramp(upland, PERCENT(-8), PERCENT(66));
    noise_point at = noise_at(seed, x, z, 1700), finer = noise_finer(at);
    int32_t ridge = crest(at), peaks = crest(finer);
    int32_t height = 130 * METRE + scaled(400 * METRE, ridge) +
                     scaled(scaled(230 * METRE, peaks), ONE / 3 + ridge * 2 / 3);
    return scaled(height, range);
}

/// A direction and a steepness; ONE is 1 in 1.
typedef struct fall_line {
    int32_t x, z;
} fall_line;

/// Spurs and gullies that run down the fall line, which they bend, so that finer ones branch off them. Each
/// corner of a grid, 2^shift cells wide, sends a wave across the slope, and the waves are blended.
static int32_t gullies(uint32_t seed, uint32_t x, uint32_t z, int shift, fall_line *fall) {
    int32_t steepness = MAX(whole_root(square(fall->x) + square(fall->z)), PERCENT(35));
    fall_line across = {(int32_t)((int64_t)fall->z * ONE / steepness),
                        (int32_t)((int64_t)-fall->x * ONE / steepness)};
    noise_point at = {x << (16 - shift), z << (16 - shift), seed + (uint32_t)shift};
    int32_t u = (int32_t)(at.u & 0xFFFF), v = (int32_t)(at.v & 0xFFFF), wave = 0, wave_slope = 0;
    for (uint32_t corner = 0; corner < 4; corner++) {
        int32_t du = corner & 1 ? u - ONE : u, dv = corner & 2 ? v - ONE : v;
        int32_t weight = scaled(ease(ONE - abs(du)), ease(ONE - abs(dv)));
        int32_t phase = (scaled(du, across.x) + scaled(dv, across.z)) * 3 / 4 +
                        (int32_t)(noise_corner(at, corner & 1, corner >> 1) >> 16);
        wave += scaled(cosine(phase), weight);
        wave_slope += scaled(sine(phase), weight);
    }
    int32_t bend = scaled(wave, wave_slope) * 3 / 2;
    fall->x += scaled(across.x, bend);
    fall->z += scaled(across.z, bend);
    return PERCENT(42) - abs(wave);
}

static int32_t mountains(uint32_t seed, uint32_t x, uint32_t z, int32_t upland, int level) {
    enum {
        RUN = 512,
        WIDEST_SHIFT = 13,
        FINEST_SHIFT = 8
    };
    int32_t height = massif(seed, x, z, upland);
    if (height == 0)
        return 0;
    fall_line fall = {(massif(seed, x + RUN, z, upland_at(seed, x + RUN, z)) - height) / 2,
                      (massif(seed, x, z + RUN, upland_at(seed, x, z + RUN)) - height) / 2};
    int32_t depth = scaled(76 * METRE, ramp(height, -120 * METRE, 420 * METRE));
    depth = MIN(depth, height / 2);
    int32_t crags = scaled(9 * METRE, ramp(height, 90 * METRE, 420 * METRE));
    for (int shift = WIDEST_SHIFT; shift >= MAX(FINEST_SHIFT, level + 2); shift--, depth = depth * 15 / 32)
        height += scaled(depth, gullies(seed, x, z, shift, &fall));
    return height +
           (crags ? scaled(crags, noise_sum(noise_at(seed, x, z, 47), octaves_for(47, level, 4), PERCENT(46)))
                  : 0);
}

/// Two steps of cliff around a plateau, which sink into the hills at their ends.
static int32_t plateaus(uint32_t seed, uint32_t x, uint32_t z, int level) {
    int32_t strength = ramp(noise(noise_at(seed, x, z, 610)), PERCENT(-5), PERCENT(35));
    if (strength == 0)
        return 0;
    int32_t inland = noise_sum(noise_at(seed, x, z, 380), 3, PERCENT(36)) - PERCENT(10);
    int32_t near_edge = ramp(inland, PERCENT(-16), PERCENT(-6)) - ramp(inland, PERCENT(18), PERCENT(26));
    if (near_edge > 0)
        inland += scaled(noise_sum(noise_at(seed, x, z, 26), octaves_for(26, level, 4), PERCENT(48)),
                         scaled(PERCENT(4), near_edge));
    int32_t height = scaled(6 * METRE, ramp(inland, PERCENT(-14), PERCENT(3))) +
                     scaled(19 * METRE, ramp(inland, 0, PERCENT(3))) +
                     scaled(11 * METRE, ramp(inland, PERCENT(12), PERCENT(14)));
    return scaled(height, strength);
}

/// Flattens the land about the waterline, which makes beaches and shallows.
static int32_t shelve(int32_t height) {
    return scaled(height, blend(PERCENT(55), ONE, ramp(abs(height), 0, 7 * METRE)));
}

int32_t hills_height(const land *shape, uint32_t x, uint32_t z, int level) {
    uint32_t seed = shape->seed;
    int32_t upland = upland_at(seed, x, z);
    int32_t height = 9 * METRE + scaled(12 * METRE, upland) +
                     scaled(42 * METRE, noise_sum(noise_at(seed, x, z, 520), 4, PERCENT(44)));
    height += mountains(seed, x, z, upland, level) + plateaus(seed, x, z, level);
    height = shelve(scaled(height, shape->height_scale) - shape->water_level);
    int32_t bumps = noise_sum(noise_at(seed, x, z, 17), octaves_for(17, level + 1, 4), PERCENT(42));
    return height + scaled(scaled(bumps, blend(METRE / 5, METRE * 3 / 4, ramp(height, 0, 5 * METRE))),
                           MIN(shape->height_scale, ONE));
}
