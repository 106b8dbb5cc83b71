#include "bench/timing.h"

#include "base/platform.h"
#include "kiln/save.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SMALL = 100,
    LARGE = 100 * SMALL
};

typedef struct slot {
    int chunks;
    char path[PATH_MAX + 32];
    kiln_world *world;
    double first_save, reopening;
} slot;

/// Digs a hole in each of the slot's chunks, saves, and opens the save again.
static kiln_status prepare(kiln_engine *engine, slot *saved) {
    kiln_world_desc desc = {.save = saved->path};
    TRY(kiln_world_open(engine, &desc, &saved->world));
    for (int i = 0; i < saved->chunks; i++) {
        int column = i % 100, row = i / 100;
        kiln_vec3 centre = {column * 4 + 1.5 + i % 7 / 9.0, 2, row * 4 + 1.5 + i % 11 / 13.0};
        TRY(kiln_world_fill_sphere(saved->world, centre, 0.5, i % 2 ? KILN_AIR : KILN_BRICK));
    }
    double start = platform_seconds();
    TRY(kiln_world_save(saved->world));
    saved->first_save = (platform_seconds() - start) * 1000;
    TRY(kiln_world_close(saved->world));
    start = platform_seconds();
    TRY(kiln_world_open(engine, &desc, &saved->world));
    saved->reopening = (platform_seconds() - start) * 1000;
    return KILN_OK;
}

static kiln_status edit_one(const slot *saved, int round) {
    return kiln_world_set(saved->world, (kiln_ivec3){round % SMALL * 64, 0, 0}, KILN_WOOD);
}

static kiln_status save_small(void *slots, int round) {
    const slot *saved = slots;
    TRY(edit_one(saved, round));
    return kiln_world_save(saved->world);
}

static kiln_status save_large(void *slots, int round) {
    return save_small((slot *)slots + 1, round);
}

static kiln_status measure_autosave(bench *session, const slot *saved) {
    double times[21];
    for (int i = 0; i < 21; i++) {
        TRY(kiln_world_fill_sphere(saved->world, (kiln_vec3){i * 4 + 2, 2, 2}, 1, KILN_PLANKS));
        double start = platform_seconds();
        TRY(kiln_world_autosave(saved->world));
        times[i] = (platform_seconds() - start) * 1000;
        TRY(kiln_world_save(saved->world));
    }
    bench_report(session,
                 &(bench_result){"save.autosave", "the caller's part", median(times, 21), .unit = "ms"});
    return KILN_OK;
}

static kiln_status measure(bench *session, kiln_engine *engine, slot slots[2]) {
    static const char *const labels[] = {"100 chunks", "10,000 chunks"};
    for (int i = 0; i < 2; i++) {
        TRY(prepare(engine, &slots[i]));
        if (bench_wants(session, "save.all"))
            bench_report(session, &(bench_result){"save.all", labels[i], slots[i].first_save, "ms",
                                                  .details = {{"bytes", (double)file_size(slots[i].path)}}});
        if (bench_wants(session, "save.open"))
            bench_report(session, &(bench_result){"save.open", labels[i], slots[i].reopening, .unit = "ms"});
    }
    if (bench_wants(session, "save.edit")) {
        double times[MAX_TIMED];
        TRY(time_rounds((timed_fn *[MAX_TIMED]){save_small, save_large}, slots, SMALL - 1, times));
        bench_report(session, &(bench_result){"save.edit", labels[1], times[1], "ms",
                                              .baselines = {{"small", times[0]}}});
    }
    return bench_wants(session, "save.autosave") ? measure_autosave(session, &slots[1]) : KILN_OK;
}

static kiln_status run(bench *session) {
    scratch_file first;
    TRY(scratch_open(&first, "0.kiln"));
    slot slots[2] = {{.chunks = SMALL}, {.chunks = LARGE}};
    for (int i = 0; i < 2; i++)
        snprintf(slots[i].path, sizeof slots[i].path, "%s/%d.kiln", first.folder, i);
    kiln_engine *engine;
    kiln_status status = kiln_engine_create(&session->options->engine, &engine);
    if (status == KILN_OK)
        status = measure(session, engine, slots);
    kiln_engine_destroy(engine);
    remove(slots[1].path);
    scratch_close(&first);
    return status;
}

const bench_group bench_save = {{"save.edit", "save.autosave", "save.all", "save.open"}, run};
