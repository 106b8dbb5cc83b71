/// Frames written to a video file, or to numbered pictures, as they are drawn.
#ifndef KILN_VIDEO_H
#define KILN_VIDEO_H

#include "kiln/hud.h"
#include "kiln/render.h"

typedef struct kiln_video kiln_video;

enum {
    KILN_MAX_FPS = 1000,
    KILN_MAX_CRF = 51,
    KILN_MAX_VIDEO_FRAME = 1 << 30,
};

typedef struct kiln_video_desc {
    /// Its ending chooses the format. `.mp4` is H.264 and `.mov` is ProRes 4444 with alpha, both through the
    /// ffmpeg program. `.y4m` is uncompressed. `name.####.png` is a picture a frame, numbered in the #s.
    const char *path;
    kiln_render_desc picture; ///< For `.mp4`, an odd width or height is rounded up.
    double fps;               ///< 1 to KILN_MAX_FPS; 0 for 30.
    /// The part of a longer run that this is: it numbers the pictures, and chooses the piece of the sound.
    /// `frames` is needed only with a sound.
    int first_frame, frames;
    const char *sound; ///< A file for `.mp4` or `.mov` to carry, with silence after its end; or NULL.
    int crf;           ///< H.264's quality, from 1, the best, to KILN_MAX_CRF; 0 for 18.
} kiln_video_desc;

/// Whether `path` has one of those endings.
KILN_API bool kiln_video_path(const char *path);

/// Close the video before its engine.
KILN_API kiln_status kiln_video_open(kiln_engine *engine, const kiln_video_desc *desc, kiln_video **video);

/// Draws the next frame, as kiln_capture_add() does.
KILN_API kiln_status kiln_video_add(kiln_video *video, kiln_hud *hud);

/// Waits for the last frames, and only then replaces any existing file. Nothing can be added afterwards.
KILN_API kiln_status kiln_video_finish(kiln_video *video);

/// An unfinished video leaves nothing behind, except whole pictures whose names were free.
KILN_API void kiln_video_close(kiln_video *video);

#endif
