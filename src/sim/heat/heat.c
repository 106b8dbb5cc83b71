#include "sim/heat/heat.h"

#include "sim/heat/plan.h"
#include "sim/lanes.h"
#include "sim/stock.h"

#include <stdlib.h>

/// About what each pass takes for a brick.
enum {
    SURVEY_NANOSECONDS = 400,
    PLAN_NANOSECONDS = 2000,
    COMMIT_NANOSECONDS = 1300,
};

static void return_spares(field *self, size_t kept) {
    heat *state = self->heat;
    for (; state->spares.count > kept; state->spares.count--)
        stock_return(self, BLOCK_VALUES, (kiln_ivec3){.z = (int32_t)state->spares.count},
                     state->spares.items[state->spares.count - 1]);
}

/// It keeps the spares of the first `kept` places.
static void free_plans(field *self, size_t kept) {
    heat *state = self->heat;
    return_spares(self, kept);
    free(state->summaries);
    free(state->plans);
    state->summaries = NULL;
    state->plans = NULL;
    state->capacity = 0;
}

void heat_destroy(field *self) {
    if (!self->heat)
        return;
    free_plans(self, 0);
    free(self->heat->spares.items);
    free(self->heat->rules);
    free(self->heat);
}

size_t heat_bytes(const field *self) {
    return self->heat->capacity * (sizeof(brick_summary) + sizeof(brick_plan));
}

kiln_status heat_learn_laws(field *self) {
    heat *state = self->heat;
    if (!state->rules && !(state->rules = calloc(1, sizeof *state->rules)))
        return FAIL_MEMORY();
    if (state->rules_revision != self->table->revision)
        laws_derive(state->rules, self->table, state->ambient);
    state->rules_revision = self->table->revision;
    return KILN_OK;
}

bool heat_is_inert(const field *self, kiln_material material) {
    const laws *rules = self->heat->rules;
    for (int other = 0; other < self->table->count; other++)
        if (rules->reaction_of[pair_index(material, (kiln_material)other)])
            return false;
    return !memchr(rules->restless, material, (size_t)rules->restless_count);
}

static kiln_status fit_plans(field *self, size_t count) {
    heat *state = self->heat;
    if (count + 2 <= state->capacity && count >= state->capacity / 4)
        return KILN_OK;
    size_t capacity = count + count / 2 + 2;
    free_plans(self, capacity);
    state->summaries = field_allocate(self, capacity * sizeof *state->summaries);
    state->plans = field_allocate(self, capacity * sizeof *state->plans);
    if (!state->summaries || !state->plans)
        return FAIL_MEMORY();
    TRY(ARRAY_RESERVE(state->spares, capacity));
    while (state->spares.count < capacity)
        state->spares.items[state->spares.count++] = NULL;
    state->capacity = capacity;
    return KILN_OK;
}

/// A bit for each run of BYTE_LANES cells that holds a material.
static uint32_t find_runs(const field *self, const field_brick *in, kiln_material material) {
    if (!self->has_held[material])
        return 0;
    const uint64_t *alike = in->phase[self->phase_of[material]];
    uint32_t runs = 0;
    for (int z = 0; z < 8; z++)
        for (int i = 64 * z; i < 64 * z + 64 && alike[z]; i += BYTE_LANES)
            runs |= (uint32_t)(bytes_to_bits(bytes_load(in->material + i) == bytes_all(material)) != 0)
                    << i / BYTE_LANES;
    return runs;
}

static bool has_newborn(const field_brick *in, kiln_material material, uint32_t runs) {
    const int32_t *values = in->channels[CHANNEL_TEMPERATURE];
    int32_t found = !values;
    for (; runs && values; runs &= runs - 1) {
        size_t first = (size_t)__builtin_ctz(runs) * BYTE_LANES;
#pragma GCC unroll 1
        for (size_t i = 0; i < BYTE_LANES; i++)
            found |= (values[first + i] == CHANNEL_DEFAULT) & (in->material[first + i] == material);
    }
    return found;
}

/// Writes down the temperature that new cells of a material have, so that conduction need not look it up.
static void warm_newborn(field *self, field_brick *in, kiln_material material, int32_t born_at) {
    int32_t *restrict values = field_write_channel(self, in, CHANNEL_TEMPERATURE);
    if (!values)
        return;
    for (int i = 0; i < BRICK_CELLS; i++)
        values[i] = ((values[i] == CHANNEL_DEFAULT) & (in->material[i] == material)) ? born_at : values[i];
}

static bool is_all_gas(const field_brick *in) {
    uint64_t others = 0;
    for (int phase = 0; phase < KILN_PHASE_GAS; phase++)
        for (int z = 0; z < 8; z++)
            others |= in->phase[phase][z];
    return !others;
}

/// A save cannot tell a channel of defaults from none, so nor may a tick.
static void drop_if_unused(field *self, field_brick *in, channel which) {
    if (in->channels[which] && is_all_default(in->channels[which]))
        field_drop_channel(self, in, which);
}

