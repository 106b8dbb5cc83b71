/// Heat crosses each face in whole parcels. A parcel cools one cell by the other's capacity and warms the
/// other by the first's, so the heat lost and the heat gained are the same number.
#include "sim/heat/few_links.h"
#include "sim/heat/plan.h"
#include "sim/stock.h"

#include <stdlib.h>

// Clang refuses to flatten a function that has clones, and one is chosen before ThreadSanitizer has started.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define WIDEST_VECTORS __attribute__((flatten, target_clones("arch=x86-64-v4", "avx2", "default")))
#else
#define WIDEST_VECTORS __attribute__((flatten))
#endif

enum {
    FACE_CELLS = BRICK_SIDE * BRICK_SIDE,
    PADDED_CELLS = BRICK_CELLS + FACE_CELLS,
    /// Differences are taken in quarters of a degree, so that their products with rates fit.
    COARSE_SHIFT = 6,
    PARCEL_SHIFT = LINK_RATE_SHIFT - COARSE_SHIFT,
    /// The 65,536ths of its warmth that a cell loses in a tick, to what is not simulated: wind and radiation.
    GAS_FADING = 1365,
    FADING = 16,
    /// Fire heats the fuel above it this many times as fast as the fuel beside it.
    CLIMBING = 3,
    /// Less warmth than this is let go.
    GAS_TOLERANCE = 12 * DEGREE,
    TOLERANCE = DEGREE,
};

typedef struct conditions {
    few_links *links;
    int32_t ambient;
    /// Rounds parcels up in just the share of ticks that makes the mean right. Both bricks at a face agree.
    int32_t dither;
    int32_t gas_fading, fading, least_fading, gas_tolerance, tolerance;
} conditions;

static conditions conditions_of(const field *self, few_links *links) {
    const heat *state = self->heat;
    int32_t cools = state->cooling > 0;
    links->all = state->rules->links;
    links->count = 0;
    return (conditions){.links = links,
                        .ambient = state->ambient,
                        .dither = (int32_t)((uint32_t)self->tick * 0x9E3779B9U >> (32 - PARCEL_SHIFT)),
                        .gas_fading = GAS_FADING * state->cooling / 256,
                        .fading = FADING * state->cooling / 256,
                        .least_fading = cools,
                        .gas_tolerance = GAS_TOLERANCE * cools,
                        .tolerance = TOLERANCE * cools};
}

/// From the cell at `a` to the one at `b`, which is next along `axis`.
static inline int32_t parcels_through(const conditions *now, uint32_t link, int axis, int32_t a, int32_t b) {
    int32_t difference = (a >> COARSE_SHIFT) - (b >> COARSE_SHIFT);
    int32_t factor = link_part(link, LINK_FACTOR), rising = axis == 1 && difference > 0 ? factor : 1;
    int32_t radiating = MAX(a, b) > RADIANT ? factor : 1;
    if (axis == 1)
        radiating = ((radiating > 1) & (difference > 0)) ? radiating * CLIMBING : radiating;
    int32_t rate = link_rate(link) * (link_part(link, LINK_FIRST) == GAS_CAPACITY ? rising : radiating);
    return (difference * rate + now->dither) >> PARCEL_SHIFT;
}

/// The same between gases, which needs no table. `either` is the bits of both materials.
static inline int32_t parcels_in_gas(const conditions *now, int32_t either, int axis, int32_t a, int32_t b) {
    int32_t difference = (a >> COARSE_SHIFT) - (b >> COARSE_SHIFT);
    int32_t rate =
        ((axis == 1) & (difference > 0) & (either == KILN_AIR)) ? GAS_RATE * RISING_AIR_FACTOR : GAS_RATE;
    return (difference * rate + now->dither) >> PARCEL_SHIFT;
}

/// Positive for a cell that is too far from the ambient temperature to be let go.
static inline int32_t past_tolerance(const conditions *now, int32_t temperature, int32_t capacity) {
    return abs(temperature - now->ambient) - (capacity == GAS_CAPACITY ? now->gas_tolerance : now->tolerance);
}

