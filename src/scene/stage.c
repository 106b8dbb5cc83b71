#include "scene/stage.h"

#include "base/platform.h"
#include "base/status.h"
#include "clipmap/grid.h"
#include "effects/fumes.h"
#include "journal/journal.h"
#include "scene/entities.h"
#include "sim/bodies/population.h"

#include <stdlib.h>
#include <string.h>

/// A low picture cannot show the detail of large levels, which take four times as long to make.
enum {
    SMALL_LEVEL = 512,
    LARGE_LEVEL = 1024,
    SMALL_PICTURE = 270
};

kiln_status stage_open(kiln_engine *engine) {
    if (engine->stage)
        return KILN_OK;
    stage *shown = calloc(1, sizeof *shown);
    if (!shown)
        return FAIL_MEMORY();
    kiln_status status = gpu_open(&engine->desc, &engine->log, &shown->device);
    if (status != KILN_OK) {
        free(shown);
        return status;
    }
    shown->passes.device = shown->voxels.device = shown->device;
    shown->volumes = (volume_store){shown->device, &engine->log, .workers = engine->workers};
    engine->stage = shown;
    return KILN_OK;
}

volume_store *stage_store(kiln_engine *engine) {
    static const volume_store empty;
    return engine->stage ? &engine->stage->volumes : (volume_store *)&empty;
}

void stage_forget_world(stage *shown) {
    if (shown->map)
        renderer_forget(&shown->passes);
    clipmap_destroy(shown->map);
    shown->map = NULL;
    effects_destroy(shown->sights, &shown->voxels);
    shown->sights = NULL;
}

static void forget_voxels(stage *shown) {
    stage_forget_world(shown);
    objects_destroy(shown->objects);
    shown->objects = NULL;
    heap_destroy(&shown->voxels);
    shown->voxels = (heap){.device = shown->device};
    lamp_tree_destroy(&shown->lamps, shown->device);
    presences_destroy(&shown->present, shown->device);
}

void stage_close(kiln_engine *engine) {
    stage *shown = engine->stage;
    if (!shown)
        return;
    volume_scene_destroy(engine);
    forget_voxels(shown);
    renderer_destroy(&shown->passes);
    volume_store_destroy(&shown->volumes);
    gpu_close(shown->device);
    free(shown);
    engine->stage = NULL;
}

static int level_size_for(const kiln_engine *engine, int height) {
    const stage *shown = engine->stage;
    if (engine->desc.level_size)
        return engine->desc.level_size;
    if (shown->displays > 0)
        return gpu_describe(shown->device)->software ? SMALL_LEVEL : LARGE_LEVEL;
    return height <= SMALL_PICTURE ? SMALL_LEVEL : LARGE_LEVEL;
}

static kiln_status update_world(kiln_engine *engine, int height, bool settle) {
    stage *shown = engine->stage;
    int size = level_size_for(engine, height),
        levels = engine->view.levels ? engine->view.levels : KILN_MAX_LEVELS;
    shown->scene.level_count = 0;
    shown->view_distance = INFINITY;
    if (size != shown->level_size)
        stage_forget_world(shown);
    if (!engine->drawn_world)
        return KILN_OK;
    if (!shown->map) {
        TRY(clipmap_create(&shown->voxels, engine->workers, engine->drawn_world, size, &shown->map));
        shown->level_size = size;
        settle = true;
    }
    TRY(clipmap_update(shown->map, engine->camera.position, levels, settle, &shown->changes));
    TRY(clipmap_describe(shown->map, engine->camera.position, &shown->scene, &shown->lamps));
    shown->view_distance = clipmap_view_distance(shown->map);
    return KILN_OK;
}

static affine body_drawn_at(const rigid_body *each, const body_pose *pose) {
    affine map = body_placement(&each->shape, pose, pose->position);
    return (affine){vec3_scale(map.x, CELL_METRES), vec3_scale(map.y, CELL_METRES),
                    vec3_scale(map.z, CELL_METRES), vec3_step(pose->position, map.offset, CELL_METRES)};
}

static const kiln_world *newest_world(const kiln_engine *engine) {
    return engine->worlds.items[engine->worlds.count - 1];
}

static field *drawn_field(const kiln_engine *engine) {
    return engine->drawn_world ? newest_world(engine)->sim : NULL;
}