static void survey_brick(field *self, field_worker *worker, size_t place, void *context) {
    (void)context;
    heat *state = self->heat;
    field_brick *in = self->active[ACTIVITY_HEAT].items[place];
    prefetch(brick_ahead(self, place, 4), offsetof(field_brick, region));
    if (place + 1 < worker->until) {
        const field_brick *next = brick_ahead(self, place, 1);
        prefetch_rows(next->channels[CHANNEL_TEMPERATURE], 1 | mask_rows(next->phase[KILN_PHASE_GAS]));
    }
    brick_summary summary = {.is_gas = is_all_gas(in)};
    if (in->heat_place != place)
        in->heat_place = (uint32_t)place;
    for (int i = 0; i < state->rules->restless_count; i++) {
        kiln_material material = state->rules->restless[i];
        const material_law *law = &state->rules->of[material];
        uint32_t runs = find_runs(self, in, material);
        if (!runs)
            continue;
        summary.is_restless = true;
        summary.reacts |= law->starts_reactions;
        if (law->born_at != CHANNEL_DEFAULT && has_newborn(in, material, runs))
            warm_newborn(self, in, material, law->born_at);
    }
    drop_if_unused(self, in, CHANNEL_TEMPERATURE);
    summary.is_warm = in->channels[CHANNEL_TEMPERATURE];
    state->summaries[place] = summary;
    if (summary.is_warm || summary.is_restless)
        raise_flag(&state->has_work);
}

/// With room for what a tick of conduction can add to the temperatures that a cell may hold.
static bool law_is_always_quiet(const laws *rules, kiln_material material) {
    return law_is_quiet(rules, material, 2 * LOWEST_TEMPERATURE) &&
           law_is_quiet(rules, material, 2 * HIGHEST_TEMPERATURE);
}

static void find_unquiet(const laws *rules, const field_brick *in, const brick_plan *plan,
                         uint64_t unquiet[8]) {
    bool skips_smoke = law_is_always_quiet(rules, rules->smoke);
    for (int z = 0; z < 8; z++) {
        uint64_t matter = 0, found = 0;
        for (int phase = 0; phase < PHASE_COUNT; phase++)
            matter |= in->phase[phase][z];
        for (int i = 0; i < 64 && skips_smoke && in->phase[KILN_PHASE_GAS][z]; i += BYTE_LANES)
            matter &=
                ~((uint64_t)bytes_to_bits(bytes_load(in->material + 64 * z + i) == bytes_all(rules->smoke))
                  << i);
        for (matter &= ~plan->changing[z]; matter; matter &= matter - 1) {
            int index = z * 64 + __builtin_ctzll(matter);
            found |=
                law_is_quiet(rules, in->material[index], plan->temperature[index]) ? 0 : matter & -matter;
        }
        unquiet[z] = found;
    }
}

static void plan_cells(const field *self, const field_brick *in, brick_plan *plan) {
    const laws *rules = self->heat->rules;
    uint64_t unquiet[8];
    find_unquiet(rules, in, plan, unquiet);
    if (mask_is_empty(unquiet))
        return;
    plan->may_be_wet = is_near_liquid(in);
    uint32_t brick_dice = field_random(self, in->at, SALT_CELLS);
    FOR_EACH_BIT (index, unquiet) {
        uint32_t dice = cell_dice(brick_dice, index);
        if (!plan_phase_change(rules, in->material[index], index, dice, plan))
            plan_fire(self, in, index, dice, plan);
    }
}

/// Conduction asks for the cells, once these have come.
PREFETCHING prefetch_for_plans(const field *self, size_t place) {
    prefetch(brick_ahead(self, place, 4)->channels, sizeof(field_brick) - offsetof(field_brick, channels));
    for (int face = 0; face < FACES; face++) {
        const field_brick *beyond = brick_across(brick_ahead(self, place, 2), face);
        __builtin_prefetch(beyond->channels);
        __builtin_prefetch(beyond->phase[KILN_PHASE_LIQUID]);
    }
    prefetch(brick_ahead(self, place, 1)->phase, sizeof(uint64_t[PHASE_COUNT][8]));
    prefetch(&self->heat->plans[place + 2], offsetof(brick_plan, puffs) + CACHE_LINE);
}

