#include "scene/presences.h"

#include "base/status.h"
#include "gpu/floats.h"
#include "render/camera.h"
#include "scene/stage.h"
#include "shared/mingling.h"
#include "volume/march.h"
#include "volume/survey.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

extern const gpu_shader shader_presence_site, shader_presence_stops;

static_assert(sizeof(stop_parameters) <= GPU_MAX_PARAMETERS, "the parameters must fit");

/// The sides of a shadow and of a site, and the chords that measure a glow. Several presences share them.
typedef struct presence_detail {
    int shadow, site, chords;
    int turns; ///< A window's frames take turns to make a shadow's rows. It divides SHADOW_COLUMNS_A_GROUP.
} presence_detail;

static const presence_detail DETAILS[KILN_QUALITIES] = {[KILN_QUALITY_LOW] = {32, 12, 512, 4},
                                                        [KILN_QUALITY_MEDIUM] = {96, 20, 2048, 1},
                                                        [KILN_QUALITY_HIGH] = {192, 32, 8192, 1}};

enum {
    LEAST_SHADOW = 32,
    LEAST_SITE = 6
};

static const double SLIGHT_TURN = 0.1; ///< In radians, roughly.

void presences_destroy(presences *all, gpu *device) {
    gpu_buffer_destroy(device, &all->records);
    gpu_buffer_destroy(device, &all->shadows);
    gpu_buffer_destroy(device, &all->stop_pixels);
    gpu_texture_destroy(device, &all->sites);
    glows_destroy(&all->glowing, device);
    *all = (presences){0};
}

static int most_prominent_first(const void *left, const void *right) {
    const volume_placement *a = left, *b = right;
    return (a->prominence < b->prominence) - (a->prominence > b->prominence);
}

static void rank(volume_placement *placed, size_t count, kiln_vec3 eye) {
    for (size_t i = 0; i < count; i++) {
        double reach = vec3_length(affine_extent(&placed[i].pose, vec3_all(0.5)));
        placed[i].prominence = reach / (reach + vec3_length(vec3_sub(placed[i].pose.offset, eye)));
    }
    qsort(placed, count, sizeof *placed, most_prominent_first);
}

static bool takes_light(const volume_placement *placed) {
    return placed->look.lit || placed->cells.solid;
}

/// Returns how many do.
static size_t put_first_those_that_take_light(volume_placement *placed, size_t count) {
    size_t takers = 0;
    for (size_t i = 0; i < count; i++) {
        if (takes_light(&placed[i])) {
            volume_placement taker = placed[i];
            placed[i] = placed[takers];
            placed[takers++] = taker;
        }
    }
    return takers;
}

static kiln_status share_out_sites(presences *all, gpu *device, volume_placement *placed, size_t count,
                                   int most) {
    all->site_count = count;
    all->sites_are_stale = count > 0;
    if (count == 0 && all->sites.allocation)
        return KILN_OK;
    int slots = (int)MAX(count, 1);
    int side = (int)fmax(most / cbrt(slots), LEAST_SITE);
    const kiln_ivec3 size = {side, side, side * slots};
    for (size_t i = 0; i < count; i++)
        placed[i].site = (gpu_site){(float)side, (float)side * (float)i, (float)size.z};
    if (all->sites.size.x == size.x && all->sites.size.z == size.z)
        return KILN_OK;
    gpu_texture_destroy(device, &all->sites);
    return gpu_texture_create(device, (gpu_texture){.size = size, .format = KILN_FORMAT_RGBA16F},
                              "the light on volumes", &all->sites);
}

static int shadow_side(const sitter *sat, size_t count, int most) {
    double side = fmax(fmin(2 * sat->diagonal, most / cbrt((double)count)), LEAST_SHADOW);
    return (int)round_up((size_t)side, SHADOW_COLUMNS_A_GROUP);
}

static kiln_vec3 sun_of(const stage *shown) {
    return from_float3(shown->passes.sky.light.sun_direction);
}

