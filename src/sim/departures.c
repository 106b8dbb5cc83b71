#include "sim/departures.h"

#include "sim/masks.h"
#include "sim/packing.h"
#include "sim/prefetch.h"
#include "sim/residence.h"

#include <stdlib.h>

enum {
    PACKING_NANOSECONDS = 500,
    COPYING_NANOSECONDS = 10000,
};

/// Bricks of one region on their way to one layer of edits.
typedef struct departure {
    region *from;
    channel which;
    uint64_t mask[8];
    edit *entry;
    bool is_shared;
    size_t bytes;    ///< Of the chunk, before.
    size_t gains[8]; ///< What each z adds to that. It may wrap.
} departure;

/// One z of a departure.
typedef struct parcel {
    departure *of;
    int z;
} parcel;

static kiln_status plan_channel(field *self, region *from, channel which, const uint64_t mask[8]) {
    departure next = {.from = from, .which = which};
    for (int z = 0; z < 8; z++)
        next.mask[z] = mask[z] & unshared(from->held->unwritten[which])[z];
    if (mask_is_empty(next.mask))
        return KILN_OK;
    TRY(edits_open(self->cells, channel_key(which, key_block(from->node.key)), &next.entry));
    next.bytes = next.entry->node.bytes - MIN(next.entry->node.bytes, sizeof(edit));
    next.is_shared = !chunk_is_writable(next.entry->now.cells);
    return ARRAY_PUSH(self->departures, next);
}

kiln_status departures_plan(field *self, region *from, int channel_count, const uint64_t mask[8]) {
    for (int which = 0; which < channel_count; which++)
        TRY(plan_channel(self, from, (channel)which, mask));
    return KILN_OK;
}

static int compare_departures(const void *first, const void *second) {
    const departure *a = first, *b = second;
    return place_order(key_block(a->from->node.key), key_block(b->from->node.key));
}

/// Lists them by z, as flow lists its pencils, so that a thread packs much the same bricks that it moved.
static kiln_status list_parcels(field *self) {
    departure *all = self->departures.items;
    size_t count = self->departures.count;
    qsort(all, count, sizeof *all, compare_departures);
    self->parcels.count = 0;
    TRY(ARRAY_RESERVE(self->parcels, 8 * count));
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && all[end].from->node.key.z == all[first].from->node.key.z)
            end++;
        for (int z = 0; z < 8; z++)
            for (size_t i = first; i < end; i++)
                if (all[i].mask[z])
                    self->parcels.items[self->parcels.count++] = (parcel){&all[i], z};
    }
    return KILN_OK;
}

static void send_parcel(field *self, field_worker *worker, size_t item, void *context) {
    (void)worker, (void)context;
    parcel next = self->parcels.items[item];
    field_brick *const *bricks = next.of->from->held->bricks + 64 * next.z;
    if (!next.of->mask[next.z])
        return;
    brick_slot *slots = next.of->entry->now.cells.mixed->slots + 64 * next.z;
    size_t gain = 0;
    for (uint64_t left = next.of->mask[next.z]; left; left &= left - 1)
        prefetch_header(bricks[__builtin_ctzll(left)]);
    for (uint64_t left = next.of->mask[next.z]; left; left &= left - 1) {
        int place = __builtin_ctzll(left);
        if (left & (left - 1)) {
            int ahead = __builtin_ctzll(left & (left - 1));
            prefetch(bricks[ahead]->material, BRICK_CELLS);
            prefetch(bricks[ahead]->natural, 1);
            prefetch(bricks[ahead]->terrain.mixed, 2 * CACHE_LINE);
            prefetch(slots[ahead].mixed, 4 * CACHE_LINE);
        }
        brick_slot slot;
        if (brick_pack(bricks[place], next.of->which, &slot) != KILN_OK) {
            self->out_of_memory = true;
            next.of->mask[next.z] &= ~left;
            break;
        }
        gain += slot_bytes(slot) - slot_bytes(slots[place]);
        slot_replace(&slots[place], slot);
    }
    next.of->gains[next.z] = gain;
}

/// A brick that could not be written stays unwritten.
static void finish_departure(field *self, const departure *sent) {
    size_t bytes = sent->bytes;
    for (int z = 0; z < 8; z++) {
        bytes += sent->gains[z];
        unshared(sent->from->held->unwritten[sent->which])[z] &= ~sent->mask[z];
    }
    chunk *cells = &sent->entry->now.cells;
    chunk_compact(cells);
    edit_note_rewritten(self->cells, sent->entry, cells->mixed ? bytes : 0);
}

/// Gives a chunk slots of its own, and weighs it anew, since a shared one counts for less.
static void unshare_chunk(field *self, field_worker *worker, size_t item, void *context) {
    (void)worker, (void)context;
    departure *next = &self->departures.items[item];
    chunk *cells = &next->entry->now.cells;
    if (!next->is_shared)
        return;
    if (chunk_make_writable(cells) != KILN_OK) {
        self->out_of_memory = true;
        memset(next->mask, 0, sizeof next->mask);
    }
    next->bytes = chunk_bytes(*cells);
}

static kiln_status send_all(field *self) {
    TRY(list_parcels(self));
    size_t bricks = 0, shared = 0, count = self->parcels.count;
    for (size_t i = 0; i < self->departures.count; i++) {
        bricks += mask_count(self->departures.items[i].mask);
        shared += self->departures.items[i].is_shared;
    }
    if (shared > 0)
        field_for_each(self, self->departures.count,
                       (unsigned)(1 + COPYING_NANOSECONDS * shared / self->departures.count), unshare_chunk,
                       NULL);
    field_for_each(self, count, (unsigned)(PACKING_NANOSECONDS * bricks / count), send_parcel, NULL);
    for (size_t i = 0; i < self->departures.count; i++)
        finish_departure(self, &self->departures.items[i]);
    return self->out_of_memory ? FAIL_MEMORY() : KILN_OK;
}

kiln_status departures_send(field *self, kiln_status planned) {
    kiln_status status = planned == KILN_OK && self->departures.count > 0 ? send_all(self) : planned;
    self->departures.count = 0;
    return status;
}

kiln_status field_write_back(field *self, int channel_count) {
    kiln_status status = KILN_OK;
    for (chunk_node *node = self->regions.oldest; node && self->brick_count && status == KILN_OK;
         node = node->newer) {
        region *from = (region *)node;
        if (from->held)
            status = departures_plan(self, from, channel_count, from->held->present);
    }
    return departures_send(self, status);
}
