#include "sim/field.h"

#include "sim/lanes.h"
#include "sim/masks.h"
#include "sim/prefetch.h"
#include "sim/residence.h"
#include "sim/schedule.h"
#include "sim/stock.h"

#include <stdlib.h>

enum {
    SHEET_BRICKS = 64
};

static void mark_unwritten(const field_brick *in, channel which) {
    shared_mask_add(in->region->held->unwritten[which == CHANNEL_PAINT ? CHANNEL_CELLS : which], in->index);
}

int32_t *field_write_channel(field *self, field_brick *in, channel which) {
    if (!in->channels[which]) {
        int32_t *values = stock_take(self, BLOCK_VALUES, in->at);
        if (!values)
            return NULL;
        for (int i = 0; i < BRICK_CELLS; i++)
            values[i] = CHANNEL_DEFAULT;
        in->channels[which] = values;
        if (which == CHANNEL_TEMPERATURE)
            raise_flag(&self->has_held_warmth);
    }
    mark_unwritten(in, which);
    return in->channels[which];
}

void field_drop_channel(field *self, field_brick *in, channel which) {
    if (!in->channels[which])
        return;
    stock_return(self, BLOCK_VALUES, in->at, in->channels[which]);
    in->channels[which] = NULL;
    mark_unwritten(in, which);
}

field_motion *field_write_motion(field *self, field_brick *in) {
    if (!in->motion) {
        in->motion = stock_take(self, BLOCK_VALUES, in->at);
        if (!in->motion)
            return NULL;
        memset(in->motion, 0, sizeof *in->motion);
    }
    mark_unwritten(in, CHANNEL_MOTION);
    return in->motion;
}

field_cell field_get_cell(const field_brick *in, int index) {
    field_cell cell = field_new_cell(in->material[index]);
    for (int axis = 0; axis < 3 && in->motion && !mask_has(in->phase[KILN_PHASE_GAS], index); axis++)
        cell.speed[axis] = in->motion->speed[axis][index];
    for (int which = 0; which < FIELD_CHANNELS; which++)
        if (in->channels[which])
            cell.channels[which] = in->channels[which][index];
    return cell;
}

void field_wake(const field_brick *in, activity why) {
    shared_mask_add(in->region->awake->woken[why], in->index);
}

/// `at` is the place of a brick from the region's corner, and may lie just outside it. It sets a word at a
/// time.
static void wake_in_region(const region *in, kiln_ivec3 at, uint32_t reach) {
    int shift = at.x + 8 * at.y - 9;
    for (int z = at.z - 1; reach; reach >>= 9, z++) {
        uint64_t rows = (reach & 7) | (reach >> 3 & 7) << 8 | (reach >> 6 & 7) << 16;
        if (rows)
            shared_word_add(&in->awake->woken[ACTIVITY_MOTION][z],
                            shift < 0 ? rows >> -shift : rows << shift);
    }
}

/// The places of `near` that are in the region at an offset from a brick's own.
static uint32_t near_in_region(kiln_ivec3 at, kiln_ivec3 offset) {
    const uint32_t lowest[3] = {0x1249249, 0x1C0E07, 0x1FF};
    const int along[3] = {at.x, at.y, at.z}, sides[3] = {offset.x, offset.y, offset.z};
    uint32_t within = UINT32_MAX;
    for (int axis = 0, stride = 1; axis < 3; axis++, stride *= 3) {
        uint32_t outside = along[axis] == 0   ? lowest[axis]
                           : along[axis] == 7 ? lowest[axis] << 2 * stride
                                              : 0;
        within &= sides[axis] ? outside : ~outside;
    }
    return within;
}

/// It reads one neighbour in each other region, as they are seldom in the cache.
void field_wake_around(const field_brick *in, const uint64_t mask[8]) {
    uint32_t reach = mask_reach(mask);
    if (reach & ~(1U << NEAR_SELF) && !field_is_active(in, ACTIVITY_HEAT)) {
        shared_mask_add(in->region->disturbed, in->index);
        return;
    }
    kiln_ivec3 at = {in->index & 7, in->index >> 3 & 7, in->index >> 6};
    uint32_t part = near_in_region(at, (kiln_ivec3){0});
    wake_in_region(in->region, at, reach & part);
    while (reach &= ~part) {
        kiln_ivec3 offset = block_of(near_place(at, __builtin_ctz(reach)), REGION_SHIFT);
        part = near_in_region(at, offset);
        wake_in_region(in->near[near_index(offset.x, offset.y, offset.z)]->region,
                       ivec3_sub(at, block_cells(offset, REGION_SHIFT).min), reach & part);
    }
}

static void mark_changed(const field *self, field_brick *in, const uint64_t changed[8]) {
    for (int z = 0; z < 8; z++)
        in->natural[z] &= ~changed[z];
    in->changed_tick = self->tick + 1;
    in->has_stale_pools = true;
    mark_unwritten(in, CHANNEL_CELLS);
}

static kiln_status list_reshaped(field *self, field_brick *in, kiln_material **room) {
    size_t sheet = self->reshaped.count / SHEET_BRICKS, place = self->reshaped.count % SHEET_BRICKS;
    if (sheet == self->sheets.count) {
        TRY(ARRAY_RESERVE(self->sheets, sheet + 1));
        self->sheets.items[sheet] = malloc((size_t)SHEET_BRICKS * BRICK_CELLS);
        if (!self->sheets.items[sheet])
            return FAIL_MEMORY();
        self->sheets.count++;
    }
    *room = self->sheets.items[sheet] + place * BRICK_CELLS;
    return ARRAY_PUSH(self->reshaped, in);
}

