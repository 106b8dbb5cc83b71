/// Hands out ranges of a span of numbers, lowest first, and joins them again when they come back.
#ifndef KILN_CLIPMAP_RANGES_H
#define KILN_CLIPMAP_RANGES_H

#include "base/array.h"

typedef struct range {
    uint32_t start, size;
} range;

/// Zero is an allocator with nothing handed out.
typedef struct ranges {
    ARRAY(range) gaps; ///< In order, all below `end`.
    size_t taken_count;
    uint32_t taken, end;
} ranges;

void ranges_destroy(ranges *all);

/// Moves `end` up if no gap is large enough.
kiln_status ranges_take(ranges *all, uint32_t size, range *taken);

void ranges_give_back(ranges *all, range given);

#endif
