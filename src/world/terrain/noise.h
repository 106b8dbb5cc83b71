/// Fixed-point arithmetic, noise and dice. Positions are unsigned and wrap, and every noise repeats after
/// 2^32 cells without a seam, so no position can overflow.
#ifndef KILN_TERRAIN_NOISE_H
#define KILN_TERRAIN_NOISE_H

#include "base/hash.h"
#include "base/maths.h"

/// A fraction is a number of 65536ths.
enum {
    ONE = 1 << 16
};
#define PERCENT(n) ((n)*ONE / 100)

static inline int32_t scaled(int32_t value, int32_t fraction) {
    return (int32_t)((int64_t)value * fraction >> 16);
}

static inline int32_t blend(int32_t from, int32_t to, int32_t fraction) {
    return from + scaled(to - from, fraction);
}

static inline int32_t ease(int32_t fraction) {
    return (int32_t)((int64_t)fraction * fraction * (3 * ONE - 2 * fraction) >> 32);
}

/// Rises smoothly from 0 at `low` to ONE at `high`.
static inline int32_t ramp(int32_t value, int32_t low, int32_t high) {
    return ease((int32_t)((int64_t)(CLAMP(value, low, high) - low) * ONE / (high - low)));
}

/// The square root, rounded down, of a number below 2^52, for which IEEE 754 leaves only one answer.
static inline int32_t whole_root(int64_t value) {
    return (int32_t)sqrt((double)value);
}

static inline int64_t square(int64_t value) {
    return value * value;
}

static inline int64_t floor_divide(int64_t value, int64_t divisor) {
    return value / divisor - (value % divisor < 0);
}

/// Close to the sine of an angle given as a fraction of a turn.
static inline int32_t sine(int32_t angle) {
    int32_t half_turn = (angle & (ONE / 2 - 1)) * 2;
    int32_t arch = scaled(4 * half_turn, ONE - half_turn);
    int32_t value = blend(arch, scaled(arch, arch), PERCENT(22));
    return angle & ONE / 2 ? -value : value;
}

static inline int32_t cosine(int32_t angle) {
    return sine(angle + ONE / 4);
}

/// Within a few degrees of the angle from +x towards +z of a direction that is not zero.
static inline int32_t angle_of(int32_t x, int32_t z) {
    int32_t quarter = (int32_t)((int64_t)z * (ONE / 4) / (MAX(x, -x) + MAX(z, -z)));
    return x >= 0 ? quarter : ONE / 2 - quarter;
}

/// A place in a noise, whose lattice points are ONE apart.
typedef struct noise_point {
    uint32_t u, v, seed;
} noise_point;

/// The place of cell (x, z) in a noise whose lattice points are about `metres` apart, and lie askew.
static inline noise_point noise_at(uint32_t seed, uint32_t x, uint32_t z, uint32_t metres) {
    uint32_t along = (3800 + metres / 2) / metres, across = (1500 + metres / 2) / metres;
    seed = (seed + metres) * 0x9E3779B1U;
    return (noise_point){x * along + z * across + seed, z * along - x * across + (seed >> 16), seed};
}

/// The same place in a noise that is turned, and finer by the square root of 5.
static inline noise_point noise_finer(noise_point at) {
    return (noise_point){2 * at.u + at.v + 0x3779, 2 * at.v - at.u + 0x9E37, at.seed + 0x85EBCA6BU};
}

static inline uint32_t noise_corner(noise_point at, uint32_t du, uint32_t dv) {
    return hash_mix((((at.u >> 16) + du) & 0xFFFF) + (((at.v >> 16) + dv) << 16) + at.seed);
}

static inline int32_t noise_slope(noise_point at, uint32_t du, uint32_t dv) {
    uint32_t bits = noise_corner(at, du, dv);
    int32_t u = (int32_t)(at.u & 0xFFFF) - (int32_t)du * ONE,
            v = (int32_t)(at.v & 0xFFFF) - (int32_t)dv * ONE;
    return (((int32_t)(bits & 255) - 128) * u + ((int32_t)(bits >> 24) - 128) * v) >> 6;
}

/// Gradient noise, mostly within ±ONE and always within twice that. Its standard deviation is 35%.
static inline int32_t noise(noise_point at) {
    int32_t u = ease((int32_t)(at.u & 0xFFFF)), v = ease((int32_t)(at.v & 0xFFFF));
    return blend(blend(noise_slope(at, 0, 0), noise_slope(at, 1, 0), u),
                 blend(noise_slope(at, 0, 1), noise_slope(at, 1, 1), u), v);
}

/// Sums `octaves` ever finer noises, each `gain` times as strong as the last.
static inline int32_t noise_sum(noise_point at, int octaves, int32_t gain) {
    int32_t sum = 0;
    for (int32_t strength = ONE; octaves > 0; octaves--, strength = scaled(strength, gain)) {
        sum += scaled(noise(at), strength);
        at = noise_finer(at);
    }
    return sum;
}

/// A repeatable series of random numbers. Roll once in a statement: C leaves the order within one open.
typedef struct dice {
    uint32_t state;
} dice;

/// From `low` up to, but not including, `high`.
static inline int32_t roll(dice *thrown, int32_t low, int32_t high) {
    thrown->state += 0x9E3779B9U;
    return low + (int32_t)((uint64_t)hash_mix(thrown->state) * (uint32_t)(high - low) >> 32);
}

#endif
