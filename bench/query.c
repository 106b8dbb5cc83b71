#include "bench/timing.h"

#include "base/hash.h"
#include "base/maths.h"
#include "journal/journal.h"
#include "kiln/character.h"
#include "world/sites.h"

#include <stdlib.h>

enum {
    RAYS = 256,
    STEPS = 600,
    READ_SIDE = 128
};

static kiln_status get_cells(void *context, int round) {
    (void)round;
    const nearby_cells *near = context;
    kiln_cell cell;
    for (int i = 0; i < NEARBY_CELLS; i++)
        TRY(kiln_world_get(near->world, near->positions[i], &cell));
    return KILN_OK;
}

static kiln_status run_get(field *area) {
    TRY(kiln_world_fill_sphere(area->world, area->spawn, 0.5, KILN_BRICK));
    return time_nearby_cells(area, "query.get", get_cells);
}

typedef struct volley {
    const field *area;
    kiln_vec3 origins[RAYS], directions[RAYS];
    double reach;

    int hits, walk_hits;
    double metres;
} volley;

static kiln_status cast_rays(void *context, int round) {
    (void)round;
    volley *rays = context;
    rays->hits = 0;
    rays->metres = 0;
    for (int i = 0; i < RAYS; i++) {
        kiln_hit hit;
        TRY(kiln_world_raycast(rays->area->world, rays->origins[i], rays->directions[i], rays->reach, &hit));
        rays->hits += hit.found;
        rays->metres += hit.found ? hit.distance : rays->reach;
    }
    return KILN_OK;
}

/// Amanatides and Woo's walk, which reads every cell on the way, with the lookup inlined.
static kiln_status walk_ray(volley *rays, kiln_vec3 origin, kiln_vec3 direction) {
    world *cells = rays->area->world->cells;
    kiln_vec3 from = vec3_scale(origin, KILN_CELLS_PER_METRE);
    kiln_ivec3 at = {(int32_t)floor(from.x), (int32_t)floor(from.y), (int32_t)floor(from.z)};
    kiln_ivec3 step = {direction.x > 0 ? 1 : -1, direction.y > 0 ? 1 : -1, direction.z > 0 ? 1 : -1};
    kiln_vec3 apart = {step.x / direction.x, step.y / direction.y, step.z / direction.z};
    kiln_vec3 next = {(at.x + (step.x > 0) - from.x) / direction.x,
                      (at.y + (step.y > 0) - from.y) / direction.y,
                      (at.z + (step.z > 0) - from.z) / direction.z};
    for (double distance = 0; distance <= rays->reach * KILN_CELLS_PER_METRE;) {
        site *here;
        TRY(site_at(cells, block_of(at, CHUNK_SHIFT), &here));
        if (cells->materials->blocks[kiln_cell_material(site_get(here, at))]) {
            rays->walk_hits++;
            break;
        }
        if (next.x <= next.y && next.x <= next.z)
            distance = next.x, next.x += apart.x, at.x += step.x;
        else if (next.y <= next.z)
            distance = next.y, next.y += apart.y, at.y += step.y;
        else
            distance = next.z, next.z += apart.z, at.z += step.z;
    }
    return KILN_OK;
}

static kiln_status walk_rays(void *context, int round) {
    (void)round;
    volley *rays = context;
    rays->walk_hits = 0;
    for (int i = 0; i < RAYS; i++)
        TRY(walk_ray(rays, rays->origins[i], rays->directions[i]));
    return KILN_OK;
}

typedef struct ray_case {
    const char *label;
    double height, reach, lowest_pitch, highest_pitch;
} ray_case;

static double chance(int index, int which) {
    return (hash_cell(1, index, which, 0) + 0.5) / 4294967296.0;
}

