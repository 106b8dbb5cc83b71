/// Gradient noise at four places at once. Positions are unsigned and wrap, and every noise repeats after
/// 2^32 cells without a seam, so no position can overflow.
#ifndef KILN_TERRAIN_NOISE_H
#define KILN_TERRAIN_NOISE_H

#include "world/terrain/lanes.h"

/// In cells of level 0.
typedef struct places {
    wrapping_lanes x, z;
} places;

/// From (x, z), `step` apart along x.
static inline places places_along(int64_t x, int64_t z, int step) {
    return (places){(wrapping_lanes){0, 1, 2, 3} * (uint32_t)step + (uint32_t)x,
                    (wrapping_lanes){0} + (uint32_t)z};
}

/// Places in a noise, whose lattice points are ONE apart.
typedef struct noise_points {
    wrapping_lanes u, v;
    uint32_t seed;
} noise_points;

/// The lattice points of this noise are about `metres` apart, and lie askew.
static inline noise_points noise_at(uint32_t seed, places at, uint32_t metres) {
    uint32_t along = (3800 + metres / 2) / metres, across = (1500 + metres / 2) / metres;
    seed = (seed + metres) * 0x9E3779B1U;
    return (noise_points){at.x * along + at.z * across + seed, at.z * along - at.x * across + (seed >> 16),
                          seed};
}

/// The same places in a noise that is turned, and finer by the square root of 5.
static inline noise_points noise_finer(noise_points at) {
    return (noise_points){2 * at.u + at.v + 0x3779, 2 * at.v - at.u + 0x9E37, at.seed + 0x85EBCA6BU};
}

/// A hash of one of the four lattice points around each place. Its top 16 bits are well mixed.
static inline lanes noise_corner(noise_points at, uint32_t du, uint32_t dv) {
    wrapping_lanes bits = ((((at.u + du * ONE) >> 16) | ((at.v + dv * ONE) & 0xFFFF0000U)) + at.seed);
    bits = (bits ^ bits >> 16) * 0x7FEB352DU;
    return (lanes)((bits ^ bits >> 15) * 0x846CA68BU);
}

/// From that lattice point to each place, along one axis.
static inline lanes noise_offset(wrapping_lanes coordinate, uint32_t corner) {
    return (lanes)(coordinate & 0xFFFF) - (int32_t)corner * ONE;
}

static inline lanes noise_slope(noise_points at, uint32_t du, uint32_t dv) {
    lanes bits = noise_corner(at, du, dv), next_byte = (lanes)((wrapping_lanes)bits << 8);
    return ((bits >> 24) * noise_offset(at.u, du) + (next_byte >> 24) * noise_offset(at.v, dv)) >> 6;
}

static inline lanes noise_blend(lanes from, lanes to, lanes fraction) {
    return from + lanes_scaled(to - from, fraction);
}

/// Mostly within ±ONE and always within twice that. Its standard deviation is about 35%.
static inline lanes noise(noise_points at) {
    lanes u = lanes_ease(noise_offset(at.u, 0)), v = lanes_ease(noise_offset(at.v, 0));
    return noise_blend(noise_blend(noise_slope(at, 0, 0), noise_slope(at, 1, 0), u),
                       noise_blend(noise_slope(at, 0, 1), noise_slope(at, 1, 1), u), v);
}

/// Sums `octaves` ever finer noises, each `gain` times as strong as the last.
static inline lanes noise_sum(noise_points at, int octaves, int32_t gain) {
    lanes sum = {0};
    for (int32_t strength = ONE; octaves > 0; octaves--, strength = scaled(strength, gain)) {
        sum += noise(at) * (strength >> 4) >> 12;
        at = noise_finer(at);
    }
    return sum;
}

/// One noise at one place.
static inline int32_t noise_once(uint32_t seed, int64_t x, int64_t z, uint32_t metres) {
    return noise(noise_at(seed, places_along(x, z, 0), metres))[0];
}

#endif
