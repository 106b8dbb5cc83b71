#include "show/playlist.h"

#include "base/platform.h"
#include "base/platform_folder.h"
#include "base/status.h"
#include "formats/path.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// Puts a track at `place`, and takes over its path.
static kiln_status insert_track(playlist *list, size_t place, track added) {
    kiln_status status = !added.path ? FAIL_MEMORY()
                         : list->tracks.count == KILN_MAX_SHOW_PRESETS
                             ? FAIL(KILN_ERROR_LIMIT, "%s: a show can have up to %d presets", list->folder,
                                    KILN_MAX_SHOW_PRESETS)
                             : ARRAY_RESERVE(list->tracks, list->tracks.count + 1);
    if (status != KILN_OK) {
        free(added.path);
        return status;
    }
    track *at = &list->tracks.items[place];
    memmove(at + 1, at, (list->tracks.count++ - place) * sizeof *at);
    *at = added;
    return KILN_OK;
}

typedef struct folder_scan {
    playlist *list;
    size_t passed; ///< The tracks and the folder's names come in the same order.
} folder_scan;

static kiln_status add_if_new(void *user, const char *name) {
    folder_scan *scan = user;
    playlist *list = scan->list;
    if (!has_extension(name, ".toml"))
        return KILN_OK;
    for (; scan->passed < list->tracks.count; scan->passed++) {
        int order = strverscmp(strrchr(list->tracks.items[scan->passed].path, '/') + 1, name);
        if (order == 0)
            return KILN_OK;
        if (order > 0)
            break;
    }
    char *path;
    bool needs_slash = list->folder[strlen(list->folder) - 1] != '/';
    if (asprintf(&path, "%s%s%s", list->folder, needs_slash ? "/" : "", name) < 0)
        return FAIL_MEMORY();
    return insert_track(list, scan->passed, (track){.path = path});
}

static kiln_status scan_folder(playlist *list) {
    return folder_list(list->folder, add_if_new, &(folder_scan){.list = list});
}

static kiln_status find_tracks(playlist *list, const char *path) {
    if (!path) {
        const kiln_shipped_preset *shipped;
        for (int i = 0; (shipped = kiln_preset_shipped(i)); i++)
            TRY(insert_track(list, (size_t)i, (track){.path = strdup(shipped->name), .text = shipped->text}));
        return KILN_OK;
    }
    if (!folder_exists(path))
        return insert_track(list, 0, (track){.path = strdup(path)});
    if (!(list->folder = strdup(path)))
        return FAIL_MEMORY();
    TRY(scan_folder(list));
    return list->tracks.count > 0 ? KILN_OK
                                  : FAIL(KILN_ERROR_IO, "%s: the folder has no presets (.toml files)", path);
}

static void destroy_track(track *entry) {
    kiln_automaton_destroy(entry->automaton);
    kiln_preset_destroy(entry->preset);
    free(entry->error);
    free(entry->path);
}

bool playlist_follow_folder(playlist *list, int *current) {
    if (!list->folder)
        return false;
    const char *current_path = list->tracks.items[*current].path;
    size_t before = list->tracks.count, kept = 0;
    // A folder that is out of reach for a moment must not empty the set.
    bool listed = scan_folder(list) == KILN_OK, grew = list->tracks.count > before;
    for (size_t i = 0; i < list->tracks.count; i++) {
        track *entry = &list->tracks.items[i];
        bool is_current = entry->path == current_path;
        if (is_current)
            *current = (int)kept;
        if (listed && !is_current && !entry->playing && !entry->pending_stamp && !file_stamp(entry->path))
            destroy_track(entry);
        else
            list->tracks.items[kept++] = *entry;
    }
    list->tracks.count = kept;
    return grew || kept < before;
}

static kiln_status copy_settings(playlist *list, const char *const *settings) {
    for (size_t i = 0; settings && settings[i]; i++) {
        TRY(ARRAY_PUSH(list->settings, NULL));
        if (!(list->settings.items[i] = strdup(settings[i])))
            return FAIL_MEMORY();
    }
    TRY(ARRAY_PUSH(list->settings, NULL));
    list->applied = calloc(list->settings.count, sizeof *list->applied);
    return list->applied ? KILN_OK : FAIL_MEMORY();
}

static kiln_preset_desc desc_of(const playlist *list, const track *entry) {
    return (kiln_preset_desc){entry->path, entry->text, (const char *const *)list->settings.items};
}

kiln_status track_load(const playlist *list, track *entry, kiln_preset **preset) {
    entry->stamp = entry->pending_stamp = file_stamp(entry->path);
    kiln_preset_desc desc = desc_of(list, entry);
    TRY(preset_load(&desc, list->applied, preset));
    for (size_t i = 0; i < (*preset)->warnings.count; i++)
        log_message(list->log, KILN_LOG_WARNING, "%s", (*preset)->warnings.items[i]);
    free(entry->error);
    entry->error = NULL;
    entry->unbuildable = false;
    return KILN_OK;
}

void track_fail(const playlist *list, track *entry) {
    free(entry->error);
    entry->error = strdup(kiln_error());
    log_message(list->log, KILN_LOG_WARNING, "%s", kiln_error());
}

bool track_saved(track *entry) {
    uint64_t stamp = entry->text ? 0 : file_stamp(entry->path), before = entry->pending_stamp;
    entry->pending_stamp = stamp;
    return stamp != 0 && stamp != entry->stamp && stamp == before;
}

/// Loading a preset with no leeway gives the error for a setting that applied to none.
static kiln_status check_settings(const playlist *list, const track *loaded) {
    for (size_t i = 0; list->settings.items[i]; i++) {
        if (list->applied[i])
            continue;
        kiln_preset_desc desc = desc_of(list, loaded);
        desc.settings = (const char *const[]){list->settings.items[i], NULL};
        kiln_preset *preset;
        TRY(kiln_preset_load(&desc, &preset));
        kiln_preset_destroy(preset);
    }
    return KILN_OK;
}

kiln_status playlist_open(playlist *list, const kiln_show_desc *desc, const logger *log) {
    *list = (playlist){.log = log};
    TRY(copy_settings(list, desc->settings));
    TRY(find_tracks(list, desc->path));
    const track *loaded = NULL;
    for (size_t i = 0; i < list->tracks.count; i++) {
        track *entry = &list->tracks.items[i];
        kiln_status status = track_load(list, entry, &entry->preset);
        if (status == KILN_OK)
            loaded = entry;
        else if (desc->live && list->tracks.count > 1 && status != KILN_ERROR_ARGUMENT)
            track_fail(list, entry);
        else
            return status;
    }
    return loaded ? check_settings(list, loaded)
                  : FAIL(KILN_ERROR_FORMAT, "%s: none of the folder's presets can be loaded", desc->path);
}

void playlist_destroy(playlist *list) {
    for (size_t i = 0; i < list->tracks.count; i++)
        destroy_track(&list->tracks.items[i]);
    for (size_t i = 0; i < list->settings.count; i++)
        free(list->settings.items[i]);
    free(list->tracks.items);
    free((void *)list->settings.items);
    free(list->applied);
    free(list->folder);
}
