#include "audio/reader.h"

#include "base/maths.h"
#include "base/status.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <sndfile.h>
#include <string.h>

enum {
    COMPLAINT_SIZE = 400,
    /// Programs that write to a pipe cannot know the length, and put down at least this.
    UNKNOWN_CHUNK_SIZE = 0x7F000000,
};

static kiln_status fail_cut_short(void) {
    return FAIL(KILN_ERROR_FORMAT, "the file is damaged or cut short; copy or export it again");
}

static kiln_status take_format(reader *source, const SF_INFO *about) {
    source->rate = about->samplerate;
    source->channels = about->channels;
    source->order = (about->format & SF_FORMAT_TYPEMASK) == SF_FORMAT_OGG ? SPEAKERS_VORBIS : SPEAKERS_WAV;
    return sound_check_format(source->rate, source->channels);
}

/// ffmpeg only warns of a file that is shorter than its header says.
static kiln_status finish_ffmpeg(reader *source) {
    char said[COMPLAINT_SIZE];
    bool well = process_finish(&source->ffmpeg, said, sizeof said);
    static const char *const signs[] = {"partial file", "filesize and duration do not match",
                                        "moov atom not found", "ended prematurely"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strstr(said, signs[i]))
            return fail_cut_short();
    if (strstr(said, "matches no streams"))
        return FAIL(KILN_ERROR_FORMAT, "the file has no sound in it");
    return well ? KILN_OK : FAIL(KILN_ERROR_FORMAT, "the file is damaged, or is not sound; ffmpeg: %s", said);
}

static kiln_status open_with_ffmpeg(reader *source, const char *path, double start) {
    char url[PATH_MAX + 8], offset[32];
    snprintf(url, sizeof url, "file:%s", path);
    snprintf(offset, sizeof offset, "%" PRId64 "us", (int64_t)llround(start * 1e6));
    // Even a seek to 0 loses the start of some files. The few bad packets allowed are for stray tags.
    const char *seek = start > 0 ? "-ss" : "-itsoffset";
    const char *arguments[] = {"ffmpeg",
                               "-nostdin",
                               "-v",
                               "warning",
                               "-max_error_rate",
                               "0.02",
                               "-protocol_whitelist",
                               "file",
                               seek,
                               offset,
                               "-i",
                               url,
                               "-map",
                               "0:a:0",
                               "-map_metadata",
                               "-1",
                               "-c:a",
                               "pcm_f32be",
                               "-flush_packets",
                               "0",
                               "-f",
                               "au",
                               "pipe:1",
                               NULL};
    TRY(process_start(arguments, &source->ffmpeg));
    SF_INFO about = {0};
    source->decoder = sf_open_fd(source->ffmpeg.pipe, SFM_READ, &about, false);
    if (source->decoder)
        return take_format(source, &about);
    TRY(finish_ffmpeg(source));
    return FAIL(KILN_ERROR_FORMAT, "the file holds no samples");
}

/// libsndfile shortens such files without a word.
static bool is_cut_short(SNDFILE *decoder, const SF_INFO *about, long file_size) {
    int container = about->format & SF_FORMAT_TYPEMASK;
    if (container == SF_FORMAT_OGG)
        return about->frames == SF_COUNT_MAX;
    SF_CHUNK_INFO chunk = {.id_size = 4};
    memcpy(chunk.id, container == SF_FORMAT_AIFF ? "SSND" : "data", chunk.id_size);
    SF_CHUNK_ITERATOR *found = sf_get_chunk_iterator(decoder, &chunk);
    return found && sf_get_chunk_size(found, &chunk) == SF_ERR_NO_ERROR && chunk.datalen > file_size &&
           chunk.datalen < UNKNOWN_CHUNK_SIZE;
}

/// libsndfile would take MP3 too, but stops early, with no error, in some files of varying bit rate.
static bool suits_sndfile(const char *magic) {
    static const char *const known[] = {"RIFF", "RF64", "fLaC", "OggS", "FORM"};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (strcmp(magic, known[i]) == 0)
            return true;
    return false;
}

/// The container may hold a codec that only ffmpeg knows.
static kiln_status open_refused(reader *source, const char *path, double start) {
    char reason[COMPLAINT_SIZE];
    snprintf(reason, sizeof reason, "%s", sf_strerror(NULL));
    if (open_with_ffmpeg(source, path, start) == KILN_OK)
        return KILN_OK;
    return FAIL(KILN_ERROR_FORMAT, "the file is damaged or cut short: %s", reason);
}

kiln_status reader_open(reader *source, const char *path, double start) {
    *source = (reader){.file = fopen(path, "rbe"), .frames_left = -1};
    if (!source->file)
        return FAIL(KILN_ERROR_IO, "cannot open it: %s", strerror(errno));
    // libsndfile shares the descriptor, and so its position.
    setvbuf(source->file, NULL, _IONBF, 0);
    char magic[5] = "";
    long size = fseek(source->file, 0, SEEK_END) == 0 ? ftell(source->file) : -1;
    if (size == 0)
        return FAIL(KILN_ERROR_FORMAT, "the file is empty");
    if (fseek(source->file, 0, SEEK_SET) != 0 || fread(magic, 1, 4, source->file) == 0 ||
        fseek(source->file, 0, SEEK_SET) != 0)
        return FAIL(KILN_ERROR_IO, "not a regular file");
    if (!suits_sndfile(magic))
        return open_with_ffmpeg(source, path, start);
    SF_INFO about = {0};
    source->decoder = sf_open_fd(fileno(source->file), SFM_READ, &about, false);
    if (!source->decoder)
        return open_refused(source, path, start);
    if (is_cut_short(source->decoder, &about, size))
        return fail_cut_short();
    sf_count_t skipped = llround(start * about.samplerate);
    if (skipped > 0 && sf_seek(source->decoder, skipped, SEEK_SET) < 0)
        return FAIL(KILN_ERROR_FORMAT, "cannot seek in it: %s", sf_strerror(source->decoder));
    // Other containers only estimate their length.
    if ((about.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_FLAC && about.frames != SF_COUNT_MAX)
        source->frames_left = about.frames - skipped;
    return take_format(source, &about);
}

kiln_status reader_next(reader *source) {
    sf_count_t count = sf_readf_float(source->decoder, source->samples, READER_SAMPLES / source->channels);
    source->frames = (size_t)count;
    source->frames_left -= count;
    if (count > 0)
        return KILN_OK;
    if (source->ffmpeg.id)
        return finish_ffmpeg(source);
    return source->frames_left > 0 ? fail_cut_short() : KILN_OK;
}

void reader_close(reader *source) {
    if (source->decoder)
        sf_close(source->decoder);
    process_abandon(&source->ffmpeg);
    if (source->file)
        fclose(source->file);
    source->decoder = NULL;
    source->file = NULL;
}

kiln_status blame_file(const char *path, kiln_status status) {
    if (status == KILN_OK)
        return KILN_OK;
    return FAIL(status == KILN_ERROR_ARGUMENT ? KILN_ERROR_FORMAT : status, "%s: %s", path, kiln_error());
}
