#include "sim/support/loads.h"

#include "sim/prefetch.h"

#include <float.h>
#include <stdlib.h>

/// The kPa that a cell of 1 kg/m³ puts on the face beneath it.
#define KPA_PER_DENSITY (9.81 / KILN_CELLS_PER_METRE / 1000)
#define ROOT_3 1.7320508075688772

enum {
    /// A span hinges at both ends and in the middle, and its sections yield through: each end then takes a
    /// third of the moment that it would as a cantilever.
    SPAN_RELIEF = 3,
    /// In ranks. Nodes that follow one another in rank lie far apart in memory.
    LOOKAHEAD = 4,
    START_NANOSECONDS = 100,
};

/// Sums that wrap, like those of a section, and are about the frame's origin.
typedef struct free_body {
    uint64_t mass, firm_mass, soft_mass, moment[2];
    uint64_t span_moment; ///< Of its mass.
    section cut, footing;
    uint64_t direct, bearing;
    uint64_t cut_span;                       ///< Of the cut's strength, twice over.
    uint64_t firm;                           ///< The strength of those of its joints that are.
    int32_t wounded, upright, landed_joints; ///< How many of the cut's joints are so.
} free_body;

void loads_free(loads *self) {
    free(self->cuts.items);
    free(self->bodies.items);
    free(self->owners.items);
    free(self->places.items);
    free(self->beyond.items);
    free(self->beyond_order.items);
}

static void merge(free_body *into, const free_body *other) {
    into->mass += other->mass;
    into->firm_mass += other->firm_mass;
    into->soft_mass += other->soft_mass;
    into->moment[0] += other->moment[0];
    into->moment[1] += other->moment[1];
    into->span_moment += other->span_moment;
    section_add(&into->cut, &other->cut, 1);
    section_add(&into->footing, &other->footing, 1);
    into->direct += other->direct;
    into->bearing += other->bearing;
    into->cut_span += other->cut_span;
    into->firm += other->firm;
    into->wounded += other->wounded;
    into->upright += other->upright;
    into->landed_joints += other->landed_joints;
}

/// Adds a joint to the cut, or takes it out because the body now holds both its sides.
static void count_joint(free_body *body, const joint *link, bool inside, int32_t spans, const node *ends[2]) {
    int sign = inside ? -1 : 1;
    section_add(&body->cut, &link->faces, sign);
    if (link->bearing[inside])
        section_add(&body->footing, &link->footing, sign);
    body->direct += (uint64_t)sign * link->direct[inside];
    body->bearing += (uint64_t)sign * link->bearing[inside];
    body->cut_span += (uint64_t)(sign * spans) * link->faces.strength;
    body->upright += sign * (link->bearing[0] || link->bearing[1]);
    body->firm += link->firm ? (uint64_t)sign * link->faces.strength : 0;
    body->wounded += sign * (link->firm && (ends[0]->wounded || ends[1]->wounded));
    body->landed_joints += sign * (ends[0]->landed || ends[1]->landed);
}

static double signed_sum(uint64_t sum) {
    return (double)(int64_t)sum;
}

/// A section's shape, and where a body's weight acts on it.
typedef struct leverage {
    double radii; ///< The lever, in radii of gyration of the section in the direction that it acts.
    double depth; ///< The section's radius of gyration in height.
} leverage;

static leverage leverage_on(section whole, const free_body *body, const int32_t corner[3], bool uses_depth) {
    section cut = section_moved(whole, (int32_t[]){-corner[0], -corner[1], -corner[2]});
    double per_strength = 1 / signed_sum(cut.strength), per_mass = 1 / signed_sum(body->mass);
    double centre[3], spread[3], lever[2];
    for (int axis = 0; axis < 3; axis++) {
        centre[axis] = signed_sum(cut.first[axis]) * per_strength;
        spread[axis] =
            MAX(signed_sum(cut.second[axis]) * per_strength * (1.0 / 3) - centre[axis] * centre[axis], 0);
    }
    for (size_t i = 0; i < 2; i++)
        lever[i] =
            signed_sum(body->moment[i] - body->mass * (uint64_t)corner[2 * i]) * per_mass - centre[2 * i];
    double xx = spread[0] + (uses_depth ? spread[1] : 0), zz = spread[2] + (uses_depth ? spread[1] : 0);
    double xz = signed_sum(cut.xz) * per_strength - centre[0] * centre[2];
    double squared = (zz * lever[0] * lever[0] - 2 * xz * lever[0] * lever[1] + xx * lever[1] * lever[1]) /
                     MAX(xx * zz - xz * xz, 1e-3);
    return (leverage){sqrt(MAX(squared, 0)), sqrt(spread[1])};
}

