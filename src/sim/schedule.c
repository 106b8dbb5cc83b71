#include "sim/schedule.h"

#include "base/hash.h"
#include "sim/masks.h"
#include "sim/residence.h"

#include <stdlib.h>

kiln_status schedule_create(field *self) {
    self->schedule = calloc(1, sizeof *self->schedule);
    if (!self->schedule)
        return FAIL_MEMORY();
    self->schedule->budget = KILN_DEFAULT_BUDGET;
    return chunk_table_init(&self->schedule->parked.regions);
}

void schedule_destroy(schedule *plan) {
    if (!plan)
        return;
    backlog_free(&plan->parked);
    free(plan->order.items);
    free(plan->queue.items);
    free(plan->amended.items);
    free(plan);
}

static kiln_status wake_bricks(field *self, kiln_ivec3 chunk_at, const uint64_t mask[8], activity why) {
    region *in;
    TRY(region_open(self, chunk_at, &in));
    TRY(region_rouse(in));
    for (int z = 0; z < 8; z++)
        unshared(in->awake->woken[why])[z] |= mask[z];
    return KILN_OK;
}

kiln_status field_wake_box(field *self, kiln_box box, activity why) {
    if (box_is_empty(box))
        return KILN_OK;
    kiln_box touched = {{box.min.x - 1, box.min.y - 1, box.min.z - 1},
                        {box.max.x + 1, box.max.y + 1, box.max.z + 1}};
    kiln_box bricks = blocks_of(touched, BRICK_SHIFT), chunks = blocks_of(bricks, REGION_SHIFT);
    for (kiln_ivec3 at = chunks.min; at.z < chunks.max.z; box_advance(chunks, &at)) {
        uint64_t mask[8];
        box_mask(bricks, at, mask);
        TRY(wake_bricks(self, at, mask, why));
    }
    return KILN_OK;
}

static kiln_status wake_disturbed(field *self, region *in) {
    uint64_t *disturbed = unshared(in->disturbed), grown[8];
    if (mask_is_empty(disturbed))
        return KILN_OK;
    for (uint32_t reach = mask_reach(disturbed); reach; reach &= reach - 1) {
        mask_grow_into(disturbed, __builtin_ctz(reach), grown);
        TRY(wake_bricks(self, near_place(key_block(in->node.key), __builtin_ctz(reach)), grown,
                        ACTIVITY_MOTION));
    }
    memset(disturbed, 0, sizeof in->disturbed);
    return KILN_OK;
}

static int compare_turns(const void *first, const void *second) {
    const turn *a = first, *b = second;
    if (a->distance != b->distance)
        return a->distance < b->distance ? -1 : 1;
    return place_order(key_block(a->of->node.key), key_block(b->of->node.key));
}

static kiln_status gather(field *self) {
    schedule *plan = self->schedule;
    for (chunk_node *node = self->regions.oldest; node; node = node->newer)
        TRY(wake_disturbed(self, (region *)node));
    if (!self->regions_changed)
        return KILN_OK;
    TRY(ARRAY_RESERVE(plan->order, self->regions.count));
    plan->order.count = 0;
    for (chunk_node *node = self->regions.oldest; node; node = node->newer)
        plan->order.items[plan->order.count++] = (turn){(region *)node, 0};
    if (plan->order.count > 1)
        qsort(plan->order.items, plan->order.count, sizeof(turn), compare_turns);
    self->regions_changed = plan->queue_is_current = false;
    return KILN_OK;
}

kiln_status schedule_gather_all(field *self) {
    region *opened;
    for (const chunk_table *parked = &self->schedule->parked.regions; parked->oldest;)
        TRY(region_open(self, key_block(parked->oldest->key), &opened));
    return gather(self);
}

kiln_status schedule_gather_amended(field *self) {
    for (size_t i = 0; i < self->schedule->amended.count; i++)
        TRY(wake_disturbed(self, self->schedule->amended.items[i].of));
    return KILN_OK;
}

static uint64_t awake_word(const region *in, activity why, int z) {
    wakefulness *awake = in->awake;
    if (!awake)
        return 0;
    return unshared(awake->woken[ACTIVITY_MOTION])[z] | awake->lingering[ACTIVITY_MOTION][z] |
           unshared(awake->woken[why])[z] | awake->lingering[why][z];
}

