#include "world/reduce.h"

#include "base/status.h"

enum {
    OCTANT_BRICKS = 64
};

static const bool IS_AIR[256] = {[KILN_AIR] = true};

/// Of the 2³ group that starts at an even x, y and z. The upper four come in the higher bits.
static unsigned group_bits(const uint64_t mask[8], int x, int y, int z) {
    int shift = x + 8 * y;
    return (unsigned)((mask[z] >> shift & 0x303) | (mask[z + 1] >> shift & 0x303) << 2);
}

enum {
    WHOLE_GROUP = 0xF0F
};

/// The cells of `solid` that have a face which no other cell of the brick covers.
static void find_exposed(const uint64_t solid[8], uint64_t exposed[8]) {
    const uint64_t inner_columns = 0x7E7E7E7E7E7E7E7EU;
    for (int z = 0; z < 8; z++) {
        uint64_t layer = solid[z], around = z > 0 && z < 7 ? solid[z - 1] & solid[z + 1] : 0;
        exposed[z] = layer & ~(around & inner_columns & layer << 1 & layer >> 1 & layer << 8 & layer >> 8);
    }
}

/// Writes the 4³ cells of a brick's reduction, at the strides of a brick.
static void reduce_brick(brick_slot child, const bool opaque[256], kiln_cell *coarse) {
    uint64_t air[8], solid[8], exposed[8];
    bool any_filled = child.mixed && !mask_is_empty(child.mixed->mask);
    slot_mask(child, IS_AIR, air);
    if (any_filled) {
        slot_mask(child, opaque, solid);
        find_exposed(solid, exposed);
    }
    kiln_cell otherwise = child.mixed ? CELL_KEEP : child.uniform;
    for (int z = 0; z < 8; z += 2) {
        for (int y = 0; y < 8; y += 2) {
            for (int x = 0; x < 8; x += 2) {
                kiln_cell cell = group_bits(air, x, y, z) == WHOLE_GROUP ? KILN_AIR : otherwise;
                unsigned choice = any_filled ? group_bits(child.mixed->mask, x, y, z) : 0;
                if (choice) {
                    unsigned hiding = group_bits(solid, x, y, z), seen = group_bits(exposed, x, y, z);
                    int bit = 31 - __builtin_clz(seen ? seen : hiding ? hiding : choice);
                    cell = slot_get(child, brick_index(x + (bit & 1), y + (bit >> 3), z + (bit >> 1 & 1)));
                }
                coarse[brick_index(x / 2, y / 2, z / 2)] = cell;
            }
        }
    }
}

/// The eight bricks under a coarse one, which of them changed, and what the coarse one was.
typedef struct family {
    brick_slot children[8], old;
    unsigned changed;
} family;

static bool is_same_family(const family *a, const family *b) {
    bool same = a->changed == b->changed && slot_is_same(a->old, b->old);
    for (int i = 0; same && i < 8; i++)
        same = slot_is_same(a->children[i], b->children[i]);
    return same;
}

static kiln_status reduce_family(const family *bricks, const bool opaque[256], brick_slot *coarse) {
    bool uniform = true;
    for (int i = 0; i < 8; i++)
        uniform &= !bricks->children[i].mixed && bricks->children[i].uniform == bricks->children[0].uniform;
    if (uniform) {
        *coarse = bricks->children[0];
        return KILN_OK;
    }
    kiln_cell cells[BRICK_CELLS];
    slot_unpack(bricks->old, cells);
    for (int i = 0; i < 8; i++)
        if (bricks->changed >> i & 1)
            reduce_brick(bricks->children[i], opaque, cells + 4 * brick_index(i & 1, i >> 1 & 1, i >> 2));
    return slot_pack(cells, coarse);
}

static family gather_family(chunk child, const uint64_t changed[8], kiln_ivec3 at, brick_slot old) {
    family bricks = {.old = old};
    for (int i = 0; i < 8; i++) {
        int index = brick_index(2 * at.x + (i & 1), 2 * at.y + (i >> 1 & 1), 2 * at.z + (i >> 2));
        bricks.children[i] = chunk_slot(child, index);
        bricks.changed |= (unsigned)(changed[index / 64] >> index % 64 & 1) << i;
    }
    return bricks;
}

typedef struct reduction {
    brick_slot slots[OCTANT_BRICKS];
    int places[OCTANT_BRICKS];
    int count;
} reduction;

static kiln_status reduce_octant(chunk child, const uint64_t changed[8], const bool opaque[256],
                                 kiln_ivec3 octant, chunk parent, reduction *made) {
    family previous = {0};
    for (int i = 0; i < OCTANT_BRICKS; i++) {
        kiln_ivec3 at = {i & 3, i >> 2 & 3, i >> 4};
        if (!group_bits(changed, 2 * at.x, 2 * at.y, 2 * at.z))
            continue;
        int place = brick_index(4 * octant.x + at.x, 4 * octant.y + at.y, 4 * octant.z + at.z);
        brick_slot *slot = &made->slots[made->count];
        if (!child.mixed) {
            *slot = chunk_slot(child, 0);
        } else {
            family bricks = gather_family(child, changed, at, chunk_slot(parent, place));
            // Flat faces repeat one brick, which is then reduced once and shared.
            if (made->count > 0 && is_same_family(&bricks, &previous)) {
                *slot = slot_retain(slot[-1]);
            } else {
                TRY(reduce_family(&bricks, opaque, slot));
                previous = bricks;
            }
        }
        made->places[made->count++] = place;
    }
    return KILN_OK;
}

kiln_status chunk_reduce(chunk child, const uint64_t changed[8], const bool opaque[256], kiln_ivec3 octant,
                         chunk *parent) {
    reduction made;
    made.count = 0;
    kiln_status status = reduce_octant(child, changed, opaque, octant, *parent, &made);
    if (status == KILN_OK)
        status = chunk_make_writable(parent);
    for (int i = 0; i < made.count; i++) {
        brick_slot unwanted = made.slots[i];
        if (status == KILN_OK) {
            unwanted = parent->mixed->slots[made.places[i]];
            parent->mixed->slots[made.places[i]] = made.slots[i];
        }
        slot_release(unwanted);
    }
    chunk_compact(parent);
    return status;
}
