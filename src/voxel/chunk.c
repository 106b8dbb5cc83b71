#include "voxel/chunk.h"

#include "base/status.h"

#include <stdlib.h>

chunk chunk_retain(chunk cells) {
    if (cells.mixed)
        atomic_fetch_add_explicit(&cells.mixed->references, 1, memory_order_relaxed);
    return cells;
}

void chunk_release(chunk cells) {
    if (!cells.mixed || atomic_fetch_sub(&cells.mixed->references, 1) > 1)
        return;
    for (int i = 0; i < CHUNK_BRICKS; i++)
        if (cells.mixed->slots[i].mixed)
            slot_release(cells.mixed->slots[i]);
    free(cells.mixed);
}

kiln_status chunk_make_writable(chunk *cells) {
    if (cells->mixed && atomic_load_explicit(&cells->mixed->references, memory_order_acquire) == 1)
        return KILN_OK;
    chunk_bricks *copy = malloc(sizeof *copy);
    if (!copy)
        return FAIL_MEMORY();
    atomic_init(&copy->references, 1);
    chunk original = *cells;
    for (int i = 0; i < CHUNK_BRICKS; i++) {
        copy->slots[i] = chunk_slot(original, i);
        if (copy->slots[i].mixed)
            slot_retain(copy->slots[i]);
    }
    chunk_release(original);
    *cells = (chunk){.mixed = copy};
    return KILN_OK;
}

void chunk_compact(chunk *cells) {
    if (!cells->mixed)
        return;
    const brick_slot *slots = cells->mixed->slots;
    kiln_cell first = slots[0].uniform;
    for (int i = 0; i < CHUNK_BRICKS; i++)
        if (slots[i].mixed || slots[i].uniform != first)
            return;
    chunk_release(*cells);
    *cells = (chunk){.uniform = first};
}