void field_note_reshaping(field *self, field_brick *in) {
    if (in->before)
        return;
    kiln_material *before;
    mutex_lock(&self->lock);
    bool listed = list_reshaped(self, in, &before) == KILN_OK;
    mutex_unlock(&self->lock);
    if (listed)
        in->before = memcpy(before, in->material, BRICK_CELLS);
    else
        self->out_of_memory = true;
}

static void set_carried(field *self, field_brick *in, int index, const field_cell *cell) {
    for (channel which = 0; which < FIELD_CHANNELS; which++) {
        if (cell->channels[which] == (in->channels[which] ? in->channels[which][index] : CHANNEL_DEFAULT))
            continue;
        int32_t *values = field_write_channel(self, in, which);
        if (values)
            values[index] = cell->channels[which];
    }
    if (!in->motion && !(cell->speed[0] | cell->speed[1] | cell->speed[2]))
        return;
    field_motion *motion = field_write_motion(self, in);
    for (int axis = 0; axis < 3 && motion; axis++)
        motion->speed[axis][index] = (int8_t)MAX(cell->speed[axis], -INT8_MAX);
}

static void set_material(field *self, field_brick *in, int index, kiln_material material) {
    int old_phase = self->phase_of[in->material[index]], phase = self->phase_of[material];
    if (material != in->material[index] && (old_phase == KILN_PHASE_SOLID || phase == KILN_PHASE_SOLID))
        field_note_reshaping(self, in);
    if (old_phase < PHASE_COUNT)
        mask_remove(in->phase[old_phase], index);
    if (phase < PHASE_COUNT)
        mask_add(in->phase[phase], index);
    in->material[index] = material;
    raise_flag(&self->has_held[material]);
}

void field_change_cell(field *self, field_brick *in, int index, field_cell cell) {
    if (cell.material == KILN_AIR)
        cell.channels[CHANNEL_PAINT] = CHANNEL_DEFAULT;
    if (self->phase_of[cell.material] != KILN_PHASE_LIQUID &&
        self->phase_of[cell.material] != KILN_PHASE_POWDER)
        memset(cell.speed, 0, sizeof cell.speed);
    set_material(self, in, index, cell.material);
    set_carried(self, in, index, &cell);
}

void field_note_changes(const field *self, field_brick *in, const uint64_t changed[8]) {
    mark_changed(self, in, changed);
    field_wake_around(in, changed);
}

void field_set_cell(field *self, field_brick *in, int index, field_cell cell) {
    uint64_t changed[8] = {0};
    mask_add(changed, index);
    field_change_cell(self, in, index, cell);
    field_note_changes(self, in, changed);
}

void field_put_cell(field *self, field_brick *in, int index, const field_cell *cell) {
    in->material[index] = cell->material;
    raise_flag(&self->has_held[cell->material]);
    set_carried(self, in, index, cell);
}

void field_vacate_cells(field *self, field_brick *in, const uint64_t mask[8]) {
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        for (int z = 0; z < 8; z++)
            in->phase[phase][z] &= ~mask[z];
    bool carries = in->motion;
    for (int which = 0; which < FIELD_CHANNELS; which++)
        carries |= in->channels[which] != NULL;
    const field_cell air = field_new_cell(KILN_AIR);
    for (int i = 0; i < BRICK_CELLS; i += BYTE_LANES)
        bytes_store(in->material + i,
                    bytes_load(in->material + i) & ~bytes_from_bits(mask[i / 64] >> i % 64));
    if (carries)
        FOR_EACH_BIT (index, mask) {
            set_carried(self, in, index, &air);
        }
    mark_changed(self, in, mask);
}

void field_clear_cells(field *self, field_brick *in, const uint64_t mask[8]) {
    if (mask_is_empty(mask))
        return;
    // The mask may be one of the brick's own.
    uint64_t cleared[8];
    memcpy(cleared, mask, sizeof cleared);
    if (masks_meet(in->phase[KILN_PHASE_SOLID], cleared))
        field_note_reshaping(self, in);
    field_vacate_cells(self, in, cleared);
    field_wake_around(in, cleared);
}

static void find_layer_phases(const field *self, field_brick *in, int z) {
    for (int i = 64 * z; i < 64 * z + 64; i += BYTE_LANES) {
        byte_lanes phases = bytes_look_up(self->phase_of, self->table->count, bytes_load(in->material + i));
        for (int phase = 0; phase < PHASE_COUNT; phase++) {
            uint16_t bits = (uint16_t)bytes_to_bits(phases == (int8_t)phase);
            memcpy((char *)in->phase[phase] + i / 8, &bits, sizeof bits);
        }
    }
}

void field_find_phases(const field *self, field_brick *in) {
    for (int z = 0; z < 8; z++)
        find_layer_phases(self, in, z);
}

void field_note_cells(const field *self, field_brick *in, const uint64_t changed[8]) {
    for (int z = 0; z < 8; z++)
        if (changed[z])
            find_layer_phases(self, in, z);
    mark_changed(self, in, changed);
}

void field_note_moves(const field *self, field_brick *in, const uint64_t changed[8]) {
    field_note_cells(self, in, changed);
    field_wake_around(in, changed);
}

static int compare_places(const void *first, const void *second) {
    return place_order((*(field_brick *const *)first)->at, (*(field_brick *const *)second)->at);
}

void field_sort_reshaped(field *self) {
    for (size_t i = 0; i < self->reshaped.count; i++)
        prefetch_header(self->reshaped.items[i]);
    if (self->reshaped.count > 1)
        qsort(self->reshaped.items, self->reshaped.count, sizeof(field_brick *), compare_places);
}

void field_clear_reshaped(field *self) {
    for (size_t i = 0; i < self->reshaped.count; i++)
        self->reshaped.items[i]->before = NULL;
    while (self->sheets.count > 0)
        free(self->sheets.items[--self->sheets.count]);
    self->reshaped.count = 0;
}
