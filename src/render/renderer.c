#include "render/renderer.h"

#include "base/maths.h"
#include "base/status.h"
#include "clipmap/heap.h"
#include "gpu/floats.h"
#include "render/camera.h"
#include "render/sky.h"

#include <assert.h>

extern const gpu_shader shader_primary, shader_shade, shader_see_through, shader_debug_view,
    shader_accumulate;

static_assert(sizeof(frame_parameters) <= GPU_MAX_PARAMETERS, "a frame's parameters must fit");
static_assert(MODE_SHADED == (int)KILN_VIEW_SHADED && MODE_LEVEL == (int)KILN_VIEW_LEVEL &&
                  MODE_NORMALS == (int)KILN_VIEW_NORMALS && MODE_STEPS == (int)KILN_VIEW_STEPS &&
                  BRUSH_NONE == (int)KILN_BRUSH_NONE && BRUSH_SPHERE == (int)KILN_BRUSH_SPHERE &&
                  MAX_LEVELS == (int)KILN_MAX_LEVELS,
              "the shaders number these as the API does");

void renderer_destroy(renderer *passes) {
    gpu_buffer *buffers[] = {&passes->materials, &passes->surfaces, &passes->radiance, &passes->mean,
                             &passes->see_through};
    post_destroy(&passes->post, passes->device);
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        gpu_buffer_destroy(passes->device, buffers[i]);
}

static float3 color_of(kiln_color color) {
    return (float3){color.r, color.g, color.b};
}

kiln_status renderer_share_materials(renderer *passes, const materials *table, gpu_scene *scene) {
    if (passes->materials.size == 0 || passes->materials_revision != table->revision) {
        gpu_material looks[KILN_MAX_MATERIALS] = {0};
        for (int i = 0; i < table->count; i++) {
            const kiln_material_desc *desc = &table->entries[i];
            looks[i] = (gpu_material){.color = color_of(desc->color),
                                      .variation = desc->variation,
                                      .color2 = color_of(desc->color2),
                                      .roughness = desc->roughness,
                                      .metalness = desc->metalness,
                                      .emission = desc->emission,
                                      .transparency = desc->transparency,
                                      .is_liquid = desc->phase == KILN_PHASE_LIQUID};
        }
        TRY(gpu_buffer_reserve(passes->device, sizeof looks, GPU_MEMORY_DEVICE, "materials",
                               &passes->materials));
        gpu_upload(passes->device, &passes->materials, 0, looks, sizeof looks);
        passes->materials_revision = table->revision;
    }
    scene->materials = passes->materials.address;
    return KILN_OK;
}

static kiln_status reserve_pixels(renderer *passes, gpu_buffer *buffer, size_t bytes_each) {
    size_t size = (size_t)passes->size.x * (size_t)passes->size.y * bytes_each;
    return gpu_buffer_reserve(passes->device, size, GPU_MEMORY_DEVICE, "the picture", buffer);
}

static kiln_status run_tiles(renderer *passes, const char *name, gpu_kernel kernel, const void *parameters,
                             size_t size) {
    gpu_pass(passes->device, name);
    return gpu_run_kernel(passes->device, &kernel, parameters, size, gpu_groups(passes->size.x, TILE_SIDE),
                          gpu_groups(passes->size.y, TILE_SIDE));
}

static frame_parameters describe_frame(const renderer *passes, const shot *taken) {
    kiln_vec3 eye = vec3_scale(taken->camera->position, KILN_CELLS_PER_METRE);
    kiln_vec3 cell = {floor(eye.x), floor(eye.y), floor(eye.z)};
    const kiln_brush_preview *brush = &taken->view->brush;
    return (frame_parameters){
        .surfaces = passes->surfaces.address,
        .radiance = passes->radiance.address,
        .see_through = passes->see_through.address,
        .camera = camera_rays(taken->camera, taken->width, taken->height, taken->sample),
        .sky = sky_light(taken->sky, taken->view_distance),
        .brush = {to_float3(vec3_sub(vec3_scale(brush->centre, KILN_CELLS_PER_METRE), eye)),
                  (float)(brush->radius * KILN_CELLS_PER_METRE), color_of(brush->color),
                  (int32_t)brush->shape},
        .camera_cell = {(int32_t)cell.x, (int32_t)cell.y, (int32_t)cell.z},
        .camera_fraction = to_float3(vec3_sub(eye, cell)),
        .mode = (int32_t)taken->view->mode,
        .shadows = taken->view->shadows,
        .voxels = *taken->scene};
}

kiln_status renderer_draw(renderer *passes, const shot *taken) {
    bool shaded = taken->view->mode == KILN_VIEW_SHADED;
    passes->size = (int2){taken->width, taken->height};
    passes->shaded = shaded;
    passes->settings = *taken->post;
    passes->post.palette = *taken->palette;
    passes->settings.exposure *= sky_exposure(taken->sky);
    passes->blank =
        shaded && taken->sky->hidden && taken->scene->level_count == 0 && taken->scene->node_count == 0;
    TRY(reserve_pixels(passes, &passes->radiance, 8));
    if (passes->blank) {
        gpu_clear(passes->device, &passes->radiance, (size_t)taken->width * (size_t)taken->height * 8);
        return KILN_OK;
    }
    TRY(reserve_pixels(passes, &passes->surfaces, 16));
    TRY(gpu_buffer_reserve(passes->device, sizeof(pixel_list) + passes->surfaces.size / 4, GPU_MEMORY_DEVICE,
                           "the picture", &passes->see_through));
    gpu_upload(passes->device, &passes->see_through, 0,
               &(pixel_list){.row_groups = LIST_ROW_GROUPS, .layers = 1}, sizeof(pixel_list));
    frame_parameters frame = describe_frame(passes, taken);
    TRY(run_tiles(passes, "primary", tracing_kernel(&shader_primary, taken->scene), &frame, sizeof frame));
    if (!shaded)
        return run_tiles(passes, "view", (gpu_kernel){.shader = &shader_debug_view}, &frame, sizeof frame);
    TRY(run_tiles(passes, "shade", tracing_kernel(&shader_shade, taken->scene), &frame, sizeof frame));
    gpu_pass(passes->device, "see-through");
    gpu_kernel see_through = tracing_kernel(&shader_see_through, taken->scene);
    return gpu_run_indirect(passes->device, &see_through, &frame, sizeof frame, &passes->see_through);
}

kiln_status renderer_accumulate(renderer *passes, int frames_before) {
    TRY(reserve_pixels(passes, &passes->mean, 16));
    passes->settings.smooth_edges &= frames_before == 0;
    accumulate_parameters pass = {passes->radiance.address, passes->mean.address, passes->size,
                                  frames_before};
    return run_tiles(passes, "accumulate", (gpu_kernel){.shader = &shader_accumulate}, &pass, sizeof pass);
}

kiln_status renderer_post(renderer *passes, bool blue_first) {
    return post_develop(&passes->post, passes->device, (gpu_picture){passes->radiance.address, passes->size},
                        passes->shaded ? &passes->settings : NULL, blue_first);
}
