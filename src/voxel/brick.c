#include "voxel/brick.h"

#include "base/maths.h"
#include "base/status.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "indices are packed a byte at a time");

enum {
    LANES = 16,
    FEW_ENTRIES = 16
};

typedef uint8_t byte_lanes __attribute__((vector_size(LANES)));
typedef uint64_t word_lanes __attribute__((vector_size(LANES)));

void copy_cells(kiln_cell *to, cell_steps to_steps, const kiln_cell *from, cell_steps from_steps,
                kiln_box box) {
    size_t bytes = (size_t)(box.max.x - box.min.x) * sizeof *to, rows = (size_t)(box.max.y - box.min.y);
    for (int z = box.min.z; z < box.max.z; z++, to += to_steps.layer, from += from_steps.layer) {
        // A copy of a fixed size needs no call.
        if (bytes == BRICK_SIDE * sizeof *to)
            for (size_t y = 0; y < rows; y++)
                memcpy(to + y * to_steps.row, from + y * from_steps.row, BRICK_SIDE * sizeof *to);
        else
            for (size_t y = 0; y < rows; y++)
                memcpy(to + y * to_steps.row, from + y * from_steps.row, bytes);
    }
}

static kiln_cell *writable_palette(brick *cells) {
    return cells->data + cells->bits * (BRICK_CELLS / 32);
}

void brick_release(brick *cells) {
    if (!brick_is_shared(cells) || atomic_fetch_sub(&cells->references, 1) == 1)
        free(cells);
}

/// Leaves the mask and the indices to the caller.
static kiln_status new_brick(const kiln_cell *palette, unsigned count, brick_slot *slot) {
    unsigned bits = brick_index_bits(count);
    brick *made = malloc(brick_size(bits, count));
    if (!made)
        return FAIL_MEMORY();
    atomic_init(&made->references, 1);
    made->palette_count = (uint16_t)count;
    made->bits = (uint8_t)bits;
    memcpy(writable_palette(made), palette, count * sizeof *palette);
    *slot = (brick_slot){.mixed = made};
    return KILN_OK;
}

/// Joins pairs of bytes that hold `bits` bits each into `count` bytes.
static inline void join_pairs(const uint8_t *restrict from, unsigned bits, size_t count,
                              uint8_t *restrict to) {
    for (size_t i = 0; i < count; i++) {
        uint16_t pair;
        memcpy(&pair, from + 2 * i, sizeof pair);
        to[i] = (uint8_t)(pair | pair >> (8 - bits));
    }
}

static void pack_bytes(const uint8_t values[BRICK_CELLS], unsigned bits, void *packed) {
    uint8_t halves[BRICK_CELLS / 2], quarters[BRICK_CELLS / 4];
    if (bits == 8) {
        memcpy(packed, values, BRICK_CELLS);
    } else if (bits == 4) {
        join_pairs(values, 4, BRICK_CELLS / 2, packed);
    } else if (bits == 2) {
        join_pairs(values, 2, BRICK_CELLS / 2, halves);
        join_pairs(halves, 4, BRICK_CELLS / 4, packed);
    } else {
        join_pairs(values, 1, BRICK_CELLS / 2, halves);
        join_pairs(halves, 2, BRICK_CELLS / 4, quarters);
        join_pairs(quarters, 4, BRICK_CELLS / 8, packed);
    }
}

/// The reverse of join_pairs().
static inline void split_pairs(const uint8_t *restrict from, unsigned bits, size_t count,
                               uint8_t *restrict to) {
    for (size_t i = 0; i < count; i++) {
        to[2 * i] = (uint8_t)(from[i] & ((1U << bits) - 1));
        to[2 * i + 1] = (uint8_t)(from[i] >> bits);
    }
}

static void unpack_bytes(const void *packed, unsigned bits, uint8_t values[BRICK_CELLS]) {
    uint8_t halves[BRICK_CELLS / 2], quarters[BRICK_CELLS / 4];
    if (bits == 8) {
        memcpy(values, packed, BRICK_CELLS);
    } else if (bits == 4) {
        split_pairs(packed, 4, BRICK_CELLS / 2, values);
    } else if (bits == 2) {
        split_pairs(packed, 4, BRICK_CELLS / 4, halves);
        split_pairs(halves, 2, BRICK_CELLS / 2, values);
    } else {
        split_pairs(packed, 4, BRICK_CELLS / 8, quarters);
        split_pairs(quarters, 2, BRICK_CELLS / 4, halves);
        split_pairs(halves, 1, BRICK_CELLS / 2, values);
    }
}

