#include "world/terrain/stamp.h"

#include "base/status.h"

#include <stdlib.h>

enum {

    TUFT_LEVELS = 2
};

static kiln_box bricks_around(kiln_box cells) {
    cells.max = (kiln_ivec3){cells.max.x + 7, cells.max.y + 7, cells.max.z + 7};
    return box_coarser(cells, BRICK_SHIFT);
}

kiln_status stamp_create(kiln_box bounds, int level, stamp **created) {
    stamp *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY();
    made->level = level;
    made->cells = box_coarser(bounds, level);
    made->bricks = bricks_around(made->cells);
    kiln_ivec3 low = made->bricks.min, high = made->bricks.max;
    made->directory = calloc((size_t)(high.x - low.x) * (size_t)(high.y - low.y) * (size_t)(high.z - low.z),
                             sizeof(uint16_t));
    if (!made->directory) {
        free(made);
        return FAIL_MEMORY();
    }
    *created = made;
    return KILN_OK;
}

void stamp_destroy(stamp *made) {
    if (!made)
        return;
    for (size_t i = 0; i < made->tiles.count; i++)
        slot_release(made->tiles.items[i].slot);
    free(made->tiles.items);
    free(made->directory);
    free(made);
}

static uint16_t *directory_entry(const stamp *made, int x, int y, int z) {
    kiln_ivec3 low = made->bricks.min, high = made->bricks.max;
    return &made->directory[x - low.x + (high.x - low.x) * (y - low.y + (high.y - low.y) * (z - low.z))];
}

int stamp_tile_index(const stamp *made, kiln_ivec3 at) {
    return box_contains(made->bricks, at) ? *directory_entry(made, at.x, at.y, at.z) - 1 : -1;
}

void stamp_cell(stamp *made, kiln_ivec3 cell, uint8_t ink) {
    if (!box_contains(made->cells, cell))
        return;
    uint16_t *entry = directory_entry(made, cell.x >> 3, cell.y >> 3, cell.z >> 3);
    if (!*entry) {
        if (made->status == KILN_OK)
            made->status = ARRAY_PUSH(made->tiles, (tile){.at = {cell.x >> 3, cell.y >> 3, cell.z >> 3}});
        if (made->status != KILN_OK)
            return;
        *entry = (uint16_t)made->tiles.count;
    }
    uint8_t *old = &made->tiles.items[*entry - 1].inks[brick_index(cell.x & 7, cell.y & 7, cell.z & 7)];
    *old = *old ? *old : ink;
}

static kiln_ivec3 cell_of(const stamp *made, kiln_ivec3 point) {
    int shift = SCULPT_SHIFT + made->level;
    return (kiln_ivec3){point.x >> shift, point.y >> shift, point.z >> shift};
}

void stamp_blob(stamp *made, kiln_ivec3 centre, int radius, int half_height, int32_t ragged, uint8_t ink) {
    int size = 1 << (SCULPT_SHIFT + made->level);
    kiln_ivec3 low =
        cell_of(made, (kiln_ivec3){centre.x - radius, centre.y - half_height, centre.z - radius});
    kiln_ivec3 high =
        cell_of(made, (kiln_ivec3){centre.x + radius, centre.y + half_height, centre.z + radius});
    int32_t at_risk = scaled(radius * radius, ragged);
    for (int y = low.y; y <= high.y; y++) {
        int64_t layer = square(radius) - square((y * size + size / 2 - centre.y) * radius / half_height);
        for (int z = low.z; z <= high.z; z++) {
            int64_t row = layer - square(z * size + size / 2 - centre.z);
            uint32_t salt = hash_cell(0, 0, y, z);
            for (int x = low.x; x <= high.x && row >= 0; x++) {
                int64_t depth = row - square(x * size + size / 2 - centre.x);
                if (depth >= at_risk ||
                    (depth >= 0 && depth >= scaled(at_risk, (int32_t)(hash_mix(salt + (uint32_t)x) >> 16))))
                    stamp_cell(made, (kiln_ivec3){x, y, z}, ink);
            }
        }
    }
}

