/// What the parts of heat share. Each running brick first makes a plan, reading itself and its neighbours as
/// they were; then all carry theirs out, each changing only itself. So no order of bricks shows.
#ifndef KILN_SIM_HEAT_PLAN_H
#define KILN_SIM_HEAT_PLAN_H

#include "sim/heat/laws.h"
#include "sim/masks.h"
#include "sim/prefetch.h"

/// Faces are numbered twice the axis, and one more for the higher side.
enum {
    FACES = 6,
    FACE_BELOW = 2,
    FACE_ABOVE = 3,
    FACE_NONE = FACES,
};

/// Salts of field_random().
enum {
    SALT_CELLS = 0x4EA70001,
    SALT_PAIRS,
};

/// What a brick holds, as its neighbours need to know it.
typedef struct brick_summary {
    bool is_warm;     ///< It has temperatures, in which the default can only mean the ambient one.
    bool is_restless; ///< It holds one of `laws.restless`.
    bool reacts;      ///< It holds a material that starts reactions.
    bool is_gas;      ///< It holds nothing but air and other gases.
    bool has_plan;
    _Atomic uint8_t puffs_from; ///< A bit for each face across which a neighbour's plan sends it gas.
} brick_summary;

/// A cell of flame or smoke that a fire gives off.
typedef struct puff {
    uint16_t index : 9; ///< In the brick across `face`.
    uint16_t face : 3;
    uint16_t is_smoke : 1;
} puff;

typedef struct brick_plan {
    _Alignas(CACHE_LINE) int32_t *temperature;
    uint64_t changing[8], burning[8];
    bool is_calm; ///< It and the cells around it are so near the ambient temperature that it can take that.
    bool is_expectant; ///< It holds a pair that may yet react.
    bool may_be_wet;
    int32_t puff_temperature;
    int puff_count;
    puff puffs[BRICK_CELLS];
    kiln_material into[BRICK_CELLS]; ///< For the cells of `changing`.
} brick_plan;

typedef struct heat {
    int32_t ambient;
    int32_t cooling; ///< In 256ths.
    laws *rules;     ///< NULL until they are needed.
    uint32_t rules_revision;
    /// Both go by the place of a brick in the list of those that run.
    brick_summary *summaries;
    brick_plan *plans;
    /// So do the plans' temperatures, which change places with the bricks'. Each is NULL until it is needed.
    ARRAY(int32_t *) spares;
    size_t capacity;
    atomic_bool has_work;
} heat;

static inline field_brick *brick_across(const field_brick *in, int face) {
    return in->near[near_face(face >> 1, (face & 1) * 2 - 1)];
}

/// The brick that is so many places further on, or the last. A large fire does not fit in the caches, so each
/// pass asks for what it will read of the next bricks.
static inline const field_brick *brick_ahead(const field *self, size_t place, size_t by) {
    return self->active[ACTIVITY_HEAT].items[MIN(place + by, self->active[ACTIVITY_HEAT].count - 1)];
}

/// NULL unless the brick runs in this tick.
static inline brick_summary *summary_of(const field *self, const field_brick *in) {
    const brick_list *running = &self->active[ACTIVITY_HEAT];
    return in->heat_place < running->count && running->items[in->heat_place] == in
               ? &self->heat->summaries[in->heat_place]
               : NULL;
}

typedef struct cell_place {
    const field_brick *in;
    int index;
} cell_place;

static inline cell_place cell_across(const field_brick *in, int index, int face) {
    int shift = (face >> 1) * BRICK_SHIFT, along = index >> shift & 7, next = along + (face & 1) * 2 - 1;
    return (cell_place){next & ~7 ? brick_across(in, face) : in, index ^ (along ^ (next & 7)) << shift};
}

static inline kiln_material material_at(cell_place cell) {
    return cell.in->material[cell.index];
}

/// What a channel's value comes to. A save may hold any number.
static inline int32_t temperature_or(int32_t value, int32_t usual) {
    return value == CHANNEL_DEFAULT ? usual : CLAMP(value, LOWEST_TEMPERATURE, HIGHEST_TEMPERATURE);
}

/// That of a cell which has none of its own.
static inline int32_t usual_temperature(const heat *state, kiln_material material) {
    return temperature_or(state->rules->of[material].born_at, state->ambient);
}

static inline int32_t temperature_at(const heat *state, cell_place cell) {
    const int32_t *values = cell.in->channels[CHANNEL_TEMPERATURE];
    return temperature_or(values ? values[cell.index] : CHANNEL_DEFAULT,
                          usual_temperature(state, material_at(cell)));
}

/// `values` may be NULL.
PREFETCHING prefetch_channel(const int32_t *values) {
    prefetch(values, BRICK_CELLS * sizeof *values);
}

static inline bool is_all_default(const int32_t values[BRICK_CELLS]) {
    int32_t highest = values[0];
    for (int i = 0; i < BRICK_CELLS && values[0] == CHANNEL_DEFAULT; i++)
        highest = MAX(highest, values[i]);
    return highest == CHANNEL_DEFAULT;
}

/// Random bits for a cell, from its brick's.
static inline uint32_t cell_dice(uint32_t brick_dice, int index) {
    return hash_mix(brick_dice + (uint32_t)index);
}

static inline void plan_change(brick_plan *plan, int index, kiln_material into) {
    mask_add(plan->changing, index);
    plan->into[index] = into;
}

/// Fills in `temperature` and `is_calm`, and wakes the neighbours that heat has reached. False, with the
/// temperatures left out, if the brick is neither warm, nor being warmed, nor `needed` for another reason.
bool plan_conduction(field *self, const field_brick *in, bool needed, brick_plan *plan);

void plan_reactions(const field *self, const field_brick *in, brick_plan *plan);

/// Whether the neighbour that this tick's pairs reach into may start a reaction.
bool is_near_reactions(const field *self, const field_brick *in);

bool is_near_liquid(const field_brick *in);

/// For a cell that is not quiet. Each may change its planned temperature.
bool plan_phase_change(const laws *rules, kiln_material material, int index, uint32_t dice, brick_plan *plan);
void plan_fire(const field *self, const field_brick *in, int index, uint32_t dice, brick_plan *plan);

/// Uses up fuel, and adds the cells that burn out to the plan's changes.
void burn_fuel(field *self, field_brick *in, brick_plan *plan);

/// Makes the puffs of a plan that are bound across `face`, which leads to this brick. This and the next add
/// to `changed`, for field_note_changes().
void release_puffs(field *self, field_worker *worker, field_brick *in, const brick_plan *plan, int face,
                   uint64_t changed[8]);

/// Turns a cell into another material, unpainted but as warm as it was, and books that.
void transmute(field *self, field_worker *worker, field_brick *in, int index, kiln_material into,
               uint64_t changed[8]);

#endif
