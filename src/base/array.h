#ifndef KILN_BASE_ARRAY_H
#define KILN_BASE_ARRAY_H

#include "kiln/base.h"

/// A growable array. Zero is empty; free(array.items) releases it.
#define ARRAY(type) \
    struct { \
        type *items; \
        size_t count, capacity; \
    }

/// Makes room for `wanted` items in all.
#define ARRAY_RESERVE(array, wanted) \
    array_reserve(&(array).items, &(array).capacity, (wanted), sizeof *(array).items)

/// Appends an item, and evaluates to a status.
#define ARRAY_PUSH(array, ...) \
    (ARRAY_RESERVE(array, (array).count + 1) == KILN_OK \
         ? ((array).items[(array).count++] = (__VA_ARGS__), KILN_OK) \
         : KILN_ERROR_MEMORY)

kiln_status array_reserve(void *items_pointer, size_t *capacity, size_t wanted, size_t item_size);

#endif
