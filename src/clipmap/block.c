#include "clipmap/block.h"

#include "base/status.h"
#include "clipmap/pads.h"
#include "world/gas.h"

#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_RECORD = 2 * SHAPE_WORDS + 2 + BRICK_CELLS + BRICK_CELLS / 2,
    /// Uniform bricks of one value share a record, as long as it is among this many recent values.
    SHARED_RECORDS = 8,
};

/// The cells of a brick that are not air, numbered afresh.
typedef struct record_palette {
    kiln_cell cells[BRICK_CELLS];
    uint16_t renumbered[BRICK_CELLS];
    unsigned count;
    bool see_through;
} record_palette;

/// Reorders a brick's mask into 4³ groups. Returns a bit for each group that is not empty.
static unsigned group_mask(const uint64_t mask[8], uint32_t *words) {
    unsigned occupied = 0;
    for (unsigned group = 0; group < 8; group++) {
        uint64_t bits = 0;
        for (unsigned z = 0; z < 4; z++) {
            uint64_t rows = mask[(group & 4) + z] >> ((group & 2) * 16 + (group & 1) * 4) & 0x0F0F0F0F;
            rows = (rows | rows >> 4) & 0x00FF00FF;
            bits |= ((rows | rows >> 8) & 0xFFFF) << 16 * z;
        }
        *words++ = (uint32_t)bits;
        *words++ = (uint32_t)(bits >> 32);
        occupied |= (unsigned)(bits != 0) << group;
    }
    return occupied;
}

static void gather_palette(brick_slot slot, const bool opaque[256], record_palette *palette) {
    const kiln_cell *cells = slot.mixed ? brick_palette(slot.mixed) : &slot.uniform;
    palette->count = 0;
    palette->see_through = false;
    for (unsigned i = 0; i < (slot.mixed ? slot.mixed->palette_count : 1U); i++) {
        palette->renumbered[i] = cells[i] == KILN_AIR ? 0 : (uint16_t)palette->count;
        if (cells[i] != KILN_AIR) {
            palette->cells[palette->count++] = cells[i];
            palette->see_through |= !opaque[kiln_cell_material(cells[i])];
        }
    }
}

static uint32_t *write_indices(const brick *cells, const record_palette *palette, unsigned groups,
                               unsigned bits, uint32_t *out) {
    for (int group = 0; group < 8; group++) {
        if (!(groups >> group & 1))
            continue;
        int first = brick_index(group << 2 & 4, group << 1 & 4, group & 4);
        uint64_t pending = 0;
        unsigned filled = 0;
        for (int row = 0; row < 16; row++) {
            for (int x = 0; x < 4; x++, filled += bits) {
                unsigned index = brick_palette_index(cells, first + brick_index(x, row & 3, row >> 2));
                pending |= (uint64_t)palette->renumbered[index] << filled;
            }
            if (filled == 64) {
                *out++ = (uint32_t)pending;
                *out++ = (uint32_t)(pending >> 32);
                pending = filled = 0;
            }
        }
    }
    return out;
}

/// Appends a brick's record, and returns its entry.
static uint32_t write_record(brick_slot slot, const bool opaque[256], packed_block *encoded) {
    static const uint64_t full[8] = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX,
                                     UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
    record_palette palette;
    gather_palette(slot, opaque, &palette);
    uint32_t *words = encoded->words.items, *out = words + encoded->words.count;
    if (palette.see_through) {
        uint64_t mask[8];
        slot_mask(slot, opaque, mask);
        pads_find(mask, out);
        group_mask(mask, out + PAD_WORDS);
        out += SHAPE_WORDS;
    }
    out += PAD_WORDS;
    uint32_t entry =
        (uint32_t)(out - words - OCCUPANCY_WORDS) | (palette.see_through ? ENTRY_SEE_THROUGH : 0);
    const uint64_t *filled = slot.mixed ? slot.mixed->mask : full;
    unsigned groups = group_mask(filled, out);
    if (groups == 0)
        return ENTRY_EMPTY;
    pads_find(filled, out - PAD_WORDS);
    out += MASK_WORDS;

    unsigned bits = 0;
    while (1U << bits < palette.count)
        bits = bits ? bits * 2 : 1;
    *out++ = bits | palette.count << 8 | groups << 24;
    memcpy(out, palette.cells, palette.count * sizeof *out);
    out += palette.count;
    if (slot.mixed && bits > 0)
        out = write_indices(slot.mixed, &palette, groups, bits, out);
    // Masks are read 64 bits at a time.
    if ((out - words) % 2 != 0)
        *out++ = 0;
    encoded->words.count = (size_t)(out - words);
    return entry;
}

