#include "voxel/assembly.h"

#include "base/maths.h"
#include "base/status.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_MEBIBYTES = 1024
};

static void measure_bounds(shape *measured) {
    uint8_t low_x = UINT8_MAX, low_y = UINT8_MAX, low_z = UINT8_MAX, high_x = 0, high_y = 0, high_z = 0;
    // With no branch and no array, this loop is vectorised.
    for (size_t i = 0; i < measured->count; i++) {
        const shape_voxel *voxel = &measured->voxels[i];
        uint8_t shown = voxel->entry ? UINT8_MAX : 0, hidden = (uint8_t)~shown;
        low_x = MIN(low_x, (uint8_t)(voxel->at[0] | hidden));
        low_y = MIN(low_y, (uint8_t)(voxel->at[1] | hidden));
        low_z = MIN(low_z, (uint8_t)(voxel->at[2] | hidden));
        high_x = MAX(high_x, (uint8_t)(voxel->at[0] & shown));
        high_y = MAX(high_y, (uint8_t)(voxel->at[1] & shown));
        high_z = MAX(high_z, (uint8_t)(voxel->at[2] & shown));
    }
    memcpy(measured->low, (uint8_t[]){low_x, low_y, low_z}, sizeof measured->low);
    memcpy(measured->high, (uint8_t[]){high_x, high_y, high_z}, sizeof measured->high);
}

shape shape_measure(const shape_voxel *voxels, uint32_t count) {
    uint32_t brick_rows[SHAPE_SIDE / BRICK_SIDE][SHAPE_SIDE / BRICK_SIDE] = {0}, bricks = 0;
    uint64_t chunks = 0;
    for (uint32_t i = 0; i < count; i++) {
        int x = voxels[i].at[0] >> 3, y = voxels[i].at[1] >> 3, z = voxels[i].at[2] >> 3;
        if (brick_rows[z][y] >> x & 1 || voxels[i].entry == 0)
            continue;
        brick_rows[z][y] |= 1U << x;
        bricks++;
        chunks |= UINT64_C(1) << (x >> 3 | y >> 3 << 2 | z >> 3 << 4);
    }
    shape measured = {voxels, count, .bricks = bricks, .chunks = (uint32_t)__builtin_popcountll(chunks)};
    measure_bounds(&measured);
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