size_t region_count_awake(const region *in) {
    uint64_t awake[8];
    for (int z = 0; z < 8; z++)
        awake[z] = awake_word(in, ACTIVITY_HEAT, z) | in->disturbed[z];
    return mask_count(awake);
}

static uint64_t squared_distance(kiln_ivec3 brick_at, const region *to) {
    kiln_ivec3 low = block_cells(key_block(to->node.key), REGION_SHIFT).min;
    int64_t x = (int64_t)low.x + 4 - brick_at.x, y = (int64_t)low.y + 4 - brick_at.y,
            z = (int64_t)low.z + 4 - brick_at.z;
    return (uint64_t)(x * x + y * y + z * z);
}

static uint64_t anchor_distance(const schedule *plan, const region *to) {
    uint64_t least = plan->anchored ? UINT64_MAX : squared_distance((kiln_ivec3){0}, to);
    for (uint64_t left = plan->anchored; left; left &= left - 1)
        least = MIN(least, squared_distance(plan->anchors[__builtin_ctzll(left)], to));
    return least;
}

bool schedule_park(schedule *plan, region *in) {
    return in->waits && mask_is_empty(unshared(in->disturbed)) &&
           backlog_add(&plan->parked, in, anchor_distance(plan, in));
}

static kiln_status order_by_distance(schedule *plan) {
    if (plan->queue_is_current)
        return KILN_OK;
    TRY(ARRAY_RESERVE(plan->queue, plan->order.count));
    plan->queue.count = plan->order.count;
    for (size_t i = 0; i < plan->order.count; i++)
        plan->queue.items[i] =
            (turn){plan->order.items[i].of, anchor_distance(plan, plan->order.items[i].of)};
    if (plan->queue.count > 1)
        qsort(plan->queue.items, plan->queue.count, sizeof(turn), compare_turns);
    plan->queue_is_current = true;
    return KILN_OK;
}

/// The squared distance at which the budget runs out, or the greatest if it does not.
static uint64_t find_horizon(const schedule *plan) {
    size_t awake = 0;
    for (size_t i = 0; i < plan->queue.count; i++) {
        awake += region_count_awake(plan->queue.items[i].of);
        if (awake >= (size_t)plan->budget)
            return plan->queue.items[i].distance;
    }
    return UINT64_MAX;
}

/// Takes from the backlog all that may be within the horizon, which comes nearer with each batch.
static kiln_status recall_regions(field *self) {
    schedule *plan = self->schedule;
    for (size_t batch = 4; plan->parked.regions.count > 0; batch *= 2) {
        TRY(order_by_distance(plan));
        uint64_t horizon = find_horizon(plan);
        size_t recalled = 0;
        region *opened;
        for (kiln_ivec3 at; recalled < batch && backlog_next(&plan->parked, horizon, &at); recalled++)
            TRY(region_open(self, at, &opened));
        if (recalled == 0)
            break;
        TRY(gather(self));
    }
    return KILN_OK;
}

/// Keeps `count` bricks of a mask. Which ones changes from period to period, so that all have their turn.
static void keep_some(const field *self, uint64_t mask[8], size_t count) {
    size_t all = mask_count(mask), first = (size_t)(self->tick / SLEEP_PERIOD * count % all), rank = 0;
    FOR_EACH_BIT (index, mask) {
        if ((rank++ + all - first) % all >= count)
            mask_remove(mask, index);
    }
}

/// A brick that waits is woken again, so that it loses none of its ticks.
static void defer(region *in, const uint64_t chosen[8]) {
    for (int why = 0; why < ACTIVITY_COUNT; why++)
        for (int z = 0; z < 8; z++)
            unshared(in->awake->woken[why])[z] |= in->awake->lingering[why][z] & ~chosen[z];
}