typedef struct shared_record {
    kiln_cell cell;
    uint32_t entry;
} shared_record;

static shared_record *shared_place(shared_record shared[SHARED_RECORDS], kiln_cell cell) {
    return &shared[(cell ^ cell >> 24) % SHARED_RECORDS];
}

/// Puts a brick that is all one see-through cell at ENTRY_CLEAR, or else keeps other records from there.
static void write_clear_record(chunk cells, const bool opaque[256], shared_record shared[SHARED_RECORDS],
                               packed_block *encoded) {
    for (int i = 0; i < CHUNK_BRICKS; i++) {
        brick_slot slot = chunk_slot(cells, i);
        if (!slot.mixed && slot.uniform != KILN_AIR && !opaque[kiln_cell_material(slot.uniform)]) {
            *shared_place(shared, slot.uniform) =
                (shared_record){slot.uniform, write_record(slot, opaque, encoded)};
            return;
        }
    }
    encoded->words.items[encoded->words.count++] = 0;
    encoded->words.items[encoded->words.count++] = 0;
}

kiln_status block_spell_out(chunk cells, const optics *kinds, packed_block *encoded) {
    const bool *opaque = kinds->opaque;
    *encoded = (packed_block){0};
    TRY(ARRAY_RESERVE(encoded->words, (size_t)4 * LARGEST_RECORD));
    encoded->words.count = OCCUPANCY_WORDS + ENTRY_WORDS;
    memset(encoded->words.items, 0, OCCUPANCY_WORDS * sizeof(uint32_t));
    shared_record shared[SHARED_RECORDS] = {0};
    write_clear_record(cells, opaque, shared, encoded);
    bool occupied = false;
    for (int i = 0; i < CHUNK_BRICKS; i++) {
        brick_slot slot = chunk_slot(cells, i);
        uint32_t entry = ENTRY_EMPTY;
        if (slot.mixed || slot.uniform != KILN_AIR) {
            if (ARRAY_RESERVE(encoded->words, encoded->words.count + LARGEST_RECORD) != KILN_OK) {
                block_free(encoded);
                return KILN_ERROR_MEMORY;
            }
            shared_record *recent = shared_place(shared, slot.uniform);
            entry = !slot.mixed && recent->cell == slot.uniform ? recent->entry
                                                                : write_record(slot, opaque, encoded);
            if (!slot.mixed)
                *recent = (shared_record){slot.uniform, entry};
        }
        occupied |= entry != ENTRY_EMPTY;
        encoded->words.items[OCCUPANCY_WORDS + i] = entry;
        encoded->words.items[i / 32] |= (uint32_t)(entry != ENTRY_EMPTY) << i % 32;
    }
    if (!occupied)
        block_free(encoded);
    return KILN_OK;
}

kiln_status block_encode(chunk cells, const optics *kinds, packed_block *encoded) {
    if (!cells.mixed && !kiln_cell_is_painted(cells.uniform) && !kinds->glows[cells.uniform]) {
        *encoded = (packed_block){.uniform = kiln_cell_material(cells.uniform)};
        return KILN_OK;
    }
    TRY(block_spell_out(cells, kinds, encoded));
    return lamps_find(cells, kinds, &encoded->lamps);
}

kiln_status block_encode_world(world *source, chunk_key key, chunk cells, const optics *kinds,
                               packed_block *encoded) {
    chunk cleared = chunk_retain(cells);
    *encoded = (packed_block){0};
    kiln_status status = chunk_clear_gas(&cleared, kinds->gaseous);
    if (key.level == 0 && !chunk_is_same(cleared, cells))
        world_note_stirred(source, key_block(key));
    if (status == KILN_OK)
        status = block_encode(cleared, kinds, encoded);
    chunk_release(cleared);
    TRY(status);
    return lamps_true_up(source, key, kinds, &encoded->lamps);
}

void block_free(packed_block *encoded) {
    free(encoded->words.items);
    free(encoded->lamps);
    *encoded = (packed_block){0};
}
