/// What the survey works on, and the floors that several cases share.
#include "bench/survey/survey.h"

#include "base/hash.h"
#include "base/platform.h"
#include "bench/timing.h"
#include "scene/stage.h"
#include "world/blocks.h"

#include <stdio.h>
#include <stdlib.h>

kiln_status make_room(trial *run, size_t bytes) {
    run->bytes = bytes;
    run->input = calloc(bytes, 1);
    run->output = calloc(2 * bytes + 1024, 1);
    return run->input && run->output ? KILN_OK : FAIL_MEMORY();
}

kiln_status open_engine(trial *run) {
    return run->engine ? KILN_OK : kiln_engine_create(&run->session->options->engine, &run->engine);
}

kiln_status open_gpu(trial *run) {
    TRY(bench_open_gpu(run->session, 0, &run->engine));
    run->is_on_gpu = !run->session->device.software;
    return KILN_OK;
}

kiln_status wait_for_gpu(const trial *run) {
    return gpu_finish(run->engine->stage->device);
}

kiln_box next_box(const trial *run) {
    int stride = (run->size / CHUNK_SIDE + 2) * CHUNK_SIDE;
    return cube_at((kiln_ivec3){run->box.min.x + (run->calls + 1) * stride, run->box.min.y, run->box.min.z},
                   run->size);
}

kiln_status copy_input(trial *run) {
    memcpy(run->output, run->input, run->bytes);
    return KILN_OK;
}

kiln_status scan_input(trial *run) {
    const uint32_t *words = run->input;
    uint32_t found = 0;
    for (size_t i = 0; i < run->bytes / sizeof *words; i++)
        found += words[i] == KILN_STONE;
    memcpy(run->output, &found, sizeof found);
    return KILN_OK;
}

enum {
    WAVE = 53
};

/// Curved walls, a fifth of the cube, in patches of a dozen colours.
static void draw_ruin(kiln_box cube, kiln_cell *cells) {
    float waves[WAVE];
    for (int i = 0; i < WAVE; i++)
        waves[i] = (float)sin(2 * PI * i / WAVE);
    for (kiln_ivec3 at = cube.min; at.z < cube.max.z; box_advance(cube, &at)) {
        bool wall = fabsf(waves[at.x % WAVE] + waves[at.y % WAVE] + waves[at.z % WAVE] - 0.3F) < 0.35F;
        *cells++ = wall ? kiln_cell_paint(KILN_BRICK,
                                          0x804020 + hash_cell(SURVEY_SEED, at.x / 5, at.y / 3, at.z / 5) %
                                                         12 * 0x0A0A0A)
                        : KILN_AIR;
    }
}

kiln_status make_ruin(trial *run) {
    kiln_box cube = cube_at((kiln_ivec3){0}, run->size);
    size_t count = (size_t)box_places(cube);
    TRY(make_room(run, count * sizeof(kiln_cell)));
    draw_ruin(cube, run->input);
    TRY(kiln_model_create(cube.max, run->input, &run->model));
    TRY(open_engine(run));
    TRY(kiln_world_open(run->engine, &(kiln_world_desc){.terrain.seed = SURVEY_SEED}, &run->world));
    kiln_vec3 feet;
    kiln_world_spawn_point(run->world, &feet, &(double){0});
    feet = vec3_scale(feet, KILN_CELLS_PER_METRE);
    run->box =
        cube_at((kiln_ivec3){(int)feet.x | 3, ((int)feet.y - run->size / 3) | 1, (int)feet.z | 5}, run->size);
    TRY(kiln_world_place(run->world, run->model, &(kiln_place_desc){.at = run->box.min}));
    return kiln_world_read(run->world, run->box, run->output, count);
}

kiln_status make_scan(trial *run) {
    kiln_box cube = cube_at((kiln_ivec3){0}, run->size);
    TRY(make_room(run, (size_t)box_places(cube) * sizeof(uint16_t)));
    uint16_t *samples = run->input;
    for (kiln_ivec3 at = cube.min; at.z < cube.max.z; box_advance(cube, &at)) {
        kiln_vec3 place =
            vec3_sub(vec3_scale((kiln_vec3){at.x, at.y, at.z}, 2.0 / run->size), (kiln_vec3){1, 1, 1});
        double out = vec3_dot(place, place);
        uint32_t noise = hash_mix((uint32_t)box_offset(cube, at) + SURVEY_SEED) % 32;
        *samples++ = (uint16_t)(out > 1 ? 0 : (out > 0.8 ? 2400 : 300 + 200 * out) + noise);
    }
    char path[SURVEY_PATH];
    snprintf(path, sizeof path, "%s/samples.raw", run->folder);
    TRY(file_write(path, run->input, run->bytes));
    return kiln_grid_load(&(kiln_volume_file_desc){path, .raw.size = cube.max}, NULL, &run->grid);
}
