#include "app/file_kinds.h"

/// The first is the kind of the default world.
static const file_kind kinds[] = {
    {".kiln", "save", &sandbox_mode, describe_save},
    {".vox", "model", &viewer_mode, describe_model},
    {".lua", "game", &game_mode, describe_game},
};

const file_kind *file_kind_of(const char *path) {
    if (path && path_is_folder(path))
        path = "main.lua";
    message known = {0};
    for (size_t i = 0; i < LENGTH(kinds); i++) {
        if (!path || path_has_extension(path, kinds[i].extension))
            return &kinds[i];
        message_add(&known, "%sa %s (%s)", i ? " or " : "", kinds[i].name, kinds[i].extension);
    }
    if (path_exists(path))
        report(KILN_LOG_ERROR, "%s: Kiln does not open this kind of file; give it %s", path, known.text);
    else
        report(KILN_LOG_ERROR, "%s: there is no such file", path);
    return NULL;
}

bool is_sound_file(const char *path) {
    static const char *const extensions[] = {".wav", ".flac", ".ogg", ".oga",  ".opus", ".mp3",
                                             ".m4a", ".aac",  ".aif", ".aiff", ".caf",  ".wma",
                                             ".wv",  ".mka",  ".mp4", ".mov",  ".mkv",  ".webm"};
    for (size_t i = 0; i < LENGTH(extensions); i++)
        if (path_has_extension(path, extensions[i]))
            return true;
    return false;
}
