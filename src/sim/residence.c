#include "sim/residence.h"

#include "sim/masks.h"
#include "sim/packing.h"
#include "sim/prefetch.h"
#include "sim/schedule.h"
#include "sim/stock.h"
#include "world/sites.h"

#include <stdlib.h>

enum {
    UNPACKING_NANOSECONDS = 700,
    LINKING_NANOSECONDS = 250,
    FREEING_NANOSECONDS = 250,
};

/// New bricks of one region, with what the world has there.
typedef struct arrival {
    region *into;
    uint64_t mask[8];
    uint64_t blank[8]; ///< Those that nothing has been written to yet.
    chunk layers[CHANNEL_COUNT], terrain;
} arrival;

static void note_amended(schedule *plan, region *opened) {
    opened->is_as_saved = false;
    if (plan->allowance > 0 && ARRAY_PUSH(plan->amended, (turn){opened, 0}) != KILN_OK)
        plan->allowance = 0;
}

kiln_status region_open(field *self, kiln_ivec3 chunk_at, region **opened) {
    *opened = chunk_table_find(&self->regions, key_at(chunk_at, 0));
    if (*opened && !(*opened)->is_as_saved)
        return KILN_OK;
    if (!*opened) {
        *opened = chunk_table_add(&self->regions, key_at(chunk_at, 0), sizeof **opened);
        self->regions_changed = true;
        if (!*opened)
            return FAIL_MEMORY();
        backlog_restore(&self->schedule->parked, *opened);
    }
    note_amended(self->schedule, *opened);
    return KILN_OK;
}

kiln_status region_rouse(region *opened) {
    if (!opened->awake)
        opened->awake = calloc(1, sizeof *opened->awake);
    return opened->awake ? KILN_OK : FAIL_MEMORY();
}

static kiln_status region_furnish(region *opened) {
    if (opened->held)
        return KILN_OK;
    TRY(region_rouse(opened));
    opened->held = aligned_alloc(CACHE_LINE, sizeof *opened->held);
    if (!opened->held)
        return FAIL_MEMORY();
    memset(opened->held, 0, sizeof *opened->held);
    return KILN_OK;
}

static void free_brick(field *self, field_brick *freed) {
    for (int which = 0; which < FIELD_CHANNELS; which++)
        stock_return(self, BLOCK_VALUES, freed->at, freed->channels[which]);
    stock_return(self, BLOCK_VALUES, freed->at, freed->motion);
    free(freed->pools);
    slot_release(freed->terrain);
    stock_return(self, BLOCK_BRICK, freed->at, freed);
}

bool region_drop(void *context, chunk_node *node) {
    region *dropped = (region *)node;
    if (dropped->held)
        FOR_EACH_BIT (index, dropped->held->present) {
            free_brick(context, dropped->held->bricks[index]);
        }
    free(dropped->held);
    free(dropped->awake);
    return true;
}

/// Makes the last arrival one for this region.
static kiln_status open_arrival(field *self, region *into) {
    if (self->arrivals.count > 0 && self->arrivals.items[self->arrivals.count - 1].into == into)
        return KILN_OK;
    arrival next = {.into = into};
    kiln_ivec3 chunk_at = key_block(into->node.key);
    for (channel which = CHANNEL_TEMPERATURE; which < CHANNEL_COUNT; which++) {
        edit *entry = NULL;
        if (channel_may_reach(self->cells, which, chunk_at))
            TRY(edits_open(self->cells, channel_key(which, chunk_at), &entry));
        next.layers[which] = entry ? entry->now.cells : (chunk){.uniform = CELL_KEEP};
    }
    site *here;
    TRY(site_at(self->cells, chunk_at, &here));
    next.layers[CHANNEL_CELLS] = here->edits->cells;
    next.terrain = here->terrain;
    TRY(ARRAY_PUSH(self->arrivals, next));
    chunk_retain(next.terrain);
    for (int which = 0; which < CHANNEL_COUNT; which++)
        chunk_retain(next.layers[which]);
    return KILN_OK;
}

static kiln_ivec3 brick_place(const region *in, int index) {
    return ivec3_add(block_cells(key_block(in->node.key), REGION_SHIFT).min, index_place(index));
}

/// It leaves the brick's memory untouched, so that the workers meet its page faults.
static kiln_status admit(field *self, region *into, int index) {
    TRY(open_arrival(self, into));
    into->held->bricks[index] = stock_take(self, BLOCK_BRICK, brick_place(into, index));
    if (!into->held->bricks[index])
        return FAIL_MEMORY();
    arrival *last = &self->arrivals.items[self->arrivals.count - 1];
    mask_add(last->mask, index);
    mask_add(last->blank, index);
    mask_add(into->held->present, index);
    mask_add(into->held->used, index);
    self->brick_count++;
    return KILN_OK;
}

