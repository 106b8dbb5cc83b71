#include "sim/flow/pencil.h"

#include "sim/lanes.h"
#include "sim/masks.h"
#include "sim/prefetch.h"
#include "sim/schedule.h"

enum {
    SALT_PENCIL = 0x9E1,
    /// In ticks. Cores would fight over `laden` if it were made afresh in each.
    LADEN_PERIOD = 16,
};

strips_fn *strips_runner(int most_lanes) {
#ifdef __x86_64__
    if (most_lanes >= 64 && has_64_lanes())
        return strips_run_64;
    if (most_lanes >= 32 && __builtin_cpu_supports("avx2"))
        return strips_run_32;
#endif
    (void)most_lanes;
    return strips_run_16;
}

/// The place in its brick of the first cell of a line.
static int line_start(int axis, int line) {
    return axis == 2 ? line : axis == 0 ? 8 * line : (line >> 3) * 64 + (line & 7);
}

void strip_carry(const strip *cells, int from, int to, uint64_t lanes, uint64_t gases) {
    field_brick *a = cells->beads[from >> 3].brick, *b = cells->beads[to >> 3].brick;
    int first = (from & 7) << 3 * cells->axis, second = (to & 7) << 3 * cells->axis;
    for (channel which = 0; which < FIELD_CHANNELS; which++) {
        bool is_writable = false;
        uint64_t moved = which == CHANNEL_FUEL ? lanes & ~gases : lanes;
        for (uint64_t left = a->channels[which] || b->channels[which] ? moved : 0; left; left &= left - 1) {
            int offset = line_start(cells->axis, cells->first_line + __builtin_ctzll(left)),
                i = first + offset, j = second + offset;
            int32_t here = a->channels[which] ? a->channels[which][i] : CHANNEL_DEFAULT,
                    there = b->channels[which] ? b->channels[which][j] : CHANNEL_DEFAULT;
            if (here == there)
                continue;
            if (!is_writable &&
                !(field_write_channel(cells->self, a, which) && field_write_channel(cells->self, b, which)))
                break;
            is_writable = true;
            a->channels[which][i] = there;
            b->channels[which][j] = here;
            if (which == CHANNEL_PAINT) {
                mask_add(cells->beads[from >> 3].changed, i);
                mask_add(cells->beads[to >> 3].changed, j);
            }
        }
    }
}

static bool is_laden(const field_brick *in) {
    return !mask_is_empty(in->phase[KILN_PHASE_LIQUID]) || !mask_is_empty(in->phase[KILN_PHASE_POWDER]);
}

/// Runs each stretch of live beads, with the beads on either side of it.
static void run_stretches(strip cells, bead *beads, int count) {
    for (int first = 1; first < count - 1; first++) {
        if (!beads[first].is_live)
            continue;
        int last = first;
        while (beads[last + 1].is_live || (last + 2 < count && beads[last + 2].is_live))
            last++;
        cells.beads = beads + first - 1;
        cells.bead_count = last - first + 3;
        cells.rules->run_strips(&cells);
        first = last + 1;
    }
}

static bool is_moving(const field_brick *in) {
    return field_is_active(in, ACTIVITY_MOTION);
}

static const uint64_t *threaded_bricks(const region *in) {
    static const uint64_t none[8] = {0};
    return in && in->held ? in->held->threaded : none;
}

/// Bricks of gas sit out most level passes. The pass along y comes first, and finds which are `laden`.
static void choose_threaded(const field *self, region_bricks *held, int axis) {
    bool takes_all = axis == 1 || gases_drift(self->tick, axis);
    for (int z = 0; z < 8; z++)
        held->threaded[z] =
            held->active[ACTIVITY_MOTION][z] & (takes_all ? UINT64_MAX : unshared(held->laden)[z]);
    if (axis == 1 && self->tick % LADEN_PERIOD == 0)
        memset(unshared(held->laden), 0, sizeof held->laden);
}

static const region *region_beside(const field *self, const region *from, int axis, int side) {
    return chunk_table_find(&self->regions,
                            key_at(near_place(key_block(from->node.key), near_face(axis, side)), 0));
}

/// How many bricks a pencil has, with those at its ends. One sleeping brick does not part it, as both sides
/// would write to that. It asks the regions, whose masks are in the cache, and not the bricks.
static int measure_pencil(const field *self, const field_brick *first, int axis) {
    const region *in = first->region;
    int shift = 3 * axis, place = first->index >> shift & 7, count = 1;
    for (int sleeping = 0; sleeping < 2; count++) {
        place = (place + 1) & 7;
        if (place == 0)
            in = region_beside(self, in, axis, 1);
        sleeping =
            mask_has(threaded_bricks(in), (first->index & ~(7 << shift)) | place << shift) ? 0 : sleeping + 1;
    }
    return count;
}