static kiln_status measure_rays(const field *area, ray_case aim) {
    volley rays = {.area = area, .reach = aim.reach};

    for (int i = 0; i < RAYS; i++) {
        double yaw = 2 * PI * chance(i, 0),
               pitch = aim.lowest_pitch + (aim.highest_pitch - aim.lowest_pitch) * chance(i, 1);
        rays.origins[i] = vec3_add(area->spawn, (kiln_vec3){chance(i, 2), aim.height, chance(i, 3)});
        rays.directions[i] = (kiln_vec3){sin(yaw) * cos(pitch), sin(pitch), cos(yaw) * cos(pitch)};
    }
    double times[MAX_TIMED];
    TRY(time_rounds((timed_fn *[MAX_TIMED]){cast_rays, walk_rays}, &rays, 41, times));
    bench_report(area->session, &(bench_result){"query.raycast", aim.label, RAYS / times[0] / 1000, "Mrays/s",
                                                .baselines = {{"walk", RAYS / times[1] / 1000}},
                                                .details = {{"hits", rays.hits},
                                                            {"walkHits", rays.walk_hits},
                                                            {"meanMetres", rays.metres / RAYS}}});
    return KILN_OK;
}

static kiln_status run_raycast(field *area) {
    TRY(measure_rays(area, (ray_case){"picking, 8 m", 1.7, 8, -1.2, 0.2}));
    TRY(measure_rays(area, (ray_case){"eye level, 100 m", 1.7, 100, -0.15, 0.1}));
    return measure_rays(area, (ray_case){"from above, 200 m", 30, 200, -0.6, -0.1});
}

typedef struct survey_box {
    const field *area;
    kiln_box box;
    kiln_cell *cells;
} survey_box;

static kiln_status read_box(void *context, int round) {
    (void)round;
    const survey_box *work = context;
    return kiln_world_read(work->area->world, work->box, work->cells,
                           (size_t)READ_SIDE * READ_SIDE * READ_SIDE);
}

static kiln_status count_box(void *context, int round) {
    (void)round;
    const survey_box *work = context;
    uint64_t count;
    return kiln_world_count(work->area->world, work->box, KILN_DIRT, &count);
}

static kiln_status measure_box(const field *area, const char *name, timed_fn *query) {
    survey_box work = {area, .cells = malloc(sizeof(kiln_cell) * READ_SIDE * READ_SIDE * READ_SIDE)};
    kiln_status status = work.cells ? KILN_OK : FAIL_MEMORY();
    for (int side = 16; side <= READ_SIDE && status == KILN_OK; side *= 8) {
        kiln_ivec3 spawn = area->spawn_cell;
        work.box = cube_at((kiln_ivec3){spawn.x | 3, spawn.y - side / 2, spawn.z | 5}, side);
        double times[MAX_TIMED];
        status = time_rounds((timed_fn *[MAX_TIMED]){query}, &work, 21, times);
        if (status == KILN_OK)
            bench_report(area->session, &(bench_result){name, side == READ_SIDE ? "128 across" : "16 across",
                                                        times[0], .unit = "ms"});
    }
    free(work.cells);
    return status;
}

static kiln_status run_read(field *area) {
    return measure_box(area, "query.read", read_box);
}

static kiln_status run_count(field *area) {
    return measure_box(area, "query.count", count_box);
}

static kiln_status stroll(void *context, int round) {
    (void)round;
    const field *area = context;
    kiln_character body = kiln_character_default(area->spawn);
    for (int i = 0; i < STEPS; i++) {
        kiln_character_input input = {.velocity = {5 * sin(i / 100.0), 0, 5 * cos(i / 100.0)}};
        TRY(kiln_character_step(area->world, &body, &input, 1.0 / 60));
    }
    return KILN_OK;
}

static kiln_status run_character(field *area) {
    double times[MAX_TIMED];
    TRY(time_rounds((timed_fn *[MAX_TIMED]){stroll}, area, 21, times));
    bench_report(area->session,
                 &(bench_result){"query.character", "one frame's step", times[0] / STEPS, .unit = "ms"});
    return KILN_OK;
}

static kiln_status run(bench *session) {
    TRY(with_field(session, "query.get", run_get));
    TRY(with_field(session, "query.raycast", run_raycast));
    TRY(with_field(session, "query.read", run_read));
    TRY(with_field(session, "query.count", run_count));
    return with_field(session, "query.character", run_character);
}

const bench_group bench_query = {
    {"query.get", "query.raycast", "query.read", "query.count", "query.character"}, run};
