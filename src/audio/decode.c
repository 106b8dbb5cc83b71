#include "audio/reader.h"
#include "base/status.h"

static kiln_status read_sound(reader *source, const char *path, kiln_sound **sound) {
    TRY(reader_open(source, path, 0));
    TRY(sound_start(source->rate, source->channels, sound));
    TRY(reader_next(source));
    if (source->frames == 0)
        return FAIL(KILN_ERROR_FORMAT, "the file holds no samples");
    while (source->frames > 0) {
        TRY(sound_append(*sound, source->order, source->samples, source->frames));
        TRY(reader_next(source));
    }
    return KILN_OK;
}

kiln_status kiln_sound_load(const char *path, kiln_sound **sound) {
    *sound = NULL;
    reader source;
    kiln_status status = read_sound(&source, path, sound);
    reader_close(&source);
    if (status != KILN_OK) {
        kiln_sound_release(*sound);
        *sound = NULL;
    }
    return blame_file(path, status);
}
