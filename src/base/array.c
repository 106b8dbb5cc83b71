#include "base/array.h"

#include "base/maths.h"
#include "base/status.h"

#include <stdlib.h>
#include <string.h>

kiln_status array_reserve(void *items_pointer, size_t *capacity, size_t wanted, size_t item_size) {
    if (wanted <= *capacity)
        return KILN_OK;
    size_t grown = MAX(wanted, *capacity * 2 + 8);
    void *items;
    memcpy(&items, items_pointer, sizeof items);
    items = grown > SIZE_MAX / item_size ? NULL : realloc(items, grown * item_size);
    if (!items)
        return FAIL_MEMORY();
    memcpy(items_pointer, &items, sizeof items);
    *capacity = grown;
    return KILN_OK;
}
