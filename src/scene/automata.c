#include "base/status.h"
#include "render/camera.h"
#include "scene/automaton.h"
#include "scene/stage.h"
#include "volume/sitter.h"

#include <assert.h>
#include <stdlib.h>

static_assert(MAX_LAYERS == (int)KILN_MAX_SHOWN, "each automaton that is shown may need a layer");

static const double WIDEST_VIEW = 3.1;

int automata_count_shown(const automata *scene) {
    int count = 0;
    for (size_t i = 0; i < scene->all.count; i++)
        count += scene->all.items[i]->opacity > 0;
    return count;
}

kiln_status kiln_automaton_show(kiln_automaton *automaton, double opacity) {
    if (!(opacity >= 0 && opacity <= 1))
        return FAIL(KILN_ERROR_ARGUMENT, "the opacity is %g; use 0 to 1", opacity);
    if (opacity > 0 && automaton->opacity == 0 &&
        automata_count_shown(&automaton->engine->automata) == KILN_MAX_SHOWN)
        return FAIL(KILN_ERROR_LIMIT, "%d automata are shown full-screen, which is the limit",
                    KILN_MAX_SHOWN);
    automaton->opacity = opacity;
    return KILN_OK;
}

/// Drops the attachments of entities that are gone, and that of `id`.
static void detach(kiln_engine *engine, kiln_entity id) {
    automata *scene = &engine->automata;
    size_t kept = 0;
    for (size_t i = 0; i < scene->attached.count; i++) {
        attachment each = scene->attached.items[i];
        if (each.entity != id && kiln_entity_exists(engine, each.entity))
            scene->attached.items[kept++] = each;
    }
    scene->attached.count = kept;
}

kiln_status kiln_entity_set_automaton(kiln_engine *engine, kiln_entity id, kiln_automaton *automaton) {
    kiln_transform unused;
    TRY(kiln_entity_get_transform(engine, id, &unused));
    if (automaton && automaton->engine != engine)
        return FAIL(KILN_ERROR_ARGUMENT, "the automaton belongs to another engine");
    detach(engine, id);
    return automaton ? ARRAY_PUSH(engine->automata.attached, (attachment){id, automaton}) : KILN_OK;
}

viewpoint automaton_orbit(const kiln_automaton *automaton, int2 size, double aspect, int sample) {
    const double *values = automaton->shown.values;
    double yaw = values[KILN_PARAMETER_YAW], pitch = values[KILN_PARAMETER_PITCH];
    double fov = fmin(values[KILN_PARAMETER_FOV] / values[KILN_PARAMETER_ZOOM], WIDEST_VIEW);
    gpu_camera rays = camera_rays(&(kiln_camera){.fov = fov}, size.x, size.y, sample);
    double widening = aspect * size.y / size.x, half_height = tan(fov / 2);
    rays.right.x = (float)(rays.right.x * widening);
    rays.corner.x = (float)(rays.corner.x * widening - values[KILN_PARAMETER_PAN_X] * half_height);
    rays.corner.y = (float)(rays.corner.y - values[KILN_PARAMETER_PAN_Y] * half_height);
    kiln_vec3 eye = vec3_scale(direction_of(yaw, pitch), values[KILN_PARAMETER_DISTANCE]);
    return (viewpoint){rays, camera_to_world(&(kiln_camera){eye, yaw, -pitch, fov})};
}

kiln_status automata_place(kiln_engine *engine) {
    detach(engine, 0);
    // Cells are crossed exactly, so the step only says how finely other volumes mingle with them.
    kiln_volume_look coarse = kiln_volume_look_defaults();
    coarse.step = 2;
    for (size_t i = 0; i < engine->automata.attached.count; i++) {
        const attachment *each = &engine->automata.attached.items[i];
        kiln_automaton *automaton = each->automaton;
        entity *host;
        TRY(entity_look_up(engine, each->entity, &host));
        TRY(marcher_update(&automaton->drawn, &automaton->shown));
        bool solid = automaton->made_from.present == KILN_PRESENT_SOLID;
        bool trails = automaton->made_from.states > 2 && automaton->shown.values[KILN_PARAMETER_TRAIL] > 0;
        const placed_cells cells = {.automaton = automaton,
                                    .tables = automaton->drawn.tables.address,
                                    .grid = automaton->made_from.grid,
                                    .solid = solid,
                                    .translucent = !solid || trails};
        TRY(volume_scene_add(engine,
                             &(volume_placement){.pose = host->to_world, .look = coarse, .cells = cells}));
    }
    return KILN_OK;
}

/// To a cube that runs from -1 to 1.
static affine world_to_cube(const affine *pose) {
    return affine_invert(
        &(affine){vec3_scale(pose->x, 0.5), vec3_scale(pose->y, 0.5), vec3_scale(pose->z, 0.5), {0, 0, 0}});
}