void brick_unpack_indices(const brick *cells, uint8_t indices[BRICK_CELLS]) {
    unpack_bytes(cells->data, cells->bits, indices);
}

/// Sets the bits of the cells whose palette entry is `chosen`.
static void select_cells(const brick *cells, const bool *chosen, uint64_t mask[8]) {
    unsigned count = cells->palette_count, chosen_count = 0;
    for (unsigned i = 0; i < count; i++)
        chosen_count += chosen[i];
    if (chosen_count == 0 || chosen_count == count) {
        memset(mask, chosen_count ? 0xFF : 0, BRICK_CELLS / 8);
        return;
    }
    if (cells->bits == 1) {
        memcpy(mask, cells->data, BRICK_CELLS / 8);
        for (int z = 0; z < 8; z++)
            mask[z] = chosen[1] ? mask[z] : ~mask[z];
        return;
    }
    uint8_t flags[BRICK_CELLS] = {0};
    if (count <= FEW_ENTRIES && cells->bits <= 8) {
        uint8_t indices[BRICK_CELLS];
        brick_unpack_indices(cells, indices);
        bool rarer = 2 * chosen_count < count;
        for (unsigned entry = 0; entry < count; entry++)
            if (chosen[entry] == rarer)
                for (int i = 0; i < BRICK_CELLS; i++)
                    flags[i] |= indices[i] == (uint8_t)entry;
        pack_bytes(flags, 1, mask);
        for (int z = 0; z < 8; z++)
            mask[z] = rarer ? mask[z] : ~mask[z];
        return;
    }
    for (int i = 0; i < BRICK_CELLS; i++)
        flags[i] = chosen[brick_palette_index(cells, i)];
    pack_bytes(flags, 1, mask);
}

static void fill_in_mask(brick *cells) {
    bool filled[BRICK_MAX_PALETTE];
    for (unsigned i = 0; i < cells->palette_count; i++)
        filled[i] = cell_is_filled(brick_palette(cells)[i]);
    select_cells(cells, filled, cells->mask);
}

/// Every entry of the palette is in use.
static kiln_status pack_dense(const uint8_t indices[BRICK_CELLS], const kiln_cell *palette, unsigned count,
                              brick_slot *slot) {
    if (count == 1) {
        *slot = (brick_slot){.uniform = palette[0]};
        return KILN_OK;
    }
    TRY(new_brick(palette, count, slot));
    pack_bytes(indices, slot->mixed->bits, slot->mixed->data);
    fill_in_mask(slot->mixed);
    return KILN_OK;
}

/// Numbers the distinct values in order of appearance, 16 cells at a time. 0 if there are more than a few.
static unsigned renumber_few(const uint8_t from[BRICK_CELLS], uint8_t to[BRICK_CELLS], uint8_t *distinct) {
    byte_lanes values[FEW_ENTRIES];
    unsigned count = 0;
    for (int i = 0; i < BRICK_CELLS; i += LANES) {
        byte_lanes row, numbers = {0}, unknown = ~numbers;
        memcpy(&row, from + i, LANES);
        for (unsigned entry = 0;; entry++) {
            word_lanes left = (word_lanes)unknown;
            if (entry == count) {
                if ((left[0] | left[1]) == 0)
                    break;
                if (count == FEW_ENTRIES)
                    return 0;
                int lane = left[0] ? __builtin_ctzll(left[0]) / 8 : 8 + __builtin_ctzll(left[1]) / 8;
                distinct[count] = from[i + lane];
                values[count++] = (byte_lanes){0} + from[i + lane];
            }
            unknown &= ~(byte_lanes)(row == values[entry]);
            numbers -= unknown;
        }
        memcpy(to + i, &numbers, LANES);
    }
    return count;
}

static unsigned renumber_many(const uint8_t from[BRICK_CELLS], uint8_t to[BRICK_CELLS], uint8_t *distinct) {
    uint16_t numbers_from_one[256] = {0};
    unsigned count = 0;
    for (int i = 0; i < BRICK_CELLS; i++) {
        if (!numbers_from_one[from[i]]) {
            distinct[count++] = from[i];
            numbers_from_one[from[i]] = (uint16_t)count;
        }
        to[i] = (uint8_t)(numbers_from_one[from[i]] - 1);
    }
    return count;
}

