/// A sound file, decoded a piece at a time: by libsndfile, or else by the ffmpeg program.
#ifndef KILN_AUDIO_READER_H
#define KILN_AUDIO_READER_H

#include "audio/sound.h"
#include "base/platform_process.h"

#include <stdio.h>

enum {
    READER_SAMPLES = 8192
};

typedef struct reader {
    int rate, channels;
    speaker_order order;
    size_t frames; ///< In `samples`; 0 at the end of the file.
    float samples[READER_SAMPLES];

    FILE *file;
    struct sf_private_tag *decoder;
    process ffmpeg;
    int64_t frames_left; ///< By the file's own account; negative if it gives none.
} reader;

/// Starts `start` seconds in. Messages leave out the path. Close the reader even if this fails.
kiln_status reader_open(reader *source, const char *path, double start);

/// Replaces `samples`. A file that turns out to be damaged or cut short fails.
kiln_status reader_next(reader *source);

void reader_close(reader *source);

/// Puts the path before the message of a failure, and blames the file for any wrong value.
kiln_status blame_file(const char *path, kiln_status status);

#endif
