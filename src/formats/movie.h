/// Writes frames to one video file: Y4M directly, and the others through the ffmpeg program.
#ifndef KILN_FORMATS_MOVIE_H
#define KILN_FORMATS_MOVIE_H

#include "base/platform_draft.h"
#include "base/platform_process.h"
#include "kiln/capture.h"
#include "kiln/video.h"

typedef struct movie_format {
    const char *extension;
    kiln_pixel_format pixels;
    bool even;                  ///< Its width and height must be.
    const char *const *encoder; ///< ffmpeg's options for it, up to a NULL; NULL if it is written directly.
} movie_format;

/// NULL if the path has no such ending.
const movie_format *movie_format_of(const char *path);

/// Zero is closed.
typedef struct movie {
    draft output;
    process ffmpeg;
} movie;

/// `desc` has been checked, and has its defaults filled in. Close the movie even if this fails.
kiln_status movie_open(movie *film, const kiln_video_desc *desc);

/// A kiln_frame_fn whose user is the movie. Call it on a thread of your own: see process_write().
kiln_status movie_take(void *user, const kiln_frame *frame);

kiln_status movie_finish(movie *film);
void movie_close(movie *film);

#endif
