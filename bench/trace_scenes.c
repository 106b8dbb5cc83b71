#include "bench/trace_scenes.h"

#include "base/hash.h"
#include "bench/naadf.h"
#include "clipmap/grid.h"
#include "gpu/floats.h"
#include "render/camera.h"
#include "render/daylight.h"
#include "voxel/model.h"

#include <stdlib.h>

static void aim(const bench *session, trace_view *view, const char *name, kiln_vec3 from, kiln_vec3 at) {
    kiln_vec3 along = vec3_normalize(vec3_sub(at, from));
    kiln_camera camera = {.yaw = atan2(-along.x, -along.z), .pitch = asin(along.y), .fov = 1};
    view->name = name;
    view->origin = to_float3(from);
    view->camera =
        session->device.software ? camera_rays(&camera, 640, 360, 0) : camera_rays(&camera, 1920, 1080, 0);
}

static const struct {
    const char *name;
    kiln_terrain_desc terrain;
    sight_finder *look;
} plans[SCENE_KINDS] = {
    [SCENE_MODEL] = {.name = "model"},
    [SCENE_FOREST] = {"forest", {.seed = 1, .tree_density = 4}, look_over},
    [SCENE_TERRAIN] = {"terrain", {.seed = 1, .without = KILN_TERRAIN_TREES, .tree_density = 4}, look_over},
    [SCENE_MEADOW] = {"meadow", {.seed = 31}, look_over},
    [SCENE_WOODS] = {"woods", {.seed = 37, .tree_density = 4}, look_among_trees},
    [SCENE_CAVE] = {"cave", {.seed = 41}, look_in_cave},
};

static kiln_status copy_column(void *context, size_t index) {
    trace_scene *scene = context;
    int side = scene->land.chunks.x, x = (int)index % side, z = (int)index / side;
    int3 corner = scene->voxels.levels[0].corner;
    chunk column[MAX_GRID_BLOCKS];
    chunk_key bottom = {corner.x / CHUNK_SIDE + x, corner.y / CHUNK_SIDE, corner.z / CHUNK_SIDE + z, 0};
    TRY(world_view_column(scene->engine->drawn_world, bottom, side, column));
    for (int y = 0; y < side; y++)
        scene->land.cells[x + side * (y + side * z)] = column[y];
    return KILN_OK;
}

static kiln_status create_world(bench *session, scene_kind kind, trace_scene *scene) {
    kiln_engine *engine = scene->engine;
    int side = engine->desc.level_size = session->device.software ? 1024 : 2048;
    engine->view.levels = 1;
    place here = {.terrain = plans[kind].terrain, .side = side * CELL_METRES};
    // With no water, every ray stops at the same cells, which is all that the peer can do.
    here.terrain.without |= KILN_TERRAIN_WATER;
    TRY(kiln_world_open(engine, &(kiln_world_desc){.terrain = here.terrain}, &here.land));
    sight sights[SCENE_VIEWS];
    TRY(plans[kind].look(&here, sights));
    engine->camera.position = sights[0].from;
    TRY(stage_submit(engine, stage_update(engine, 0, STAGE_SETTLED)));

    scene->voxels = engine->stage->scene;
    int3 cell = scene->voxels.levels[0].corner;
    kiln_vec3 corner = vec3_scale((kiln_vec3){cell.x, cell.y, cell.z}, CELL_METRES);
    TRY(clipmap_describe(engine->stage->map, corner, &scene->voxels, &engine->stage->lamps));
    scene->grid = scene->voxels.levels[0].grid;
    for (int i = 0; i < SCENE_VIEWS; i++)
        aim(session, &scene->views[i], sights[i].name,
            vec3_scale(vec3_sub(sights[i].from, corner), KILN_CELLS_PER_METRE),
            vec3_scale(vec3_sub(sights[i].at, corner), KILN_CELLS_PER_METRE));
    TRY(model_grid_init(&scene->land, (kiln_ivec3){side, side, side}));
    size_t across = (size_t)scene->land.chunks.x;
    return jobs_for_each(engine->workers, across * across, copy_column, scene);
}

static kiln_status create_model(bench *session, trace_scene *scene) {
    kiln_engine *engine = scene->engine;
    kiln_entity shown;
    TRY(kiln_model_load(session->options->scene, &scene->model));
    if (kiln_model_describe(scene->model).voxels == 0)
        return FAIL(KILN_ERROR_ARGUMENT, "%s: the model has no voxels to trace", session->options->scene);
    TRY(kiln_entity_spawn(engine, NULL, &shown));
    TRY(kiln_entity_set_model(engine, shown, &(kiln_model_component){.model = scene->model}));
    engine->camera.position = (kiln_vec3){0};
    TRY(stage_submit(engine, stage_update(engine, 0, STAGE_SETTLED)));
    scene->voxels = engine->stage->scene;

    kiln_ivec3 size = kiln_model_describe(scene->model).size;
    kiln_ivec3 blocks = model_first_frame(scene->model)->chunks;
    scene->grid = (gpu_grid){grid_bounds((kiln_box){.max = size}),
                             {blocks.x, blocks.y, blocks.z},
                             scene->voxels.first_object.blocks,
                             scene->voxels.first_object.skips};
    kiln_vec3 centre = {size.x / 2.0, size.y / 2.0, size.z / 2.0};
    double radius = vec3_length(centre);
    aim(session, &scene->views[0], "whole", vec3_add(centre, vec3_scale((kiln_vec3){0.8, 0.5, 1.2}, radius)),
        centre);
    aim(session, &scene->views[1], "close",
        vec3_add(centre, vec3_scale((kiln_vec3){-0.45, -0.1, 0.65}, radius)), centre);
    aim(session, &scene->views[2], "above",
        vec3_add(centre, vec3_scale((kiln_vec3){-0.4, 0.9, -0.5}, radius)), centre);
    return KILN_OK;
}