kiln_status slot_pack_indexed(const uint8_t indices[BRICK_CELLS], const kiln_cell *palette,
                              brick_slot *slot) {
    uint8_t numbers[BRICK_CELLS], distinct[256];
    unsigned count = renumber_few(indices, numbers, distinct);
    if (count == 0)
        count = renumber_many(indices, numbers, distinct);
    kiln_cell used[256];
    for (unsigned i = 0; i < count; i++)
        used[i] = palette[distinct[i]];
    return pack_dense(numbers, used, count, slot);
}

/// Numbers the distinct cells in order of appearance.
static unsigned number_cells(const kiln_cell cells[BRICK_CELLS], uint16_t *numbers, kiln_cell *palette) {
    enum {
        TABLE_BITS = 10,
        TABLE_SIZE = 1 << TABLE_BITS
    };
    uint16_t table[TABLE_SIZE] = {0};
    unsigned count = 0;
    for (int i = 0; i < BRICK_CELLS; i++) {
        unsigned place = cells[i] * 0x9E3779B1U >> (32 - TABLE_BITS);
        while (table[place] && palette[table[place] - 1] != cells[i])
            place = (place + 1) % TABLE_SIZE;
        if (!table[place]) {
            palette[count++] = cells[i];
            table[place] = (uint16_t)count;
        }
        numbers[i] = (uint16_t)(table[place] - 1);
    }
    return count;
}

/// Numbers painted cells by a byte of their hash. 0 if there are more than a few, or if two share a byte.
static unsigned number_few_painted(const kiln_cell cells[BRICK_CELLS], uint8_t *numbers, kiln_cell *palette) {
    uint8_t hashes[BRICK_CELLS], distinct[FEW_ENTRIES];
    for (int i = 0; i < BRICK_CELLS; i++)
        hashes[i] = (uint8_t)(cells[i] * 0x9E3779B1U >> 24);
    unsigned count = renumber_few(hashes, numbers, distinct);
    for (unsigned i = 0; i < count; i++)
        palette[i] = cells[(const uint8_t *)memchr(hashes, distinct[i], BRICK_CELLS) - hashes];
    kiln_cell wrong = 0;
    for (int i = 0; i < BRICK_CELLS && count > 0; i++)
        wrong |= palette[numbers[i]] ^ cells[i];
    return wrong ? 0 : count;
}

static unsigned number_few_unpainted(const kiln_cell cells[BRICK_CELLS], uint8_t *numbers,
                                     kiln_cell *palette) {
    uint8_t bytes[BRICK_CELLS], distinct[FEW_ENTRIES];
    for (int i = 0; i < BRICK_CELLS; i++)
        bytes[i] = (uint8_t)cells[i];
    unsigned count = renumber_few(bytes, numbers, distinct);
    for (unsigned i = 0; i < count; i++)
        palette[i] = distinct[i];
    return count;
}

kiln_status slot_pack(const kiln_cell cells[BRICK_CELLS], brick_slot *slot) {
    kiln_cell palette[BRICK_CELLS], any_bits = 0, all_bits = ~0U;
    for (int i = 0; i < BRICK_CELLS; i++) {
        any_bits |= cells[i];
        all_bits &= cells[i];
    }
    if (any_bits == all_bits) {
        *slot = (brick_slot){.uniform = cells[0]};
        return KILN_OK;
    }
    uint8_t bytes[BRICK_CELLS];
    unsigned few = any_bits > UINT8_MAX ? number_few_painted(cells, bytes, palette)
                                        : number_few_unpainted(cells, bytes, palette);
    if (few > 0)
        return pack_dense(bytes, palette, few, slot);
    uint16_t numbers[BRICK_CELLS];
    unsigned count = number_cells(cells, numbers, palette);
    if (count <= 256) {
        for (int i = 0; i < BRICK_CELLS; i++)
            bytes[i] = (uint8_t)numbers[i];
        return pack_dense(bytes, palette, count, slot);
    }
    TRY(new_brick(palette, count, slot));
    memcpy(slot->mixed->data, numbers, sizeof numbers);
    fill_in_mask(slot->mixed);
    return KILN_OK;
}

