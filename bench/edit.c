#include "bench/timing.h"

#include "base/hash.h"
#include "journal/journal.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct job_site {
    const field *area;
    int side;
    void *buffer;
    kiln_model *model;
} job_site;

/// Untouched ground for each round, and out of line with bricks and chunks.
static kiln_box box_for(const job_site *work, int round) {
    kiln_ivec3 spawn = work->area->spawn_cell;
    int along = round * (work->side + 128);
    return cube_at(
        (kiln_ivec3){(spawn.x + along) | 3, (spawn.y - work->side / 2) | 1, (spawn.z + 4 * work->side) | 5},
        work->side);
}

static size_t cell_count(const job_site *work) {
    return (size_t)work->side * (size_t)work->side * (size_t)work->side;
}

static kiln_status update_levels(void *context, int round) {
    (void)round;
    const chunk_key *keys;
    size_t count;
    return world_take_changes(((job_site *)context)->area->world->cells, &keys, &count);
}

static kiln_status set_bytes(void *context, int round) {
    const job_site *work = context;
    memset(work->buffer, round + 1, cell_count(work));
    return KILN_OK;
}

static kiln_status fill_box(void *context, int round) {
    const job_site *work = context;
    return kiln_world_fill(work->area->world, box_for(work, round), KILN_BRICK);
}

static kiln_status refill_box(void *context, int round) {
    const job_site *work = context;
    return kiln_world_fill(work->area->world, box_for(work, 0), round % 2 ? KILN_BRICK : KILN_PLANKS);
}

static kiln_status fill_sphere(void *context, int round) {
    const job_site *work = context;
    kiln_ivec3 corner = box_for(work, round).min;
    kiln_vec3 centre =
        vec3_scale((kiln_vec3){corner.x + 0.3, corner.y, corner.z}, 1.0 / KILN_CELLS_PER_METRE);
    return kiln_world_fill_sphere(work->area->world, centre, work->side / 2.0 / KILN_CELLS_PER_METRE,
                                  KILN_AIR);
}

static kiln_status write_buffer(void *context, int round) {
    const job_site *work = context;
    return kiln_world_write(work->area->world, box_for(work, round), work->buffer, cell_count(work));
}

static kiln_status place_turned(void *context, int round) {
    const job_site *work = context;
    return kiln_world_place(work->area->world, work->model,
                            &(kiln_place_desc){.at = box_for(work, round).min, .yaw = 1});
}

/// Rooms with walls of four colours, a quarter of it solid.
static kiln_status build_rooms(job_site *work) {
    kiln_box box = cube_at((kiln_ivec3){0}, work->side);
    kiln_cell *cells = work->buffer;
    for (kiln_ivec3 at = box.min; at.z < box.max.z; box_advance(box, &at)) {
        bool wall = at.x % 22 < 2 || at.y % 22 < 2 || at.z % 22 < 2;
        cells[box_offset(box, at)] =
            wall ? kiln_cell_paint(KILN_BRICK, hash_cell(1, at.x, at.y, at.z) % 4) : KILN_AIR;
    }
    return kiln_model_create(box.max, cells, &work->model);
}

static kiln_status measure(const field *area, const char *name, timed_fn *edit_cells, int side) {
    job_site work = {area, side, NULL, NULL};
    bool copies = edit_cells == write_buffer || edit_cells == place_turned;
    work.buffer = malloc(cell_count(&work) * (copies ? sizeof(kiln_cell) : 1));
    kiln_status status = !work.buffer ? FAIL_MEMORY() : copies ? build_rooms(&work) : KILN_OK;
    double times[MAX_TIMED], plain[MAX_TIMED];
    int rounds = side > 100 ? 9 : MAX_ROUNDS;
    if (status == KILN_OK)
        status = time_rounds((timed_fn *[MAX_TIMED]){edit_cells, update_levels}, &work, rounds, times);
    if (status == KILN_OK)
        status = time_rounds((timed_fn *[MAX_TIMED]){set_bytes}, &work, rounds, plain);
    kiln_model_release(work.model);
    free(work.buffer);
    TRY(status);
    char label[32];
    snprintf(label, sizeof label, "%d across%s", side, edit_cells == refill_box ? ", again" : "");
    bench_report(
        area->session,
        &(bench_result){
            name, label, times[0], "ms",
            .baselines = {{edit_cells == fill_box || edit_cells == refill_box ? "memset" : NULL, plain[0]}},
            .details = {{"coarserLevels", times[1]}}});
    return KILN_OK;
}

static kiln_status run_fill(field *area) {
    TRY(measure(area, "edit.fill", fill_box, 16));
    TRY(measure(area, "edit.fill", fill_box, 128));
    TRY(measure(area, "edit.fill", fill_box, 512));
    return measure(area, "edit.fill", refill_box, 512);
}

static kiln_status run_sphere(field *area) {
    TRY(measure(area, "edit.sphere", fill_sphere, 32));
    return measure(area, "edit.sphere", fill_sphere, 512);
}

static kiln_status run_write(field *area) {
    TRY(measure(area, "edit.write", write_buffer, 16));
    return measure(area, "edit.write", write_buffer, 192);
}

static kiln_status run_place(field *area) {
    TRY(measure(area, "edit.place", place_turned, 16));
    return measure(area, "edit.place", place_turned, 192);
}

static kiln_status set_cells(void *context, int round) {
    const nearby_cells *near = context;
    for (int i = 0; i < NEARBY_CELLS; i++)
        TRY(kiln_world_set(near->world, near->positions[i], round % 2 ? KILN_BRICK : KILN_PLANKS));
    return KILN_OK;
}

static kiln_status run_set(field *area) {
    return time_nearby_cells(area, "edit.set", set_cells);
}

static kiln_status run(bench *session) {
    TRY(with_field(session, "edit.set", run_set));
    TRY(with_field(session, "edit.fill", run_fill));
    TRY(with_field(session, "edit.sphere", run_sphere));
    TRY(with_field(session, "edit.write", run_write));
    return with_field(session, "edit.place", run_place);
}

const bench_group bench_edit = {{"edit.set", "edit.fill", "edit.sphere", "edit.write", "edit.place"}, run};