static kiln_status draw_placed(const kiln_engine *engine, const volume_placement *placed, bool solid_part,
                               int sample) {
    const stage *shown = engine->stage;
    const renderer *frame = &shown->passes;
    const kiln_automaton *automaton = placed->cells.automaton;
    affine from_world = world_to_cube(&placed->pose), eye = camera_to_world(&engine->camera);
    // Subtracting first keeps precision far from the origin.
    eye.offset = vec3_sub(eye.offset, placed->pose.offset);
    const viewpoint from = {
        camera_rays(&(kiln_camera){.fov = engine->camera.fov}, frame->size.x, frame->size.y, sample),
        affine_compose(&from_world, &eye)};
    const march_target target = {frame->radiance.address, shown->present.stops, true, 1};
    if (!solid_part)
        return marcher_draw(&automaton->drawn, &automaton->shown, &from, &target);
    gpu_daylight day = look_daylight(&automaton->shown, &frame->sky.light, &from_world);
    day.shadows = engine->view.shadows;
    day.site = placed->site;
    return marcher_draw_solid(&automaton->drawn, &automaton->shown, &from, &target, &day,
                              &shown->present.sites);
}

static bool is_translucent(const volume_placement *placed) {
    return !placed->cells.automaton || placed->cells.translucent;
}

static kiln_status find_those_that_mingle(kiln_engine *engine, int sample) {
    volume_placement *placed = engine->volumes.drawn.items;
    size_t count = engine->volumes.drawn.count, seen = 0;
    int2 size = engine->stage->passes.size;
    const gpu_camera rays = camera_rays(&engine->camera, size.x, size.y, sample);
    sitter *sitters = malloc(count * sizeof *sitters);
    if (!sitters)
        return FAIL_MEMORY();
    for (size_t i = 0; i < count; i++) {
        placed[i].cells.mingles = false;
        seen += is_translucent(&placed[i]) &&
                sitter_frame(&sitters[seen], &placed[i], engine->camera.position, &rays);
    }
    for (size_t own = 0; own < seen; own++) {
        placed_cells *cells = &placed[sitters[own].placed - placed].cells;
        for (size_t other = 0; other < seen && cells->automaton && !cells->mingles; other++)
            cells->mingles = other != own && sitters_share_pixels(&sitters[own].shown, &sitters[other].shown);
    }
    free(sitters);
    return KILN_OK;
}

kiln_status automata_draw_placed(kiln_engine *engine, int sample) {
    const volume_placement *placed = engine->volumes.drawn.items;
    size_t count = engine->volumes.drawn.count;
    if (!engine->stage->passes.shaded || engine->automata.attached.count == 0 || count == 0)
        return KILN_OK;
    gpu_pass(engine->stage->device, "automata");
    TRY(find_those_that_mingle(engine, sample));
    for (size_t i = 0; i < count; i++)
        if (placed[i].cells.solid)
            TRY(draw_placed(engine, &placed[i], true, sample));
    for (size_t i = 0; i < count; i++)
        if (placed[i].cells.translucent && !placed[i].cells.mingles)
            TRY(draw_placed(engine, &placed[i], false, sample));
    return KILN_OK;
}

static int2 march_size(const kiln_automaton *automaton, int2 picture) {
    const tier_limits *limits =
        tier_limits_of(automaton->engine->stage->live ? automaton->info.tier : KILN_TIER_NONE);
    double scale = automaton->march_scale > 0 ? automaton->march_scale : limits->march_scale;
    double cap = automaton->march_cap > 0 ? automaton->march_cap : limits->march_cap;
    scale = fmin(scale, cap / MAX(picture.x, picture.y));
    return (int2){(int32_t)fmax(round(picture.x * scale), 1), (int32_t)fmax(round(picture.y * scale), 1)};
}

/// One that is alone and at full size goes straight over the frame. Any other joins the layers.
static kiln_status draw_shown(kiln_automaton *automaton, bool alone, int sample, layer_parameters *layers) {
    int2 picture = layers->frame.size, size = march_size(automaton, picture);
    march_target target = {layers->frame.pixels, 0, true, automaton->opacity};
    if (!alone || size.x != picture.x || size.y != picture.y) {
        TRY(gpu_buffer_reserve(automaton->cells.device, (size_t)size.x * (size_t)size.y * 8,
                               GPU_MEMORY_DEVICE, "the picture", &automaton->layer));
        target = (march_target){automaton->layer.address, 0, false, 1};
        layers->layers[layers->count++] = (gpu_layer){target.pixels, size, (float)automaton->opacity};
    }
    const viewpoint from = automaton_orbit(automaton, size, (double)picture.x / picture.y, sample);
    TRY(marcher_update(&automaton->drawn, &automaton->shown));
    return marcher_draw(&automaton->drawn, &automaton->shown, &from, &target);
}

kiln_status automata_draw(kiln_engine *engine, int sample) {
    const automata *scene = &engine->automata;
    const renderer *frame = &engine->stage->passes;
    int shown = automata_count_shown(scene);
    if (!frame->shaded || shown == 0)
        return KILN_OK;
    gpu_pass(frame->device, "automata");
    layer_parameters layers = {.frame = {frame->radiance.address, frame->size, 1}};
    for (size_t i = 0; i < scene->all.count; i++)
        if (scene->all.items[i]->opacity > 0)
            TRY(draw_shown(scene->all.items[i], shown == 1, sample, &layers));
    return layers.count > 0 ? marcher_cover(frame->device, &layers) : KILN_OK;
}