static kiln_status add_bodies(kiln_engine *engine) {
    const bodies *all = engine->drawn_world ? drawn_field(engine)->bodies : NULL;
    for (size_t i = 0; all && i < all->all.count; i++) {
        rigid_body *each = all->all.items[i];
        const body_pose pose = body_pose_within_tick(each, newest_world(engine)->tick_share);
        object added = {.pose = body_drawn_at(each, &pose),
                        .previous = body_drawn_at(each, each->was_drawn ? &each->drawn_at : &pose),
                        .entity = body_object_number(each->state.id),
                        .first_cell = each->shape.bounds.min,
                        .is_fleeting = true};
        each->drawn_at = pose;
        each->was_drawn = true;
        TRY(hull_model(&each->shape, &added.model));
        TRY(objects_add(engine->stage->objects, &added, engine->camera.position));
    }
    return KILN_OK;
}

static kiln_status update_objects(kiln_engine *engine) {
    stage *shown = engine->stage;
    for (size_t i = 0; i < engine->entities.slots.count; i++) {
        entity *each = &engine->entities.slots.items[i];
        entity_follow_body(each);
        if (!each->model.model || each->body)
            continue;
        affine pose = entity_model_pose(each);
        object added = {each->model.model, each->model.frame, pose, each->was_drawn ? each->drawn_at : pose,
                        .entity = (uint32_t)each->id};
        each->drawn_at = pose;
        each->was_drawn = true;
        TRY(objects_add(shown->objects, &added, engine->camera.position));
    }
    TRY(add_bodies(engine));
    return objects_finish(shown->objects, &shown->scene);
}

static kiln_status update_effects(kiln_engine *engine, bool settle) {
    stage *shown = engine->stage;
    shown->scene.marks = (gpu_marks){0};
    if (!shown->map)
        return KILN_OK;
    if (!shown->sights)
        shown->sights = effects_create();
    if (!shown->sights)
        return FAIL_MEMORY();
    const effects_frame frame = {drawn_field(engine), engine->workers,       &shown->voxels,
                                 &shown->lamps,       &shown->changes,       engine->camera.position,
                                 engine->view.mode,   stage_quality(engine), settle};
    return effects_update(shown->sights, &frame, &shown->scene);
}

static fumes *due_fumes(const kiln_engine *engine) {
    fumes *gases = engine->stage->sights ? effects_fumes(engine->stage->sights) : NULL;
    return gases && gases->is_due && engine->view.mode == KILN_VIEW_SHADED ? gases : NULL;
}

static kiln_status light_fumes(kiln_engine *engine, fumes *gases, volume_placement *placed) {
    stage *shown = engine->stage;
    const renderer *passes = &shown->passes;
    bool cached = !passes->reference.on && light_cache_bytes(&passes->lit.cache) > 0;
    const fume_lighting light = {&shown->scene, passes->sky.light,
                                 cached ? passes->frame.light_cache.summary : 0, engine->camera.position,
                                 stage_quality(engine)};
    return fumes_draw(gases, &shown->volumes, &light, placed);
}

/// Smoke is made before the frame, to cast its shadow, so it has the indirect light of the frame before.
static kiln_status add_fumes(kiln_engine *engine) {
    stage *shown = engine->stage;
    fumes *gases = due_fumes(engine);
    if (!gases)
        return KILN_OK;
    volume_placement placed;
    TRY(sky_update(&shown->passes.sky, shown->device, &engine->sky, shown->view_distance));
    TRY(light_fumes(engine, gases, &placed));
    gases->is_due = !shown->live;
    return volume_scene_add(engine, &placed);
}

/// A still has no frame before it.
static kiln_status light_fumes_again(kiln_engine *engine) {
    fumes *gases = due_fumes(engine);
    volume_placement same;
    return gases ? light_fumes(engine, gases, &same) : KILN_OK;
}

