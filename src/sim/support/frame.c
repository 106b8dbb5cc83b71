#include "sim/support/frame.h"

#include <stdlib.h>

enum {
    JOIN_NANOSECONDS = 2000,
    NUMBER_NANOSECONDS = 30,
    FILL_NANOSECONDS = 300,
};

typedef struct framing {
    frame *made;
    const lots *land;
    lot *const *members;
} framing;

void frame_dismantle(frame *self) {
    free(self->nodes.items);
    free(self->targets.items);
    free(self->ways.items);
    free(self->first_nodes.items);
    free(self->first_targets.items);
}

kiln_status node_list_fill(node_list *list, size_t count, int32_t value) {
    TRY(ARRAY_RESERVE(*list, count));
    for (list->count = 0; list->count < count; list->count++)
        list->items[list->count] = value;
    return KILN_OK;
}

static inline const survey *survey_touching(const lot *here, view when, int near) {
    return lot_survey(here, when)->reach >> near & 1 ? lot_survey(lot_beside(here, near), when)
                                                     : &empty_survey;
}

/// Returns a hash of the surveys' stamps.
static uint64_t look_around(const lot *here, view when, const survey *around[NEAR_COUNT]) {
    const uint64_t odd = 0x9E3779B97F4A7C15U;
    uint64_t stamps = 1;
    for (int near = 0; near < NEAR_COUNT; near++) {
        around[near] = survey_touching(here, when, near);
        stamps = (stamps ^ stamps >> 29) * odd + around[near]->stamp;
    }
    return stamps;
}

/// Away from any change, the joints are the same in both views.
static view joints_view(const lot *here, view when) {
    return here->state.is_wounded ? when : VIEW_NOW;
}

static void update_joints(field *cells, const lots *land, lot *here, view when) {
    const survey *around[NEAR_COUNT];
    uint64_t stamps = look_around(here, when, around);
    if (stamps != here->joined[when] && joints_find(&land->table, around, &here->joints[when]) != KILN_OK) {
        cells->out_of_memory = true;
        stamps = 0;
    }
    here->joined[when] = stamps;
}

static const joint_list *joints_of(const lot *here, view when) {
    return &here->joints[joints_view(here, when)];
}

/// Leaves the counts of its nodes and targets side by side with the others', for one thread to add up.
static void join_member(field *cells, field_worker *worker, size_t index, void *context) {
    (void)worker;
    const framing *work = context;
    lot *here = work->members[index];
    view when = work->made->when;
    if (joints_view(here, when) == when)
        update_joints(cells, work->land, here, when);
    work->made->first_nodes.items[index] = lot_survey(here, when)->part_count;
    work->made->first_targets.items[index] = (int32_t)joints_of(here, when)->count;
}

static void number_member(field *cells, field_worker *worker, size_t index, void *context) {
    (void)cells, (void)worker;
    const framing *work = context;
    work->members[index]->state.first_node[work->made->when] = work->made->first_nodes.items[index];
}

/// Replaces each count with the sum of those before it, and returns that of all.
static size_t add_up(int32_t *counts, size_t count) {
    int32_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += counts[i];
        counts[i] = sum - counts[i];
    }
    return (size_t)sum;
}

/// The mass of the powder and liquid that stand on a cell.
static int64_t weigh_column(const lots *land, const lot *here, int index, bool with_liquid) {
    int64_t mass = 0;
    for (int height = 0;; index += BRICK_SIDE) {
        if ((index >> 3 & 7) == 7) {
            if (++height > MAX_BURDEN_BRICKS)
                return mass;
            here = lot_beside(here, NEAR_UP);
            index -= BRICK_SIDE * BRICK_SIDE;
        }
        const survey *seen = here->surveys[VIEW_NOW];
        if (!mask_has(seen->burden, index + BRICK_SIDE))
            return mass;
        if (with_liquid || mask_has(seen->powder, index + BRICK_SIDE))
            mass += land->table.density[seen->materials[index + BRICK_SIDE]];
    }
}

