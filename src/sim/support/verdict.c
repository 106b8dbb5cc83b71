#include "sim/support/verdict.h"

#include <float.h>
#include <stdlib.h>

/// A cut that was overloaded before breaks when its load has grown by this much.
#define WORSE 1.25F
#define SAME 1.01F
/// A chip breaks only a cut that was sound, and is now overloaded by this much.
#define CHIP_OVERLOAD 2.0F

enum {
    CHIP_CELLS = 2,
    MAX_CRUSHED = 128,
    TRIAL_NANOSECONDS = 50, ///< For each node.
    LABEL_OPEN = -1,
};

void verdict_free(verdict *self) {
    for (int when = 0; when < VIEW_COUNT; when++) {
        frame_dismantle(&self->frames[when]);
        free(self->labels[when].items);
    }
    for (trial *each = self->trials; each < self->trials + TRIAL_COUNT; each++) {
        for (int when = 0; when < VIEW_COUNT; when++) {
            ranking_free(&each->ranked[when]);
            loads_free(&each->carried[when]);
        }
        free(each->excess.items);
        free(each->wanted.items);
        free(each->worst_beyond.items);
    }
    free(self->fates.items);
    free(self->reached.items);
    free(self->afloat_masses.items);
}

static bool has_wounded_tree(const frame *graph) {
    bool wounded = false, leafy = false;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        wounded |= graph->nodes.items[i].wounded && graph->nodes.items[i].own->firm_mass > 0;
        leafy |= graph->nodes.items[i].own->mass > graph->nodes.items[i].own->firm_mass;
    }
    return wounded && leafy;
}

/// Sets `may_break` if there are loads to find.
static kiln_status rank(trial *each, const frame *graph, size_t kind) {
    ranking *ranked = &each->ranked[VIEW_NOW];
    if (kind != TRIAL_WOUNDS) {
        TRY((kind == TRIAL_DISTANCE ? rank_by_distance : rank_by_strength)(ranked, graph));
        each->may_break = true;
    } else if (has_wounded_tree(graph)) {
        TRY(rank_by_wounds(ranked, graph));
        each->may_break = ranked->first_severed < ranked->order.count;
    }
    return each->may_break ? loads_open(&each->carried[VIEW_NOW], graph, ranked, NULL) : KILN_OK;
}

static void rank_trial(field *cells, field_worker *worker, size_t index, void *context) {
    (void)worker;
    verdict *self = context;
    trial *each = &self->trials[index];
    each->worst = 0;
    each->worsened = each->may_break = false;
    if ((index != TRIAL_WOUNDS || self->may_be_felled) &&
        rank(each, &self->frames[VIEW_NOW], index) != KILN_OK)
        cells->out_of_memory = true;
}

static void weigh_trial(field *cells, field_worker *worker, size_t index, void *context) {
    (void)cells, (void)worker;
    verdict *self = context;
    trial *each = &self->trials[index];
    if (!each->may_break)
        return;
    loads_close(&each->carried[VIEW_NOW], self->harmless);
    each->may_break = index == TRIAL_WOUNDS || each->carried[VIEW_NOW].worst > 1;
}

static void start_loads(verdict *self, field *cells, view when) {
    for (trial *each = self->trials; each < self->trials + TRIAL_COUNT; each++)
        if (each->may_break)
            loads_start(&each->carried[when], cells);
}

static kiln_status run_jobs(verdict *self, field *cells, size_t count, field_item_fn *item) {
    unsigned nanoseconds = (unsigned)self->frames[VIEW_NOW].nodes.count * TRIAL_NANOSECONDS;
    field_for_each(cells, count, nanoseconds, item, self);
    return cells->out_of_memory ? FAIL_MEMORY() : KILN_OK;
}

kiln_status verdict_weigh(verdict *self, lots *land, const gathering *found, double harmless) {
    self->harmless = harmless;
    TRY(frame_build(&self->frames[VIEW_NOW], land, found, VIEW_NOW));
    TRY(run_jobs(self, land->cells, TRIAL_COUNT, rank_trial));
    start_loads(self, land->cells, VIEW_NOW);
    return run_jobs(self, land->cells, TRIAL_COUNT, weigh_trial);
}