void slot_replace(brick_slot *slot, brick_slot made) {
    brick *kept = slot->mixed;
    if (kept && made.mixed && !brick_is_shared(kept) && kept->bits == made.mixed->bits &&
        kept->palette_count == made.mixed->palette_count) {
        memcpy(kept->mask, made.mixed->mask,
               brick_size(kept->bits, kept->palette_count) - offsetof(brick, mask));
        slot_release(made);
        return;
    }
    slot_release(*slot);
    *slot = made;
}

void slot_unpack(brick_slot slot, kiln_cell cells[BRICK_CELLS]) {
    if (!slot.mixed || slot.mixed->bits == 16) {
        for (int i = 0; i < BRICK_CELLS; i++)
            cells[i] = slot_get(slot, i);
        return;
    }
    uint8_t indices[BRICK_CELLS];
    brick_unpack_indices(slot.mixed, indices);
    const kiln_cell *palette = brick_palette(slot.mixed);
    for (int i = 0; i < BRICK_CELLS; i++)
        cells[i] = palette[indices[i]];
}

static kiln_status set_by_repacking(brick_slot *slot, int index, kiln_cell cell) {
    kiln_cell cells[BRICK_CELLS];
    slot_unpack(*slot, cells);
    cells[index] = cell;
    brick_slot packed;
    TRY(slot_pack(cells, &packed));
    slot_release(*slot);
    *slot = packed;
    return KILN_OK;
}

/// Replaces the brick with an unshared copy that has `count` palette entries, the new ones unset.
static kiln_status copy_brick(brick_slot *slot, unsigned count) {
    brick *copy = malloc(brick_size(slot->mixed->bits, count));
    if (!copy)
        return FAIL_MEMORY();
    atomic_init(&copy->references, 1);
    copy->palette_count = (uint16_t)count;
    copy->bits = slot->mixed->bits;
    memcpy(copy->mask, slot->mixed->mask, sizeof copy->mask);
    memcpy(copy->data, slot->mixed->data, brick_size(copy->bits, slot->mixed->palette_count) - sizeof *copy);
    slot_release(*slot);
    slot->mixed = copy;
    return KILN_OK;
}

kiln_status slot_set(brick_slot *slot, int index, kiln_cell cell) {
    if (slot_set_in_place(*slot, index, cell))
        return KILN_OK;
    if (!slot->mixed) {
        uint64_t mask[8] = {0};
        mask[index >> 6] = 1ULL << (index & 63);
        return slot_from_indices(mask, (kiln_cell[]){slot->uniform, cell}, 2, slot);
    }
    unsigned count = slot->mixed->palette_count, entry = brick_find_entry(slot->mixed, cell);
    if (entry == 1U << slot->mixed->bits || entry == BRICK_MAX_PALETTE)
        return set_by_repacking(slot, index, cell);
    TRY(copy_brick(slot, MAX(count, entry + 1)));
    writable_palette(slot->mixed)[entry] = cell;
    slot_set_in_place(*slot, index, cell);
    return KILN_OK;
}

void slot_mask(brick_slot slot, const bool wanted[256], uint64_t mask[8]) {
    if (!slot.mixed) {
        memset(mask, wanted[kiln_cell_material(slot.uniform)] ? 0xFF : 0, BRICK_CELLS / 8);
        return;
    }
    bool chosen[BRICK_MAX_PALETTE], same_as_filled = true;
    for (unsigned i = 0; i < slot.mixed->palette_count; i++) {
        kiln_cell cell = brick_palette(slot.mixed)[i];
        chosen[i] = wanted[kiln_cell_material(cell)];
        same_as_filled &= chosen[i] == cell_is_filled(cell);
    }
    if (same_as_filled)
        memcpy(mask, slot.mixed->mask, sizeof slot.mixed->mask);
    else
        select_cells(slot.mixed, chosen, mask);
}

kiln_status slot_from_indices(const void *packed, const kiln_cell *palette, unsigned count,
                              brick_slot *slot) {
    TRY(new_brick(palette, count, slot));
    brick *made = slot->mixed;
    memcpy(made->data, packed, made->bits * (size_t)(BRICK_CELLS / 8));
    unsigned highest = 0;
    if (count < 1U << made->bits)
        for (int i = 0; i < BRICK_CELLS; i++)
            highest = MAX(highest, brick_palette_index(made, i));
    if (highest < count) {
        fill_in_mask(made);
        return KILN_OK;
    }
    free(made);
    *slot = (brick_slot){0};
    return FAIL(KILN_ERROR_FORMAT, "a brick's index is past its palette");
}

