/// The one GPU buffer that holds every grid and block. It grows as needed, which changes its address.
#ifndef KILN_CLIPMAP_HEAP_H
#define KILN_CLIPMAP_HEAP_H

#include "clipmap/block.h"
#include "clipmap/ranges.h"
#include "gpu/gpu.h"
#include "shared/voxels.h"
#include "voxel/materials.h"

/// A grid whose tables have been sent, with a list of this many blocks.
typedef struct due_skips {
    skip_parameters pass;
    uint32_t listed;
} due_skips;

/// Zero, but for its device, is empty.
typedef struct heap {
    gpu *device;
    gpu_buffer buffer;
    optics kinds;       ///< Workers read it, so only the entries of materials not yet in use may change.
    int material_count; ///< In use.
    ranges space;
    ARRAY(range) freed;
    ARRAY(due_skips) due;
    uint32_t uniform_blocks[256];
    uint64_t uploaded_bytes;
} heap;

/// A block on the GPU. Zero is air.
typedef struct stored_block {
    uint32_t entries; ///< Its offset, as a grid holds it.
    uint32_t size;    ///< In words; 0 for a uniform block, which is shared.
    uint64_t shape;   ///< A hash of which bricks are occupied.
    lamp_list *lamps;
} stored_block;

/// Takes in any new materials. False if one that was there has changed, and its blocks are of no use.
bool heap_suits(heap *voxels, const materials *table);

void heap_destroy(heap *voxels);

kiln_status heap_take(heap *voxels, size_t words, range *taken);
void heap_give_back(heap *voxels, range given);
void heap_write(heap *voxels, uint32_t offset, const uint32_t *words, size_t count);

/// Takes over the block's lamps.
kiln_status heap_store(heap *voxels, packed_block *encoded, stored_block *stored);
void heap_drop(heap *voxels, stored_block *stored);

/// Points the scene at the heap. Call it after the frame's last heap_take().
kiln_status heap_share(heap *voxels, gpu_scene *scene);

/// The form of a shader that includes the traversal, that is quickest for this scene.
gpu_kernel tracing_kernel(const gpu_shader *shader, const gpu_scene *scene);

/// Lets what was given back be taken again. Call it between frames, so that uploads never overlap.
void heap_recycle(heap *voxels);

#endif
