/// The field: the simulation's own unpacked copies of the awake bricks of a world, and of their neighbours.
///
/// While a brick is in the field, that copy is the true one; any other brick is as the world has it. Which
/// sleeping bricks happen to be in the field is a matter of caching, and no result may depend on it.
///
/// Functions are for the stepping thread unless they say that they are safe on workers. There, one thread at
/// a time may change a brick, and no other may read what it changes.
#ifndef KILN_SIM_FIELD_H
#define KILN_SIM_FIELD_H

#include "base/hash.h"
#include "base/status.h"
#include "kiln/simulation.h"
#include "world/channels.h"

enum {
    CACHE_LINE = 64,
    PHASE_COUNT = KILN_PHASE_GAS + 1,
    REGION_SHIFT = CHUNK_SHIFT - BRICK_SHIFT,
    NEAR_COUNT = 27,
    NEAR_SELF = 13,
    FIELD_MAX_WORKERS = 64,
    /// Speeds are in 32nds of a cell a tick, which is 0.117 m/s.
    SPEED_SHIFT = 5,
    /// A brick that is woken runs until the second multiple of this many ticks.
    SLEEP_PERIOD = 4,
};

/// In the field, the first channel holds paint, as 0xRRGGBB; CHANNEL_MOTION is `field_brick.motion`.
#define CHANNEL_PAINT CHANNEL_CELLS
#define FIELD_CHANNELS CHANNEL_MOTION

/// The place in `field_brick.near` of the brick at an offset of -1, 0 or 1 on each axis.
static inline int near_index(int x, int y, int z) {
    return NEAR_SELF + x + 3 * y + 9 * z;
}

/// The same for the brick across a face. `side` is -1 or 1.
static inline int near_face(int axis, int side) {
    return NEAR_SELF + side * (axis == 0 ? 1 : axis == 1 ? 3 : 9);
}

typedef struct field_motion {
    _Alignas(
        CACHE_LINE) int8_t speed[3][BRICK_CELLS]; ///< Of liquids and powders. Flow uses a gas's otherwise.
    uint8_t stance[BRICK_CELLS];                  ///< Belongs to sim/flow, and lasts for one tick.
} field_motion;

/// Arrays and masks go by brick_index(): a mask has a word for each z, with bit x + 8y.
typedef struct field_brick {
    _Alignas(CACHE_LINE) kiln_material material[BRICK_CELLS];
    uint64_t phase[PHASE_COUNT][8]; ///< The cells of each kiln_phase. Air is in none.
    uint64_t natural[8];            ///< The cells, other than air, that are as the terrain made them.

    /// In the units of world/channels.h. NULL while all are CHANNEL_DEFAULT. Values move with their cells.
    int32_t *channels[FIELD_CHANNELS];
    field_motion *motion; ///< NULL while nothing moves.
    kiln_ivec3 at;        ///< In bricks.
    int index;            ///< In its region.
    uint32_t heat_place;  ///< Belongs to sim/heat.
    struct region *region;
    kiln_material *before;    ///< While it is on `field.reshaped`: its materials before its solids changed.
    struct pool_brick *pools; ///< Belongs to sim/flow. One block from malloc().
    int32_t member;           ///< So does this; see sim/flow/pressure.h.
    brick_slot terrain;
    uint64_t changed_tick; ///< One more than the last tick in which a material changed; 0 since loading.
    bool has_stale_pools;  ///< Its cells or speeds have changed since `pools` was made.

    /// All there while the brick is active, and not to be used otherwise.
    _Alignas(CACHE_LINE) struct field_brick *near[NEAR_COUNT];
} field_brick;

/// What a brick is awake for. One that is awake for motion is awake for heat too.
typedef enum activity {
    ACTIVITY_HEAT,
    ACTIVITY_MOTION,
    ACTIVITY_COUNT
} activity;

/// The part of a region that exists only while some of its bricks are in the field.
typedef struct region_bricks {
    field_brick *bricks[CHUNK_BRICKS];
    uint64_t present[8];
    uint64_t linked[8];        ///< Those whose `near` is complete.
    uint64_t used[8];          ///< Those asked for since bricks were last let go.
    uint64_t searched[8];      ///< Belongs to sim/flow: the sleeping bricks that pressure last reached.
    uint64_t threaded[8];      ///< So does this: the bricks of which pencils are being made.
    _Atomic uint64_t laden[8]; ///< And this: at least the moving bricks that hold liquid or powder.
    uint64_t active[ACTIVITY_COUNT][8];
    _Alignas(CACHE_LINE) _Atomic uint64_t unwritten[CHANNEL_COUNT][8]; ///< Newer than the world's.
} region_bricks;

