#include "world/terrain/canvas.h"

#include "base/status.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "rows are moved along x by shifting them as words");

#define PAINTED(material, rgb) ((kiln_cell)(material) << 24 | (rgb))

static kiln_cell ink_cell(uint8_t ink) {
    static const kiln_cell painted[INK_COUNT] = {
        [INK_WHITE_PETAL] = PAINTED(KILN_PLANT, 0xF4F1E4), [INK_YELLOW_PETAL] = PAINTED(KILN_PLANT, 0xF2C828),
        [INK_RED_PETAL] = PAINTED(KILN_PLANT, 0xD8382A),   [INK_VIOLET_PETAL] = PAINTED(KILN_PLANT, 0x8466D8),
        [INK_REED_HEAD] = PAINTED(KILN_PLANT, 0x5A3A20),   [INK_CRYSTAL] = PAINTED(KILN_LAMP, 0x1C5490),
    };
    return ink < KILN_BUILTIN_MATERIALS ? ink : painted[ink];
}

kiln_status inks_pack(const uint8_t inks[BRICK_CELLS], brick_slot *slot) {
    kiln_cell palette[INK_COUNT];
    for (int ink = 0; ink < INK_COUNT; ink++)
        palette[ink] = ink_cell((uint8_t)ink);
    return slot_pack_indexed(inks, palette, slot);
}

void canvas_clear(canvas *drawn, uint8_t ink) {
    drawn->blank = true;
    drawn->background = ink;
}

static struct canvas_brick *brick_state(canvas *drawn, int index) {
    if (drawn->blank) {
        for (int i = 0; i < CHUNK_BRICKS; i++)
            drawn->bricks[i] = (struct canvas_brick){.uniform = drawn->background};
        drawn->blank = false;
    }
    return &drawn->bricks[index];
}

void canvas_fill_brick(canvas *drawn, int index, uint8_t ink) {
    if (!drawn->blank || ink != drawn->background)
        *brick_state(drawn, index) = (struct canvas_brick){.uniform = ink};
}

uint8_t *canvas_replace(canvas *drawn, int index) {
    *brick_state(drawn, index) = (struct canvas_brick){.open = true};
    return drawn->inks[index];
}

uint8_t *canvas_open(canvas *drawn, int index) {
    struct canvas_brick *state = brick_state(drawn, index);
    if (state->shared)
        memcpy(drawn->inks[index], state->shared->inks, BRICK_CELLS);
    else if (!state->open)
        memset(drawn->inks[index], state->uniform, BRICK_CELLS);
    return canvas_replace(drawn, index);
}

/// Draws the part of a tile that falls in one brick, whose lowest cell is `offset` before the tile's.
static void draw_tile_part(canvas *drawn, int index, const tile *source, kiln_ivec3 offset) {
    const uint64_t each_z = 0x0101010101010101U;
    uint64_t rows = source->rows & each_z * (offset.y < 0 ? 0xFFU << -offset.y & 0xFF : 0xFFU >> offset.y);
    rows &= offset.z < 0 ? UINT64_MAX << -offset.z * 8 : UINT64_MAX >> offset.z * 8;
    uint8_t *inks = NULL;
    for (; rows; rows &= rows - 1) {
        int from = __builtin_ctzll(rows) * BRICK_SIDE;
        uint64_t word = (uint64_t)row_load(source->inks + from);
        word = offset.x < 0 ? word >> -offset.x * 8 : word << offset.x * 8;
        if (!word)
            continue;
        if (!inks)
            inks = canvas_open(drawn, index);
        uint8_t *to = inks + (from + offset.y * 8 + offset.z * 64);
        ink_row old = row_load(to), new = (ink_row)word;
        row_store(to, row_select(((old == KILN_AIR) | (old == KILN_WATER)) & (new != KILN_AIR), new, old));
    }
}

static bool share_tile(canvas *drawn, const tile *source, kiln_ivec3 at) {
    if (((at.x | at.y | at.z) & ~(CHUNK_SIDE - BRICK_SIDE)) || !(source->slot.mixed || source->slot.uniform))
        return false;
    struct canvas_brick *state = brick_state(drawn, brick_index(at.x >> 3, at.y >> 3, at.z >> 3));
    if (state->open || state->shared || state->uniform != KILN_AIR)
        return false;
    state->shared = source;
    return true;
}

void canvas_draw_tile(canvas *drawn, const tile *source, kiln_ivec3 at) {
    if (share_tile(drawn, source, at))
        return;
    for (int z = at.z >> 3; z <= (at.z + 7) >> 3; z++)
        for (int y = at.y >> 3; y <= (at.y + 7) >> 3; y++)
            for (int x = at.x >> 3; x <= (at.x + 7) >> 3; x++)
                if (!((x | y | z) & ~7))
                    draw_tile_part(drawn, brick_index(x, y, z), source,
                                   (kiln_ivec3){at.x - x * 8, at.y - y * 8, at.z - z * 8});
}

kiln_status canvas_pack(const canvas *drawn, chunk *packed) {
    *packed = (chunk){.uniform = drawn->blank ? drawn->background : KILN_AIR};
    if (drawn->blank)
        return KILN_OK;
    TRY(chunk_make_writable(packed));
    for (int i = 0; i < CHUNK_BRICKS; i++) {
        const struct canvas_brick *state = &drawn->bricks[i];
        brick_slot *slot = &packed->mixed->slots[i];
        if (state->open)
            TRY(inks_pack(drawn->inks[i], slot));
        else
            *slot =
                state->shared ? slot_retain(state->shared->slot) : (brick_slot){.uniform = state->uniform};
    }
    chunk_compact(packed);
    return KILN_OK;
}