static kiln_status list_primary(trace_view *view) {
    const gpu_camera *camera = &view->camera;
    for (int top = 0; top < camera->size.y; top += 4) {
        for (int i = 0; i < camera->size.x * 4; i++) {
            int x = i / 32 * 8 + (i & 3) + (i >> 1 & 4), y = top + (i >> 2 & 1) + (i >> 3 & 2);
            kiln_vec3 along =
                vec3_add(from_float3(camera->corner), vec3_add(vec3_scale(from_float3(camera->right), x),
                                                               vec3_scale(from_float3(camera->down), y)));
            TRY(ARRAY_PUSH(view->rays[RAYS_PRIMARY],
                           (gpu_ray){view->origin, to_float3(vec3_normalize(along))}));
        }
    }
    return KILN_OK;
}

/// Cosine-weighted: the normal plus a point on the unit sphere.
static kiln_vec3 diffuse_direction(kiln_vec3 normal, uint32_t seed) {
    double height = hash_mix(2 * seed) / 2147483648.0 - 1, angle = hash_mix(2 * seed + 1) / 2147483648.0 * PI;
    double ring = sqrt(1 - height * height);
    return vec3_normalize(
        vec3_add(vec3_scale(normal, 1.001), (kiln_vec3){ring * cos(angle), height, ring * sin(angle)}));
}

static kiln_status list_secondary(trace_view *view, const probe_hit *hits) {
    float3 sun = to_float3(sun_direction(10));
    for (uint32_t i = 0; i < view->rays[RAYS_PRIMARY].count; i++) {
        if (hits[i].distance <= 0)
            continue;
        const gpu_ray *ray = &view->rays[RAYS_PRIMARY].items[i];
        kiln_vec3 normal = from_float3(hits[i].normal);
        kiln_vec3 point =
            vec3_add(from_float3(ray->origin), vec3_scale(from_float3(ray->direction), hits[i].distance));
        float3 origin = to_float3(vec3_add(point, vec3_scale(normal, 0.01)));
        if (vec3_dot(normal, from_float3(sun)) > 0)
            TRY(ARRAY_PUSH(view->rays[RAYS_SHADOW], (gpu_ray){origin, sun}));
        TRY(ARRAY_PUSH(view->rays[RAYS_BOUNCE], (gpu_ray){origin, to_float3(diffuse_direction(normal, i))}));
    }
    return KILN_OK;
}

static kiln_status list_rays(const trace_scene *scene, trace_view *view) {
    TRY(list_primary(view));
    size_t count = view->rays[RAYS_PRIMARY].count;
    probe_hit *hits = malloc(count * sizeof *hits);
    if (!hits)
        return FAIL_MEMORY();
    kiln_status status = probe_rays(scene->engine->stage->device, &scene->voxels,
                                    view->rays[RAYS_PRIMARY].items, count, false, hits);
    if (status == KILN_OK)
        status = list_secondary(view, hits);
    free(hits);
    return status;
}

kiln_status trace_scene_create(bench *session, scene_kind kind, trace_scene *scene) {
    *scene = (trace_scene){.name = plans[kind].name};
    TRY(bench_open_gpu(session, 0, &scene->engine));
    kiln_engine *engine = scene->engine;
    TRY(kind == SCENE_MODEL ? create_model(session, scene) : create_world(session, kind, scene));
    for (int i = 0; i < SCENE_VIEWS; i++)
        TRY(list_rays(scene, &scene->views[i]));
    return naadf_create(engine->stage->device, engine->workers, trace_scene_cells(scene), &scene->naadf);
}

void trace_scene_destroy(trace_scene *scene) {
    for (int i = 0; i < SCENE_VIEWS; i++)
        for (int kind = 0; kind < RAY_KINDS; kind++)
            free(scene->views[i].rays[kind].items);
    if (scene->naadf.allocation)
        gpu_buffer_destroy(scene->engine->stage->device, &scene->naadf);
    model_grid_free(&scene->land);
    kiln_model_release(scene->model);
    kiln_engine_destroy(scene->engine);
}

const model_grid *trace_scene_cells(const trace_scene *scene) {
    return scene->model ? model_first_frame(scene->model) : &scene->land;
}