/// A chunk's worth of bricks. Its masks have a bit for each.
typedef struct region {
    chunk_node node;
    region_bricks *held;
    _Atomic uint64_t disturbed[8]; ///< To be woken with all their neighbours.
    struct wakefulness *awake;     ///< See sim/schedule.h. Never NULL while `held` is not.
    bool waits;                    ///< The budget left it no bricks in this tick, so it does not age.
    bool is_as_saved;              ///< It has not been opened since field_start_amending().
} region;

typedef ARRAY(field_brick *) brick_list;

/// What one thread of a loop has to itself.
typedef struct field_worker {
    _Alignas(CACHE_LINE) int index; ///< Below `field.worker_count`.
    size_t until; ///< It will do the items of its loop up to this one, so it may read ahead.
    uint64_t cell_changes;
    int64_t booked[256];
    void *scratch;
    size_t scratch_size;
} field_worker;

typedef struct field {
    world *cells;
    const materials *table;
    uint32_t seed;
    uint64_t tick;         ///< The one that is running, or that runs next.
    uint8_t phase_of[256]; ///< By material; PHASE_COUNT for air.
    /// What has been in the field since it was last empty. Work that needs anything else can be skipped.
    atomic_bool has_held[256], has_held_warmth;
    uint32_t table_revision;
    uint64_t sample;   ///< A hash of the cells of one brick that ran in the last tick, for recordings.
    uint64_t revision; ///< Rises at the end of each command.

    /// The bricks that run in this tick, in an order that depends only on where they are.
    brick_list active[ACTIVITY_COUNT];
    /// The bricks in which field_set_cell() has made, removed or changed a solid. See field_sort_reshaped().
    brick_list reshaped;
    ARRAY(kiln_material *) sheets; ///< Each holds the `before` of many of those.

    field_worker *workers;
    int worker_count;

    struct flow *flow;
    struct heat *heat;
    struct support *support;
    struct bodies *bodies;

    chunk_table regions;
    region *last_edited;
    bool regions_changed; ///< Some have come or gone since they were put in order.
    struct schedule *schedule;
    ARRAY(struct arrival) arrivals;     ///< Bricks that are yet to be unpacked, by region.
    ARRAY(struct departure) departures; ///< Chunks that are being written to the world.
    ARRAY(struct parcel) parcels;
    brick_list unlinked; ///< Arrivals and others whose `near` is yet to be filled in.
    struct stock *stock;
    size_t brick_count;
    ARRAY(kiln_world_event) events;
    size_t events_taken, events_sorted;
    _Alignas(CACHE_LINE) mutex lock; ///< For `reshaped` and `events`.
    atomic_bool out_of_memory;
} field;

static inline bool mask_has(const uint64_t mask[8], int index) {
    return mask[index >> 6] >> (index & 63) & 1;
}

/// Looks first, so that the flag stays in other cores' caches.
static inline void raise_flag(atomic_bool *flag) {
    if (!atomic_load_explicit(flag, memory_order_relaxed))
        atomic_store_explicit(flag, true, memory_order_relaxed);
}

static inline kiln_ivec3 field_position(const field_brick *in, int index) {
    return (kiln_ivec3){in->at.x * BRICK_SIDE + (index & 7), in->at.y * BRICK_SIDE + (index >> 3 & 7),
                        in->at.z * BRICK_SIDE + (index >> 6)};
}

/// One word of the mask of solids and powders.
static inline uint64_t field_blocking(const field_brick *in, int z) {
    return in->phase[KILN_PHASE_SOLID][z] | in->phase[KILN_PHASE_POWDER][z];
}

/// A brick if it is in the field, or else NULL. Safe on workers.
static inline field_brick *field_find(const field *self, kiln_ivec3 brick_at) {
    const region *in = chunk_table_find(&self->regions, key_at(block_of(brick_at, REGION_SHIFT), 0));
    return in && in->held ? in->held->bricks[index_in_block(brick_at)] : NULL;
}

/// Brings a brick into the field if need be, without waking it. The pointer lasts to the end of the tick or
/// command.
kiln_status field_load(field *self, kiln_ivec3 brick_at, field_brick **loaded);

/// A cell of the field.
typedef struct field_spot {
    field_brick *in;
    int index;
} field_spot;

/// Loads the cell's brick if need be.
static inline kiln_status field_spot_at(field *self, kiln_ivec3 at, field_spot *found) {
    found->index = index_in_block(at);
    found->in = field_find(self, block_of(at, BRICK_SHIFT));
    return found->in ? KILN_OK : field_load(self, block_of(at, BRICK_SHIFT), &found->in);
}

