#include "world/reduce.h"

#include "base/status.h"

#include <string.h>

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

static kiln_status reduce_family(const family *bricks, const bool opaque[256], brick_slot *coarse) {
    kiln_cell cells[BRICK_CELLS];
    if (bricks->changed != 0xFF)
        slot_unpack(bricks->old, cells);
    for (int i = 0; i < 8; i++)
        if (bricks->changed >> i & 1)
            reduce_brick(bricks->children[i], opaque, cells + 4 * brick_index(i & 1, i >> 1 & 1, i >> 2));
    return slot_pack(cells, coarse);
}

/// A brick's address, or an odd number for a uniform slot.
static uint64_t slot_identity(brick_slot slot) {
    return slot.mixed ? (uintptr_t)slot.mixed : (uint64_t)slot.uniform << 1 | 1;
}

static kiln_status reduce_or_recall(reducer *self, const family *bricks, brick_slot *coarse) {
    uint64_t identities[8], hash = 0, differences = 0;
    for (int i = 0; i < 8; i++) {
        identities[i] = slot_identity(bricks->children[i]);
        differences |= identities[i] ^ identities[0];
        hash += identities[i] * (uint64_t)(2 * i * i * i + 1);
    }
    if (!differences && !bricks->children[0].mixed) {
        *coarse = bricks->children[0];
        return KILN_OK;
    }
    size_t place = hash * 0x9E3779B97F4A7C15U >> (64 - REDUCER_MEMORY_BITS);
    bool known = self->known >> place & 1;
    if (!known || memcmp(self->children[place], identities, sizeof identities) != 0) {
        TRY(reduce_family(bricks, self->opaque, coarse));
        if (known)
            slot_release(self->results[place]);
        memcpy(self->children[place], identities, sizeof identities);
        self->results[place] = *coarse;
        self->known |= 1ULL << place;
    }
    *coarse = slot_retain(self->results[place]);
    return KILN_OK;
}

void reducer_finish(reducer *self) {
    for (; self->known; self->known &= self->known - 1)
        slot_release(self->results[__builtin_ctzll(self->known)]);
}

static void gather_family(chunk child, const uint64_t changed[8], kiln_ivec3 at, family *bricks) {
    bricks->changed = 0;
    for (int i = 0; i < 8; i++) {
        int index = brick_index(2 * at.x + (i & 1), 2 * at.y + (i >> 1 & 1), 2 * at.z + (i >> 2));
        bricks->children[i] = child.mixed->slots[index];
        bricks->changed |= (unsigned)(changed[index >> 6] >> (index & 63) & 1) << i;
    }
}

/// The coarse bricks that differ from what they were.
typedef struct reduction {
    brick_slot slots[OCTANT_BRICKS];
    int places[OCTANT_BRICKS];
    int count;
} reduction;

static kiln_status reduce_octant(reducer *self, chunk child, const uint64_t changed[8], kiln_ivec3 octant,
                                 chunk parent, reduction *made) {
    for (int i = 0; i < OCTANT_BRICKS; i++) {
        kiln_ivec3 at = {i & 3, i >> 2 & 3, i >> 4};
        if (!group_bits(changed, 2 * at.x, 2 * at.y, 2 * at.z))
            continue;
        int place = brick_index(4 * octant.x + at.x, 4 * octant.y + at.y, 4 * octant.z + at.z);
        family bricks;
        bricks.old = chunk_slot(parent, place);
        brick_slot slot = {.uniform = child.uniform};
        if (child.mixed) {
            gather_family(child, changed, at, &bricks);
            TRY(reduce_or_recall(self, &bricks, &slot));
        }
        if (slot_is_equal(slot, bricks.old)) {
            slot_release(slot);
        } else {
            made->slots[made->count] = slot;
            made->places[made->count++] = place;
        }
    }
    return KILN_OK;
}

kiln_status chunk_reduce(reducer *self, chunk child, const uint64_t changed[8], kiln_ivec3 octant,
                         chunk *parent, uint64_t parent_changed[8]) {
    reduction made;
    made.count = 0;
    kiln_status status = reduce_octant(self, child, changed, octant, *parent, &made);
    if (status == KILN_OK && made.count > 0)
        status = chunk_make_writable(parent);
    for (int i = 0; i < made.count; i++) {
        brick_slot unwanted = made.slots[i];
        if (status == KILN_OK) {
            int place = made.places[i];
            unwanted = parent->mixed->slots[place];
            parent->mixed->slots[place] = made.slots[i];
            parent_changed[place >> 6] |= 1ULL << (place & 63);
        }
        slot_release(unwanted);
    }
    chunk_compact(parent);
    return status;
}
