#include "voxel/assembly.h"

#include "base/maths.h"
#include "base/status.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_MEBIBYTES = 1024
};

shape shape_measure(const shape_voxel *voxels, uint32_t count) {
    enum {
        ACROSS = SHAPE_SIDE / CHUNK_SIDE
    };
    uint64_t seen[ACROSS * ACROSS * ACROSS][CHUNK_BRICKS / 64];
    uint64_t chunks_seen = 0;
    shape measured = {.voxels = voxels, .count = count, .low = {UINT8_MAX, UINT8_MAX, UINT8_MAX}};
    for (uint32_t i = 0; i < count; i++) {
        const uint8_t *at = voxels[i].at;
        if (voxels[i].entry == 0)
            continue;
        for (int axis = 0; axis < 3; axis++) {
            measured.low[axis] = MIN(measured.low[axis], at[axis]);
            measured.high[axis] = MAX(measured.high[axis], at[axis]);
        }
        int block =
            (at[0] >> CHUNK_SHIFT) + ACROSS * ((at[1] >> CHUNK_SHIFT) + ACROSS * (at[2] >> CHUNK_SHIFT));
        if (!(chunks_seen >> block & 1)) {
            chunks_seen |= UINT64_C(1) << block;
            memset(seen[block], 0, sizeof *seen);
            measured.chunks++;
        }
        uint64_t *word = &seen[block][at[2] >> 3 & 7];
        uint64_t bit = UINT64_C(1) << brick_index(at[0] >> 3 & 7, at[1] >> 3 & 7, 0);
        measured.bricks += !(*word & bit);
        *word |= bit;
    }
    return measured;
}

placement placement_compose(const placement *outer, const placement *inner) {
    placement both;
    for (int i = 0; i < 3; i++) {
        int from = outer->axis[i];
        both.axis[i] = inner->axis[from];
        both.sign[i] = outer->sign[i] * inner->sign[from];
        both.shift[i] = outer->sign[i] * inner->shift[from] + outer->shift[i];
    }
    return both;
}

/// A mirrored voxel's low corner is the image of its high one.
static inline int32_t place_cell(const placement *place, const uint8_t at[3], int i) {
    return place->sign[i] * at[place->axis[i]] + place->shift[i] - (place->sign[i] < 0);
}