/// Fills in all but the cells.
static void introduce(const arrival *from, int index) {
    field_brick *made = from->into->held->bricks[index];
    memset(made->channels, 0, sizeof *made - offsetof(field_brick, channels));
    made->at = brick_place(from->into, index);
    made->index = index;
    made->region = from->into;
    made->terrain = slot_retain(chunk_slot(from->terrain, index));
    made->has_stale_pools = true;
}

kiln_status field_request(field *self, kiln_ivec3 brick_at, field_brick **requested) {
    region *in;
    int index = index_in_block(brick_at);
    TRY(region_open(self, block_of(brick_at, REGION_SHIFT), &in));
    TRY(region_furnish(in));
    if (!in->held->bricks[index]) {
        TRY(admit(self, in, index));
        arrival *last = &self->arrivals.items[self->arrivals.count - 1];
        introduce(last, index);
        mask_remove(last->blank, index);
    }
    mask_add(in->held->used, index);
    *requested = in->held->bricks[index];
    return KILN_OK;
}

kiln_status region_link(field *self, region *in, const uint64_t mask[8]) {
    for (uint32_t reach = mask_reach(mask); reach; reach &= reach - 1) {
        region *next;
        uint64_t wanted[8];
        mask_grow_into(mask, __builtin_ctz(reach), wanted);
        TRY(region_open(self, near_place(key_block(in->node.key), __builtin_ctz(reach)), &next));
        TRY(region_furnish(next));
        for (int z = 0; z < 8; z++)
            wanted[z] &= ~next->held->present[z];
        FOR_EACH_BIT (index, wanted) {
            TRY(admit(self, next, index));
        }
    }
    TRY(ARRAY_RESERVE(self->unlinked, self->unlinked.count + mask_count(mask)));
    FOR_EACH_BIT (index, mask) {
        self->unlinked.items[self->unlinked.count++] = in->held->bricks[index];
        mask_add(in->held->linked, index);
    }
    return KILN_OK;
}

static void link_brick(field *self, field_worker *worker, size_t item, void *context) {
    (void)worker, (void)context;
    field_brick *centre = self->unlinked.items[item];
    field_brick *const *bricks = centre->region->held->bricks;
    kiln_ivec3 own = centre->at;
    for (int near = 0; near < NEAR_COUNT; near++) {
        kiln_ivec3 at = near_place(own, near);
        bool is_in_region = ((at.x ^ own.x) | (at.y ^ own.y) | (at.z ^ own.z)) >> REGION_SHIFT == 0;
        centre->near[near] = is_in_region ? bricks[index_in_block(at)] : field_find(self, at);
    }
}

/// An item is one z of an arrival.
static void unpack_layer(field *self, field_worker *worker, size_t item, void *context) {
    (void)worker, (void)context;
    const arrival *next = &self->arrivals.items[item / 8];
    for (uint64_t left = next->mask[item % 8]; left; left &= left - 1) {
        int index = 64 * (int)(item % 8) + __builtin_ctzll(left);
        brick_slot slots[CHANNEL_COUNT];
        for (int which = 0; which < CHANNEL_COUNT; which++)
            slots[which] = chunk_slot(next->layers[which], index);
        if (mask_has(next->blank, index))
            introduce(next, index);
        brick_unpack(self, next->into->held->bricks[index], slots);
    }
}

void field_unpack_arrivals(field *self) {
    size_t bricks = 0, layers = 8 * self->arrivals.count;
    for (size_t i = 0; i < self->arrivals.count; i++)
        bricks += mask_count(self->arrivals.items[i].mask);
    if (layers > 0)
        field_for_each(self, layers, (unsigned)(1 + UNPACKING_NANOSECONDS * bricks / layers), unpack_layer,
                       NULL);
    for (size_t i = 0; i < self->arrivals.count; i++) {
        chunk_release(self->arrivals.items[i].terrain);
        for (int which = 0; which < CHANNEL_COUNT; which++)
            chunk_release(self->arrivals.items[i].layers[which]);
    }
    field_for_each(self, self->unlinked.count, LINKING_NANOSECONDS, link_brick, NULL);
    self->arrivals.count = self->unlinked.count = 0;
}

kiln_status field_load(field *self, kiln_ivec3 brick_at, field_brick **loaded) {
    kiln_status status = field_request(self, brick_at, loaded);
    if (self->arrivals.count > 0)
        field_unpack_arrivals(self);
    return status;
}

static void free_layer(field *self, const region_bricks *from, int z, uint64_t bricks) {
    for (uint64_t left = bricks; left; left &= left - 1)
        prefetch(from->bricks[64 * z + __builtin_ctzll(left)]->channels,
                 sizeof(field_brick) - offsetof(field_brick, channels));
    for (; bricks; bricks &= bricks - 1)
        free_brick(self, from->bricks[64 * z + __builtin_ctzll(bricks)]);
}

