#include "voxel/chunk.h"

#include "base/status.h"

#include <stdlib.h>
#include <string.h>

size_t chunk_bytes(chunk cells) {
    if (!cells.mixed)
        return 0;
    size_t bytes = sizeof *cells.mixed;
    for (int i = 0; i < CHUNK_BRICKS; i++)
        bytes += slot_bytes(cells.mixed->slots[i]);
    return bytes;
}

void chunk_differences(chunk a, chunk b, uint64_t mask[8]) {
    if (!a.mixed && !b.mixed) {
        memset(mask, a.uniform == b.uniform ? 0 : 0xFF, CHUNK_BRICKS / 8);
        return;
    }
    brick_slot last_a = {0}, last_b = {0};
    bool differs = false;
    for (int z = 0; z < 8; z++) {
        uint64_t layer = 0;
        for (int i = 0; i < 64; i++) {
            brick_slot next_a = chunk_slot(a, z * 64 + i), next_b = chunk_slot(b, z * 64 + i);
            if (slot_is_same(next_a, next_b))
                continue;
            // A flat face repeats the same pair of bricks.
            if (!slot_is_same(next_a, last_a) || !slot_is_same(next_b, last_b))
                differs = !slot_is_equal(last_a = next_a, last_b = next_b);
            layer |= (uint64_t)differs << i;
        }
        mask[z] = layer;
    }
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
    if (cells->mixed) {
        for (int i = 0; i < CHUNK_BRICKS; i++)
            copy->slots[i] = slot_retain(cells->mixed->slots[i]);
        chunk_release(*cells);
    } else {
        copy->slots[0] = chunk_slot(*cells, 0);
        for (size_t filled = 1; filled < CHUNK_BRICKS; filled *= 2)
            memcpy(copy->slots + filled, copy->slots, filled * sizeof *copy->slots);
    }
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
