#include "voxel/chunk.h"

#include "base/status.h"

#include <stdlib.h>

size_t chunk_bytes(chunk cells) {
    if (!cells.mixed)
        return 0;
    size_t bytes = sizeof *cells.mixed;
    for (int i = 0; i < CHUNK_BRICKS; i++)
        if (cells.mixed->slots[i].mixed)
            bytes += slot_bytes(cells.mixed->slots[i]);
    return bytes;
}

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
    if (chunk_is_writable(*cells))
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

kiln_status chunk_put(chunk *cells, int index, brick_slot slot) {
    bool changes = !slot_is_same(chunk_slot(*cells, index), slot);
    kiln_status status = changes ? chunk_make_writable(cells) : KILN_OK;
    if (changes && status == KILN_OK) {
        slot_release(cells->mixed->slots[index]);
        cells->mixed->slots[index] = slot;
    } else {
        slot_release(slot);
    }
    return status;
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
