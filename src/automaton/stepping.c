#include "automaton/stepping.h"

#include "base/maths.h"
#include "base/status.h"

extern const gpu_shader shader_automaton_step;

enum {
    /// Below this, a GPU has too few rows to keep busy with long passes.
    SMALLEST_FUSED_GRID = 256,
    /// A run this long repays building a kernel that leaves ages out.
    SHORTEST_AGELESS_RUN = 128,
    /// Keeps one submission far from a driver's time limit.
    PASSES_PER_SUBMISSION = 32
};

typedef struct stepper {
    gpu_kernel kernel;
    int fused, counters, bands, depth;
} stepper;

static int divide_up(int value, int divisor) {
    return (value + divisor - 1) / divisor;
}

static stepper plan(const lattice *cells, const kiln_rule *rule, const step_shape *shape) {
    const gpu_planes *planes = &cells->planes;
    bool ages = shape != &cells->ageless;
    int overlap = 2 * shape->fused, widest = shape->threads / planes->words * shape->rows - overlap;
    int bands = divide_up(planes->grid, widest);
    int threads = divide_up(divide_up(planes->grid, bands) + overlap, shape->rows) * planes->words;
    int counters = ages ? planes->counters : counters_for(rule->states - 2);
    return (stepper){.kernel = {&shader_automaton_step,
                                {(uint32_t)threads, (uint32_t)planes->grid, cells->made_from->wrap,
                                 rule->survive, rule->birth, (uint32_t)rule->states,
                                 rule->neighbourhood == KILN_VON_NEUMANN, (uint32_t)planes->counters,
                                 (uint32_t)counters, ages, (uint32_t)shape->fused, (uint32_t)shape->rows}},
                     .fused = shape->fused,
                     .counters = counters,
                     .bands = bands,
                     .depth = MAX(divide_up(planes->grid, MAX(shape->groups / bands, 1)), overlap)};
}

static void choose_shapes(lattice *cells) {
    bool software = gpu_describe(cells->device)->software;
    cells->single = software ? (step_shape){1, 2, 64, 16} : (step_shape){1, 2, 256, 1024};
    cells->fused = cells->ageless = cells->single;
    if (!software && cells->planes.grid >= SMALLEST_FUSED_GRID)
        cells->fused = cells->ageless = (step_shape){4, 4, 256, 256};
}

kiln_status stepping_prepare(lattice *cells) {
    choose_shapes(cells);
    const blueprint *made_from = cells->made_from;
    for (const kiln_rule *rule = made_from->rules; rule < made_from->rules + made_from->rule_count; rule++) {
        const stepper single = plan(cells, rule, &cells->single), fused = plan(cells, rule, &cells->fused);
        TRY(gpu_prepare(cells->device, &single.kernel));
        TRY(gpu_prepare(cells->device, &fused.kernel));
    }
    return KILN_OK;
}

/// `counters` is how many planes of the counter are up to date, before and after.
static kiln_status run_passes(lattice *cells, stepper each, int passes, int *counters) {
    for (int i = 1; i <= passes; i++) {
        const gpu_buffer *target = &cells->buffers[cells->planes.rows == cells->buffers[0].address];
        const step_parameters pass = {cells->planes.rows, target->address, each.depth, *counters};
        TRY(gpu_run_kernel(cells->device, &each.kernel, &pass, sizeof pass, (uint32_t)each.bands,
                           gpu_groups(cells->planes.grid, each.depth)));
        cells->planes.rows = target->address;
        cells->revision++;
        *counters = each.counters;
        if (i % PASSES_PER_SUBMISSION == 0)
            TRY(gpu_submit(cells->device));
    }
    return KILN_OK;
}

kiln_status lattice_step(lattice *cells, const kiln_rule *rule, int generations) {
    const stepper single = plan(cells, rule, &cells->single), fused = plan(cells, rule, &cells->fused);
    int counters = cells->planes.counters;
    if (generations >= SHORTEST_AGELESS_RUN) {
        // One whole generation clears the states of other rules, which fewer planes could not hold. The last
        // MAX_AGE decide every age.
        const stepper ageless = plan(cells, rule, &cells->ageless);
        int passes = (generations - 1 - MAX_AGE) / ageless.fused;
        TRY(run_passes(cells, single, 1, &counters));
        TRY(run_passes(cells, ageless, passes, &counters));
        generations -= 1 + passes * ageless.fused;
    }
    TRY(run_passes(cells, fused, generations / fused.fused, &counters));
    return run_passes(cells, single, generations % fused.fused, &counters);
}
