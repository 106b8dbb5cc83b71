#include "base/platform.h"
#include "bench/frames.h"
#include "formats/movie.h"
#include "scene/picture.h"

#include <stdlib.h>
#include <string.h>

enum {
    RUNS = 3,
    FPS = 30,
    CRF = 18
};

static const double TURN_A_FRAME = 0.01;

typedef struct job_of_frames {
    const outing *trip;
    kiln_video_desc desc;
    uint8_t *kept; ///< Every frame, for ffmpeg to encode alone.
    size_t frame_size;
} job_of_frames;

static kiln_engine *pose(const job_of_frames *task, int frame) {
    task->trip->engine->camera.yaw = task->trip->start.yaw + frame * TURN_A_FRAME;
    return task->trip->engine;
}

static kiln_status keep_frame(void *user, const kiln_frame *frame) {
    job_of_frames *task = user;
    task->frame_size = frame->size;
    if (!task->kept && !(task->kept = malloc(frame->size * (size_t)task->desc.frames)))
        return FAIL_MEMORY();
    memcpy(task->kept + frame->size * (size_t)frame->number, frame->bytes, frame->size);
    return KILN_OK;
}

static kiln_status keep_frames(job_of_frames *task) {
    kiln_capture_desc desc = {task->desc.picture, movie_format_of(task->desc.path)->pixels, keep_frame, task,
                              false};
    kiln_capture *capture;
    kiln_status status = kiln_capture_open(task->trip->engine, &desc, &capture);
    for (int frame = 0; frame < task->desc.frames && status == KILN_OK; frame++) {
        pose(task, frame);
        status = kiln_capture_add(capture, NULL);
    }
    status = status == KILN_OK ? kiln_capture_flush(capture) : status;
    kiln_capture_close(capture);
    return status;
}

/// Nothing is converted or read back.
static kiln_status render_alone(const job_of_frames *task) {
    for (int frame = 0; frame < task->desc.frames; frame++)
        TRY(stage_submit(task->trip->engine, picture_draw(pose(task, frame), &task->desc.picture)));
    return gpu_finish(task->trip->engine->stage->device);
}

static kiln_status ffmpeg_alone(const job_of_frames *task) {
    movie film;
    kiln_status status = movie_open(&film, &task->desc);
    for (size_t frame = 0; frame < (size_t)task->desc.frames && status == KILN_OK; frame++)
        status = movie_take(
            &film, &(kiln_frame){.bytes = task->kept + frame * task->frame_size, .size = task->frame_size});
    status = status == KILN_OK ? movie_finish(&film) : status;
    movie_close(&film);
    return status;
}

static kiln_status export_video(const job_of_frames *task) {
    kiln_video *video;
    kiln_status status = kiln_video_open(task->trip->engine, &task->desc, &video);
    for (int frame = 0; frame < task->desc.frames && status == KILN_OK; frame++) {
        pose(task, frame);
        status = kiln_video_add(video, NULL);
    }
    status = status == KILN_OK ? kiln_video_finish(video) : status;
    kiln_video_close(video);
    return status;
}

static kiln_status measure(job_of_frames *task, const char *label) {
    kiln_status (*const ways[])(const job_of_frames *) = {render_alone, ffmpeg_alone, export_video};
    double times[COUNT_OF(ways)][RUNS];
    TRY(keep_frames(task));
    for (int run = 0; run < RUNS; run++) {
        for (size_t way = 0; way < COUNT_OF(ways); way++) {
            double start = platform_seconds();
            TRY(ways[way](task));
            times[way][run] = (platform_seconds() - start) * 1000 / task->desc.frames;
        }
    }
    double render = median(times[0], RUNS), ffmpeg = median(times[1], RUNS), both = median(times[2], RUNS);
    bench_report(task->trip->session, &(bench_result){"video.export", label, both, "ms",
                                                      .baselines = {{"render", render}, {"ffmpeg", ffmpeg}},
                                                      .details = {{"overSlower", both / MAX(render, ffmpeg)},
                                                                  {"height", task->trip->height},
                                                                  {"samples", task->desc.picture.frames}}});
    return KILN_OK;
}

static kiln_status run_case(const outing *trip, const char *label, const char *name, int samples,
                            int frames) {
    scratch_file output;
    TRY(scratch_open(&output, name));
    job_of_frames task = {trip, .desc = {.path = output.path,
                                         .picture = {trip->width, trip->height, samples},
                                         .fps = FPS,
                                         .frames = frames,
                                         .crf = CRF}};
    kiln_status status = measure(&task, label);
    free(task.kept);
    scratch_close(&output);
    return status;
}

/// The samples are those that `kiln render` takes by default on each kind of device, and then one.
static kiln_status run_cases(outing *trip) {
    bool software = trip->session->device.software;
    TRY(run_case(trip, "mp4", "video.mp4", software ? 4 : 16, software ? 30 : 120));
    TRY(run_case(trip, "mp4, one sample", "video.mp4", 1, software ? 60 : 120));
    return run_case(trip, "mov, one sample", "video.mov", 1, 30);
}

static kiln_status run(bench *session) {
    return with_world(session, &(kiln_terrain_desc){.seed = 1}, 0, run_cases);
}

const bench_group bench_video = {{"video.export"}, run};