/// Whether rows that were made for the one will do for the other, for a few frames.
static bool is_framed_alike(const gpu_presence *before, const gpu_presence *now) {
    double turned = 0;
    for (int i = 0; i < 2; i++)
        turned += vec3_length(vec3_sub(from_float3(now->across[i]), from_float3(before->across[i])));
    return now->depths == before->depths && now->side == before->side && turned < SLIGHT_TURN;
}

static kiln_status frame_shadows(stage *shown, const sitter *sitters, size_t count, int most) {
    presences *all = &shown->present;
    gpu_presence *records = all->framed;
    size_t bytes = 0;
    for (size_t i = 0; i < count; i++)
        bytes += survey_shadow_bytes(shadow_side(&sitters[i], count, most));
    if (bytes > all->shadows.size)
        all->turn = 0;
    TRY(gpu_buffer_reserve(shown->device, bytes, GPU_MEMORY_DEVICE, "volumes' shadows", &all->shadows));
    TRY(gpu_buffer_reserve(shown->device, sizeof all->framed, GPU_MEMORY_DEVICE, "volumes' shadows",
                           &all->records));
    gpu_address depths = all->shadows.address;
    for (size_t i = 0; i < count; i++) {
        gpu_presence framed = {.depths = depths, .side = shadow_side(&sitters[i], count, most)};
        survey_frame_shadow(&sitters[i], sun_of(shown), &framed);
        uint64_t caster = sitters[i].placed->volume ^ (uintptr_t)sitters[i].placed->cells.automaton;
        if (caster != all->casters[i] || !is_framed_alike(&records[i], &framed))
            all->turn = 0;
        records[i] = framed;
        all->casters[i] = caster;
        depths += survey_shadow_bytes(framed.side);
    }
    memset(all->casters + count, 0, (MAX_PRESENCES - count) * sizeof *all->casters);
    gpu_upload(shown->device, &all->records, 0, records, count * sizeof *records);
    shown->scene.presences = (gpu_presences){all->records.address, (uint32_t)count};
    return KILN_OK;
}

static bool has_surfaces(const gpu_scene *scene) {
    return scene->level_count > 0 || scene->node_count > 0;
}

static size_t count_shining(const stage *shown) {
    return has_surfaces(&shown->scene) ? shown->scene.presences.count : 0;
}

kiln_status presences_survey(kiln_engine *engine, bool wait) {
    stage *shown = engine->stage;
    presences *all = &shown->present;
    if (shown->scene.presences.count == 0)
        return KILN_OK;
    const sitter *sitters = engine->volumes.marcher->sitters.items;
    const presence_detail detail = DETAILS[stage_quality(engine)];
    int turns = wait || all->turn == 0 ? 1 : detail.turns;
    for (size_t i = 0; i < shown->scene.presences.count; i++) {
        if (i > 0)
            gpu_overlap(shown->device);
        TRY(survey_shadow(shown->device, &sitters[i], sun_of(shown), &all->framed[i], all->turn % turns,
                          turns));
    }
    bool measures = all->turn % turns == 0;
    all->turn = all->turn % detail.turns + 1;
    if (!measures)
        return KILN_OK;
    return glows_measure(&all->glowing, shown->device, sitters, count_shining(shown), detail.chords, wait);
}

kiln_status presences_update(kiln_engine *engine, bool settle) {
    stage *shown = engine->stage;
    presences *all = &shown->present;
    volume_placement *placed = engine->volumes.drawn.items;
    size_t count = engine->volumes.drawn.count;
    const presence_detail detail = DETAILS[stage_quality(engine)];
    shown->scene.presences = (gpu_presences){0};
    all->sites_are_stale = false;
    if (count > MAX_PRESENCES)
        rank(placed, count, engine->camera.position);
    count = MIN(count, MAX_PRESENCES);
    size_t takers = put_first_those_that_take_light(placed, count);
    bool matters = has_surfaces(&shown->scene) ? count > 0 : count > 1 && takers > 0;
    if (count > 0)
        TRY(share_out_sites(all, shown->device, placed, matters ? takers : 0, detail.site));
    if (!matters)
        return glows_shine(&all->glowing, shown->device, NULL, 0, &shown->lamps);

    volume_marcher *marching;
    TRY(volume_scene_marcher(engine, &marching));
    TRY(sky_update(&shown->passes.sky, shown->device, &engine->sky, shown->view_distance));
    TRY(volume_marcher_seat(marching, &shown->volumes, placed, count, engine->camera.position));
    TRY(frame_shadows(shown, marching->sitters.items, marching->sitters.count, detail.shadow));
    if (settle)
        TRY(presences_survey(engine, true));
    return glows_shine(&all->glowing, shown->device, marching->sitters.items, count_shining(shown),
                       &shown->lamps);
}

