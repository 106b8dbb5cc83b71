#include "clipmap/bvh.h"

#include "base/maths.h"

#include <float.h>

/// Below this depth, items are halved wherever they lie, which bounds the recursion.
enum {
    SPATIAL_DEPTH = 40
};

static float twice_centre(const bvh_item *item, int axis) {
    return item->low[axis] + item->high[axis];
}

/// Splits at the middle of the longest spread of centres. Returns the number of items on the nearer side.
static size_t partition(bvh_item *items, size_t count) {
    float low[3] = {FLT_MAX, FLT_MAX, FLT_MAX}, high[3] = {-FLT_MAX, -FLT_MAX, -FLT_MAX};
    for (size_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = MIN(low[axis], twice_centre(&items[i], axis));
            high[axis] = MAX(high[axis], twice_centre(&items[i], axis));
        }
    }
    int longest = 0;
    for (int axis = 1; axis < 3; axis++)
        if (high[axis] - low[axis] > high[longest] - low[longest])
            longest = axis;
    float middle = (low[longest] + high[longest]) / 2;
    size_t near = 0;
    for (size_t i = 0; i < count; i++) {
        bvh_item item = items[i];
        items[i] = items[near];
        items[near] = item;
        near += (twice_centre(&item, longest) < middle) == (middle > 0);
    }
    return near;
}

static bvh_item build(bvh_item *items, size_t count, gpu_node *nodes, size_t index, int depth) {
    bvh_item whole = items[0];
    if (count > 1) {
        size_t near = depth < SPATIAL_DEPTH ? partition(items, count) : 0;
        near = near == 0 || near == count ? count / 2 : near;
        whole = build(items, near, nodes, index + 1, depth + 1);
        bvh_item far = build(items + near, count - near, nodes, index + 2 * near, depth + 1);
        for (int axis = 0; axis < 3; axis++) {
            whole.low[axis] = MIN(whole.low[axis], far.low[axis]);
            whole.high[axis] = MAX(whole.high[axis], far.high[axis]);
        }
        whole.object = -1;
    }
    float centre[3], extent[3];
    for (int axis = 0; axis < 3; axis++) {
        centre[axis] = twice_centre(&whole, axis) / 2;
        // Grown by more than the rounding of a box test, so that the walk alone decides what is hit.
        extent[axis] = (whole.high[axis] - whole.low[axis]) * 0.50001F + fabsf(centre[axis]) * 1e-6F + 1e-3F;
    }
    nodes[index] = (gpu_node){{centre[0], centre[1], centre[2]},
                              (uint32_t)(index + 2 * count - 1),
                              {extent[0], extent[1], extent[2]},
                              whole.object};
    return whole;
}

void bvh_build(bvh_item *items, size_t count, gpu_node *nodes) {
    build(items, count, nodes, 0, 0);
}
