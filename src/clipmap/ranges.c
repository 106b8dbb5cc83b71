#include "clipmap/ranges.h"

#include "base/status.h"

#include <stdlib.h>
#include <string.h>

void ranges_destroy(ranges *all) {
    free(all->gaps.items);
}

static void remove_gap(ranges *all, size_t index) {
    range *gap = &all->gaps.items[index];
    memmove(gap, gap + 1, (--all->gaps.count - index) * sizeof *gap);
}

kiln_status ranges_take(ranges *all, uint32_t size, range *taken) {
    // There is at most one gap below each range, so giving one back never needs memory.
    TRY(ARRAY_RESERVE(all->gaps, all->taken_count + 1));
    size_t index = 0;
    while (index < all->gaps.count && all->gaps.items[index].size < size)
        index++;
    if (index < all->gaps.count) {
        range *gap = &all->gaps.items[index];
        *taken = (range){gap->start, size};
        gap->start += size;
        gap->size -= size;
        if (gap->size == 0)
            remove_gap(all, index);
    } else if (size <= INT32_MAX - all->end) {
        *taken = (range){all->end, size};
        all->end += size;
    } else {
        return FAIL(KILN_ERROR_MEMORY, "out of GPU memory: the voxels need more than 8 GB; try fewer levels");
    }
    all->taken += size;
    all->taken_count++;
    return KILN_OK;
}

void ranges_give_back(ranges *all, range given) {
    all->taken -= given.size;
    all->taken_count--;
    range *gaps = all->gaps.items;
    size_t index = 0;
    for (size_t limit = all->gaps.count; index < limit;) {
        size_t middle = (index + limit) / 2;
        if (gaps[middle].start < given.start)
            index = middle + 1;
        else
            limit = middle;
    }
    if (index < all->gaps.count && gaps[index].start == given.start + given.size) {
        given.size += gaps[index].size;
        remove_gap(all, index);
    }
    if (index > 0 && gaps[index - 1].start + gaps[index - 1].size == given.start) {
        index--;
        given = (range){gaps[index].start, gaps[index].size + given.size};
        remove_gap(all, index);
    }
    if (given.start + given.size == all->end) {
        all->end = given.start;
        return;
    }
    memmove(&gaps[index + 1], &gaps[index], (all->gaps.count++ - index) * sizeof *gaps);
    gaps[index] = given;
}