static void add_burden(const lots *land, node *loaded) {
    const survey *own = loaded->in->surveys[VIEW_NOW],
                 *above = survey_touching(loaded->in, VIEW_NOW, NEAR_UP);
    const survey *below = survey_touching(loaded->in, VIEW_NOW, NEAR_DOWN);
    uint64_t covered[8], afloat = 0;
    for (int z = 0; z < 8; z++) {
        covered[z] = loaded->own->cells[z] & (own->burden[z] >> 8 | above->burden[z] << 56);
        afloat |= loaded->own->cells[z] &
                  ((own->burden[z] & ~own->powder[z]) << 8 | (below->burden[z] & ~below->powder[z]) >> 56);
    }
    // Liquid that is underneath as well presses up as hard as it presses down.
    FOR_EACH_BIT (index, covered) {
        int64_t mass = weigh_column(land, loaded->in, index, !afloat);
        loaded->mass += mass;
        loaded->moment[0] += mass * (loaded->corner[0] + 2 * (index & 7) + 1);
        loaded->moment[1] += mass * (loaded->corner[2] + 2 * (index >> 6) + 1);
    }
}

static way way_of(const joint *link) {
    kiln_ivec3 step = near_offset(link->near);
    return (way){link->firm ? (unsigned)(64 - __builtin_clzll(link->faces.strength)) & 127 : 0,
                 step.x || step.z};
}

static void fill_member(field *cells, field_worker *worker, size_t index, void *context) {
    (void)cells, (void)worker;
    const framing *work = context;
    lot *here = work->members[index];
    view when = work->made->when;
    const survey *seen = lot_survey(here, when);
    const joint_list *joints = joints_of(here, when);
    int32_t *targets = work->made->targets.items + work->made->first_targets.items[index];
    way *ways = work->made->ways.items + work->made->first_targets.items[index];
    kiln_ivec3 at = lot_position(here), origin = lot_position(work->members[0]);
    size_t next = 0;
    for (int p = 0; p < seen->part_count; p++) {
        node *made = &work->made->nodes.items[here->state.first_node[when] + p];
        *made = (node){.in = here,
                       .own = &seen->parts[p],
                       .joints = joints->count ? joints->items + next : NULL,
                       .targets = targets + next,
                       .ways = ways + next,
                       .corner = {16 * (at.x - origin.x), 16 * (at.y - origin.y), 16 * (at.z - origin.z)},
                       .mass = seen->parts[p].mass,
                       .wounded = here->state.is_wounded,
                       .landed = when == VIEW_NOW && lot_has_landed(here)};
        made->moment[0] = made->own->moment[0] + made->mass * made->corner[0];
        made->moment[1] = made->own->moment[2] + made->mass * made->corner[2];
        if (when == VIEW_NOW)
            add_burden(work->land, made);
        for (; next < joints->count && joints->items[next].part == p; next++, made->joint_count++) {
            const joint *link = &joints->items[next];
            const lot_state *there = &lot_beside(here, link->near)->state;
            bool inside = link->other != PART_GROUND && there->member;
            targets[next] = inside ? there->first_node[when] + link->other : NODE_GROUND;
            ways[next] = way_of(link);
        }
    }
}

kiln_status frame_build(frame *self, lots *land, const gathering *found, view when) {
    self->when = when;
    framing work = {self, land, found->members.items};
    TRY(ARRAY_RESERVE(self->first_nodes, found->members.count));
    TRY(ARRAY_RESERVE(self->first_targets, found->members.count));
    field_for_each(land->cells, found->members.count, JOIN_NANOSECONDS, join_member, &work);
    if (land->cells->out_of_memory)
        return FAIL_MEMORY();
    size_t nodes = add_up(self->first_nodes.items, found->members.count),
           targets = add_up(self->first_targets.items, found->members.count);
    field_for_each(land->cells, found->members.count, NUMBER_NANOSECONDS, number_member, &work);
    TRY(ARRAY_RESERVE(self->nodes, nodes));
    TRY(ARRAY_RESERVE(self->targets, targets + 1));
    TRY(ARRAY_RESERVE(self->ways, targets + 1));
    self->nodes.count = nodes;
    self->targets.count = targets;
    field_for_each(land->cells, found->members.count, FILL_NANOSECONDS, fill_member, &work);
    return KILN_OK;
}

void frame_flood(const frame *self, int32_t from, int32_t open, int32_t *labels, node_list *reached) {
    size_t next = reached->count;
    reached->items[reached->count++] = from;
    for (; next < reached->count; next++) {
        const node *here = &self->nodes.items[reached->items[next]];
        for (int j = 0; j < here->joint_count; j++) {
            int32_t to = here->targets[j];
            if (to == NODE_GROUND || labels[to] != open)
                continue;
            labels[to] = labels[from];
            reached->items[reached->count++] = to;
        }
    }
}