/// Finds `cell` in the palette, or appends it.
static uint8_t palette_entry(kiln_cell *palette, unsigned *count, kiln_cell cell) {
    unsigned entry = 0;
    while (entry < *count && palette[entry] != cell)
        entry++;
    palette[entry] = cell;
    *count += entry == *count;
    return (uint8_t)entry;
}

/// Gives the slot's cells as indices into `palette`, which it extends.
static void index_into(brick_slot slot, kiln_cell *palette, unsigned *count, uint8_t indices[BRICK_CELLS]) {
    memset(indices, palette_entry(palette, count, slot_palette(&slot)[0]), BRICK_CELLS);
    if (!slot.mixed)
        return;
    uint8_t own[BRICK_CELLS];
    brick_unpack_indices(slot.mixed, own);
    for (unsigned entry = 1; entry < slot.mixed->palette_count; entry++) {
        uint8_t number = palette_entry(palette, count, brick_palette(slot.mixed)[entry]);
        for (int i = 0; i < BRICK_CELLS; i++)
            indices[i] = own[i] == (uint8_t)entry ? number : indices[i];
    }
}

static kiln_status blend_mixed(brick_slot under, brick_slot over, const uint64_t mask[8], brick_slot *blend) {
    uint8_t chosen[BRICK_CELLS];
    unpack_bytes(mask, 1, chosen);
    if (slot_palette_count(under) <= FEW_ENTRIES && slot_palette_count(over) <= FEW_ENTRIES) {
        kiln_cell palette[2 * FEW_ENTRIES];
        uint8_t below[BRICK_CELLS], above[BRICK_CELLS];
        unsigned count = 0;
        index_into(under, palette, &count, below);
        index_into(over, palette, &count, above);
        for (int i = 0; i < BRICK_CELLS; i++)
            below[i] ^= (uint8_t)((below[i] ^ above[i]) & -chosen[i]);
        return slot_pack_indexed(below, palette, blend);
    }
    kiln_cell below[BRICK_CELLS], above[BRICK_CELLS];
    slot_unpack(under, below);
    slot_unpack(over, above);
    for (int i = 0; i < BRICK_CELLS; i++)
        below[i] ^= (below[i] ^ above[i]) & -(kiln_cell)chosen[i];
    return slot_pack(below, blend);
}

kiln_status slot_blend(brick_slot under, brick_slot over, const uint64_t mask[8], brick_slot *blend) {
    uint64_t any = 0, all = UINT64_MAX;
    for (int z = 0; z < 8; z++) {
        any |= mask[z];
        all &= mask[z];
    }
    if (!any || all == UINT64_MAX || slot_is_same(under, over)) {
        *blend = slot_retain(any ? over : under);
        return KILN_OK;
    }
    if (!under.mixed && !over.mixed)
        return slot_from_indices(mask, (kiln_cell[]){under.uniform, over.uniform}, 2, blend);
    return blend_mixed(under, over, mask, blend);
}

void slot_differences(brick_slot a, brick_slot b, uint64_t mask[8]) {
    kiln_cell first[BRICK_CELLS], second[BRICK_CELLS];
    uint8_t differs[BRICK_CELLS];
    slot_unpack(a, first);
    slot_unpack(b, second);
    for (int i = 0; i < BRICK_CELLS; i++)
        differs[i] = first[i] != second[i];
    pack_bytes(differs, 1, mask);
}

bool slot_compare_cells(brick_slot a, brick_slot b) {
    for (int z = 0; z < 8; z++)
        if (slot_filled_layer(a, z) != slot_filled_layer(b, z))
            return false;
    // Most bricks that differ do so in a corner, which saves unpacking them.
    for (int corner = 0; corner < 8; corner++) {
        int index = 7 * brick_index(corner & 1, corner >> 1 & 1, corner >> 2);
        if (slot_get(a, index) != slot_get(b, index))
            return false;
    }
    uint64_t mask[8];
    slot_differences(a, b, mask);
    return mask_is_empty(mask);
}
