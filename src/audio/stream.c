#include "audio/stream.h"

#include "audio/reader.h"
#include "base/maths.h"
#include "base/platform.h"
#include "base/status.h"

#include <stdlib.h>
#include <string.h>

/// Long enough to hide the start of a decoder when a loop comes round.
enum {
    RING_FRAMES = 1 << 17
};

struct stream {
    const char *path;
    uint64_t length, position; ///< In the file's frames; the position is the decoder's.
    int rate;
    bool loop;
    reader source;
    float mixed[READER_SAMPLES][2];
    thread decoder;

    mutex lock; ///< Guards all that follows.
    condition room;
    bool closing, ended;
    failure failed;
    uint64_t added, taken;
    float ring[RING_FRAMES][2];
};

/// False if the stream is closing.
static bool add_mixed(stream *flow, size_t frames) {
    mutex_lock(&flow->lock);
    while (!flow->closing && flow->added - flow->taken + frames > RING_FRAMES)
        condition_wait(&flow->room, &flow->lock);
    bool open = !flow->closing;
    for (size_t i = 0; open && i < frames; i++)
        memcpy(flow->ring[flow->added++ % RING_FRAMES], flow->mixed[i], sizeof *flow->ring);
    mutex_unlock(&flow->lock);
    return open;
}

static kiln_status decode_lap(stream *flow, bool *open) {
    reader *source = &flow->source;
    TRY(reader_open(source, flow->path, (double)flow->position / flow->rate));
    while (*open && flow->position < flow->length) {
        TRY(reader_next(source));
        size_t frames =
            (size_t)MIN(source->frames ? source->frames : READER_SAMPLES, flow->length - flow->position);
        // After a seek, a lossy file may end a little early.
        memset(flow->mixed, 0, frames * sizeof *flow->mixed);
        mix_down(source->order, source->samples, source->channels, source->frames, flow->mixed[0], 2);
        flow->position += frames;
        *open = add_mixed(flow, frames);
    }
    return KILN_OK;
}

static void *decode(void *argument) {
    stream *flow = argument;
    kiln_status status = KILN_OK;
    for (bool open = true; open && status == KILN_OK && flow->position < flow->length;) {
        status = blame_file(flow->path, decode_lap(flow, &open));
        reader_close(&flow->source);
        flow->position = flow->loop ? 0 : flow->position;
    }
    mutex_lock(&flow->lock);
    failure_keep(&flow->failed, status);
    flow->ended = true;
    mutex_unlock(&flow->lock);
    return NULL;
}

static void stream_free(stream *flow) {
    condition_destroy(&flow->room);
    mutex_destroy(&flow->lock);
    free(flow);
}

kiln_status stream_open(const char *path, const kiln_music_info *info, bool loop, uint64_t first_frame,
                        stream **opened) {
    stream *flow = *opened = calloc(1, sizeof *flow);
    if (!flow)
        return FAIL_MEMORY();
    flow->path = path;
    flow->length = info->frames;
    flow->position = loop ? first_frame % info->frames : first_frame;
    flow->rate = info->rate;
    flow->loop = loop;
    mutex_init(&flow->lock);
    condition_init(&flow->room);
    kiln_status status = thread_start_background(&flow->decoder, decode, flow);
    if (status != KILN_OK) {
        stream_free(flow);
        *opened = NULL;
    }
    return status;
}

void stream_close(stream *flow) {
    if (!flow)
        return;
    mutex_lock(&flow->lock);
    flow->closing = true;
    condition_wake_one(&flow->room);
    mutex_unlock(&flow->lock);
    thread_join(flow->decoder);
    stream_free(flow);
}

size_t stream_take(stream *flow, float *samples, size_t frames) {
    mutex_lock(&flow->lock);
    size_t ready = (size_t)MIN(frames, flow->added - flow->taken), given = flow->ended ? frames : ready;
    for (size_t i = 0; i < ready; i++)
        memcpy(samples + 2 * i, flow->ring[flow->taken++ % RING_FRAMES], sizeof *flow->ring);
    memset(samples + 2 * ready, 0, (frames - ready) * sizeof *flow->ring);
    condition_wake_one(&flow->room);
    mutex_unlock(&flow->lock);
    return given;
}

kiln_status stream_check(stream *flow) {
    mutex_lock(&flow->lock);
    kiln_status status = failure_raise(&flow->failed);
    flow->failed.status = KILN_OK;
    mutex_unlock(&flow->lock);
    return status;
}
