/// A file decoded a little ahead of where it is played, on a thread of its own.
#ifndef KILN_AUDIO_STREAM_H
#define KILN_AUDIO_STREAM_H

#include "kiln/music.h"

typedef struct stream stream;

/// `path` must outlive the stream. Each lap is exactly as long as `info` says.
kiln_status stream_open(const char *path, const kiln_music_info *info, bool loop, uint64_t first_frame,
                        stream **opened);
void stream_close(stream *flow);

/// Takes left and right pairs and returns how many, which is fewer only if decoding has fallen behind. After
/// the end or a failure there is silence. Never waits for the decoder.
size_t stream_take(stream *flow, float *samples, size_t frames);

/// Returns a failure to decode, once.
kiln_status stream_check(stream *flow);

#endif
