/// The arithmetic of fixed.h on four numbers at once, with no product wider than 32 bits.
#ifndef KILN_TERRAIN_LANES_H
#define KILN_TERRAIN_LANES_H

#include "world/terrain/fixed.h"

enum {
    LANES = 4
};

typedef int32_t lanes __attribute__((vector_size(4 * LANES)));
typedef uint32_t wrapping_lanes __attribute__((vector_size(4 * LANES)));

static inline lanes lanes_of(int32_t value) {
    return (lanes){0} + value;
}

static inline bool lanes_any(lanes values) {
    return (values[0] | values[1] | values[2] | values[3]) != 0;
}

static inline lanes lanes_min(lanes a, lanes b) {
    for (int i = 0; i < LANES; i++)
        a[i] = MIN(a[i], b[i]);
    return a;
}

static inline lanes lanes_max(lanes a, lanes b) {
    for (int i = 0; i < LANES; i++)
        a[i] = MAX(a[i], b[i]);
    return a;
}

static inline lanes lanes_abs(lanes values) {
    return lanes_max(values, -values);
}

/// The product of two fractions, which must be less than 2.
static inline lanes lanes_times(lanes a, lanes b) {
    return (a >> 1) * (b >> 1) >> 14;
}

/// A value below 2^24 times a fraction of up to 4.
static inline lanes lanes_scaled(lanes value, lanes fraction) {
    return ((value >> 13) * fraction >> 3) + ((value & 8191) * fraction >> 16);
}

/// A fraction of some metres, as a height.
static inline lanes lanes_metres(int32_t metres, lanes fraction) {
    return metres * fraction >> 4;
}

/// Right to the last bit, which is a centimetre of a mountain's height. `fraction` is below ONE.
static inline lanes lanes_ease(lanes fraction) {
    wrapping_lanes t = (wrapping_lanes)fraction, squared = t * t;
    wrapping_lanes cubed = (squared >> 16) * t + ((squared & 0xFFFF) * t >> 16);
    return (lanes)((3 * (squared >> 2) - (cubed >> 1) + 8192) >> 14);
}

static inline lanes lanes_ramp(lanes value, int32_t low, int32_t high) {
    lanes past = lanes_min(lanes_max(value - low, lanes_of(0)), lanes_of(high - low));
    return lanes_ease(lanes_min(past * ((1 << 30) / (high - low) + 1) >> 14, lanes_of(ONE - 1)));
}

/// Two parabolas in the shape of a sine, of an angle given as a fraction of a turn.
static inline lanes lanes_wave(lanes angle) {
    lanes phase = (angle & (ONE - 1)) - ONE / 2;
    return phase * (ONE / 2 - lanes_abs(phase)) >> 12;
}

#endif