static bool is_grounded(const verdict *self, int32_t index) {
    return self->trials[TRIAL_DISTANCE].ranked[VIEW_NOW].ranks.items[index] != UNRANKED;
}

float verdict_stress(const verdict *self, int32_t index) {
    float stress = 0;
    for (int i = 0; i < TRIAL_WOUNDS && is_grounded(self, index); i++)
        stress = fmaxf(stress, self->trials[i].carried[VIEW_NOW].cuts.items[index].total);
    return stress;
}

/// Twigs and leaves of neighbouring trees overlap, but have not grown together. They hold next to nothing of
/// a tree that has lost its trunk.
static bool is_hung_up(const cut_load *now, const cut_load *before) {
    return before && now->holds_tree && before->firm > now->firm * WORSE;
}

/// The load with which a cut breaks, or 0 if it holds.
static float breaking_load(const verdict *self, const cut_load *now, const cut_load *before) {
    if (!before)
        return now->total > 1 ? now->total : 0;
    if (self->is_chip)
        return before->total <= 1 && now->total > CHIP_OVERLOAD ? now->total : 0;
    return now->total > 1 && now->total / WORSE > before->total ? now->total : 0;
}

static bool is_in_doubt(const verdict *self, const trial *each, const cut_load *cut) {
    return cut->total > 1 || (cut->holds_tree && each == &self->trials[TRIAL_WOUNDS]);
}

/// Marks the earlier nodes whose loads will be needed.
static kiln_status find_wanted(const verdict *self, trial *each) {
    const frame *frames = self->frames;
    const node_list *order = &each->ranked[VIEW_NOW].order;
    TRY(node_list_fill(&each->wanted, frames[VIEW_BEFORE].nodes.count, false));
    for (const int32_t *index = order->items; index < order->items + order->count; index++) {
        const cut_load *cut = &each->carried[VIEW_NOW].cuts.items[*index];
        int32_t old = is_in_doubt(self, each, cut)
                          ? node_counterpart(&frames[VIEW_NOW].nodes.items[*index], 0)
                          : UNRANKED;
        if (old != UNRANKED)
            each->wanted.items[old] = true;
    }
    return KILN_OK;
}

static kiln_status rank_before(const verdict *self, trial *each) {
    const frame *now = &self->frames[VIEW_NOW], *before = &self->frames[VIEW_BEFORE];
    TRY(rank_alike(&each->ranked[VIEW_BEFORE], before, now, &each->ranked[VIEW_NOW]));
    TRY(find_wanted(self, each));
    return loads_open(&each->carried[VIEW_BEFORE], before, &each->ranked[VIEW_BEFORE], each->wanted.items);
}

static kiln_status compare_cuts(const verdict *self, trial *each) {
    const frame *now = &self->frames[VIEW_NOW];
    const node_list *order = &each->ranked[VIEW_NOW].order;
    loads_close(&each->carried[VIEW_BEFORE], 0);
    TRY(ARRAY_RESERVE(each->excess, now->nodes.count));
    for (size_t rank = 0; rank < order->count; rank++) {
        int32_t index = order->items[rank];
        const cut_load *cut = &each->carried[VIEW_NOW].cuts.items[index];
        int32_t old = is_in_doubt(self, each, cut) ? node_counterpart(&now->nodes.items[index], 0) : UNRANKED;
        const cut_load *was = old == UNRANKED ? NULL : &each->carried[VIEW_BEFORE].cuts.items[old];
        if (each == &self->trials[TRIAL_WOUNDS])
            each->excess.items[index] =
                rank >= each->ranked[VIEW_NOW].first_severed && is_hung_up(cut, was) ? FLT_MAX : 0;
        else
            each->excess.items[index] = breaking_load(self, cut, was);
        each->worst = MAX(each->worst, each->excess.items[index]);
        each->worsened |= cut->total > 1 && was && cut->total / SAME > was->total;
    }
    return KILN_OK;
}

