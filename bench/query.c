#include "bench/rays.h"

#include "base/maths.h"
#include "kiln/character.h"

#include <stdlib.h>

enum {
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

static kiln_status measure_rays(const field *area, ray_case aim) {
    volley rays = aim_volley(area, aim);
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
    for (int i = 0; i < RAY_CASES; i++)
        TRY(measure_rays(area, ray_cases[i]));
    return KILN_OK;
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
