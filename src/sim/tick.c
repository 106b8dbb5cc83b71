#include "sim/tick.h"

#include "sim/bodies/bodies.h"
#include "sim/events.h"
#include "sim/flow/flow.h"
#include "sim/heat/heat.h"
#include "sim/masks.h"
#include "sim/residence.h"
#include "sim/schedule.h"
#include "sim/stock.h"
#include "sim/support/support.h"

#include <stdlib.h>

/// Bricks that are no longer needed leave the field this often, in ticks.
enum {
    RELEASE_PERIOD = 32
};

kiln_status field_create(world *cells, field **created) {
    field *made = aligned_alloc(CACHE_LINE, sizeof *made);
    if (!made)
        return FAIL_MEMORY();
    memset(made, 0, sizeof *made);
    made->cells = cells;
    made->table = cells->materials;
    made->seed = hash_mix(terrain_identify(cells->generator).seed);
    mutex_init(&made->lock);
    int count = MIN(jobs_thread_count(cells->workers), FIELD_MAX_WORKERS);
    made->workers = field_allocate(made, (size_t)count * sizeof *made->workers);
    for (; made->workers && made->worker_count < count; made->worker_count++)
        made->workers[made->worker_count] = (field_worker){.index = made->worker_count};
    if (!made->workers || schedule_create(made) != KILN_OK || stock_create(made) != KILN_OK ||
        chunk_table_init(&made->regions) != KILN_OK || heat_create(made) != KILN_OK ||
        support_create(made) != KILN_OK) {
        field_destroy(made);
        return FAIL_MEMORY();
    }
    *created = made;
    return KILN_OK;
}

void field_destroy(field *self) {
    if (!self)
        return;
    field_clear_reshaped(self);
    heat_destroy(self);
    flow_destroy(self->flow);
    bodies_destroy(self->bodies);
    support_destroy(self);
    chunk_table_free(&self->regions, region_drop, self);
    stock_destroy(self);
    for (int i = 0; i < self->worker_count; i++)
        free(self->workers[i].scratch);
    for (int why = 0; why < ACTIVITY_COUNT; why++)
        free(self->active[why].items);
    schedule_destroy(self->schedule);
    free(self->workers);
    free(self->reshaped.items);
    free(self->sheets.items);
    free(self->arrivals.items);
    free(self->unlinked.items);
    free(self->departures.items);
    free(self->parcels.items);
    free(self->events.items);
    mutex_destroy(&self->lock);
    free(self);
}

kiln_status field_begin(field *self) {
    self->out_of_memory = false;
    if (self->table_revision == self->table->revision)
        return KILN_OK;
    self->table_revision = self->table->revision;
    for (int i = 0; i < self->table->count; i++)
        self->phase_of[i] = (uint8_t)(i == KILN_AIR ? PHASE_COUNT : self->table->entries[i].phase);
    for (chunk_node *node = self->regions.oldest; node; node = node->newer) {
        region_bricks *held = ((region *)node)->held;
        if (held)
            FOR_EACH_BIT (index, held->present) {
                field_find_phases(self, held->bricks[index]);
                held->bricks[index]->has_stale_pools = true;
            }
    }
    return KILN_OK;
}

static kiln_status run_parts(field *self) {
    TRY(schedule_tick(self));
    TRY(heat_tick(self));
    if (self->out_of_memory)
        return FAIL_MEMORY();
    TRY(flow_tick(self));
    TRY(support_tick(self));
    TRY(bodies_tick(self));
    TRY(support_note_landings(self));
    return self->out_of_memory ? FAIL_MEMORY() : KILN_OK;
}

kiln_status field_tick(field *self) {
    kiln_status status = run_parts(self);
    field_clear_reshaped(self);
    field_settle_events(self);
    if (status == KILN_OK && self->tick % RELEASE_PERIOD == RELEASE_PERIOD - 1 && self->regions.count > 0)
        status = field_release_idle(self);
    schedule_sleep(self);
    self->tick++;
    return status;
}

kiln_status field_end(field *self) {
    self->revision++;
    self->out_of_memory |= support_note_command(self) != KILN_OK;
    field_clear_reshaped(self);
    field_settle_events(self);
    TRY(field_write_back(self, 1));
    return self->out_of_memory ? FAIL_MEMORY() : KILN_OK;
}

kiln_simulation_stats field_stats(field *self) {
    kiln_simulation_stats stats = {.tick = self->tick,
                                   .awake_bricks = support_count_due(self) + self->schedule->parked.bricks,
                                   .waiting_bricks = self->schedule->waiting,
                                   .bodies = bodies_count(self->bodies),
                                   .budget = self->schedule->budget,
                                   .brick_updates = self->schedule->brick_updates,
                                   .bytes = self->regions.bytes + stock_bytes(self) +
                                            backlog_bytes(&self->schedule->parked) + heat_bytes(self)};
    for (int i = 0; i < self->worker_count; i++)
        stats.cell_changes += self->workers[i].cell_changes;
    for (const chunk_node *node = self->regions.oldest; node; node = node->newer) {
        const region *in = (const region *)node;
        stats.awake_bricks += region_count_awake(in);
        stats.bytes += (in->awake ? sizeof *in->awake : 0) + (in->held ? sizeof *in->held : 0);
    }
    return stats;
}