/// Of the failing cuts that lie one beyond another, the worst breaks, and relieves the others.
static kiln_status break_cuts(verdict *self, trial *each) {
    const node_list *order = &each->ranked[VIEW_NOW].order;
    const cut_load *cuts = each->carried[VIEW_NOW].cuts.items;
    const float *excess = each->excess.items;
    size_t count = self->frames[VIEW_NOW].nodes.count, crushed = 0;
    TRY(ARRAY_RESERVE(each->worst_beyond, count));
    float *beyond = memset(each->worst_beyond.items, 0, count * sizeof *beyond);
    for (size_t rank = order->count; rank-- > 0;) {
        int32_t index = order->items[rank], parent = cuts[index].parent;
        if (parent != UNRANKED)
            beyond[parent] = MAX(beyond[parent], MAX(beyond[index], excess[index]));
    }
    int32_t *fates = self->fates.items;
    for (size_t rank = 0; rank < order->count; rank++) {
        int32_t index = order->items[rank], parent = cuts[index].parent;
        // A post that is crushed gives way all along, whichever of its cuts is the worst.
        bool is_crushed = excess[index] > 0 && cuts[index].crushes && crushed < MAX_CRUSHED;
        bool breaks = is_crushed || (excess[index] > 0 && excess[index] >= beyond[index]);
        if (!breaks && (parent == UNRANKED || fates[parent] == FATE_STANDS))
            continue;
        fates[index] = is_crushed ? FATE_CRUSHED : FATE_FALLS;
        crushed += is_crushed;
        self->falling++;
    }
    return KILN_OK;
}

/// Numbers the pieces that floated before, and weighs them.
static kiln_status label_afloat_before(verdict *self) {
    const frame *before = &self->frames[VIEW_BEFORE];
    TRY(node_list_fill(&self->labels[VIEW_BEFORE], before->nodes.count, LABEL_OPEN));
    TRY(ARRAY_RESERVE(self->reached, before->nodes.count));
    int32_t *labels = self->labels[VIEW_BEFORE].items;
    self->afloat_masses.count = 0;
    for (int32_t first = 0; first < (int32_t)before->nodes.count; first++) {
        if (labels[first] != LABEL_OPEN)
            continue;
        labels[first] = (int32_t)self->afloat_masses.count;
        self->reached.count = 0;
        frame_flood(before, first, LABEL_OPEN, labels, &self->reached);
        int64_t mass = 0;
        bool grounded = false;
        for (size_t i = 0; i < self->reached.count; i++) {
            const node *here = &before->nodes.items[self->reached.items[i]];
            mass += here->own->mass;
            for (int j = 0; j < here->joint_count; j++)
                grounded |= here->targets[j] == NODE_GROUND;
        }
        TRY(ARRAY_PUSH(self->afloat_masses, grounded ? 0 : mass));
    }
    return KILN_OK;
}

/// The piece in `reached` goes on floating if it is the greater part of something that floated before.
static bool floated_before(const verdict *self) {
    int64_t mass = 0, afloat = 0, whole = 0;
    for (size_t i = 0; i < self->reached.count; i++) {
        const node *here = &self->frames[VIEW_NOW].nodes.items[self->reached.items[i]];
        int32_t old = node_counterpart(here, 0);
        int64_t was = old == UNRANKED ? 0 : self->afloat_masses.items[self->labels[VIEW_BEFORE].items[old]];
        mass += here->own->mass;
        afloat += was > 0 ? here->own->mass : 0;
        whole = MAX(whole, was);
    }
    return 2 * afloat > mass && mass < 2 * whole && (self->is_chip || 2 * mass > whole);
}

