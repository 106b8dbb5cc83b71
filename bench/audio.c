#include "audio/reader.h"
#include "base/hash.h"
#include "base/maths.h"
#include "base/platform.h"
#include "bench/harness.h"
#include "kiln/music.h"

#include <sndfile.h>

enum {
    RATE = 44100,
    BEAT_FRAMES = 21000,
    BEATS = 504, ///< Four minutes at 126 a minute.
    RUNS = 3,
};

/// A kick or a snare, an off-beat hi-hat and a held note.
static float sample_at(int beat, int frame, int side) {
    double t = (double)frame / RATE, off = (double)(frame % (BEAT_FRAMES / 2)) / RATE;
    double noise = hash_cell(0, beat, frame, side) / (UINT32_MAX / 2.0) - 1;
    double drum = beat % 2 ? 0.3 * noise * exp(-25 * t) : 0.6 * sin(2 * PI * 55 * t) * exp(-15 * t);
    return (float)(drum + 0.05 * noise * exp(-70 * off) + 0.1 * sin(2 * PI * 220.5 * t));
}

static kiln_status write_song(const char *path) {
    SF_INFO about = {.samplerate = RATE, .channels = 2, .format = SF_FORMAT_FLAC | SF_FORMAT_PCM_16};
    SNDFILE *file = sf_open(path, SFM_WRITE, &about);
    bool written = file != NULL;
    float block[1000][2];
    for (int first = 0; written && first < BEATS * BEAT_FRAMES; first += (int)COUNT_OF(block)) {
        for (int i = 0; i < (int)COUNT_OF(block); i++)
            for (int side = 0; side < 2; side++)
                block[i][side] = sample_at(first / BEAT_FRAMES, first % BEAT_FRAMES + i, side);
        written = sf_writef_float(file, block[0], COUNT_OF(block)) == COUNT_OF(block);
    }
    kiln_status status =
        written ? KILN_OK : FAIL(KILN_ERROR_IO, "%s: cannot write it: %s", path, sf_strerror(file));
    sf_close(file);
    return status;
}

static kiln_status decode(const char *path) {
    reader source;
    kiln_status status = reader_open(&source, path, 0);
    for (bool more = true; status == KILN_OK && more; more = source.frames > 0)
        status = reader_next(&source);
    reader_close(&source);
    return status;
}

static kiln_status measure(bench *session, const char *path) {
    TRY(write_song(path));
    double decoding[RUNS], analysing[RUNS];
    kiln_music_info info;
    for (int i = 0; i < RUNS; i++) {
        double start = platform_seconds();
        TRY(decode(path));
        double middle = platform_seconds();
        kiln_music *music;
        TRY(kiln_music_open(&(kiln_music_desc){.path = path}, &music));
        decoding[i] = (middle - start) * 1000;
        analysing[i] = (platform_seconds() - middle) * 1000;
        info = kiln_music_describe(music);
        kiln_music_close(music);
        if (info.beat_count != BEATS)
            return FAIL(KILN_ERROR_FORMAT, "%zu beats were found, of %d", info.beat_count, BEATS);
    }
    bench_report(session, &(bench_result){"audio.analyse", "flac", median(analysing, RUNS), "ms",
                                          .baselines = {{"decode", median(decoding, RUNS)}},
                                          .details = {{"seconds", info.seconds}, {"tempo", info.tempo}}});
    return KILN_OK;
}

static kiln_status run(bench *session) {
    scratch_file song;
    TRY(scratch_open(&song, "song.flac"));
    kiln_status status = measure(session, song.path);
    scratch_close(&song);
    return status;
}

const bench_group bench_audio = {{"audio.analyse"}, run};