/// One word of the bricks that are `by` after a brick of `own`, or of `before`, which is the region before
/// it.
static uint64_t shifted(const uint64_t own[8], const uint64_t before[8], int z, int axis, int by) {
    if (axis == 2)
        return z >= by ? own[z - by] : before[8 + z - by];
    if (axis == 1)
        return own[z] << 8 * by | before[z] >> (64 - 8 * by);
    uint64_t low = MASK_LOW_X * ((1U << by) - 1);
    return (own[z] << by & ~low) | (before[z] >> (8 - by) & low);
}

static void add_heads(field *self, const region *in, int axis, int z) {
    const uint64_t *own = threaded_bricks(in);
    if (!own[z])
        return;
    const uint64_t *before = threaded_bricks(region_beside(self, in, axis, -1));
    brick_list *heads = &self->flow->heads;
    uint64_t first = own[z] & ~shifted(own, before, z, axis, 1) & ~shifted(own, before, z, axis, 2);
    for (; first; first &= first - 1)
        heads->items[heads->count++] = in->held->bricks[64 * z + __builtin_ctzll(first)];
}

/// Lists them by z, so that a thread gets much the same bricks along x as along y, and has them in its cache.
static kiln_status find_heads(field *self, int axis) {
    const turn *regions = self->schedule->order.items;
    for (size_t i = 0; i < self->schedule->order.count; i++)
        if (regions[i].of->held)
            choose_threaded(self, regions[i].of->held, axis);
    self->flow->heads.count = 0;
    TRY(ARRAY_RESERVE(self->flow->heads, self->active[ACTIVITY_MOTION].count));
    for (size_t first = 0, end = 0; first < self->schedule->order.count; first = end) {
        while (end < self->schedule->order.count &&
               regions[end].of->node.key.z == regions[first].of->node.key.z)
            end++;
        for (int z = 0; z < 8; z++)
            for (size_t i = first; i < end; i++)
                add_heads(self, regions[i].of, axis, z);
    }
    return KILN_OK;
}

static bead thread_bead(field *self, field_brick *in, int axis) {
    if (!is_moving(in) || !(in->motion || field_write_motion(self, in)))
        return (bead){.brick = in, .is_laden = is_laden(in)};
    bool has_drifting = gases_drift(self->tick, axis) && !mask_is_empty(in->phase[KILN_PHASE_GAS]);
    // Along y even empty bricks need their stances.
    return (bead){.brick = in,
                  .seed = field_random(self, in->at, SALT_PENCIL + (uint32_t)axis),
                  .is_active = true,
                  .is_laden = is_laden(in),
                  .is_live = axis == 1 || has_drifting || is_laden(in)};
}

static void finish_bead(field *self, field_worker *worker, const bead *done) {
    if (!mask_is_empty(done->changed)) {
        worker->cell_changes += mask_count(done->changed);
        field_note_moves(self, done->brick, done->changed);
    }
    if (done->is_active && is_laden(done->brick))
        shared_mask_add(done->brick->region->held->laden, done->brick->index);
    if (done->has_new_speeds && !done->brick->has_stale_pools)
        done->brick->has_stale_pools = true;
    if (done->is_restless)
        field_wake(done->brick, ACTIVITY_MOTION);
}

static void run_pencil(field *self, field_worker *worker, size_t item, void *context) {
    int axis = *(const int *)context, ahead = near_face(axis, 1);
    const field_brick *first = self->flow->heads.items[item];
    int count = measure_pencil(self, first, axis);
    size_t slice_bytes = (size_t)count * BRICK_SIDE * SLICE_BYTES;
    char *scratch = field_scratch(self, worker, slice_bytes + (size_t)count * sizeof(bead));
    if (!scratch)
        return;
    strip cells = {.self = self, .rules = self->flow, .axis = axis, .slices = (struct slice *)scratch};
    bead *beads = (bead *)(scratch + slice_bytes);
    // Every brick is asked for before any is read, so that the waits overlap.
    kiln_ivec3 at = near_place(first->at, near_face(axis, -1));
    for (int i = 0; i < count; i++, at = near_place(at, ahead)) {
        beads[i].brick = field_find(self, at);
        prefetch(beads[i].brick->phase[KILN_PHASE_POWDER],
                 offsetof(field_brick, near) - offsetof(field_brick, phase[KILN_PHASE_POWDER]));
    }
    for (int i = 0; i < count; i++) {
        field_brick *in = beads[i].brick;
        beads[i] = thread_bead(self, in, axis);
        for (int which = 0; which < FIELD_CHANNELS; which++)
            cells.carries |= in->channels[which] != NULL;
    }
    run_stretches(cells, beads, count);
    for (int i = 0; i < count; i++)
        finish_bead(self, worker, &beads[i]);
}

kiln_status pencils_run(field *self, int axis) {
    TRY(find_heads(self, axis));
    size_t count = self->flow->heads.count;
    if (count > 0)
        field_for_each(self, count, (unsigned)(500 + 700 * self->active[ACTIVITY_MOTION].count / count),
                       run_pencil, &axis);
    return self->out_of_memory ? FAIL_MEMORY() : KILN_OK;
}