kiln_box assembly_normalise(assembly *whole) {
    if (whole->parts.count == 0)
        return (kiln_box){0};
    int32_t low[3], high[3];
    for (int i = 0; i < 3; i++) {
        low[i] = INT32_MAX;
        high[i] = INT32_MIN;
        for (size_t p = 0; p < whole->parts.count; p++) {
            const assembly_part *part = &whole->parts.items[p];
            int32_t a = place_cell(&part->place, part->shape->low, i);
            int32_t b = place_cell(&part->place, part->shape->high, i);
            low[i] = MIN(low[i], MIN(a, b));
            high[i] = MAX(high[i], MAX(a, b) + 1);
        }
        for (size_t p = 0; p < whole->parts.count; p++)
            whole->parts.items[p].place.shift[i] -= low[i];
    }
    return (kiln_box){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

bool assembly_equal(const assembly *a, const assembly *b) {
    if (a->parts.count != b->parts.count)
        return false;
    for (size_t i = 0; i < a->parts.count; i++) {
        const assembly_part *first = &a->parts.items[i], *second = &b->parts.items[i];
        if (first->shape != second->shape || memcmp(&first->place, &second->place, sizeof first->place) != 0)
            return false;
    }
    return true;
}

static kiln_status check_cost(const assembly *whole, const model_grid *grid) {
    uint64_t voxels = 0, bricks = 0, chunks = 0;
    for (size_t i = 0; i < whole->parts.count; i++) {
        const shape *placed = whole->parts.items[i].shape;
        voxels += placed->count;
        bricks += placed->bricks;
        chunks += placed->chunks;
    }
    if (voxels > KILN_MAX_VOX_VOXELS)
        return FAIL(KILN_ERROR_LIMIT, "the scene places %" PRIu64 " voxels; the limit is %d, so split it",
                    voxels, KILN_MAX_VOX_VOXELS);
    uint64_t room = model_grid_chunk_count(grid);
    uint64_t bytes =
        MIN(bricks, room * CHUNK_BRICKS) * BRICK_CELLS + MIN(chunks, room) * sizeof(chunk_bricks);
    if (bytes >> 20 > MAX_MEBIBYTES)
        return FAIL(KILN_ERROR_LIMIT, "the scene needs about %" PRIu64 " MiB; the limit is %d, so split it",
                    bytes >> 20, MAX_MEBIBYTES);
    return KILN_OK;
}

/// A chunk being drawn: a byte for each cell, in the bricks that have been touched.
typedef struct canvas_chunk {
    uint8_t *bricks[CHUNK_BRICKS];
} canvas_chunk;

typedef struct canvas {
    model_grid *grid;
    canvas_chunk **chunks;
    kiln_cell cells[KILN_PALETTE_SIZE];    ///< The palette's distinct cells, air first.
    uint8_t cell_index[KILN_PALETTE_SIZE]; ///< Of each palette entry, in `cells`.
} canvas;

static void merge_entries(canvas *target, const kiln_palette *palette) {
    int distinct = 1;
    for (int entry = 1; entry < KILN_PALETTE_SIZE; entry++) {
        int index = 0;
        while (index < distinct && target->cells[index] != palette->entries[entry])
            index++;
        if (index == distinct)
            target->cells[distinct++] = palette->entries[entry];
        target->cell_index[entry] = (uint8_t)index;
    }
}

static uint8_t *touch_brick(canvas *target, int x, int y, int z) {
    canvas_chunk **block = &target->chunks[model_grid_chunk_index(target->grid, x, y, z)];
    if (!*block)
        *block = calloc(1, sizeof **block);
    if (!*block)
        return NULL;
    uint8_t **bytes = &(*block)->bricks[brick_index(x >> 3 & 7, y >> 3 & 7, z >> 3 & 7)];
    if (!*bytes)
        *bytes = calloc(BRICK_CELLS, 1);
    return *bytes;
}

static kiln_status draw_part(canvas *target, const assembly_part *part) {
    const placement place = part->place;
    const shape_voxel *end = part->shape->voxels + part->shape->count;
    for (const shape_voxel *voxel = part->shape->voxels; voxel < end; voxel++) {
        uint8_t index = target->cell_index[voxel->entry];
        if (index == 0)
            continue;
        int x = place_cell(&place, voxel->at, 0), y = place_cell(&place, voxel->at, 1);
        int z = place_cell(&place, voxel->at, 2);
        uint8_t *bytes = touch_brick(target, x, y, z);
        if (!bytes)
            return FAIL_MEMORY();
        bytes[brick_index(x & 7, y & 7, z & 7)] = index;
    }
    return KILN_OK;
}

static kiln_status pack_chunk(const canvas_chunk *block, const kiln_cell *cells, chunk *packed) {
    TRY(chunk_make_writable(packed));
    for (int i = 0; i < CHUNK_BRICKS; i++)
        if (block->bricks[i])
            TRY(slot_pack_indexed(block->bricks[i], cells, &packed->mixed->slots[i]));
    chunk_compact(packed);
    return KILN_OK;
}

kiln_status assembly_draw(const assembly *whole, const kiln_palette *palette, model_grid *grid) {
    size_t chunk_count = model_grid_chunk_count(grid);
    if (chunk_count == 0)
        return KILN_OK;
    TRY(check_cost(whole, grid));
    canvas target = {.grid = grid, .chunks = calloc(chunk_count, sizeof(canvas_chunk *))};
    if (!target.chunks)
        return FAIL_MEMORY();
    merge_entries(&target, palette);
    kiln_status status = KILN_OK;
    for (size_t i = 0; i < whole->parts.count && status == KILN_OK; i++)
        status = draw_part(&target, &whole->parts.items[i]);
    for (size_t i = 0; i < chunk_count; i++) {
        canvas_chunk *block = target.chunks[i];
        if (block && status == KILN_OK)
            status = pack_chunk(block, target.cells, &grid->cells[i]);
        for (int index = 0; block && index < CHUNK_BRICKS; index++)
            free(block->bricks[index]);
        free(block);
    }
    free(target.chunks);
    return status;
}