static kiln_status activate(field *self, region *in, size_t *budget) {
    uint64_t chosen[8], unlinked[8];
    for (int z = 0; z < 8; z++)
        chosen[z] = *budget ? awake_word(in, ACTIVITY_HEAT, z) : 0;
    if (mask_count(chosen) > *budget)
        keep_some(self, chosen, *budget);
    *budget -= mask_count(chosen);
    if (*budget == 0 && in->awake)
        defer(in, chosen);
    in->waits = mask_is_empty(chosen) && region_count_awake(in) > 0;
    for (int z = 0; z < 8; z++)
        unlinked[z] = chosen[z] & ~(in->held ? in->held->linked[z] : 0);
    if (!mask_is_empty(unlinked))
        TRY(region_link(self, in, unlinked));
    for (int z = 0; z < 8 && in->held; z++) {
        in->held->active[ACTIVITY_HEAT][z] = chosen[z];
        in->held->active[ACTIVITY_MOTION][z] = chosen[z] & awake_word(in, ACTIVITY_MOTION, z);
    }
    return KILN_OK;
}

static kiln_status activate_all(field *self, size_t awake) {
    schedule *plan = self->schedule;
    size_t budget = (size_t)plan->budget;
    plan->waiting = awake - MIN(awake, budget);
    for (int why = 0; why < ACTIVITY_COUNT; why++)
        TRY(ARRAY_RESERVE(self->active[why], MIN(awake, budget)));
    if (plan->waiting)
        TRY(order_by_distance(plan));
    const turn *turns = plan->waiting ? plan->queue.items : plan->order.items;
    for (size_t i = 0; i < plan->order.count; i++)
        TRY(activate(self, turns[i].of, &budget));
    return KILN_OK;
}

static void list_active(brick_list *list, const region_bricks *held, activity why) {
    field_brick **next = list->items + list->count;
    FOR_EACH_BIT (index, held->active[why]) {
        *next++ = held->bricks[index];
    }
    list->count = (size_t)(next - list->items);
}

kiln_status schedule_tick(field *self) {
    schedule *plan = self->schedule;
    plan->allowance = 0;
    TRY(gather(self));
    TRY(recall_regions(self));
    size_t awake = plan->parked.bricks;
    for (size_t i = 0; i < plan->order.count; i++)
        awake += region_count_awake(plan->order.items[i].of);
    plan->waiting = 0;
    if (awake == 0)
        return KILN_OK;
    kiln_status status = activate_all(self, awake);
    field_unpack_arrivals(self);
    TRY(status);
    for (size_t i = 0; i < plan->order.count; i++)
        for (activity why = 0; why < ACTIVITY_COUNT && plan->order.items[i].of->held; why++)
            list_active(&self->active[why], plan->order.items[i].of->held, why);
    plan->brick_updates += self->active[ACTIVITY_HEAT].count;
    return KILN_OK;
}

void schedule_sleep(field *self) {
    const brick_list *ran = &self->active[ACTIVITY_HEAT];
    self->sample =
        ran->count ? hash_words(ran->items[hash_mix64(self->tick) % ran->count]->material, BRICK_CELLS) : 0;
    bool ages = (self->tick + 1) % SLEEP_PERIOD == 0;
    for (int why = 0; why < ACTIVITY_COUNT; why++)
        self->active[why].count = 0;
    for (chunk_node *node = self->regions.oldest; node; node = node->newer) {
        region *in = (region *)node;
        if (in->held)
            memset(in->held->active, 0, sizeof in->held->active);
        if (ages && in->awake && !in->waits) {
            memcpy(in->awake->lingering, (void *)in->awake->woken, sizeof in->awake->lingering);
            memset((void *)in->awake->woken, 0, sizeof in->awake->woken);
        }
    }
}

static int32_t brick_of_metres(double metres) {
    return (int32_t)floor(metres * KILN_CELLS_PER_METRE / BRICK_SIDE);
}

void schedule_set_anchor(schedule *plan, int index, const kiln_vec3 *position) {
    kiln_vec3 at = position ? *position : (kiln_vec3){0};
    kiln_ivec3 brick_at = {brick_of_metres(at.x), brick_of_metres(at.y), brick_of_metres(at.z)};
    uint64_t anchored = (plan->anchored & ~(1ULL << index)) | (uint64_t)(position != NULL) << index;
    double step = vec3_length(vec3_sub(vec3_of(brick_at), vec3_of(plan->anchors[index])));
    if (anchored == plan->anchored && step == 0)
        return;
    // An anchor that comes or goes may bring any region near.
    plan->parked.travelled += anchored == plan->anchored ? (uint64_t)ceil(step) : UINT32_MAX;
    plan->anchors[index] = brick_at;
    plan->anchored = anchored;
    plan->queue_is_current = false;
}
