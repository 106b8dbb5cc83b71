#include "sim/flow/flow.h"

#include "sim/amount.h"
#include "sim/flow/pencil.h"
#include "sim/flow/pressure.h"
#include "sim/masks.h"
#include "sim/prefetch.h"

#include <limits.h>
#include <stdlib.h>

enum {
    SALT_THINNING = 0x7417,
    /// A gas loses its amount in a few large steps at random, so that cells of one age do not end together.
    THINNING_ODDS = 8,
};

void flow_destroy(flow *state) {
    if (!state)
        return;
    pressure_destroy(state->pressure);
    free(state->heads.items);
    free(state);
}

/// How many distinct densities of gases, or of liquids and powders, are from `low` up to `high`.
static int count_densities(const materials *table, bool of_gases, float low, float high) {
    int count = 0;
    for (;; count++) {
        float next = high;
        for (int i = 0; i < table->count; i++) {
            const kiln_material_desc *other = &table->entries[i];
            bool is_heavy = other->phase == KILN_PHASE_LIQUID || other->phase == KILN_PHASE_POWDER;
            if ((of_gases ? other->phase == KILN_PHASE_GAS : is_heavy) && other->density >= low)
                next = MIN(next, other->density);
        }
        if (next >= high)
            return MIN(count, 61);
        low = nextafterf(next, INFINITY);
    }
}

static int weight_of(const materials *table, const kiln_material_desc *desc) {
    float air = table->entries[KILN_AIR].density;
    if (desc->fixed || desc->phase == KILN_PHASE_SOLID || desc->phase == KILN_PHASE_FOLIAGE)
        return WEIGHT_FIXED;
    if (desc->phase != KILN_PHASE_GAS)
        return 2 + 2 * count_densities(table, false, 0, desc->density) + (desc->phase == KILN_PHASE_POWDER);
    if (desc == &table->entries[KILN_AIR])
        return WEIGHT_AIR;
    return desc->density <= air ? WEIGHT_AIR - 1 - count_densities(table, true, desc->density, air)
                                : WEIGHT_AIR + count_densities(table, true, air, desc->density);
}

/// Only operations that every machine rounds alike.
static int pace_for(const kiln_material_desc *desc, double air) {
    if (desc->phase == KILN_PHASE_GAS)
        return (int)CLAMP(112 * sqrt(fabs(air - desc->density) / MAX(air, desc->density)) *
                              MAX(fabs(air - desc->density) / MAX(air, desc->density), 0.4),
                          4, 120);
    if (desc->phase == KILN_PHASE_POWDER)
        return (int)CLAMP(56.0 * desc->friction, 4, 100);
    double root = sqrt(sqrt(MAX(desc->viscosity, 1.0)));
    return (int)CLAMP(INT8_MAX / (root * sqrt(root)), 1, INT8_MAX);
}

static kiln_status learn_materials(field *self) {
    if (!self->flow) {
        self->flow = calloc(1, sizeof *self->flow);
        if (!self->flow)
            return FAIL_MEMORY();
        self->flow->run_strips = strips_runner(INT_MAX);
        for (uint32_t i = 0; i < sizeof self->flow->noise; i++)
            self->flow->noise[i] = (int8_t)(hash_mix(i + 1) >> 25);
    }
    flow *rules = self->flow;
    const materials *table = self->table;
    if (rules->revision == table->revision)
        return KILN_OK;
    rules->revision = table->revision;
    rules->count = table->count;
    for (int i = 0; i < table->count; i++) {
        const kiln_material_desc *desc = &table->entries[i];
        double periods = (double)desc->lifetime * KILN_TICKS_PER_SECOND / FLOW_PERIOD;
        rules->weight[i] = (int8_t)weight_of(table, desc);
        rules->pace[i] = (int8_t)pace_for(desc, table->entries[KILN_AIR].density);
        rules->thinning[i] = periods > 0 ? (int32_t)CLAMP(AMOUNT_FULL / periods, 1, AMOUNT_FULL) : 0;
    }
    return KILN_OK;
}

static void thin_gases(field *self, field_worker *worker, size_t item, void *context) {
    (void)context;
    field_brick *in = self->active[ACTIVITY_HEAT].items[item];
    prefetch(self->active[ACTIVITY_HEAT].items[MIN(item + 1, self->active[ACTIVITY_HEAT].count - 1)],
             offsetof(field_brick, near));
    prefetch_rows(in->channels[CHANNEL_AMOUNT], mask_rows(in->phase[KILN_PHASE_GAS]));
    uint32_t seed = field_random(self, in->at, SALT_THINNING);
    uint64_t gone[8] = {0};
    int32_t *amounts = NULL;
    FOR_EACH_BIT (index, in->phase[KILN_PHASE_GAS]) {
        int32_t loss = self->flow->thinning[in->material[index]];
        if (loss == 0 || (!amounts && !(amounts = field_write_channel(self, in, CHANNEL_AMOUNT))))
            continue;
        bool is_brief = loss > AMOUNT_FULL / (2 * THINNING_ODDS);
        if (!is_brief && hash_mix(seed + (uint32_t)index) % THINNING_ODDS != 0)
            continue;
        int32_t left =
            amounts[index] == CHANNEL_DEFAULT ? AMOUNT_FULL : CLAMP(amounts[index], 0, AMOUNT_FULL);
        loss *= is_brief ? 1 : THINNING_ODDS;
        amounts[index] = left - loss;
        if (amounts[index] <= loss / 2) {
            mask_add(gone, index);
            field_book(worker, in->material[index], KILN_AIR);
        }
    }
    field_clear_cells(self, in, gone);
    if (amounts)
        field_wake(in, ACTIVITY_HEAT);
}

static bool may_thin(const field *self) {
    bool found = false;
    for (int i = 0; i < self->flow->count; i++)
        found |= self->flow->thinning[i] > 0 && self->has_held[i];
    return found;
}

kiln_status flow_tick(field *self) {
    if (self->active[ACTIVITY_HEAT].count == 0)
        return KILN_OK;
    TRY(learn_materials(self));
    if (self->tick % FLOW_PERIOD == 1 && may_thin(self))
        field_for_each(self, self->active[ACTIVITY_HEAT].count, 600, thin_gases, NULL);
    // Neither level axis always goes first, or heaps would lean.
    int first = self->tick % 2 ? 0 : 2;
    TRY(pencils_run(self, 1));
    TRY(pencils_run(self, first));
    TRY(pencils_run(self, 2 - first));
    return self->tick % FLOW_PERIOD == FLOW_PERIOD - 1 ? pressure_act(self) : KILN_OK;
}