static kiln_status trace_sites(const kiln_engine *engine) {
    stage *shown = engine->stage;
    const presences *all = &shown->present;
    const renderer *frame = &shown->passes;
    int side = all->sites.size.x;
    const site_parameters pass = {
        .outdoors = frame->sky.light.outdoors,
        .summary = frame->blank || frame->reference.on ? 0 : frame->frame.light_cache.summary,
        .sun_direction = frame->sky.light.sun_direction,
        .shadows = engine->view.shadows,
        .side = side,
        .voxels = shown->scene};
    const gpu_kernel kernel = tracing_kernel(&shader_presence_site, &shown->scene);
    return gpu_run_bound(
        shown->device, &kernel,
        &(gpu_dispatch){&pass,
                        sizeof pass,
                        &(gpu_binding){0, GPU_BIND_IMAGE, &all->sites, NULL},
                        1,
                        {gpu_groups(side * side * side, SITE_TEXELS_A_GROUP), (uint32_t)all->site_count, 1}});
}

/// The pixels that any presence may cover. False if there are none.
static bool frame_all(const kiln_engine *engine, const gpu_camera *rays, int2 *first, int2 *end) {
    *first = rays->size, *end = (int2){0, 0};
    for (size_t i = 0; i < engine->volumes.drawn.count; i++) {
        sitter sat;
        if (sitter_frame(&sat, &engine->volumes.drawn.items[i], engine->camera.position, rays))
            sitter_enclose(&sat, first, end);
    }
    return first->x < end->x;
}

static kiln_status trace_stops(const kiln_engine *engine, int sample) {
    stage *shown = engine->stage;
    presences *all = &shown->present;
    int2 size = shown->passes.size;
    TRY(gpu_buffer_reserve(shown->device, (size_t)size.x * (size_t)size.y * 16, GPU_MEMORY_DEVICE,
                           "the picture", &all->stop_pixels));
    all->stops = all->stop_pixels.address;
    const gpu_camera rays = camera_rays(&engine->camera, size.x, size.y, sample);
    int2 first, end;
    if (!frame_all(engine, &rays, &first, &end))
        return KILN_OK;
    const stop_parameters pass = {all->stops,
                                  first,
                                  {.surfaces = shown->passes.blank ? 0 : shown->passes.surfaces.address,
                                   .camera = rays,
                                   .voxels = shown->scene}};
    const gpu_kernel kernel = tracing_kernel(&shader_presence_stops, &shown->scene);
    return gpu_run_kernel(shown->device, &kernel, &pass, sizeof pass, gpu_groups(end.x - first.x, TILE_SIDE),
                          gpu_groups(end.y - first.y, TILE_SIDE));
}

kiln_status presences_trace(kiln_engine *engine, int sample) {
    stage *shown = engine->stage;
    presences *all = &shown->present;
    all->stops = 0;
    if (!shown->passes.shaded || engine->volumes.drawn.count == 0)
        return KILN_OK;
    gpu_pass(shown->device, "surroundings");
    if (all->sites_are_stale)
        TRY(trace_sites(engine));
    all->sites_are_stale = false;
    bool may_hide = has_surfaces(&shown->scene) || engine->automata.attached.count > 0;
    return may_hide ? trace_stops(engine, sample) : KILN_OK;
}