/// With the joints holding like those of a beam.
static double load_as_beam(const free_body *body, const int32_t corner[3], double weight) {
    leverage arm = leverage_on(body->cut, body, corner, true);
    double snap = signed_sum(body->cut.strength), direct = weight / signed_sum(body->direct);
    // Weight that is borne from below must be lifted before the section can open.
    double bending = weight * arm.radii / (snap / ROOT_3 + direct * signed_sum(body->bearing) * ROOT_3);
    if (body->upright > 0)
        return direct + bending;
    double travel =
        signed_sum(body->span_moment) / signed_sum(body->mass) - signed_sum(body->cut_span) / (2 * snap);
    return direct + MAX(bending, weight * travel / SPAN_RELIEF / (snap * arm.depth / ROOT_3));
}

/// With the body only resting on what is under it, whose far side takes no load as the weight moves off
/// centre.
static double load_at_rest(const free_body *body, const int32_t corner[3], double weight) {
    if (body->bearing == 0)
        return FLT_MAX;
    double pressed = 1 - leverage_on(body->footing, body, corner, false).radii / ROOT_3;
    return pressed > 0 ? weight / (signed_sum(body->bearing) * pressed) : FLT_MAX;
}

/// Only IEEE arithmetic on exact sums, so the result is the same on any machine.
static cut_load check_cut(const free_body *body, const int32_t corner[3], double harmless) {
    if (body->cut.strength == 0)
        return (cut_load){.total = FLT_MAX};
    if (body->landed_joints > 0)
        return (cut_load){0};
    double weight = signed_sum(body->mass) * KPA_PER_DENSITY, direct = signed_sum(body->direct);
    double as_beam = load_as_beam(body, corner, weight);
    double at_rest = as_beam > harmless ? load_at_rest(body, corner, weight) : as_beam;
    return (cut_load){.total = (float)MIN(as_beam, at_rest),
                      .firm = (float)body->firm,
                      .crushes = weight * signed_sum(body->bearing) > direct * direct,
                      .holds_tree = body->wounded == 0 && body->firm_mass > TREE_WOOD &&
                                    body->soft_mass > body->mass / TREE_LEAVES};
}

static int32_t find_owner(int32_t *owners, int32_t index) {
    while (owners[index] != index)
        index = owners[index] = owners[owners[index]];
    return index;
}

/// Takes in the free bodies of the later nodes that it is joined to.
static void complete_body(loads *self, size_t place) {
    int32_t index = self->order->items[place], *owners = self->owners.items;
    const node *here = &self->graph->nodes.items[index];
    owners[index] = index;
    self->places.items[index] = (int32_t)place;
    self->cuts.items[index] = (cut_load){.parent = UNRANKED};
    for (int j = 0; j < here->joint_count; j++) {
        int32_t to = here->targets[j];
        int32_t owner = to == NODE_GROUND || owners[to] == UNRANKED ? index : find_owner(owners, to);
        if (owner == index)
            continue;
        merge(&self->bodies.items[place], &self->bodies.items[self->places.items[owner]]);
        owners[owner] = self->cuts.items[owner].parent = index;
    }
}

/// Lists by rank the nodes of the wanted free bodies. In a forest those are mostly twigs.
static kiln_status list_beyond(loads *self, const frame *graph, const ranking *ranked,
                               const int32_t *wanted) {
    TRY(node_list_fill(&self->beyond, graph->nodes.count, false));
    TRY(ARRAY_RESERVE(self->beyond_order, graph->nodes.count));
    // The part of the list that is yet to be filled has room for the nodes that are yet to be searched.
    int32_t *beyond = self->beyond.items, *end = self->beyond_order.items + graph->nodes.count;
    self->beyond_order.count = 0;
    for (int32_t rank = 0; rank < (int32_t)ranked->order.count; rank++) {
        int32_t root = ranked->order.items[rank], *next = end;
        if (wanted[root] && !beyond[root])
            beyond[ *--next = root] = true;
        while (next < end) {
            const node *here = &graph->nodes.items[*next++];
            for (const int32_t *to = here->targets; to < here->targets + here->joint_count; to++)
                if (*to != NODE_GROUND && !beyond[*to] && ranked->ranks.items[*to] > rank)
                    beyond[ *--next = *to] = true;
        }
        if (beyond[root])
            self->beyond_order.items[self->beyond_order.count++] = root;
    }
    return KILN_OK;
}

