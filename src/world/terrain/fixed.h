/// Fixed-point arithmetic and dice.
#ifndef KILN_TERRAIN_FIXED_H
#define KILN_TERRAIN_FIXED_H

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
