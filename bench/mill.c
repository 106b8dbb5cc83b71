/// A frame with everything in it: the mill example's fire, water, debris and smoke, and an automaton, with a
/// tick before each frame.
#include "base/platform.h"
#include "bench/frames.h"
#include "bench/gpu_timing.h"
#include "bench/lua_case.h"
#include "kiln/kiln.h"
#include "lua/host.h"

#include <stdio.h>
#include <string.h>

extern const embedded_file example_parts[];

enum {
    MOST_TICKS = 256,
    MOST_SOURCE = 1 << 16
};

typedef struct tick_times {
    double milliseconds[MOST_TICKS], megabytes[MOST_TICKS];
    size_t count;
    gpu_buffer scratch;
} tick_times;

static kiln_status tick(const outing *trip, const void *context, int frame) {
    tick_times *times = *(tick_times *const *)context;
    double start = platform_seconds();
    TRY(kiln_world_step(trip->world, 1));
    times->count = (size_t)MIN(frame + 1, MOST_TICKS);
    times->milliseconds[times->count - 1] = (platform_seconds() - start) * 1000;
    times->megabytes[times->count - 1] = (double)kiln_engine_stats(trip->engine).uploaded_bytes / MEGABYTE;
    return KILN_OK;
}

/// A driver lowers the clocks of a GPU that waits through each tick, by as much as half.
static kiln_status tick_beside_work(const outing *trip, const void *context, int frame) {
    TRY(keep_gpu_busy(trip->engine->stage->device, &(*(tick_times *const *)context)->scratch));
    return tick(trip, context, frame);
}

static kiln_status find_mill(outing *trip, script *running) {
    const char *error = script_get_status(running).error;
    if (error)
        return FAIL(KILN_ERROR_ARGUMENT, "%s", error);
    trip->world = trip->engine->worlds.items[trip->engine->worlds.count - 1];
    return KILN_OK;
}

static kiln_status measure_busy(void *context, script *running) {
    outing *trip = context;
    TRY(find_mill(trip, running));
    tick_times times = {0}, *kept = &times;
    kiln_status status = time_frames(trip, tick_beside_work, &kept,
                                     &(bench_result){.name = "scene.mill", .label = "a frame, kept busy"});
    gpu_buffer_destroy(trip->engine->stage->device, &times.scratch);
    return status;
}

static kiln_status measure_idling(void *context, script *running) {
    outing *trip = context;
    TRY(find_mill(trip, running));
    tick_times times = {0}, *kept = &times;
    TRY(time_frames(trip, tick, &kept, &(bench_result){.name = "scene.mill", .label = "a frame"}));
    const kiln_simulation_stats state = kiln_world_simulation_stats(trip->world);
    double usual = median(times.milliseconds, times.count);
    bench_report(trip->session,
                 &(bench_result){"scene.mill", "a tick", usual, "ms",
                                 .details = {{"worst", times.milliseconds[times.count - 1]},
                                             {"awakeBricks", (double)state.awake_bricks},
                                             {"bodies", (double)state.bodies},
                                             {"uploadMB", median(times.megabytes, times.count)}}});
    return KILN_OK;
}

static kiln_status play(outing *trip, kiln_status (*measure)(void *context, script *running)) {
    char source[MOST_SOURCE];
    snprintf(source, sizeof source, "(function(...)\n%s\nend)((function()\n%s\nend)())",
             bench_script("mill.lua"), embedded_text(example_parts, "watermill.lua"));
    return with_script(trip->engine, source, (const char *[]){NULL}, measure, trip);
}

static kiln_status play_idling(outing *trip) {
    return play(trip, measure_idling);
}

static kiln_status play_busy(outing *trip) {
    return play(trip, measure_busy);
}

static kiln_status run(bench *session) {
    const kiln_terrain_desc none = {.kind = KILN_TERRAIN_EMPTY};
    TRY(with_world(session, &none, 0, play_idling));
    return session->device.software ? KILN_OK : with_world(session, &none, 0, play_busy);
}

const bench_group bench_mill = {{"scene.mill"}, run};
