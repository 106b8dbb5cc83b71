#include "clipmap/grid.h"

#include "base/maths.h"
#include "base/status.h"

#include <stdlib.h>
#include <string.h>

extern const gpu_shader shader_block_skips, shader_brick_skips;

enum {
    SKIP_GROUP_SIZE = 64,
    MAX_GROUPS = 65535
};

enum {
    REPLACED = 1,
    RESHAPED = 2,
    HAS_BRICKS = 4
};

/// In the grid's space come the rows, the blocks, the list, and last the skips, which only the GPU writes.
static size_t row_words(const block_grid *blocks) {
    return 2 * (size_t)blocks->size.y * (size_t)blocks->size.z;
}

static size_t table_words(const block_grid *blocks) {
    return row_words(blocks) + 2 * grid_count(blocks);
}

static int padded_count(int3 size) {
    return (size.x + 1) * (size.y + 1) * (size.z + 1);
}

kiln_status grid_init(block_grid *blocks, heap *voxels, kiln_ivec3 size) {
    *blocks = (block_grid){.voxels = voxels, .size = size, .changed = true, .outline_changed = true};
    blocks->blocks = calloc(grid_count(blocks), sizeof *blocks->blocks);
    blocks->changes = calloc(grid_count(blocks), 2);
    blocks->tables = malloc(table_words(blocks) * sizeof *blocks->tables);
    kiln_status status = blocks->blocks && blocks->changes && blocks->tables ? KILN_OK : FAIL_MEMORY();
    if (status == KILN_OK)
        status =
            heap_take(voxels, table_words(blocks) + 8 * (size_t)padded_count((int3){size.x, size.y, size.z}),
                      &blocks->space);
    if (status != KILN_OK)
        grid_destroy(blocks);
    return status;
}

void grid_destroy(block_grid *blocks) {
    for (size_t i = 0; blocks->blocks && i < grid_count(blocks); i++)
        heap_drop(blocks->voxels, &blocks->blocks[i]);
    heap_give_back(blocks->voxels, blocks->space);
    free(blocks->blocks);
    free(blocks->changes);
    free(blocks->tables);
    free(blocks->lit.items);
    *blocks = (block_grid){0};
}

static int wrap(int value, int size) {
    int rest = value % size;
    return rest < 0 ? rest + size : rest;
}

size_t grid_slot(const block_grid *blocks, kiln_ivec3 position) {
    kiln_ivec3 size = blocks->size;
    int slot =
        wrap(position.x, size.x) + size.x * (wrap(position.y, size.y) + size.y * wrap(position.z, size.z));
    return (size_t)slot;
}

void grid_revise(block_grid *blocks, size_t slot, stored_block stored) {
    blocks->changes[slot] |= stored.shape == blocks->blocks[slot].shape ? REPLACED : REPLACED | RESHAPED;
    blocks->outline_changed |= (stored.entries == 0) != (blocks->blocks[slot].entries == 0);
    heap_drop(blocks->voxels, &blocks->blocks[slot]);
    blocks->blocks[slot] = stored;
    blocks->changed = true;
}

void grid_replace(block_grid *blocks, size_t slot, stored_block stored) {
    grid_revise(blocks, slot, stored);
    blocks->changes[slot] |= RESHAPED;
    blocks->outline_changed = true;
}

gpu_bounds grid_bounds(kiln_box walked) {
    float3 extent = {(float)(walked.max.x - walked.min.x) / 2, (float)(walked.max.y - walked.min.y) / 2,
                     (float)(walked.max.z - walked.min.z) / 2};
    return (gpu_bounds){{(float)(GRID_CORNER + walked.min.x) + extent.x,
                         (float)(GRID_CORNER + walked.min.y) + extent.y,
                         (float)(GRID_CORNER + walked.min.z) + extent.z},
                        extent};
}

gpu_grid grid_describe(const block_grid *blocks, kiln_box walked) {
    return (gpu_grid){.bounds = grid_bounds(walked),
                      .size = {blocks->size.x, blocks->size.y, blocks->size.z},
                      .blocks = blocks->space.start + (uint32_t)row_words(blocks),
                      .skips = blocks->space.start + (uint32_t)table_words(blocks)};
}