kiln_status loads_open(loads *self, const frame *graph, const ranking *ranked, const int32_t *wanted) {
    TRY(ARRAY_RESERVE(self->cuts, graph->nodes.count));
    TRY(ARRAY_RESERVE(self->bodies, graph->nodes.count));
    TRY(ARRAY_RESERVE(self->places, graph->nodes.count));
    TRY(node_list_fill(&self->owners, graph->nodes.count, UNRANKED));
    if (wanted)
        TRY(list_beyond(self, graph, ranked, wanted));
    self->graph = graph;
    self->ranked = ranked;
    self->wanted = wanted;
    self->order = wanted ? &self->beyond_order : &ranked->order;
    self->worst = 0;
    return KILN_OK;
}

/// The node so many places further on, or the last.
static const node *node_ahead(const loads *self, size_t place, size_t by) {
    return &self->graph->nodes.items[self->order->items[MIN(place + by, self->order->count - 1)]];
}

/// Each body starts as its node alone, with the joints that it adds to the cut or takes from it.
static void start_body(field *cells, field_worker *worker, size_t place, void *context) {
    (void)cells, (void)worker;
    const loads *self = context;
    const node *here = node_ahead(self, place, 0), *soon = node_ahead(self, place, LOOKAHEAD);
    prefetch(node_ahead(self, place, 2 * (size_t)LOOKAHEAD), sizeof(node) + CACHE_LINE - 1);
    prefetch(soon->joints, (size_t)soon->joint_count * sizeof(joint) + CACHE_LINE - 1);
    prefetch(soon->targets, 1);
    prefetch(&soon->own->mass, offsetof(part, necks) - offsetof(part, mass));
    const int32_t index = self->order->items[place], *spans = self->ranked->spans.items,
                  *ranks = self->ranked->ranks.items;
    free_body body = {.mass = (uint64_t)here->mass,
                      .firm_mass = (uint64_t)here->own->firm_mass,
                      .soft_mass = (uint64_t)(here->own->mass - here->own->firm_mass),
                      .moment = {(uint64_t)here->moment[0], (uint64_t)here->moment[1]},
                      .span_moment = (uint64_t)here->mass * (uint64_t)spans[index]};
    for (int j = 0; j < here->joint_count; j++) {
        int32_t to = here->targets[j];
        bool ground = to == NODE_GROUND;
        count_joint(&body, &here->joints[j], !ground && ranks[to] > ranks[index],
                    spans[index] + (ground ? 0 : spans[to]),
                    (const node *[]){here, ground ? here : &self->graph->nodes.items[to]});
    }
    body.cut = section_moved(body.cut, here->corner);
    body.footing = section_moved(body.footing, here->corner);
    self->bodies.items[place] = body;
}

void loads_start(loads *self, field *cells) {
    field_for_each(cells, self->order->count, START_NANOSECONDS, start_body, self);
}

void loads_close(loads *self, double harmless) {
    const node *nodes = self->graph->nodes.items;
    const int32_t *order = self->order->items;
    for (size_t place = self->order->count; place-- > 0;) {
        if (place >= 2 * (size_t)LOOKAHEAD) {
            prefetch(&nodes[order[place - 2 * (size_t)LOOKAHEAD]].targets,
                     offsetof(node, mass) - offsetof(node, targets));
            prefetch(&self->bodies.items[place - 2 * (size_t)LOOKAHEAD], sizeof(free_body));
            prefetch(nodes[order[place - LOOKAHEAD]].targets, 1);
        }
        complete_body(self, place);
        if (self->wanted && !self->wanted[order[place]])
            continue;
        cut_load *cut = &self->cuts.items[order[place]];
        *cut = check_cut(&self->bodies.items[place], nodes[order[place]].corner, harmless);
        cut->parent = UNRANKED;
        self->worst = MAX(self->worst, cut->total);
    }
}
