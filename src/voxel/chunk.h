/// A chunk is 8³ bricks: 64³ cells.
#ifndef KILN_VOXEL_CHUNK_H
#define KILN_VOXEL_CHUNK_H

#include "voxel/brick.h"

enum {
    CHUNK_SHIFT = 6,
    CHUNK_SIDE = 64,
    CHUNK_BRICKS = 512
};

/// Counted, and never changed while shared, so any thread that holds a reference may read it.
typedef struct chunk_bricks {
    atomic_uint references;
    brick_slot slots[CHUNK_BRICKS];
} chunk_bricks;

/// One cell value, or a reference to bricks. Zero is air.
typedef struct chunk {
    chunk_bricks *mixed;
    kiln_cell uniform; ///< Applies when `mixed` is NULL.
} chunk;

/// Names a chunk. A cell of level n is 2^n cells of level 0 on each side.
typedef struct chunk_key {
    int32_t x, y, z;
    int32_t level;
} chunk_key;

/// Borrowed from the chunk.
static inline brick_slot chunk_slot(chunk cells, int index) {
    return cells.mixed ? cells.mixed->slots[index] : (brick_slot){.uniform = cells.uniform};
}

/// Only the low six bits of each coordinate count.
static inline kiln_cell chunk_get(chunk cells, int x, int y, int z) {
    return slot_get(chunk_slot(cells, brick_index(x >> 3 & 7, y >> 3 & 7, z >> 3 & 7)),
                    brick_index(x & 7, y & 7, z & 7));
}

/// Whether two chunks share their bricks or a value. Chunks that do not may still be equal.
static inline bool chunk_is_same(chunk a, chunk b) {
    return a.mixed == b.mixed && (a.mixed || a.uniform == b.uniform);
}

static inline bool chunk_is_uniform(chunk cells, kiln_cell value) {
    return !cells.mixed && cells.uniform == value;
}

static inline unsigned chunk_references(chunk cells) {
    return cells.mixed ? atomic_load_explicit(&cells.mixed->references, memory_order_acquire) : 0;
}

/// Shared by more than a few snapshots, as the faces of a large fill are.
static inline bool chunk_is_widely_shared(chunk cells) {
    return chunk_references(cells) > 6;
}

static inline bool chunk_is_writable(chunk cells) {
    return chunk_references(cells) == 1;
}

/// Sets the bits of the bricks whose cells differ.
void chunk_differences(chunk a, chunk b, uint64_t mask[8]);

/// The memory that the chunk takes, counting shared bricks as its own.
size_t chunk_bytes(chunk cells);

chunk chunk_retain(chunk cells);
void chunk_release(chunk cells);

/// Gives the chunk slots of its own, which the caller may then change.
kiln_status chunk_make_writable(chunk *cells);

/// Replaces a slot, copying the chunk first if it is shared. Takes over `slot`, even on failure.
kiln_status chunk_put(chunk *cells, int index, brick_slot slot);

/// Makes the chunk uniform if its slots all are, with one value.
void chunk_compact(chunk *cells);

#endif
