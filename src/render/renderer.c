#include "render/renderer.h"

#include "base/maths.h"
#include "base/status.h"
#include "clipmap/heap.h"
#include "gpu/floats.h"
#include "render/camera.h"

#include <assert.h>

extern const gpu_shader shader_primary, shader_debug_view, shader_accumulate;

static_assert(sizeof(frame_parameters) <= GPU_MAX_PARAMETERS, "a frame's parameters must fit");
static_assert(MODE_SHADED == (int)KILN_VIEW_SHADED && MODE_LEVEL == (int)KILN_VIEW_LEVEL &&
                  MODE_NORMALS == (int)KILN_VIEW_NORMALS && MODE_STEPS == (int)KILN_VIEW_STEPS &&
                  MODE_HEAT == (int)KILN_VIEW_HEAT && MODE_STRESS == (int)KILN_VIEW_STRESS &&
                  BRUSH_NONE == (int)KILN_BRUSH_NONE && BRUSH_SPHERE == (int)KILN_BRUSH_SPHERE &&
                  MAX_LEVELS == (int)KILN_MAX_LEVELS && PHASE_LIQUID == (int)KILN_PHASE_LIQUID &&
                  PHASE_GAS == (int)KILN_PHASE_GAS,
              "the shaders number these as the API does");

void renderer_forget(renderer *passes) {
    lighting_forget(&passes->lit, passes->device);
    passes->gathered.size = (int2){0};
}

void renderer_destroy(renderer *passes) {
    gpu_buffer *buffers[] = {&passes->materials, &passes->surfaces, &passes->radiance, &passes->mean};
    lighting_destroy(&passes->lit, passes->device);
    temporal_destroy(&passes->gathered, passes->device);
    post_destroy(&passes->post, passes->device);
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        gpu_buffer_destroy(passes->device, buffers[i]);
    gpu_buffer_destroy(passes->device, &passes->reference.focus);
    sky_destroy(&passes->sky, passes->device);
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
                                      .phase = desc->phase};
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

static kiln_status run_tiles(renderer *passes, gpu_kernel kernel, const void *parameters, size_t size) {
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
        .camera = camera_rays(taken->camera, taken->width, taken->height, taken->sample),
        .sky = passes->sky.light,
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
    TRY(sky_update(&passes->sky, passes->device, taken->sky, taken->view_distance));
    passes->settings.auto_exposure &= !taken->sky->hidden;
    if (!passes->settings.auto_exposure)
        passes->settings.exposure *= passes->sky.exposure;
    passes->blank =
        shaded && taken->sky->hidden && taken->scene->level_count == 0 && taken->scene->node_count == 0;
    TRY(reserve_pixels(passes, &passes->radiance, 8));
    passes->light = (gpu_picture){passes->radiance.address, passes->size};
    if (passes->blank) {
        gpu_clear(passes->device, &passes->radiance, (size_t)taken->width * (size_t)taken->height * 8);
        return KILN_OK;
    }
    if (taken->quality == KILN_QUALITY_LOW)
        passes->settings.bloom_amount = 0;
    TRY(reserve_pixels(passes, &passes->surfaces, 16));
    frame_parameters frame = describe_frame(passes, taken);
    TRY(sky_look_around(&passes->sky, passes->device, &frame, taken->settling > 0 || passes->reference.on));
    if (shaded && passes->reference.on)
        return reference_draw(&passes->reference, passes->device, frame, taken->camera, taken->sample);
    if (taken->follows_surveys)
        gpu_overlap(passes->device);
    else
        gpu_pass(passes->device, "primary");
    TRY(run_tiles(passes, tracing_kernel(&shader_primary, taken->scene), &frame, sizeof frame));
    if (!shaded) {
        gpu_pass(passes->device, "view");
        return run_tiles(passes, (gpu_kernel){.shader = &shader_debug_view}, &frame, sizeof frame);
    }
    passes->frame = frame;
    return lighting_draw(&passes->lit, passes->device, taken, &passes->frame);
}

kiln_status renderer_accumulate(renderer *passes, int frames_before) {
    TRY(reserve_pixels(passes, &passes->mean, 16));
    passes->settings.smooth_edges &= frames_before == 0;
    accumulate_parameters pass = {passes->radiance.address, passes->mean.address, passes->size,
                                  frames_before};
    gpu_pass(passes->device, "accumulate");
    return run_tiles(passes, (gpu_kernel){.shader = &shader_accumulate}, &pass, sizeof pass);
}

kiln_status renderer_post(renderer *passes, double seconds, bool blue_first) {
    gpu_pass(passes->device, "post");
    if (passes->shaded && passes->settings.auto_exposure)
        TRY(post_meter(&passes->post, passes->device, passes->light, seconds));
    return post_develop(&passes->post, passes->device, passes->light,
                        passes->shaded ? &passes->settings : NULL, blue_first);
}