/// A brick's cells, followed by a layer that lets loops run past them.
typedef struct slab {
    _Alignas(CACHE_LINE) int32_t temperature[PADDED_CELLS];
    kiln_material material[PADDED_CELLS];
    int32_t capacity[BRICK_CELLS]; ///< Left out if all is gas.
    bool is_gas;
} slab;

static inline void read_slab(const conditions *now, const field_brick *in, slab *cells) {
    const int32_t *values = in->channels[CHANNEL_TEMPERATURE];
    if (values)
        for (int i = 0; i < BRICK_CELLS; i++)
            cells->temperature[i] = temperature_or(values[i], now->ambient);
    for (int i = values ? BRICK_CELLS : 0; i < PADDED_CELLS; i++)
        cells->temperature[i] = now->ambient;
    memcpy(cells->material, in->material, BRICK_CELLS);
    memset(cells->material + BRICK_CELLS, KILN_AIR, FACE_CELLS);
}

typedef struct face_cells {
    _Alignas(CACHE_LINE) int32_t temperature[FACE_CELLS];
    kiln_material material[FACE_CELLS];
} face_cells;

/// A cell of the face whose coordinate on `axis` is `along`.
static inline int face_index(int axis, int along, int row, int column) {
    return axis == 0   ? brick_index(along, column, row)
           : axis == 1 ? brick_index(column, along, row)
                       : brick_index(column, row, along);
}

static inline void read_face(const conditions *now, const field_brick *in, int axis, int along,
                             face_cells *face) {
    const int32_t *values = in->channels[CHANNEL_TEMPERATURE];
    for (int i = 0; i < FACE_CELLS && axis == 0; i++) {
        uint64_t row;
        memcpy(&row, in->material + BRICK_SIDE * i, sizeof row);
        face->material[i] = (kiln_material)(row >> 8 * along);
    }
    for (int row = 0; row < BRICK_SIDE && axis != 0; row++)
        memcpy(face->material + row * BRICK_SIDE, in->material + face_index(axis, along, row, 0), BRICK_SIDE);
    if (!values) {
        for (int i = 0; i < FACE_CELLS; i++)
            face->temperature[i] = now->ambient;
        return;
    }
    for (int row = 0; row < BRICK_SIDE; row++)
        for (int column = 0; column < BRICK_SIDE; column++)
            face->temperature[row * BRICK_SIDE + column] = values[face_index(axis, along, row, column)];
    for (int i = 0; i < FACE_CELLS; i++)
        face->temperature[i] = temperature_or(face->temperature[i], now->ambient);
}

/// What read_face() reads.
PREFETCHING prefetch_face(const field_brick *in, int axis, int along) {
    const int32_t *values = in->channels[CHANNEL_TEMPERATURE];
    if (axis == 0) {
        prefetch(in->material, sizeof in->material);
        prefetch_channel(values);
        return;
    }
    for (int row = 0; row < BRICK_SIDE; row += axis) {
        int first = face_index(axis, along, row, 0);
        prefetch(in->material + first, 1);
        prefetch(values ? values + first : NULL, 1);
    }
}

/// For the next brick. The one across its low x is mostly this one, and the one across its high x comes next.
PREFETCHING prefetch_across(const field *self, const field_brick *in, int face) {
    const field_brick *next = brick_ahead(self, in->heat_place, 1), *beyond = brick_across(next, face);
    if (face == 0 && brick_across(in, 1) != next)
        prefetch_face(next, 0, 0);
    if (beyond != in && summary_of(self, beyond))
        prefetch_face(beyond, face >> 1, face & 1 ? 0 : BRICK_SIDE - 1);
}

