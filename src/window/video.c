#include "kiln/video.h"

#include "base/status.h"
#include "formats/movie.h"
#include "formats/sequence.h"
#include "scene/engine.h"
#include "scene/picture.h"

#include <stdlib.h>

enum {
    USUAL_FPS = 30,
    USUAL_CRF = 18
};

struct kiln_video {
    kiln_capture *capture;
    const movie_format *format; ///< NULL for numbered pictures.
    movie film;
    sequence pictures;
    int added;
    bool ended, published;
};

bool kiln_video_path(const char *path) {
    return movie_format_of(path) || is_sequence(path);
}

static kiln_status check_desc(const kiln_video_desc *desc) {
    if (!kiln_video_path(desc->path))
        return FAIL(KILN_ERROR_ARGUMENT,
                    "%s: cannot write this kind of video; use name.mp4, name.mov, name.y4m or name.####.png",
                    desc->path ? desc->path : "NULL");
    if (!(desc->fps >= 1 && desc->fps <= KILN_MAX_FPS))
        return FAIL(KILN_ERROR_ARGUMENT, "fps is %g; use 1 to %d", desc->fps, KILN_MAX_FPS);
    if (desc->crf < 1 || desc->crf > KILN_MAX_CRF)
        return FAIL(KILN_ERROR_ARGUMENT, "crf is %d; use 1 to %d", desc->crf, KILN_MAX_CRF);
    if (desc->first_frame < 0 || desc->frames < 0 || desc->frames > KILN_MAX_VIDEO_FRAME - desc->first_frame)
        return FAIL(KILN_ERROR_ARGUMENT, "the frames must lie between 0 and %d", KILN_MAX_VIDEO_FRAME);
    if (desc->sound && desc->frames == 0)
        return FAIL(KILN_ERROR_ARGUMENT, "a video with sound must say how many frames it will have");
    return picture_check(&desc->picture);
}

static void make_even(const logger *log, kiln_video_desc *desc) {
    kiln_render_desc *picture = &desc->picture;
    if (picture->width % 2 == 0 && picture->height % 2 == 0)
        return;
    picture->width += picture->width % 2;
    picture->height += picture->height % 2;
    log_message(log, KILN_LOG_WARNING, "%s: this format needs an even width and height, so it is %dx%d",
                desc->path, picture->width, picture->height);
}

static kiln_status open_output(kiln_engine *engine, kiln_video *video, kiln_video_desc *desc) {
    video->format = movie_format_of(desc->path);
    if (!video->format) {
        TRY(sequence_open(&video->pictures, desc->path, desc->first_frame));
        kiln_capture_desc frames = {desc->picture, KILN_PIXELS_OPAQUE, sequence_take, &video->pictures, true};
        return kiln_capture_open(engine, &frames, &video->capture);
    }
    if (video->format->even)
        make_even(&engine->log, desc);
    TRY(movie_open(&video->film, desc));
    kiln_capture_desc frames = {desc->picture, video->format->pixels, movie_take, &video->film, false};
    return kiln_capture_open(engine, &frames, &video->capture);
}

kiln_status kiln_video_open(kiln_engine *engine, const kiln_video_desc *desc, kiln_video **video) {
    *video = NULL;
    kiln_video_desc filled = *desc;
    filled.fps = desc->fps == 0 ? USUAL_FPS : desc->fps;
    filled.crf = desc->crf == 0 ? USUAL_CRF : desc->crf;
    TRY(check_desc(&filled));
    kiln_video *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY();
    kiln_status status = open_output(engine, made, &filled);
    if (status == KILN_OK)
        *video = made;
    else
        kiln_video_close(made);
    return status;
}

static kiln_status check_open(const kiln_video *video) {
    return video->ended ? FAIL(KILN_ERROR_ARGUMENT, "the video is finished; open another") : KILN_OK;
}

kiln_status kiln_video_add(kiln_video *video, kiln_hud *hud) {
    TRY(check_open(video));
    video->added++;
    return kiln_capture_add(video->capture, hud);
}

kiln_status kiln_video_finish(kiln_video *video) {
    TRY(check_open(video));
    if (video->added == 0)
        return FAIL(KILN_ERROR_ARGUMENT, "the video has no frames");
    video->ended = true;
    TRY(kiln_capture_flush(video->capture));
    TRY(video->format ? movie_finish(&video->film) : sequence_finish(&video->pictures, video->added));
    video->published = true;
    return KILN_OK;
}

void kiln_video_close(kiln_video *video) {
    if (!video)
        return;
    kiln_capture_close(video->capture);
    if (video->format)
        movie_close(&video->film);
    else if (!video->published)
        sequence_discard(&video->pictures, video->added);
    free(video);
}
