#include "audio/sound.h"
#include "base/maths.h"
#include "base/status.h"

#include <sndfile.h>

/// A cut file misreports its length, so the sound is as long as what can be read.
static kiln_status read_frames(SNDFILE *file, const SF_INFO *about, kiln_sound **sound) {
    int container = about->format & SF_FORMAT_TYPEMASK;
    // libsndfile stops early, with no error, in some files of varying bit rate.
    if (container == SF_FORMAT_MPEG)
        return FAIL(KILN_ERROR_FORMAT, "MP3 is not supported; convert it to WAV, FLAC or Ogg");
    if (about->frames > KILN_MAX_SOUND_FRAMES && about->frames != SF_COUNT_MAX)
        return FAIL(KILN_ERROR_LIMIT, "the sound is longer than %d frames", KILN_MAX_SOUND_FRAMES);
    TRY(sound_start(about->samplerate, about->channels, sound));
    speaker_order order = container == SF_FORMAT_OGG ? SPEAKERS_VORBIS : SPEAKERS_WAV;
    float block[8192];
    for (sf_count_t got;
         (got = sf_readf_float(file, block, (sf_count_t)COUNT_OF(block) / about->channels)) > 0;)
        TRY(sound_append(*sound, order, block, (size_t)got));
    return (*sound)->info.frames > 0 ? KILN_OK : FAIL(KILN_ERROR_FORMAT, "the file holds no samples");
}

kiln_status kiln_sound_load(const char *path, kiln_sound **sound) {
    *sound = NULL;
    SF_INFO about = {0};
    SNDFILE *file = sf_open(path, SFM_READ, &about);
    if (!file && sf_error(NULL) == SF_ERR_SYSTEM)
        return FAIL(KILN_ERROR_IO, "%s: cannot open it: %s", path, sf_strerror(NULL));
    if (!file)
        return FAIL(KILN_ERROR_FORMAT, "%s: not a whole WAV, FLAC or Ogg file: %s", path, sf_strerror(NULL));
    kiln_status status = read_frames(file, &about, sound);
    sf_close(file);
    if (status == KILN_OK)
        return KILN_OK;
    kiln_sound_release(*sound);
    *sound = NULL;
    return FAIL(status == KILN_ERROR_ARGUMENT ? KILN_ERROR_FORMAT : status, "%s: %s", path, kiln_error());
}
