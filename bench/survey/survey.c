#include "bench/survey/survey.h"

#include "base/maths.h"
#include "base/platform.h"
#include "base/platform_folder.h"
#include "base/platform_usage.h"
#include "lua/host.h"
#include "scene/stage.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_ROUNDS = 7,
    MOST_REPEATS = 200
};

static const double BATCH_SECONDS = 0.002, TRIAL_SECONDS = 0.3, ONCE_SECONDS = 2;

const scale cell_cubes = {"cells across", .sizes = {16, 108, 233}},
            voxel_cubes = {"voxels across", .sizes = {16, 100, 215}},
            song_beats = {"beats", .sizes = {8, 50, 500}}, one_size = {.sizes = {0, 1}};

/// Commands come first, as a child's peak memory starts from what its parent holds.
static const survey_case *const tables[] = {command_cases, file_cases, world_cases, script_cases, gpu_cases};

static const survey_case *case_at(size_t index) {
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const survey_case *each = tables[i]; each->name; each++)
            if (index-- == 0)
                return each;
    return NULL;
}

const char *survey_name(size_t index) {
    return case_at(index) ? case_at(index)->name : NULL;
}

typedef struct timing {
    double work, floor; ///< In seconds.
    double peak;
} timing;

/// Processor time would leave out what a GPU does.
static double seconds_now(const trial *run) {
    return run->is_on_gpu ? platform_seconds() : process_seconds_used();
}

static kiln_status time_step(trial *run, trial_step *step, int repeats, double *least) {
    double before = seconds_now(run);
    for (int i = 0; i < repeats; i++) {
        TRY(step(run));
        run->calls += step == run->kind->work;
    }
    *least = fmin(*least, (seconds_now(run) - before) / repeats);
    return KILN_OK;
}

/// Takes the least of a few rounds, in which the work and the floor take turns.
static kiln_status time_trial(trial *run, timing *least) {
    *least = (timing){INFINITY, INFINITY, 0};
    if (run->kind->prepare)
        TRY(run->kind->prepare(run));
    double held = process_restart_peak(), started = seconds_now(run);
    TRY(time_step(run, run->kind->work, 1, &least->work));
    least->peak = run->child_peak != 0 ? run->child_peak : process_peak_bytes() - held;
    TRY(time_step(run, run->kind->floor, 1, &least->floor));
    int repeats = (int)CLAMP(BATCH_SECONDS / fmax(least->work, least->floor), 1, MOST_REPEATS);
    for (int round = 0; round < MOST_ROUNDS; round++) {
        if (seconds_now(run) - started > (round == 0 ? ONCE_SECONDS : TRIAL_SECONDS))
            break;
        TRY(time_step(run, run->kind->work, repeats, &least->work));
        TRY(time_step(run, run->kind->floor, repeats, &least->floor));
    }
    return KILN_OK;
}

static kiln_status run_trial(bench *session, const survey_case *kind, int size, timing *least) {
    trial run = {.session = session, .kind = kind, .size = size};
    TRY(folder_make_temporary(run.folder, sizeof run.folder));
    snprintf(run.from, sizeof run.from, "%s/%s", run.folder, kind->from ? kind->from : "");
    snprintf(run.to, sizeof run.to, "%s/%s", run.folder, kind->to ? kind->to : "");
    kiln_status status = time_trial(&run, least);
    if (run.running)
        script_close(run.running);
    kiln_hud_destroy(run.hud);
    kiln_window_close(run.window);
    kiln_input_destroy(run.keys);
    for (size_t i = 0; i < COUNT_OF(run.copies) && run.copies[i].size > 0; i++)
        gpu_buffer_destroy(run.engine->stage->device, &run.copies[i]);
    kiln_engine_destroy(run.engine);
    kiln_model_release(run.model);
    kiln_grid_destroy(run.grid);
    free(run.input);
    free(run.output);
    free(run.packed);
    folder_remove(run.folder);
    return status == KILN_OK ? KILN_OK : FAIL(status, "%s: %s", kind->name, kiln_error());
}

static kiln_status run_case(bench *session, const survey_case *kind) {
    timing times[SURVEY_SIZES] = {0};
    const int *sizes = kind->sizes->sizes;
    if (kind->sizes->on_gpu[1] > 0) {
        kiln_engine *engine;
        TRY(bench_open_gpu(session, 0, &engine));
        kiln_engine_destroy(engine);
        sizes = session->device.software ? sizes : kind->sizes->on_gpu;
    }
    for (int i = 0; i < SURVEY_SIZES; i++)
        if (sizes[i] > 0)
            TRY(run_trial(session, kind, sizes[i], &times[i]));
    const timing *tiny = times, *usual = times + 1, *large = times + 2;
    bool grows = kind->sizes != &one_size;
    double peak = (grows ? large : usual)->peak;
    char label[96];
    if (grows)
        snprintf(label, sizeof label, "%d %s; %s", sizes[1], kind->sizes->unit, kind->floor_name);
    bench_report(session,
                 &(bench_result){kind->name, grows ? label : kind->floor_name, usual->work * 1e3, "ms",
                                 .details = {{grows ? "tiny" : NULL, tiny->work / tiny->floor},
                                             {"usual", usual->work / usual->floor},
                                             {grows ? "large" : NULL, large->work / large->floor},
                                             {grows ? "growth" : NULL, large->work / usual->work},
                                             {isnan(peak) ? NULL : "peakMB", round(peak / MEGABYTE)}}});
    return KILN_OK;
}

static kiln_status run(bench *session) {
    for (size_t i = 0; case_at(i); i++) {
        const survey_case *kind = case_at(i);
        if (!bench_wants(session, kind->name))
            continue;
        if (kind->prepare == open_window && !kiln_window_available())
            fprintf(stderr, "kiln: %s is left out, as there is no desktop\n", kind->name);
        else
            bench_carry_on(session, run_case(session, kind));
    }
    return KILN_OK;
}

const bench_group bench_survey = {{"survey"}, run};
