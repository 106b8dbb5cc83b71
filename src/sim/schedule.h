/// Which bricks are awake, and which of those a tick runs.
#ifndef KILN_SIM_SCHEDULE_H
#define KILN_SIM_SCHEDULE_H

#include "sim/backlog.h"

/// A brick is awake while it is in either mask. Every SLEEP_PERIOD ticks `woken` becomes `lingering`.
typedef struct wakefulness {
    _Atomic uint64_t woken[ACTIVITY_COUNT][8];
    uint64_t lingering[ACTIVITY_COUNT][8];
} wakefulness;

typedef struct turn {
    region *of;
    uint64_t distance; ///< Squared, from the nearest anchor.
} turn;

typedef struct schedule {
    int budget;
    uint64_t anchored;                    ///< A bit for each anchor that is set.
    kiln_ivec3 anchors[KILN_MAX_ANCHORS]; ///< In bricks.

    ARRAY(turn) order; ///< Every region, by place.
    ARRAY(turn) queue; ///< The same by distance, while more is awake than the budget allows.
    bool queue_is_current;
    backlog parked;
    size_t waiting;
    uint64_t brick_updates;

    ARRAY(turn) amended; ///< Those opened since field_start_amending(), while there is an allowance.
    size_t allowance;    ///< How many more of them may be saved before it pays to save all again.
} schedule;

/// Sets `self->schedule`, which must be destroyed even if this fails.
kiln_status schedule_create(field *self);
void schedule_destroy(schedule *plan);

/// Chooses this tick's bricks, brings them and their neighbours into the field, and lists them.
kiln_status schedule_tick(field *self);

/// Ends a tick.
void schedule_sleep(field *self);

/// Puts every region in `order`, those of the backlog too, and turns their `disturbed` into woken bricks.
kiln_status schedule_gather_all(field *self);

/// Turns the `disturbed` of each region in `amended` into woken bricks.
kiln_status schedule_gather_amended(field *self);

/// Moves a region that holds no bricks to the backlog, if it waits. Returns whether it may now be dropped.
bool schedule_park(schedule *plan, region *in);

/// NULL removes it.
void schedule_set_anchor(schedule *plan, int index, const kiln_vec3 *position);

size_t region_count_awake(const region *in);

#endif
