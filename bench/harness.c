#include "bench/harness.h"

#include "base/maths.h"
#include "base/platform.h"
#include "base/platform_folder.h"
#include "base/platform_usage.h"
#include "bench/markdown.h"
#include "bench/survey/survey.h"

#include <cJSON.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const bench_group bench_audio;
extern const bench_group bench_automaton;
extern const bench_group bench_edit;
extern const bench_group bench_bodies;
extern const bench_group bench_dig;
extern const bench_group bench_fire;
extern const bench_group bench_collapse;
extern const bench_group bench_flow;
extern const bench_group bench_light;
extern const bench_group bench_mill;
extern const bench_group bench_presences;
extern const bench_group bench_lua;
extern const bench_group bench_query;
extern const bench_group bench_recording;
extern const bench_group bench_save;
extern const bench_group bench_stamp;
extern const bench_group bench_start;
extern const bench_group bench_survey;
extern const bench_group bench_trace;
extern const bench_group bench_video;
extern const bench_group bench_volume_storage;
extern const bench_group bench_volume_march;
extern const bench_group bench_volume_open;
extern const bench_group bench_world;

static const bench_group *const groups[] = {
    &bench_survey,         &bench_start,       &bench_trace,     &bench_world,
    &bench_light,          &bench_edit,        &bench_dig,       &bench_stamp,
    &bench_query,          &bench_save,        &bench_lua,       &bench_automaton,
    &bench_audio,          &bench_video,       &bench_flow,      &bench_bodies,
    &bench_fire,           &bench_collapse,    &bench_recording, &bench_volume_march,
    &bench_volume_storage, &bench_volume_open, &bench_mill,      &bench_presences,
};

static bool selects(const char *given, const char *name) {
    size_t length = strlen(given);
    if (length > 2 && strcmp(given + length - 2, ".*") == 0)
        length -= 2;
    return strncmp(given, name, length) == 0 && (name[length] == 0 || name[length] == '.');
}

bool bench_wants(const bench *session, const char *name) {
    for (size_t i = 0; i < session->options->name_count; i++)
        if (selects(session->options->names[i], name))
            return true;
    return session->options->name_count == 0;
}

/// NULL past the last.
static const char *name_in(const bench_group *group, size_t index) {
    if (group == &bench_survey)
        return survey_name(index);
    return index < MAX_GROUP_NAMES ? group->names[index] : NULL;
}

static bool wants_group(const bench *session, const bench_group *group) {
    for (size_t i = 0; name_in(group, i); i++)
        if (bench_wants(session, name_in(group, i)))
            return true;
    return false;
}

static bool is_known(const char *given) {
    const bench only = {.options = &(bench_options){.names = &given, .name_count = 1}};
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (wants_group(&only, groups[i]))
            return true;
    return false;
}

static void add_figures(cJSON *object, const figure figures[MAX_FIGURES]) {
    for (size_t i = 0; i < MAX_FIGURES; i++)
        if (figures[i].name)
            cJSON_AddNumberToObject(object, figures[i].name, figures[i].value);
}

static void print_result(const bench_result *result) {
    bool is_rate = strstr(result->unit, "/s") != NULL;
    printf("%-15s %-20s %9.5g %-8s", result->name, result->label, result->value, result->unit);
    for (const figure *each = result->baselines; each < result->baselines + MAX_FIGURES; each++)
        if (each->name)
            printf("  %s %.5g (%.2fx)", each->name, each->value,
                   is_rate ? result->value / each->value : each->value / result->value);
    for (const figure *each = result->details; each < result->details + MAX_FIGURES; each++)
        if (each->name)
            printf("  %s=%.*g", each->name, each->value == floor(each->value) ? 15 : 4, each->value);
    putchar('\n');
    fflush(stdout);
}

void bench_report(bench *session, const bench_result *result) {
    if (!session->options->json && !session->options->markdown) {
        print_result(result);
        return;
    }
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "name", result->name);
    cJSON_AddStringToObject(object, "case", result->label);
    cJSON_AddNumberToObject(object, "value", result->value);
    cJSON_AddStringToObject(object, "unit", result->unit);
    add_figures(cJSON_AddObjectToObject(object, "baselines"), result->baselines);
    add_figures(object, result->details);
    cJSON_AddItemToArray(session->results, object);
}

kiln_status bench_open_gpu(bench *session, int level_size, kiln_engine **engine) {
    kiln_engine_desc desc = session->options->engine;
    desc.level_size = level_size;
    desc.shader_folder = NULL;
    // The device is announced once, and not for every scene.
    if (session->device.name[0] && !desc.validate)
        desc.log = NULL;
    TRY(kiln_engine_create(&desc, engine));
    kiln_status status = kiln_engine_device(*engine, &session->device);
    if (status != KILN_OK) {
        kiln_engine_destroy(*engine);
        *engine = NULL;
    }
    return status;
}

clock_fn *bench_clock(const bench *session) {
    return session->device.software ? process_seconds_used : platform_seconds;
}

kiln_status scratch_open(scratch_file *file, const char *name) {
    TRY(folder_make_temporary(file->folder, sizeof file->folder));
    snprintf(file->path, sizeof file->path, "%s/%.60s", file->folder, name);
    return KILN_OK;
}

void scratch_close(const scratch_file *file) {
    folder_remove(file->folder);
}

static int compare_values(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double median(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_values);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

void bench_carry_on(bench *session, kiln_status status) {
    if (status != KILN_OK)
        fprintf(stderr, "kiln: %s\n", kiln_error());
    session->has_failed |= status != KILN_OK;
}

static kiln_status print_report(const bench *session, cJSON *report) {
    const char *device = session->device.name[0] ? session->device.name : "CPU";
    if (session->options->markdown) {
        printf("Measured on %s, with %d cores.\n\n", device, platform_cores());
        return print_tables(session->results);
    }
    if (!session->options->json)
        return KILN_OK;
    cJSON_AddStringToObject(report, "device", device);
    char *text = cJSON_Print(report);
    if (!text)
        return FAIL_MEMORY();
    puts(text);
    cJSON_free(text);
    return KILN_OK;
}

static kiln_status run_wanted(bench *session, cJSON *report) {
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (wants_group(session, groups[i]))
            bench_carry_on(session, groups[i]->run(session));
    return print_report(session, report);
}

int bench_main(const bench_options *options) {
    for (size_t i = 0; i < options->name_count; i++) {
        if (!is_known(options->names[i])) {
            fprintf(stderr, "kiln: there is no benchmark called \"%s\"; --list names them\n",
                    options->names[i]);
            return 2;
        }
    }
    if (options->json && options->markdown) {
        fputs("kiln: choose --json or --markdown, not both\n", stderr);
        return 2;
    }
    if (options->scene && file_stamp(options->scene) == 0) {
        fprintf(stderr, "kiln: %s: there is no such file\n", options->scene);
        return 1;
    }
    bench session = {.options = options};
    if (options->list) {
        for (size_t i = 0; i < COUNT_OF(groups); i++)
            for (size_t k = 0; name_in(groups[i], k); k++)
                if (bench_wants(&session, name_in(groups[i], k)))
                    puts(name_in(groups[i], k));
        return 0;
    }
    cJSON *report = cJSON_CreateObject();
    session.results = cJSON_AddArrayToObject(report, "results");
    bench_carry_on(&session, session.results ? run_wanted(&session, report) : FAIL_MEMORY());
    cJSON_Delete(report);
    return session.has_failed ? 1 : 0;
}
