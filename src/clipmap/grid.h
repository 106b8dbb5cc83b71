/// A box of blocks on the GPU, with the tables that let rays skip its empty space.
#ifndef KILN_CLIPMAP_GRID_H
#define KILN_CLIPMAP_GRID_H

#include "clipmap/heap.h"
#include "shared/voxels.h"

/// Blocks are kept modulo the grid's size, so moving it replaces only those that enter.
typedef struct block_grid {
    heap *voxels;
    kiln_ivec3 size;   ///< In blocks.
    kiln_ivec3 corner; ///< The lowest block that it holds.
    stored_block *blocks;
    uint8_t *changes; ///< For each slot, and then as much again for scratch.
    uint32_t *tables;
    ARRAY(kiln_ivec3) lit; ///< The blocks with lamps, as of the last flush.
    range space;
    bool changed;
    bool outline_changed; ///< Other blocks are empty than at the last flush.
} block_grid;

/// Starts as air. A grid that is all zero may be destroyed too.
kiln_status grid_init(block_grid *blocks, heap *voxels, kiln_ivec3 size);
void grid_destroy(block_grid *blocks);

static inline size_t grid_count(const block_grid *blocks) {
    return (size_t)blocks->size.x * (size_t)blocks->size.y * (size_t)blocks->size.z;
}

/// Where a block is kept.
size_t grid_slot(const block_grid *blocks, kiln_ivec3 position);

/// Takes over `stored`.
void grid_replace(block_grid *blocks, size_t slot, stored_block stored);

/// The same for a new version of the block at the same place, which often leaves its neighbours alone.
void grid_revise(block_grid *blocks, size_t slot, stored_block stored);

/// Brings the GPU's tables up to date, if anything was replaced.
kiln_status grid_flush(block_grid *blocks);

/// Must follow grid_flush() before any ray. The grids' kernels are small, so they all run side by side.
kiln_status grids_find_skips(heap *voxels);

/// The same for a new grid of one block, with no kernel. Rays cross its empty bricks one at
/// a time.
kiln_status grid_flush_single(block_grid *blocks);

/// `walked` is in cells, from the grid's corner.
gpu_bounds grid_bounds(kiln_box walked);
gpu_grid grid_describe(const block_grid *blocks, kiln_box walked);

#endif
