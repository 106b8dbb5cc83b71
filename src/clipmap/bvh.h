#ifndef KILN_CLIPMAP_BVH_H
#define KILN_CLIPMAP_BVH_H

#include "shared/voxels.h"

#include <stddef.h>

typedef struct bvh_item {
    float low[3], high[3];
    int32_t object;
} bvh_item;

/// Writes `2 × count - 1` nodes over at least one item, and reorders the items. Of two children, the one
/// nearer the origin comes first, which suits the rays of a camera there.
void bvh_build(bvh_item *items, size_t count, gpu_node *nodes);

#endif