/// For bricks that have been freed.
static void forget_bricks(field *self, region_bricks *from, const uint64_t mask[8]) {
    FOR_EACH_BIT (index, mask) {
        from->bricks[index] = NULL;
        mask_remove(from->present, index);
        mask_remove(from->linked, index);
        self->brick_count--;
    }
}

/// The `held` of the region at a place of `near`, if there is one, with the bricks there that touch `mask`.
static region_bricks *find_touched(const field *self, const region *from, const uint64_t mask[8], int near,
                                   uint64_t touched[8]) {
    const region *next =
        chunk_table_find(&self->regions, key_at(near_place(key_block(from->node.key), near), 0));
    mask_grow_into(mask, near, touched);
    return next ? next->held : NULL;
}

kiln_status region_release(field *self, region *from, const uint64_t mask[8]) {
    uint64_t leaving[8], touched[8];
    for (int z = 0; z < 8; z++)
        leaving[z] = from->held ? mask[z] & from->held->present[z] : 0;
    if (mask_is_empty(leaving))
        return KILN_OK;
    TRY(departures_send(self, departures_plan(self, from, CHANNEL_COUNT, leaving)));
    self->revision++;
    for (int z = 0; z < 8; z++)
        free_layer(self, from->held, z, leaving[z]);
    forget_bricks(self, from->held, leaving);
    for (uint32_t reach = mask_reach(leaving); reach; reach &= reach - 1) {
        region_bricks *next = find_touched(self, from, leaving, __builtin_ctz(reach), touched);
        for (int z = 0; z < 8 && next; z++)
            next->linked[z] &= ~touched[z];
    }
    return KILN_OK;
}

/// Only bricks that have just run keep their links, and so their neighbours.
static void mark_needed(const field *self, const region *from) {
    uint64_t touched[8], *linked = from->held->linked;
    for (int z = 0; z < 8; z++)
        linked[z] &= from->held->active[ACTIVITY_HEAT][z];
    for (uint32_t reach = mask_reach(linked); reach; reach &= reach - 1) {
        region_bricks *next = find_touched(self, from, linked, __builtin_ctz(reach), touched);
        for (int z = 0; z < 8 && next; z++)
            next->used[z] |= touched[z];
    }
}

static void find_idle(const region_bricks *held, uint64_t idle[8]) {
    for (int z = 0; z < 8; z++)
        idle[z] = held->present[z] & ~held->used[z];
}

/// An item is a shelf of the stock, so that no thread waits for another.
static void free_idle(field *self, field_worker *worker, size_t item, void *context) {
    (void)worker, (void)context;
    int z = (int)item % 8;
    for (const chunk_node *node = self->regions.oldest; node; node = node->newer) {
        const region_bricks *held = ((const region *)node)->held;
        if (held && (size_t)((8 * node->key.z + z) & (SHELVES - 1)) == item)
            free_layer(self, held, z, held->present[z] & ~held->used[z]);
    }
}

static bool drop_if_idle(void *context, chunk_node *node) {
    field *self = context;
    region *in = (region *)node;
    if (in->held) {
        uint64_t idle[8];
        find_idle(in->held, idle);
        forget_bricks(self, in->held, idle);
        memset(in->held->used, 0, sizeof in->held->used);
        if (!mask_is_empty(in->held->present))
            return false;
        free(in->held);
        in->held = NULL;
    }
    if (region_count_awake(in) > 0 && !schedule_park(self->schedule, in))
        return false;
    self->regions_changed = true;
    return region_drop(self, node);
}

kiln_status field_release_idle(field *self) {
    for (const chunk_node *node = self->regions.oldest; node; node = node->newer)
        if (((const region *)node)->held)
            mark_needed(self, (const region *)node);
    kiln_status status = KILN_OK;
    size_t leaving = 0;
    for (chunk_node *node = self->regions.oldest; node && status == KILN_OK; node = node->newer) {
        region *from = (region *)node;
        uint64_t idle[8];
        if (!from->held)
            continue;
        find_idle(from->held, idle);
        leaving += mask_count(idle);
        status = departures_plan(self, from, CHANNEL_COUNT, idle);
    }
    TRY(departures_send(self, status));
    field_for_each(self, SHELVES, (unsigned)(1 + FREEING_NANOSECONDS * leaving / SHELVES), free_idle, NULL);
    self->last_edited = NULL;
    chunk_table_filter(&self->regions, drop_if_idle, self);
    if (self->brick_count == 0) {
        stock_clear(self);
        memset((void *)self->has_held, 0, sizeof self->has_held);
        self->has_held_warmth = false;
    }
    return KILN_OK;
}
