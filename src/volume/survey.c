#include "volume/survey.h"

#include "gpu/floats.h"

#include <assert.h>

extern const gpu_shader shader_volume_cast, shader_volume_glow;

static_assert(sizeof(volume_survey_parameters) <= GPU_MAX_PARAMETERS, "the parameters must fit");

enum {
    STEPS_A_STRETCH = 4,
    MOST_LAYER_STRETCHES = 4,
    MOST_CHORD_STRETCHES = 32,
    LOOKS_ONLY = NEEDS_LIGHT | NEEDS_SHADING | NEEDS_SMOOTH | NEEDS_SITE
};

size_t survey_shadow_bytes(int side) {
    return (size_t)side * (size_t)side * SHADOW_LAYERS * sizeof(float);
}

static int stretches_over(double voxels, int most) {
    return (int)CLAMP(ceil(voxels / STEPS_A_STRETCH), 1, most);
}

static kiln_status run(gpu *device, const gpu_kernel *kernel, const sitter *sat,
                       volume_survey_parameters *pass, uint32_t groups_x, uint32_t groups_y) {
    gpu_binding bindings[SITTER_BINDINGS];
    pass->march.few[0] = sat->shown;
    size_t bound = sitter_bind(sat, bindings);
    return gpu_run_bound(device, kernel,
                         &(gpu_dispatch){pass, sizeof *pass, bindings, bound, {groups_x, groups_y, 1}});
}

/// Scales a direction so that the cube spans 1 along it.
static float3 spanning(kiln_vec3 along) {
    return to_float3(vec3_scale(along, 1 / (fabs(along.x) + fabs(along.y) + fabs(along.z))));
}

void survey_frame_shadow(const sitter *sat, kiln_vec3 sun, gpu_presence *cast) {
    const affine *pose = &sat->placed->pose;
    const kiln_vec3 from_cube[3] = {pose->x, pose->y, pose->z};
    for (int i = 0; i < 3; i++) {
        cast->to_cube[i] =
            to_float3(vec3_scale(from_float3(sat->shown.to_cube[i]), 1.0 / KILN_CELLS_PER_METRE));
        cast->from_cube[i] = to_float3(vec3_scale(from_cube[i], KILN_CELLS_PER_METRE));
    }
    cast->eye = sat->shown.eye;
    kiln_vec3 along = vec3_normalize(sitter_turn(sat, sun));
    kiln_vec3 level = vec3_cross(along, fabs(along.y) < 0.999 ? (kiln_vec3){0, 1, 0} : (kiln_vec3){1, 0, 0});
    cast->across[0] = spanning(level);
    cast->across[1] = spanning(vec3_cross(along, level));
}

kiln_status survey_shadow(gpu *device, const sitter *sat, kiln_vec3 sun, const gpu_presence *cast,
                          int first_row, int row_step) {
    volume_survey_parameters pass = {.target = cast->depths,
                                     .stretches =
                                         stretches_over(sat->diagonal / SHADOW_LAYERS, MOST_LAYER_STRETCHES),
                                     .side = cast->side,
                                     .first_row = first_row,
                                     .row_step = row_step,
                                     .extent = {cast->across[0], cast->across[1]},
                                     .march.sun_direction = to_float3(sun)};
    uint32_t needs = sat->shown.needs & ~(uint32_t)(LOOKS_ONLY | NEEDS_FIRE);
    const gpu_kernel kernel = {&shader_volume_cast,
                               {needs | (sat->placed->cells.solid ? NEEDS_SOLID_CELLS : 0U)}};
    return run(device, &kernel, sat, &pass, gpu_groups(cast->side, SHADOW_COLUMNS_A_GROUP),
               (uint32_t)(cast->side / row_step));
}

bool survey_glows(const sitter *sat) {
    const gpu_volume *shown = &sat->shown;
    if (shown->needs & NEEDS_CELLS)
        return !sat->placed->cells.solid;
    // The emission of an unlit surface is the lamp that it is seen by.
    bool has_lamp = (shown->needs & (NEEDS_SHADING | NEEDS_LIGHT)) == NEEDS_SHADING;
    return sat->placed->volume != 0 && ((shown->needs & NEEDS_FIRE) || (shown->emission > 0 && !has_lamp));
}

kiln_status survey_glow(gpu *device, const sitter *sat, gpu_address chords, int count, affine *box) {
    const volume_placement *placed = sat->placed;
    kiln_aabb around = {vec3_all(-0.5), vec3_all(0.5)};
    if (sat->shown.needs & NEEDS_FIRE)
        around = (kiln_aabb){vec3_min(around.min, placed->look.temperature_box.min),
                             vec3_max(around.max, placed->look.temperature_box.max)};
    kiln_vec3 size = vec3_sub(around.max, around.min);
    *box =
        affine_compose(&placed->pose, &(affine){{size.x, 0, 0}, {0, size.y, 0}, {0, 0, size.z}, around.min});
    volume_survey_parameters pass = {
        .target = chords,
        .stretches = stretches_over(fmax(sat->diagonal, MOST_CHORD_STRETCHES), MOST_CHORD_STRETCHES),
        .extent = {to_float3(vec3_add(around.min, vec3_all(0.5))), to_float3(size)}};
    const gpu_kernel kernel = {&shader_volume_glow, {sat->shown.needs & ~(uint32_t)LOOKS_ONLY}};
    return run(device, &kernel, sat, &pass, gpu_groups(count, CHORD_GROUP), 1);
}
