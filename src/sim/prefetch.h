/// Large scenes do not fit in a core's caches, and bricks pass from core to core, so loops ask ahead.
#ifndef KILN_SIM_PREFETCH_H
#define KILN_SIM_PREFETCH_H

#include "sim/field.h"
#include "sim/lanes.h"

/// GCC drops a call to a function that does nothing but prefetch, unless it is inlined first.
#define PREFETCHING static inline __attribute__((always_inline)) void

/// Into the second cache, which can wait for more lines at once than the first. `start` may be NULL.
PREFETCHING prefetch(const void *start, size_t size) {
    for (size_t i = 0; i < size && start; i += CACHE_LINE)
        __builtin_prefetch((const char *)start + i, 0, 2);
}

/// A bit for each row of a mask that has cells.
static inline uint64_t mask_rows(const uint64_t mask[8]) {
    uint64_t rows = 0;
    for (int i = 0; i < 64; i += BYTE_LANES)
        rows |= (uint64_t)bytes_to_bits(bytes_load((const char *)mask + i) != 0) << i;
    return rows;
}

/// The lines of a channel that hold some rows. `values` may be NULL.
PREFETCHING prefetch_rows(const int32_t *values, uint64_t rows) {
    for (uint64_t left = values ? (rows | rows >> 1) & 0x5555555555555555U : 0; left; left &= left - 1)
        prefetch(values + BRICK_SIDE * __builtin_ctzll(left), 1);
}

/// All but the cells and `near`.
PREFETCHING prefetch_header(const field_brick *in) {
    prefetch(in->channels, offsetof(field_brick, near) - offsetof(field_brick, channels));
}

#endif
