#ifndef KILN_BASE_HASH_H
#define KILN_BASE_HASH_H

#include <stdint.h>

/// Chris Wellons's public-domain lowbias32 mixer.
static inline uint32_t hash_mix(uint32_t x) {
    x = (x ^ x >> 16) * 0x7FEB352DU;
    x = (x ^ x >> 15) * 0x846CA68BU;
    return x ^ x >> 16;
}

static inline uint32_t hash_cell(uint32_t seed, int32_t x, int32_t y, int32_t z) {
    return hash_mix((uint32_t)z ^ hash_mix((uint32_t)x ^ hash_mix((uint32_t)y ^ hash_mix(seed))));
}

#endif