static inline void look_up_links(const conditions *now, const kiln_material *first,
                                 const kiln_material *second, int count, uint32_t *restrict links) {
    if (has_64_lanes() && few_links_look_up(now->links, first, second, count, links))
        return;
    const uint32_t *all = now->links->all;
    uint16_t pairs[BRICK_CELLS];
    for (int i = 0; i < count; i++)
        pairs[i] = (uint16_t)pair_index(first[i], second[i]);
#pragma GCC unroll 8
    for (int i = 0; i < count; i++)
        links[i] = all[pairs[i]];
}

/// Gives what the cells of `own` gain from those of `other`, and whether any of those is warm.
static inline bool exchange_at_face(const conditions *now, int face, bool is_gas, const face_cells *own,
                                    const face_cells *other, int32_t *restrict gains) {
    int axis = face >> 1, sign = face & 1 ? -1 : 1;
    const face_cells *low = face & 1 ? own : other, *high = face & 1 ? other : own;
    int32_t warmest = 0;
    if (is_gas) {
        for (int i = 0; i < FACE_CELLS; i++) {
            gains[i] = sign * parcels_in_gas(now, low->material[i] | high->material[i], axis,
                                             low->temperature[i], high->temperature[i]);
            warmest = MAX(warmest, past_tolerance(now, other->temperature[i], GAS_CAPACITY));
        }
        return warmest > 0;
    }
    uint32_t links[FACE_CELLS];
    look_up_links(now, low->material, high->material, FACE_CELLS, links);
    for (int i = 0; i < FACE_CELLS; i++) {
        int32_t capacity = link_part(links[i], face & 1 ? LINK_SECOND : LINK_FIRST);
        gains[i] =
            sign * capacity * parcels_through(now, links[i], axis, low->temperature[i], high->temperature[i]);
        warmest = MAX(warmest, past_tolerance(now, other->temperature[i], capacity));
    }
    return warmest > 0;
}

static inline bool face_is_warm(const conditions *now, const laws *rules, const face_cells *face) {
    int32_t farthest = 0;
    for (int i = 0; i < FACE_CELLS; i++)
        farthest = MAX(farthest, abs(face->temperature[i] - now->ambient));
    if (farthest <= now->tolerance || farthest > now->gas_tolerance)
        return farthest > now->tolerance;
    for (int i = 0; i < FACE_CELLS; i++)
        if (past_tolerance(now, face->temperature[i], rules->of[face->material[i]].capacity) > 0)
            return true;
    return false;
}

/// A neighbour that is not running takes no heat until it has been woken. Returns whether the neighbour is
/// warm.
static inline bool conduct_across(const field *self, const conditions *now, const field_brick *in, int face,
                                  bool is_gas, int32_t *restrict gains) {
    const field_brick *neighbour = brick_across(in, face);
    const brick_summary *beyond = summary_of(self, neighbour);
    int axis = face >> 1, along = face & 1 ? BRICK_SIDE - 1 : 0;
    if (!in->channels[CHANNEL_TEMPERATURE] && !(beyond && beyond->is_warm))
        return false;
    face_cells own, other;
    read_face(now, in, axis, along, &own);
    if (!beyond) {
        if (face_is_warm(now, self->heat->rules, &own))
            field_wake(neighbour, ACTIVITY_HEAT);
        return false;
    }
    _Alignas(CACHE_LINE) int32_t gained[FACE_CELLS];
    read_face(now, neighbour, axis, BRICK_SIDE - 1 - along, &other);
    bool is_warm = exchange_at_face(now, face, is_gas && beyond->is_gas, &own, &other, gained);
    for (int row = 0; row < BRICK_SIDE; row++)
        for (int column = 0; column < BRICK_SIDE; column++)
            gains[face_index(axis, along, row, column)] += gained[row * BRICK_SIDE + column];
    return is_warm;
}