static kiln_status drop_the_cut_off(verdict *self) {
    const frame *now = &self->frames[VIEW_NOW];
    TRY(label_afloat_before(self));
    TRY(node_list_fill(&self->labels[VIEW_NOW], now->nodes.count, LABEL_OPEN));
    TRY(ARRAY_RESERVE(self->reached, now->nodes.count));
    int32_t *labels = self->labels[VIEW_NOW].items;
    for (int32_t first = 0; first < (int32_t)now->nodes.count; first++) {
        if (labels[first] != LABEL_OPEN || is_grounded(self, first))
            continue;
        labels[first] = first;
        self->reached.count = 0;
        frame_flood(now, first, LABEL_OPEN, labels, &self->reached);
        if (floated_before(self))
            continue;
        for (size_t i = 0; i < self->reached.count; i++)
            self->fates.items[self->reached.items[i]] = FATE_FALLS;
        self->falling += self->reached.count;
    }
    return KILN_OK;
}

/// Sets `is_chip`. True if no brick has lost more than one cell, and only of what the generator made, and
/// nothing loose may have added weight.
static bool is_scratch(verdict *self, const gathering *found) {
    size_t changed = 0, scratched = 0;
    bool burdened = false;
    for (size_t i = 0; i < found->members.count; i++) {
        changed += found->members.items[i]->state.changed_cells;
        burdened |= found->members.items[i]->state.burdened != 0;
        scratched += found->members.items[i]->state.is_scratched;
    }
    self->is_chip = changed > 0 && changed <= CHIP_CELLS;
    return changed > 0 && changed == scratched && !burdened;
}

kiln_status verdict_open(verdict *self, lots *land, const gathering *found, cause why) {
    self->may_be_felled = why == CAUSE_EDIT;
    self->falling = 0;
    self->broke = self->is_cut_off = self->is_overloaded = false;
    // Scratches are left on the docket, to be judged with the next real change.
    self->worsened = is_scratch(self, found);
    if (self->worsened)
        return KILN_OK;
    TRY(verdict_weigh(self, land, found, 1));
    self->is_cut_off =
        self->trials[TRIAL_DISTANCE].ranked[VIEW_NOW].order.count < self->frames[VIEW_NOW].nodes.count;
    for (int i = 0; i < TRIAL_COUNT; i++)
        self->is_overloaded |= self->trials[i].may_break;
    if (!self->is_cut_off && !self->is_overloaded)
        return KILN_OK;
    TRY(frame_build(&self->frames[VIEW_BEFORE], land, found, VIEW_BEFORE));
    return node_list_fill(&self->fates, self->frames[VIEW_NOW].nodes.count, FATE_STANDS);
}

/// One job for each trial, and one for what is cut off.
static void look_back(field *cells, field_worker *worker, size_t index, void *context) {
    (void)worker;
    verdict *self = context;
    kiln_status status = KILN_OK;
    if (index == TRIAL_COUNT)
        status = self->is_cut_off ? drop_the_cut_off(self) : KILN_OK;
    else if (self->trials[index].may_break)
        status = rank_before(self, &self->trials[index]);
    if (status != KILN_OK)
        cells->out_of_memory = true;
}

static void compare_views(field *cells, field_worker *worker, size_t index, void *context) {
    (void)worker;
    verdict *self = context;
    if (self->trials[index].may_break && compare_cuts(self, &self->trials[index]) != KILN_OK)
        cells->out_of_memory = true;
}

kiln_status verdict_reach(verdict *self, field *cells) {
    if (!self->is_overloaded)
        return self->is_cut_off ? drop_the_cut_off(self) : KILN_OK;
    TRY(run_jobs(self, cells, TRIAL_COUNT + 1, look_back));
    start_loads(self, cells, VIEW_BEFORE);
    TRY(run_jobs(self, cells, TRIAL_COUNT, compare_views));
    trial *worse = self->trials;
    for (trial *each = self->trials; each < self->trials + TRIAL_COUNT; each++) {
        self->worsened |= each->worsened;
        worse = each->worst > worse->worst ? each : worse;
    }
    self->broke = worse->worst > 0;
    return self->broke ? break_cuts(self, worse) : KILN_OK;
}