/// Writes the rows and the blocks in order from the corner, with flags for each block in the same order.
static kiln_status unwrap(block_grid *blocks, uint8_t *flags) {
    blocks->lit.count = 0;
    uint32_t *rows = blocks->tables, *offsets = rows + row_words(blocks);
    int first = wrap(blocks->corner.x, blocks->size.x);
    for (int z = 0; z < blocks->size.z; z++) {
        for (int y = 0; y < blocks->size.y; y++) {
            size_t row = grid_slot(blocks, (kiln_ivec3){0, blocks->corner.y + y, blocks->corner.z + z});
            uint64_t occupied = 0;
            for (int x = 0; x < blocks->size.x; x++) {
                size_t slot =
                    row + (size_t)(first + x < blocks->size.x ? first + x : first + x - blocks->size.x);
                stored_block stored = blocks->blocks[slot];
                *offsets++ = stored.entries;
                *flags++ = (uint8_t)(blocks->changes[slot] | (stored.size ? HAS_BRICKS : 0));
                occupied |= (uint64_t)(stored.entries != 0) << x;
                if (stored.lamps)
                    TRY(ARRAY_PUSH(blocks->lit, (kiln_ivec3){blocks->corner.x + x, blocks->corner.y + y,
                                                             blocks->corner.z + z}));
            }
            *rows++ = (uint32_t)occupied;
            *rows++ = (uint32_t)(occupied >> 32);
        }
    }
    return KILN_OK;
}

static bool is_near_reshaped(kiln_ivec3 size, const uint8_t *flags, int x, int y, int z) {
    for (int k = MAX(z - 1, 0); k < MIN(z + 2, size.z); k++)
        for (int j = MAX(y - 1, 0); j < MIN(y + 2, size.y); j++)
            for (int i = MAX(x - 1, 0); i < MIN(x + 2, size.x); i++)
                if (flags[i + size.x * (j + size.y * k)] & RESHAPED)
                    return true;
    return false;
}

/// A brick's boxes reach into the next block, so a reshaped block's neighbours need new ones too.
static uint32_t list_touched(kiln_ivec3 size, const uint8_t *flags, uint32_t *list) {
    uint32_t count = 0;
    const uint8_t *own = flags;
    for (int z = 0; z < size.z; z++)
        for (int y = 0; y < size.y; y++)
            for (int x = 0; x < size.x; x++, own++)
                if (*own & HAS_BRICKS && (*own & REPLACED || is_near_reshaped(size, flags, x, y, z)))
                    list[count++] = (uint32_t)(x | y << 8 | z << 16);
    return count;
}

kiln_status grid_flush(block_grid *blocks) {
    if (!blocks->changed)
        return KILN_OK;
    size_t count = grid_count(blocks), list_start = row_words(blocks) + count;
    uint8_t *flags = blocks->changes + count;
    TRY(unwrap(blocks, flags));
    uint32_t listed = list_touched(blocks->size, flags, blocks->tables + list_start);
    memset(blocks->changes, 0, count);
    bool keeps_boxes = !blocks->outline_changed;
    blocks->changed = blocks->outline_changed = false;
    heap_write(blocks->voxels, blocks->space.start, blocks->tables, list_start + listed);

    const skip_parameters pass = {.grid = grid_describe(blocks, (kiln_box){.min.x = 0}),
                                  .rows = blocks->space.start,
                                  .list = blocks->space.start + (uint32_t)list_start,
                                  .keeps_boxes = keeps_boxes};
    return ARRAY_PUSH(blocks->voxels->due, (due_skips){pass, listed});
}

kiln_status grids_find_skips(heap *voxels) {
    gpu *device = voxels->device;
    for (size_t i = 0; i < voxels->due.count; i++) {
        skip_parameters pass = voxels->due.items[i].pass;
        uint32_t listed = voxels->due.items[i].listed;
        pass.heap = voxels->buffer.address;
        if (i > 0)
            gpu_overlap(device);
        TRY(gpu_run(device, &shader_block_skips, &pass, sizeof pass,
                    gpu_groups(padded_count(pass.grid.size), SKIP_GROUP_SIZE), 8));
        for (uint32_t done = 0; done < listed; done += MAX_GROUPS, pass.list += MAX_GROUPS) {
            gpu_overlap(device);
            TRY(gpu_run(device, &shader_brick_skips, &pass, sizeof pass, MIN(listed - done, MAX_GROUPS), 1));
        }
    }
    voxels->due.count = 0;
    return KILN_OK;
}

kiln_status grid_flush_single(block_grid *blocks) {
    TRY(unwrap(blocks, blocks->changes + 1));
    blocks->changes[0] = 0;
    blocks->changed = blocks->outline_changed = false;
    // Each octant's table is 2³, and all but its last entry are padding.
    uint32_t words[4 + 8 * 8] = {0}, *skips = words + table_words(blocks);
    memcpy(words, blocks->tables, (row_words(blocks) + 1) * sizeof *words);
    for (uint32_t i = 0; i < 8 * 8; i++) {
        uint32_t empty = ENTRY_EMPTY | (i & 1) << 17 | (i >> 1 & 1) << 6 | (i >> 2 & 1);
        skips[i] = i % 8 == 7 && blocks->blocks->entries ? blocks->blocks->entries : empty;
    }
    heap_write(blocks->voxels, blocks->space.start, words, COUNT_OF(words));
    return KILN_OK;
}