static inline void conduct_within(const conditions *now, slab *cells, int axis, int32_t *restrict gains) {
    const int shift = axis * BRICK_SHIFT, stride = 1 << shift, last = 7 << shift;
    const int32_t *near = cells->temperature, *far = near + stride;
    _Alignas(CACHE_LINE) int32_t received[PADDED_CELLS];
    int32_t *passed = received + FACE_CELLS;
    memset(received, 0, FACE_CELLS * sizeof *received);
    if (cells->is_gas) {
        for (int i = 0; i < BRICK_CELLS; i++)
            passed[i] =
                -((i & last) != last) &
                parcels_in_gas(now, cells->material[i] | cells->material[i + stride], axis, near[i], far[i]);
        for (int i = 0; i < BRICK_CELLS; i++)
            gains[i] += passed[i - stride] - passed[i];
        return;
    }
    _Alignas(CACHE_LINE) uint32_t links[BRICK_CELLS];
    look_up_links(now, cells->material, cells->material + stride, BRICK_CELLS, links);
    for (int i = 0; i < BRICK_CELLS; i++) {
        int32_t parcels = -((i & last) != last) & parcels_through(now, links[i], axis, near[i], far[i]);
        int32_t capacity = link_part(links[i], LINK_FIRST);
        gains[i] -= parcels * link_part(links[i], LINK_SECOND);
        passed[i] = parcels * capacity;
        if (axis == 0)
            cells->capacity[i] = capacity;
    }
    for (int i = 0; i < BRICK_CELLS; i++)
        gains[i] += passed[i - stride];
}

/// Gives the new temperatures, and returns whether any is warm.
static inline bool fade(const conditions *now, const slab *cells, bool is_gas, const int32_t *gains,
                        int32_t *restrict next) {
    int32_t warmest = 0;
    for (int i = 0; i < BRICK_CELLS; i++) {
        int32_t capacity = is_gas ? GAS_CAPACITY : cells->capacity[i];
        int32_t warmth = cells->temperature[i] + gains[i] - now->ambient, size = abs(warmth);
        int32_t lost = (((size >> 4) * (capacity == GAS_CAPACITY ? now->gas_fading : now->fading)) >> 12) +
                       now->least_fading;
        size = MAX(size - lost, 0);
        next[i] = now->ambient + (warmth < 0 ? -size : size);
        warmest = MAX(warmest, size - (capacity == GAS_CAPACITY ? now->gas_tolerance : now->tolerance));
    }
    return warmest > 0;
}

WIDEST_VECTORS static bool conduct(const field *self, const field_brick *in, bool needed, brick_plan *plan) {
    few_links links;
    const conditions now = conditions_of(self, &links);
    _Alignas(CACHE_LINE) int32_t gains[BRICK_CELLS] = {0};
    slab cells;
    cells.is_gas = summary_of(self, in)->is_gas;
    bool is_warm = false;
#pragma GCC unroll 6
    for (int face = 0; face < FACES; face++) {
        prefetch_across(self, in, face);
        is_warm |= conduct_across(self, &now, in, face, cells.is_gas, gains);
    }
    if (!is_warm && !needed && !in->channels[CHANNEL_TEMPERATURE])
        return false;
    prefetch_channel(plan->temperature);
    read_slab(&now, in, &cells);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++)
        conduct_within(&now, &cells, axis, gains);
    is_warm |= cells.is_gas ? fade(&now, &cells, true, gains, plan->temperature)
                            : fade(&now, &cells, false, gains, plan->temperature);
    plan->is_calm = !is_warm;
    return true;
}

bool plan_conduction(field *self, const field_brick *in, bool needed, brick_plan *plan) {
    bool has_warmth = needed || in->channels[CHANNEL_TEMPERATURE];
    for (int face = 0; face < FACES && !has_warmth; face++) {
        const brick_summary *beyond = summary_of(self, brick_across(in, face));
        has_warmth = beyond && beyond->is_warm;
    }
    if (!has_warmth)
        return false;
    int32_t **spare = &self->heat->spares.items[in->heat_place];
    if (!*spare)
        *spare = stock_take(self, BLOCK_VALUES, in->at);
    plan->temperature = *spare;
    return plan->temperature && conduct(self, in, needed, plan);
}
