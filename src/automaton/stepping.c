#include "automaton/stepping.h"

#include "base/maths.h"
#include "base/status.h"

#include <string.h>

extern const gpu_shader shader_automaton_step, shader_automaton_step2, shader_automaton_step4,
    shader_automaton_step4_tall;

/// As each shader defines them.
static const struct {
    const gpu_shader *shader;
    int fused, rows;
} KINDS[] = {
    [STEP_ONE] = {&shader_automaton_step, 1, 1},
    [STEP_TWO] = {&shader_automaton_step2, 2, 2},
    [STEP_FOUR] = {&shader_automaton_step4, 4, 4},
    [STEP_FOUR_TALL] = {&shader_automaton_step4_tall, 4, 6},
};

enum {
    /// Below this, a GPU has too few rows to keep busy with long passes.
    SMALLEST_FUSED_GRID = 256,
    /// Below this, building a second kernel takes longer than it saves.
    SMALLEST_FUSED_IN_SOFTWARE = 112,
    /// A run this long repays building a kernel that leaves ages out.
    SHORTEST_AGELESS_RUN = 128,
    /// Taller bands need few planes, and pay only where a group has fewer threads than this along y.
    MOST_TALL_COUNTERS = 4,
    TALL_BELOW = 16,
    /// Keeps one submission far from a driver's time limit.
    PASSES_PER_SUBMISSION = 32
};

typedef struct stepper {
    gpu_kernel kernel;
    int fused, bands, depth;
} stepper;

static int divide_up(int value, int divisor) {
    return (value + divisor - 1) / divisor;
}

static stepper plan(const lattice *cells, const kiln_rule *rule, const step_shape *shape, bool ages) {
    const gpu_planes *planes = &cells->planes;
    int counters = ages ? planes->counters : counters_for(rule->states - 2);
    bool tall = shape->kind == STEP_FOUR && counters <= MOST_TALL_COUNTERS &&
                shape->threads / planes->words < TALL_BELOW;
    step_kind kind = tall ? STEP_FOUR_TALL : shape->kind;
    int rows = KINDS[kind].rows, overlap = 2 * KINDS[kind].fused,
        widest = shape->threads / planes->words * rows - overlap;
    // No band overlaps a face that does not wrap.
    int shared_rows = cells->made_from->wrap ? planes->grid : planes->grid - overlap;
    int bands = divide_up(shared_rows, widest);
    int threads = divide_up(divide_up(shared_rows, bands) + overlap, rows) * planes->words;
    return (stepper){
        .kernel = {KINDS[kind].shader,
                   {(uint32_t)threads, (uint32_t)planes->grid, cells->made_from->wrap, rule->survive,
                    rule->birth, (uint32_t)rule->states, rule->neighbourhood == KILN_VON_NEUMANN,
                    (uint32_t)planes->counters, (uint32_t)counters, ages}},
        .fused = KINDS[kind].fused,
        .bands = bands,
        .depth = MAX(divide_up(planes->grid, MAX(shape->groups / bands, 1)), overlap)};
}

static void choose_shapes(lattice *cells) {
    const kiln_device_info *device = gpu_describe(cells->device);
    // Four generations are quickest where a thread may have 255 registers, and far slower where they spill.
    bool roomy = strstr(device->name, "NVIDIA") && cells->planes.counters == counters_for(MAX_AGE);
    cells->single = device->software ? (step_shape){STEP_ONE, 256, 16}
                                     : (step_shape){STEP_ONE, MIN(512, gpu_group_limit(cells->device)), 1024};
    if (cells->planes.grid < (device->software ? SMALLEST_FUSED_IN_SOFTWARE : SMALLEST_FUSED_GRID))
        cells->fused = cells->single;
    else if (device->software)
        cells->fused = (step_shape){STEP_TWO, 128, 8};
    else
        cells->fused = roomy ? (step_shape){STEP_FOUR, 256, 132} : (step_shape){STEP_TWO, 256, 512};
}

kiln_status stepping_prepare(lattice *cells) {
    choose_shapes(cells);
    const blueprint *made_from = cells->made_from;
    for (const kiln_rule *rule = made_from->rules; rule < made_from->rules + made_from->rule_count; rule++) {
        const stepper single = plan(cells, rule, &cells->single, true),
                      fused = plan(cells, rule, &cells->fused, true);
        TRY(gpu_prepare(cells->device, &single.kernel));
        TRY(gpu_prepare(cells->device, &fused.kernel));
    }
    return KILN_OK;
}

static kiln_status run_passes(lattice *cells, stepper each, int passes) {
    for (int i = 1; i <= passes; i++) {
        const gpu_buffer *target = &cells->buffers[cells->planes.rows == cells->buffers[0].address];
        const step_parameters pass = {cells->planes.rows, target->address, each.depth, i == passes};
        TRY(gpu_run_kernel(cells->device, &each.kernel, &pass, sizeof pass, (uint32_t)each.bands,
                           gpu_groups(cells->planes.grid, each.depth)));
        cells->planes.rows = target->address;
        cells->revision++;
        if (i % PASSES_PER_SUBMISSION == 0)
            TRY(gpu_submit(cells->device));
    }
    return KILN_OK;
}

kiln_status lattice_step(lattice *cells, const kiln_rule *rule, int generations) {
    const stepper single = plan(cells, rule, &cells->single, true),
                  fused = plan(cells, rule, &cells->fused, true);
    if (generations >= SHORTEST_AGELESS_RUN) {
        // One whole generation clears the states of other rules, which fewer planes could not hold. The last
        // MAX_AGE decide every age.
        const stepper ageless = plan(cells, rule, &cells->fused, false);
        int passes = (generations - 1 - MAX_AGE) / ageless.fused;
        TRY(run_passes(cells, single, 1));
        TRY(run_passes(cells, ageless, passes));
        generations -= 1 + passes * ageless.fused;
    }
    TRY(run_passes(cells, fused, generations / fused.fused));
    return run_passes(cells, single, generations % fused.fused);
}