static void plan_brick(field *self, field_worker *worker, size_t place, void *context) {
    (void)worker, (void)context;
    const field_brick *in = self->active[ACTIVITY_HEAT].items[place];
    brick_summary *summary = &self->heat->summaries[place];
    brick_plan *plan = &self->heat->plans[place];
    prefetch_for_plans(self, place);
    bool may_react = summary->reacts || is_near_reactions(self, in);
    if (!plan_conduction(self, in, may_react || summary->is_restless, plan))
        return;
    memset(plan->changing, 0, sizeof plan->changing);
    memset(plan->burning, 0, sizeof plan->burning);
    plan->is_expectant = false;
    plan->puff_count = 0;
    plan->puff_temperature = LOWEST_TEMPERATURE;
    if (may_react)
        plan_reactions(self, in, plan);
    plan_cells(self, in, plan);
    plan->is_calm &= mask_is_empty(plan->changing) && mask_is_empty(plan->burning);
    unsigned across = 0;
    for (int i = 0; i < plan->puff_count; i++)
        across |= 1U << plan->puffs[i].face;
    for (int face = 0; face < FACES; face++) {
        brick_summary *beyond = across >> face & 1 ? summary_of(self, brick_across(in, face)) : NULL;
        if (beyond)
            atomic_fetch_or_explicit(&beyond->puffs_from, (uint8_t)(1 << (face ^ 1)), memory_order_relaxed);
    }
    summary->has_plan = true;
}

/// Only cells that were born at another temperature need to remember that they have the ambient one.
static void let_warmth_go(field *self, field_brick *in, bool is_restless) {
    const heat *state = self->heat;
    int32_t *values = in->channels[CHANNEL_TEMPERATURE];
    bool remembers = false;
    for (int i = 0; i < BRICK_CELLS && values && is_restless; i++) {
        values[i] =
            state->rules->of[in->material[i]].born_at == CHANNEL_DEFAULT ? CHANNEL_DEFAULT : state->ambient;
        remembers |= values[i] != CHANNEL_DEFAULT;
    }
    if (!remembers)
        field_drop_channel(self, in, CHANNEL_TEMPERATURE);
}

static void carry_out(field *self, field_worker *worker, field_brick *in, const brick_summary *summary,
                      brick_plan *plan, uint64_t changed[8]) {
    if (!plan->is_calm || plan->is_expectant)
        field_wake(in, ACTIVITY_HEAT);
    if (plan->is_calm) {
        let_warmth_go(self, in, summary->is_restless);
        return;
    }
    int32_t *values = field_write_channel(self, in, CHANNEL_TEMPERATURE);
    in->channels[CHANNEL_TEMPERATURE] = plan->temperature;
    self->heat->spares.items[in->heat_place] = values;
    if (!mask_is_empty(plan->burning))
        burn_fuel(self, in, plan);
    FOR_EACH_BIT (index, plan->changing) {
        transmute(self, worker, in, index, plan->into[index], changed);
    }
    if (!mask_is_empty(plan->burning) && !mask_is_empty(plan->changing))
        drop_if_unused(self, in, CHANNEL_FUEL);
    release_puffs(self, worker, in, plan, FACE_NONE, changed);
}

PREFETCHING prefetch_for_commits(const field *self, const field_worker *worker, size_t place) {
    const heat *state = self->heat;
    const uint64_t *burning = state->plans[place + 1].burning;
    if (place + 1 < worker->until && state->summaries[place + 1].has_plan && !mask_is_empty(burning)) {
        const field_brick *next = brick_ahead(self, place, 1);
        prefetch_rows(next->channels[CHANNEL_FUEL], mask_rows(burning));
        prefetch(next->material, sizeof next->material);
    }
    prefetch_header(brick_ahead(self, place, 2));
    prefetch(&state->plans[place + 2], offsetof(brick_plan, puffs) + CACHE_LINE);
}

static void commit_brick(field *self, field_worker *worker, size_t place, void *context) {
    (void)context;
    heat *state = self->heat;
    field_brick *in = self->active[ACTIVITY_HEAT].items[place];
    prefetch_for_commits(self, worker, place);
    if (!state->summaries[place].has_plan)
        return;
    uint64_t changed[8] = {0};
    carry_out(self, worker, in, &state->summaries[place], &state->plans[place], changed);
    for (unsigned faces = state->summaries[place].puffs_from; faces; faces &= faces - 1) {
        int face = __builtin_ctz(faces);
        release_puffs(self, worker, in, &state->plans[brick_across(in, face)->heat_place], face ^ 1, changed);
    }
    if (!mask_is_empty(changed))
        field_note_changes(self, in, changed);
}

static bool may_have_work(const field *self) {
    const laws *rules = self->heat->rules;
    bool found = self->has_held_warmth;
    for (int i = 0; i < rules->restless_count; i++)
        found |= self->has_held[rules->restless[i]];
    return found;
}

kiln_status heat_tick(field *self) {
    heat *state = self->heat;
    size_t count = self->active[ACTIVITY_HEAT].count;
    if (count == 0) {
        if (state->plans || state->spares.count > 0)
            free_plans(self, 0);
        return KILN_OK;
    }
    TRY(heat_learn_laws(self));
    if (!may_have_work(self))
        return KILN_OK;
    TRY(fit_plans(self, count));
    state->has_work = false;
    field_for_each(self, count, SURVEY_NANOSECONDS, survey_brick, NULL);
    if (state->has_work) {
        field_for_each(self, count, PLAN_NANOSECONDS, plan_brick, NULL);
        field_for_each(self, count, COMMIT_NANOSECONDS, commit_brick, NULL);
    }
    return KILN_OK;
}