/// Draws cells from one to the other, each sharing a face with the last.
static void join_cells(stamp *made, kiln_ivec3 from, kiln_ivec3 to, uint8_t ink) {
    for (; from.x != to.x; from.x += from.x < to.x ? 1 : -1)
        stamp_cell(made, from, ink);
    for (; from.z != to.z; from.z += from.z < to.z ? 1 : -1)
        stamp_cell(made, from, ink);
    for (; from.y != to.y; from.y += from.y < to.y ? 1 : -1)
        stamp_cell(made, from, ink);
    stamp_cell(made, to, ink);
}

void stamp_limb(stamp *made, kiln_ivec3 from, kiln_ivec3 to, int from_radius, int to_radius, uint8_t ink) {
    int size = 1 << (SCULPT_SHIFT + made->level);
    int length = whole_root(square(to.x - from.x) + square(to.y - from.y) + square(to.z - from.z));
    int steps = length * 2 / MAX(size, to_radius) + 1;
    kiln_ivec3 last = cell_of(made, from);
    for (int step = 0; step <= steps; step++) {
        int32_t along = step * ONE / steps;
        kiln_ivec3 centre = {blend(from.x, to.x, along), blend(from.y, to.y, along),
                             blend(from.z, to.z, along)};
        int radius = blend(from_radius, to_radius, along);
        if (radius >= size)
            stamp_blob(made, centre, radius, radius, 0, ink);
        // Near by, a twig stays joined to its tree. Far off, what is much thinner than a cell is left out.
        if (made->level == 0)
            join_cells(made, last, cell_of(made, centre), ink);
        else if (radius * 6 >= size)
            stamp_cell(made, cell_of(made, centre), ink);
        last = cell_of(made, centre);
    }
}

void stamp_foliage(stamp *made, kiln_ivec3 centre, int radius, int half_height, uint8_t ink) {
    dice thrown = {hash_cell(0, centre.x, centre.y, centre.z)};
    if (made->level >= TUFT_LEVELS) {
        // A clump that is smaller than a cell fills it only some of the time, or crowns would swell.
        if (roll(&thrown, 0, 1 << (SCULPT_SHIFT + made->level)) < radius / 2)
            stamp_cell(made, cell_of(made, centre), ink);
        stamp_blob(made, centre, radius * 9 / 8, half_height * 9 / 8, PERCENT(50), ink);
        return;
    }
    stamp_blob(made, centre, radius * 3 / 4, half_height * 3 / 4, PERCENT(40), ink);
    int tuft = CLAMP(radius / 4, CM(12), CM(20));
    for (int tufts = 3 + radius * (radius + half_height) / (tuft * tuft); tufts > 0; tufts--) {
        int32_t angle = roll(&thrown, 0, ONE), rise = roll(&thrown, PERCENT(-80), ONE);
        int32_t out = roll(&thrown, PERCENT(72), PERCENT(100));
        int across = scaled(scaled(radius, out), whole_root(square(ONE) - square(rise)));
        kiln_ivec3 at = {centre.x + scaled(across, cosine(angle)),
                         centre.y + scaled(scaled(half_height, out), rise),
                         centre.z + scaled(across, sine(angle))};
        int size = roll(&thrown, tuft * 3 / 4, tuft * 3 / 2);
        stamp_blob(made, at, size, size * 5 / 8, PERCENT(85), ink);
    }
}

kiln_status stamp_finish(stamp *made) {
    TRY(made->status);
    for (size_t i = 0; i < made->tiles.count; i++) {
        tile *part = &made->tiles.items[i];
        for (int row = 0; row < BRICK_CELLS / BRICK_SIDE; row++)
            part->rows |= (uint64_t)((uint64_t)row_load(&part->inks[brick_index(0, row, 0)]) != 0) << row;
        if (made->level <= STAMP_SHARED_LEVEL)
            TRY(inks_pack(part->inks, &part->slot));
    }
    return KILN_OK;
}

void stamp_draw(const stamp *made, kiln_ivec3 foot, canvas *drawn) {
    kiln_box seen = box_intersect(bricks_around(canvas_box_from(foot)), made->bricks);
    for (int z = seen.min.z; z < seen.max.z; z++)
        for (int y = seen.min.y; y < seen.max.y; y++)
            for (int x = seen.min.x; x < seen.max.x; x++) {
                uint16_t entry = *directory_entry(made, x, y, z);
                if (entry)
                    canvas_draw_tile(drawn, &made->tiles.items[entry - 1],
                                     (kiln_ivec3){foot.x + x * 8, foot.y + y * 8, foot.z + z * 8});
            }
}