/// Whether a brick runs in this tick. Safe on workers.
static inline bool field_is_active(const field_brick *in, activity why) {
    return mask_has(in->region->held->active[why], in->index);
}

/// A cell with all that it carries.
typedef struct field_cell {
    kiln_material material;
    int8_t speed[3];
    int32_t channels[FIELD_CHANNELS];
} field_cell;

/// Unpainted, still, and with every default.
static inline field_cell field_new_cell(kiln_material material) {
    return (field_cell){material, {0}, {CHANNEL_DEFAULT, CHANNEL_DEFAULT, CHANNEL_DEFAULT, CHANNEL_DEFAULT}};
}

/// These are safe on workers. Where one runs out of memory a value is lost, and the step fails.
field_cell field_get_cell(const field_brick *in, int index);

/// Keeps the masks right, and wakes what touches the cell. It books nothing.
void field_set_cell(field *self, field_brick *in, int index, field_cell cell);

/// The same in two steps, for many cells of one brick: the first for each, and the second for all.
void field_change_cell(field *self, field_brick *in, int index, field_cell cell);
void field_note_changes(const field *self, field_brick *in, const uint64_t changed[8]);

/// Like field_set_cell() for every cell of a mask, which becomes new air.
void field_clear_cells(field *self, field_brick *in, const uint64_t mask[8]);

/// The same, but it wakes nothing and lists nothing in `reshaped`. The mask is not one of the brick's own.
void field_vacate_cells(field *self, field_brick *in, const uint64_t mask[8]);

/// A channel to write to, made if need be and marked as changed. NULL if memory has run out.
int32_t *field_write_channel(field *self, field_brick *in, channel which);

/// Gives every cell the default.
void field_drop_channel(field *self, field_brick *in, channel which);

/// Has a brick run from the next tick, for SLEEP_PERIOD ticks at least. Safe on workers for any brick.
void field_wake(const field_brick *in, activity why);

/// Wakes the bricks that hold or touch the cells of a mask, for motion.
void field_wake_around(const field_brick *in, const uint64_t mask[8]);

/// Only writes the cell and what it carries. Follow it with field_note_moves().
void field_put_cell(field *self, field_brick *in, int index, const field_cell *cell);

/// For a part that writes `material` itself: brings the masks up to date after the cells of `changed` were
/// moved, and wakes what touches them. No solid may be among them.
void field_note_moves(const field *self, field_brick *in, const uint64_t changed[8]);

/// The same, but it wakes nothing.
void field_note_cells(const field *self, field_brick *in, const uint64_t changed[8]);

/// Speeds to write to, made if need be and marked as changed. NULL if memory has run out.
field_motion *field_write_motion(field *self, field_brick *in);

/// Notes that a cell of one material has become one of another.
static inline void field_book(field_worker *worker, kiln_material from, kiln_material into) {
    worker->booked[from]--;
    worker->booked[into]++;
    worker->cell_changes++;
}

/// Fills in the tick. Events are put in order when the tick ends, so it is safe on workers.
void field_emit(field *self, kiln_world_event event);

/// The same for a brick in one tick, however the tick is run. Give each use a `salt` of its own.
static inline uint32_t field_random(const field *self, kiln_ivec3 at, uint32_t salt) {
    return hash_cell(hash_mix((uint32_t)self->tick ^ self->seed) + salt, at.x, at.y, at.z);
}

typedef void field_item_fn(field *self, field_worker *worker, size_t index, void *context);

/// Calls `item` for each index below `count`, on as many threads as pay if one call takes about
/// `nanoseconds`. A thread tends to get the same stretch of indices each time. Outside it, use `workers[0]`.
void field_for_each(field *self, size_t count, unsigned nanoseconds, field_item_fn *item, void *context);

/// Memory aligned to a cache line, for free(). Safe on workers. NULL, and the step fails, if there is none.
void *field_allocate(field *self, size_t size);

/// At least `size` bytes, aligned to a cache line, that last until the next call. NULL if memory has run out.
void *field_scratch(field *self, field_worker *worker, size_t size);

/// Lists a brick in `reshaped`, before its solids are changed directly. Safe on workers.
void field_note_reshaping(field *self, field_brick *in);

/// Puts `reshaped` in an order that depends only on where the bricks are.
void field_sort_reshaped(field *self);

/// Empties `reshaped`. The end of every tick and command does so too, as the list is not saved.
void field_clear_reshaped(field *self);

/// Wakes the bricks that hold or touch the cells of a box, whether or not they are in the field.
kiln_status field_wake_box(field *self, kiln_box box, activity why);

#endif