kiln_status stage_update(kiln_engine *engine, int height, stage_pace pace) {
    stage *shown = engine->stage;
    gpu_reload_shaders(shown->device);
    gpu_pass(shown->device, "stream");
    double start = platform_seconds();
    shown->live = pace != STAGE_SETTLED;
    while (!heap_suits(&shown->voxels, &engine->materials))
        forget_voxels(shown);

    if (!shown->objects)
        TRY(objects_create(&shown->voxels, engine->workers, &shown->lamps, &shown->changes, &shown->objects));
    lamp_tree_begin(&shown->lamps, &engine->materials, engine->camera.position);
    heap_recycle(&shown->voxels);
    uint64_t sent = shown->voxels.uploaded_bytes;
    TRY(update_world(engine, height, pace != STAGE_LIVE));
    shown->scene.may_gain_anything = shown->displays > 0 && shown->map;
    TRY(update_objects(engine));
    TRY(update_effects(engine, !shown->live));
    shown->changes.everywhere |= shown->passes.materials_revision != engine->materials.revision;
    TRY(renderer_share_materials(&shown->passes, &engine->materials, &shown->scene));
    TRY(grids_find_skips(&shown->voxels));
    TRY(heap_share(&shown->voxels, &shown->scene));
    TRY(volume_scene_update(engine));
    TRY(add_fumes(engine));
    TRY(automata_place(engine));
    TRY(presences_update(engine, !shown->live));
    TRY(lamp_tree_finish(&shown->lamps, shown->device, &shown->scene));
    shown->uploaded_bytes = shown->voxels.uploaded_bytes - sent;
    shown->stream_milliseconds = (platform_seconds() - start) * 1000;
    return KILN_OK;
}

kiln_quality stage_quality(const kiln_engine *engine) {
    const kiln_device_info *device = gpu_describe(engine->stage->device);
    if (engine->view.quality != KILN_QUALITY_AUTO)
        return engine->view.quality;
    if (!engine->stage->live)
        return KILN_QUALITY_HIGH;
    return device->software ? KILN_QUALITY_LOW : device->discrete ? KILN_QUALITY_HIGH : KILN_QUALITY_MEDIUM;
}

kiln_status stage_draw(kiln_engine *engine, int width, int height, int sample) {
    stage *shown = engine->stage;
    bool surveys = shown->live && shown->scene.presences.count > 0;
    const shot taken = {.scene = &shown->scene,
                        .changes = &shown->changes,
                        .workers = engine->workers,
                        .camera = &engine->camera,
                        .sky = &engine->sky,
                        .view = &engine->view,
                        .post = &engine->post,
                        .palette = &engine->palette,
                        .view_distance = shown->view_distance,
                        .width = width,
                        .height = height,
                        .sample = sample,
                        .quality = stage_quality(engine),
                        .settling = shown->settling,
                        .follows_surveys = surveys};
    shown->settling = shown->photo_samples = 0;
    if (surveys) {
        gpu_pass(shown->device, "primary");
        TRY(presences_survey(engine, false));
    }
    TRY(renderer_draw(&shown->passes, &taken));
    TRY(light_fumes_again(engine));
    TRY(presences_trace(engine, sample));
    TRY(automata_draw_placed(engine, sample));
    TRY(volume_scene_draw(engine, sample));
    return automata_draw(engine, sample);
}

kiln_status stage_submit(kiln_engine *engine, kiln_status status) {
    stage *shown = engine->stage;
    failure first = {.status = KILN_OK};
    failure_keep(&first, status);
    kiln_status sent = gpu_submit(shown->device);
    if (status == KILN_OK)
        failure_keep(&first, sent);
    if (first.status != KILN_OK) {
        forget_voxels(shown);
        renderer_destroy(&shown->passes);
        volume_scene_forget(engine);
        shown->photo_samples = 0;
        gpu_finish(shown->device);
    }
    return failure_raise(&first);
}

kiln_status kiln_engine_device(kiln_engine *engine, kiln_device_info *device) {
    TRY(stage_open(engine));
    *device = *gpu_describe(engine->stage->device);
    return KILN_OK;
}

kiln_stats kiln_engine_stats(const kiln_engine *engine) {
    kiln_stats stats = {0};
    const stage *shown = engine->stage;
    if (!shown)
        return stats;
    stats.pass_count = gpu_pass_times(shown->device, stats.passes);
    for (int i = 0; i < stats.pass_count; i++)
        stats.gpu_milliseconds += stats.passes[i].milliseconds;
    stats.stream_milliseconds = shown->stream_milliseconds;
    stats.gpu_bytes = gpu_allocated_bytes(shown->device);
    stats.voxel_bytes = shown->voxels.space.taken * sizeof(uint32_t);
    stats.uploaded_bytes = shown->uploaded_bytes;
    stats.objects = (int)(shown->scene.node_count + 1) / 2;
    if (shown->map)
        clipmap_report(shown->map, engine->camera.position, &stats);
    return stats;
}
