#include "world/terrain/prune.h"

#include "base/status.h"

#include <stdlib.h>

/// A word for each z, with bit x + 8y.
typedef struct flood_tile {
    kiln_ivec3 at; ///< In bricks.
    uint64_t solid[BRICK_SIDE], reached[BRICK_SIDE];
    struct flood_tile *next;
    bool waiting;
} flood_tile;

typedef struct flood {
    const stamp *made;
    flood_tile *tiles, *first_waiting;
} flood;

static const uint64_t lowest_x = 0x0101010101010101U, highest_x = 0x8080808080808080U;

/// Marks cells of the tile at `at`, if there is one, and lines it up to spread them if any are new.
static void reach(flood *work, kiln_ivec3 at, const uint64_t cells[BRICK_SIDE]) {
    int index = stamp_tile_index(work->made, at);
    if (index < 0)
        return;
    flood_tile *part = &work->tiles[index];
    uint64_t fresh = 0;
    for (int z = 0; z < BRICK_SIDE; z++) {
        fresh |= cells[z] & part->solid[z] & ~part->reached[z];
        part->reached[z] |= cells[z] & part->solid[z];
    }
    if (fresh && !part->waiting) {
        part->waiting = true;
        part->next = work->first_waiting;
        work->first_waiting = part;
    }
}

static void spread_within(flood_tile *part) {
    for (uint64_t fresh = 1; fresh;) {
        fresh = 0;
        for (int z = 0; z < BRICK_SIDE; z++) {
            uint64_t old = part->reached[z], beside = (old & ~highest_x) << 1 | (old & ~lowest_x) >> 1;
            beside |= old << 8 | old >> 8 | part->reached[MAX(z - 1, 0)] | part->reached[MIN(z + 1, 7)];
            part->reached[z] |= beside & part->solid[z];
            fresh |= part->reached[z] ^ old;
        }
    }
}

static void spread_across(flood *work, const flood_tile *part) {
    static const kiln_ivec3 sides[6] = {{-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}};
    uint64_t faces[6][BRICK_SIDE] = {[4][7] = part->reached[0], [5][0] = part->reached[7]};
    for (int z = 0; z < BRICK_SIDE; z++) {
        faces[0][z] = (part->reached[z] & lowest_x) << 7;
        faces[1][z] = (part->reached[z] & highest_x) >> 7;
        faces[2][z] = part->reached[z] << 56;
        faces[3][z] = part->reached[z] >> 56;
    }
    for (int i = 0; i < 6; i++)
        reach(work, (kiln_ivec3){part->at.x + sides[i].x, part->at.y + sides[i].y, part->at.z + sides[i].z},
              faces[i]);
}

static void start_tile(flood *work, size_t index) {
    const tile *source = &work->made->tiles.items[index];
    flood_tile *part = &work->tiles[index];
    part->at = source->at;
    for (int row = 0; row < BRICK_SIDE * BRICK_SIDE; row++) {
        uint64_t flags = (uint64_t)(row_load(&source->inks[brick_index(0, row, 0)]) != KILN_AIR) & lowest_x;
        // The product gathers the lowest bit of each byte in the top one.
        part->solid[row >> 3] |= flags * 0x0102040810204080U >> 56 << (row & 7) * 8;
    }
    if (part->at.y < 0)
        reach(work, part->at, part->solid);
}

kiln_status stamp_prune(stamp *made) {
    flood work = {made, calloc(made->tiles.count + 1, sizeof *work.tiles), NULL};
    if (!work.tiles)
        return FAIL_MEMORY();
    for (size_t i = 0; i < made->tiles.count; i++)
        start_tile(&work, i);
    while (work.first_waiting) {
        flood_tile *part = work.first_waiting;
        work.first_waiting = part->next;
        part->waiting = false;
        spread_within(part);
        spread_across(&work, part);
    }
    for (size_t i = 0; i < made->tiles.count; i++)
        for (int z = 0; z < BRICK_SIDE; z++)
            for (uint64_t loose = work.tiles[i].solid[z] & ~work.tiles[i].reached[z]; loose;
                 loose &= loose - 1)
                made->tiles.items[i].inks[brick_index(0, 0, z) + __builtin_ctzll(loose)] = KILN_AIR;
    free(work.tiles);
    return KILN_OK;
}
