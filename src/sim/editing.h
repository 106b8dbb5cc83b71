/// Keeps the field in step with edits, which change the world beneath it. Each is called before the edit.
#ifndef KILN_SIM_EDITING_H
#define KILN_SIM_EDITING_H

#include "sim/masks.h"

/// Hands the bricks that a box touches back to the world.
kiln_status field_release_box(field *self, kiln_box box);

/// Wakes what touches the faces of a box, which is enough if it is to be filled with what does not move.
kiln_status field_wake_faces(field *self, kiln_box box);

/// Hands back the bricks of a chunk that are in `mask`, and wakes them and their neighbours.
kiln_status field_disturb_bricks(field *self, kiln_ivec3 chunk_at, const uint64_t mask[8]);

/// The same for the brick of one cell.
static inline kiln_status field_disturb_cell(field *self, kiln_ivec3 position) {
    chunk_key key = key_at(block_of(position, CHUNK_SHIFT), 0);
    int index = index_in_block(block_of(position, BRICK_SHIFT));
    region *in = self->last_edited;
    if (!in || !key_is_equal(in->node.key, key))
        in = self->last_edited = chunk_table_find(&self->regions, key);
    if (in && !in->is_as_saved && !(in->held && in->held->bricks[index])) {
        mask_add(unshared(in->disturbed), index);
        return KILN_OK;
    }
    uint64_t mask[8] = {0};
    mask_add(mask, index);
    return field_disturb_bricks(self, key_block(key), mask);
}

#endif
