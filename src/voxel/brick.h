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

/// Past this many entries, half of them unused at least, a palette is rebuilt and not extended.
enum {
    BRICK_MAX_PALETTE = 2 * BRICK_CELLS
};

static inline bool cell_is_filled(kiln_cell cell) {
    return cell != KILN_AIR && cell != CELL_KEEP;
}

static inline bool mask_is_empty(const uint64_t mask[8]) {
    return !(mask[0] | mask[1] | mask[2] | mask[3] | mask[4] | mask[5] | mask[6] | mask[7]);
}

/// The width of the indices into a palette of `count` entries.
static inline unsigned brick_index_bits(unsigned count) {
    return count <= 2 ? 1 : count <= 4 ? 2 : count <= 16 ? 4 : count <= 256 ? 8 : 16;
}

/// Orders the cells of a brick and the bricks of a chunk.
static inline int brick_index(int x, int y, int z) {
    return x | y << 3 | z << 6;
}

/// From one row of an array of cells to the next, and from one layer to the next.
typedef struct cell_steps {
    size_t row, layer;
} cell_steps;

#define BRICK_STEPS ((cell_steps){BRICK_SIDE, (size_t)BRICK_SIDE * BRICK_SIDE})

/// Copies a box that is no larger than a brick from one array to another.
void copy_cells(kiln_cell *to, cell_steps to_steps, const kiln_cell *from, cell_steps from_steps,
                kiln_box box);

/// Counted, and never changed while shared, so any thread that holds a reference may read it.
typedef struct brick {
    atomic_uint references;
    uint16_t palette_count; ///< Entries that no cell uses any more may remain.
    uint8_t bits;           ///< In each index: 1, 2, 4, 8 or 16.
    uint64_t mask[8];       ///< Bit brick_index() is set where the cell is neither air nor CELL_KEEP.
    uint32_t data[];        ///< The indices, lowest bits first, and then the palette.
} brick;

static inline size_t brick_size(unsigned bits, size_t palette_count) {
    return sizeof(brick) + bits * (size_t)(BRICK_CELLS / 8) + palette_count * sizeof(kiln_cell);
}

static inline bool brick_is_shared(const brick *cells) {
    return atomic_load_explicit(&cells->references, memory_order_acquire) > 1;
}

static inline const kiln_cell *brick_palette(const brick *cells) {
    return cells->data + cells->bits * (BRICK_CELLS / 32);
}

static inline unsigned brick_palette_index(const brick *cells, int index) {
    unsigned bit = (unsigned)index * cells->bits;
    return cells->data[bit / 32] >> bit % 32 & ((1U << cells->bits) - 1);
}

/// The palette's count if the cell is not in it.
static inline unsigned brick_find_entry(const brick *cells, kiln_cell cell) {
    unsigned entry = 0;
    while (entry < cells->palette_count && brick_palette(cells)[entry] != cell)
        entry++;
    return entry;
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

/// One word of a brick's mask, for a slot of either kind.
static inline uint64_t slot_filled_layer(brick_slot slot, int z) {
    return slot.mixed ? slot.mixed->mask[z] : cell_is_filled(slot.uniform) ? UINT64_MAX : 0;
}

static inline unsigned slot_palette_count(brick_slot slot) {
    return slot.mixed ? slot.mixed->palette_count : 1;
}

static inline const kiln_cell *slot_palette(const brick_slot *slot) {
    return slot->mixed ? brick_palette(slot->mixed) : &slot->uniform;
}

/// False only if no cell's material is `wanted`.
static inline bool slot_may_hold(brick_slot slot, const bool wanted[256]) {
    for (unsigned i = 0; i < slot_palette_count(slot); i++)
        if (wanted[kiln_cell_material(slot_palette(&slot)[i])])
            return true;
    return false;
}

/// Whether two slots share a brick or a value. Slots that do not may still be equal.
static inline bool slot_is_same(brick_slot a, brick_slot b) {
    return a.mixed == b.mixed && (a.mixed || a.uniform == b.uniform);
}

/// The part of slot_is_equal() that reads the cells.
bool slot_compare_cells(brick_slot a, brick_slot b);

/// Whether two slots hold the same cells.
static inline bool slot_is_equal(brick_slot a, brick_slot b) {
    return a.mixed == b.mixed ? a.mixed || a.uniform == b.uniform : slot_compare_cells(a, b);
}

/// Sets the bits of the cells that differ.
void slot_differences(brick_slot a, brick_slot b, uint64_t mask[8]);

static inline brick_slot slot_retain(brick_slot slot) {
    if (slot.mixed)
        atomic_fetch_add_explicit(&slot.mixed->references, 1, memory_order_relaxed);
    return slot;
}

void brick_release(brick *cells);

static inline void slot_release(brick_slot slot) {
    if (slot.mixed)
        brick_release(slot.mixed);
}

/// The memory that the slot's brick takes.
static inline size_t slot_bytes(brick_slot slot) {
    return slot.mixed ? brick_size(slot.mixed->bits, slot.mixed->palette_count) : 0;
}

/// Makes a new slot, uniform if the cells are.
kiln_status slot_pack(const kiln_cell cells[BRICK_CELLS], brick_slot *slot);

/// The same from indices into a palette of distinct cells, which is faster. Unused entries are dropped.
kiln_status slot_pack_indexed(const uint8_t indices[BRICK_CELLS], const kiln_cell *palette, brick_slot *slot);

/// The same from a brick's packed indices, which are checked, and 2 to BRICK_MAX_PALETTE distinct cells.
kiln_status slot_from_indices(const void *packed, const kiln_cell *palette, unsigned count, brick_slot *slot);

/// Makes a new slot with the cells of `over` where `mask` is set, and those of `under` elsewhere.
kiln_status slot_blend(brick_slot under, brick_slot over, const uint64_t mask[8], brick_slot *blend);

/// Takes over `made`. It writes over the old brick if it can, since freeing what another thread allocated
/// takes a lock.
void slot_replace(brick_slot *slot, brick_slot made);

void slot_unpack(brick_slot slot, kiln_cell cells[BRICK_CELLS]);

/// Sets a cell if that needs no new brick, and says whether it did.
static inline bool slot_set_in_place(brick_slot slot, int index, kiln_cell cell) {
    brick *cells = slot.mixed;
    if (!cells)
        return slot.uniform == cell;
    unsigned entry = brick_find_entry(cells, cell), bit = (unsigned)index * cells->bits;
    if (entry == cells->palette_count || brick_is_shared(cells))
        return false;
    cells->data[bit / 32] ^= (brick_palette_index(cells, index) ^ entry) << bit % 32;
    uint64_t *word = &cells->mask[index >> 6];
    *word = (*word & ~(1ULL << (index & 63))) | (uint64_t)cell_is_filled(cell) << (index & 63);
    return true;
}

/// Copies the brick first if it is shared.
kiln_status slot_set(brick_slot *slot, int index, kiln_cell cell);

/// Sets the bits of the cells whose material is `wanted`. CELL_KEEP counts as material 255.
void slot_mask(brick_slot slot, const bool wanted[256], uint64_t mask[8]);

#endif
