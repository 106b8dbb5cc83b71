/// A brick is 8³ cells: a mask, and indices into a palette. A brick of one cell value is only a slot.
#ifndef KILN_VOXEL_BRICK_H
#define KILN_VOXEL_BRICK_H

#include "kiln/material.h"

#include <stdatomic.h>

enum {
    BRICK_SHIFT = 3,
    BRICK_SIDE = 8,
    BRICK_CELLS = 512
};

/// In a layer of edits, a cell that shows the terrain under it. No material has this number.
#define CELL_KEEP ((kiln_cell)255)

/// Orders the cells of a brick and the bricks of a chunk.
static inline int brick_index(int x, int y, int z) {
    return x | y << 3 | z << 6;
}

/// Counted, and never changed while shared, so any thread that holds a reference may read it.
typedef struct brick {
    atomic_uint references;
    uint16_t palette_count; ///< Entries that no cell uses any more may remain.
    uint8_t bits;           ///< In each index: 1, 2, 4, 8 or 16.
    uint64_t mask[8];       ///< Bit brick_index() is set where the cell is neither air nor CELL_KEEP.
    uint32_t data[];        ///< The indices, lowest bits first, and then the palette.
} brick;

static inline const kiln_cell *brick_palette(const brick *cells) {
    return cells->data + cells->bits * (BRICK_CELLS / 32);
}

static inline unsigned brick_palette_index(const brick *cells, int index) {
    unsigned bit = (unsigned)index * cells->bits;
    return cells->data[bit / 32] >> bit % 32 & ((1U << cells->bits) - 1);
}

/// For a brick of at most 8 bits an index.
void brick_unpack_indices(const brick *cells, uint8_t indices[BRICK_CELLS]);

/// One cell value, or a reference to a brick. Zero is air.
typedef struct brick_slot {
    brick *mixed;
    kiln_cell uniform; ///< Applies when `mixed` is NULL.
} brick_slot;

static inline kiln_cell slot_get(brick_slot slot, int index) {
    return slot.mixed ? brick_palette(slot.mixed)[brick_palette_index(slot.mixed, index)] : slot.uniform;
}

brick_slot slot_retain(brick_slot slot);
void slot_release(brick_slot slot);

/// The memory that the slot's brick takes.
size_t slot_bytes(brick_slot slot);

/// Makes a new slot, uniform if the cells are.
kiln_status slot_pack(const kiln_cell cells[BRICK_CELLS], brick_slot *slot);

/// The same from indices into a palette of distinct cells, which is faster. Unused entries are dropped.
kiln_status slot_pack_indexed(const uint8_t indices[BRICK_CELLS], const kiln_cell *palette, brick_slot *slot);

void slot_unpack(brick_slot slot, kiln_cell cells[BRICK_CELLS]);

/// Copies the brick first if it is shared.
kiln_status slot_set(brick_slot *slot, int index, kiln_cell cell);

/// Sets the bits of the cells whose material is `wanted`. CELL_KEEP counts as material 255.
void slot_mask(brick_slot slot, const bool wanted[256], uint64_t mask[8]);

#endif
