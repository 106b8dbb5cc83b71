#include "clipmap/pads.h"

#include "base/maths.h"

#include <string.h>

/// Two bits for each pad, so that all are worked on at once: at 2x + 8y of lane z.
typedef uint64_t pad_lanes __attribute__((vector_size(4 * sizeof(uint64_t))));

static const uint64_t EACH_LAYER = 0x0101010101010101U, LOW_BITS = 0x5555555555555555U;

/// The logarithms of a box's sides along x and z, in order of how far it takes most rays.
static const struct {
    unsigned x, z;
} footprints[] = {{3, 3}, {3, 2}, {2, 3}, {2, 2}, {3, 1}, {1, 3}, {2, 1}, {1, 2}, {1, 1}};

/// Sets the low bit of each pad that is in an empty aligned rectangle, for each size along z and x.
static void find_clear(const pad_lanes *filled, pad_lanes clear[3][3]) {
    pad_lanes one = ~(*filled | *filled >> 1) & LOW_BITS;
    pad_lanes two = one & __builtin_shufflevector(one, one, 1, 0, 3, 2);
    clear[0][0] = one;
    clear[1][0] = two;
    clear[2][0] = two & __builtin_shufflevector(two, two, 2, 3, 0, 1);
    for (int z = 0; z < 3; z++) {
        pad_lanes halves = clear[z][0] & clear[z][0] >> 2 & 0x11 * EACH_LAYER;
        clear[z][1] = halves * 5;
        clear[z][2] = (halves & halves >> 4 & EACH_LAYER) * 5 * 17;
    }
}

void pads_find(const uint64_t mask[8], uint32_t pads[PAD_WORDS]) {
    // A pad that has cells keeps their bits in its reaches. An empty one counts up from zero.
    pad_lanes down = {mask[0], mask[2], mask[4], mask[6]}, up = {mask[1], mask[3], mask[5], mask[7]};
    pad_lanes filled = down | up, clear[3][3], along_x = {0}, along_z = {0}, taken = {0};
    find_clear(&filled, clear);
#pragma GCC unroll 9
    for (size_t i = 0; i < COUNT_OF(footprints); i++) {
        pad_lanes fits = clear[footprints[i].z - 1][footprints[i].x - 1], chosen = fits & ~taken;
        taken |= fits;
        along_x |= chosen * footprints[i].x;
        along_z |= chosen * footprints[i].z;
        pad_lanes falling = chosen, rising = chosen;
        for (int reach = 1; reach <= MAX_PAD_REACH; reach++) {
            down += falling &= fits << 8 * reach;
            up += rising &= fits >> 8 * reach;
        }
    }
    const uint64_t field = 3 * EACH_LAYER;
    for (int x = 0; x < 4; x++) {
        pad_lanes columns = (down >> 2 * x & field) | (along_z >> 2 * x & field) << 2 |
                            (up >> 2 * x & field) << 4 | (along_x >> 2 * x & field) << 6;
        memcpy(pads + 8 * x, &columns, sizeof columns);
    }
}
