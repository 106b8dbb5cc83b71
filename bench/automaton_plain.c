#include "bench/automaton_plain.h"

#include "base/status.h"

extern const gpu_shader shader_plain_step, shader_plain_import, shader_plain_compare, shader_plain_flags,
    shader_plain_march;

static const char PURPOSE[] = "the plain automaton";

enum {
    GENERATIONS_PER_SUBMISSION = 16
};

static kiln_status make_cells(gpu *device, int grid, gpu_buffer parts[2], plain_cells *cells) {
    cells->grid = grid;
    for (int i = 0; i * PART_SLICES < grid; i++) {
        size_t size = (size_t)(grid * grid) * (size_t)MIN(grid - i * PART_SLICES, PART_SLICES) * 4;
        TRY(gpu_buffer_create(device, size, GPU_MEMORY_DEVICE, PURPOSE, &parts[i]));
        cells->parts[i] = parts[i].address;
    }
    return KILN_OK;
}

kiln_status plain_init(plain_automaton *plain, kiln_automaton *original) {
    const kiln_rule *rule = &original->made_from.rules[0];
    *plain = (plain_automaton){
        original, .pass = {.survive = rule->survive, .birth = rule->birth, .states = (uint32_t)rule->states}};
    gpu *device = original->cells.device;
    int grid = original->info.grid, side = grid / PLAIN_BRICK;
    TRY(make_cells(device, grid, plain->parts[0], &plain->pass.source));
    TRY(make_cells(device, grid, plain->parts[1], &plain->pass.target));
    TRY(gpu_buffer_create(device, (size_t)(side * side * side) * 4, GPU_MEMORY_DEVICE, PURPOSE,
                          &plain->flags));
    TRY(gpu_buffer_create(device, 3 * sizeof(uint32_t), GPU_MEMORY_DEVICE, PURPOSE, &plain->tallies));
    plain->pass.flags = plain->flags.address;
    plain->pass.tallies = plain->tallies.address;
    return gpu_prepare(device, &(gpu_kernel){.shader = &shader_plain_step});
}

void plain_destroy(plain_automaton *plain) {
    gpu *device = plain->original->cells.device;
    for (int i = 0; i < 4; i++)
        gpu_buffer_destroy(device, &plain->parts[i / 2][i % 2]);
    gpu_buffer_destroy(device, &plain->flags);
    gpu_buffer_destroy(device, &plain->tallies);
}

static kiln_status run_cells(plain_automaton *plain, const gpu_shader *shader, int slices_each) {
    int grid = plain->pass.source.grid;
    plain->pass.planes = plain->original->cells.planes;
    return gpu_run(plain->original->cells.device, shader, &plain->pass, sizeof plain->pass,
                   gpu_groups(grid * grid, PLAIN_GROUP_X * PLAIN_GROUP_Y), gpu_groups(grid, slices_each));
}

kiln_status plain_import(plain_automaton *plain) {
    TRY(run_cells(plain, &shader_plain_import, 1));
    return plain_step(plain, 0);
}

kiln_status plain_step(plain_automaton *plain, int generations) {
    gpu *device = plain->original->cells.device;
    for (int i = 1; i <= generations; i++) {
        TRY(run_cells(plain, &shader_plain_step, 1));
        plain_cells written = plain->pass.target;
        plain->pass.target = plain->pass.source;
        plain->pass.source = written;
        if (i % GENERATIONS_PER_SUBMISSION == 0)
            TRY(gpu_submit(device));
    }
    gpu_clear(device, &plain->flags, plain->flags.size);
    return run_cells(plain, &shader_plain_flags, PLAIN_BRICK);
}

kiln_status plain_march(const plain_automaton *plain, const viewpoint *from, gpu_address target) {
    const kiln_automaton *original = plain->original;
    const double *values = original->shown.values;
    plain_march_parameters pass = {.view = look_march(&original->shown, &original->made_from, from),
                                   .cells = plain->pass.source,
                                   .flags = plain->flags.address,
                                   .trail = (float)values[KILN_PARAMETER_TRAIL],
                                   .hue_spread = (float)values[KILN_PARAMETER_HUE_SPREAD],
                                   .age_tint = (float)values[KILN_PARAMETER_AGE_TINT],
                                   .density = (float)values[KILN_PARAMETER_DENSITY],
                                   .shells = (float)original->made_from.shells};
    pass.view.tables = original->drawn.tables.address;
    pass.view.target = target;
    const gpu_kernel kernel = {&shader_plain_march, {original->info.present == KILN_PRESENT_SOLID}};
    return gpu_run_kernel(original->cells.device, &kernel, &pass, sizeof pass,
                          gpu_groups(from->rays.size.x, TILE_SIDE), gpu_groups(from->rays.size.y, TILE_SIDE));
}

kiln_status plain_compare(plain_automaton *plain, activity *found) {
    gpu *device = plain->original->cells.device;
    uint32_t tallies[3];
    gpu_clear(device, &plain->tallies, sizeof tallies);
    TRY(run_cells(plain, &shader_plain_compare, 1));
    TRY(gpu_read(device, &plain->tallies, tallies, sizeof tallies));
    if (tallies[0] > 0)
        return FAIL(KILN_ERROR_DEVICE, "%u cells differ from the plain automaton's", tallies[0]);
    double cells = pow(plain->pass.source.grid, 3);
    *found = (activity){tallies[1] / cells, tallies[2] / cells};
    return KILN_OK;
}
