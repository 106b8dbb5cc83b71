#include "app/recorder.h"

#include "app/file_kinds.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_ARGUMENTS = 256
};

typedef struct recorder {
    const char *path;
    options given; ///< For a replay: the command line, with what the recording puts in its place.
    const char *operands[MAX_ARGUMENTS + 1];
    char *texts[MAX_ARGUMENTS + MAX_PRESET_SETTINGS + 4]; ///< What those point to.
    size_t text_count;
    double clock, song_time; ///< How far the replay has come, by its own clock and by its song's.
    kiln_sky sky;            ///< As the mode left them.
    kiln_view view;
    bool reported;
} recorder;

static const struct {
    const char *name;
    const mode *mode;
} kinds[] = {{"sandbox", &sandbox_mode}, {"game", &game_mode}, {"script", &batch_mode}, {"show", &show_mode}};

const char *replay_path(const options *given) {
    const char *first = given->operands[0];
    if (given->given[OPTION_REPLAY])
        return given->values[OPTION_REPLAY];
    return first && path_has_extension(first, ".krec") ? first : NULL;
}

static bool pass_mode(client *host) {
    const char *name = "";
    for (size_t i = 0; i < LENGTH(kinds); i++)
        name = kinds[i].mode == host->mode ? kinds[i].name : name;
    name = kiln_recording_text(host->recording, "kind", name);
    for (size_t i = 0; i < LENGTH(kinds); i++)
        if (strcmp(kinds[i].name, name) == 0) {
            host->mode = kinds[i].mode;
            host->live = kiln_recording_number(host->recording, "live", host->live) != 0;
            return true;
        }
    return REFUSE("%s: another program recorded this, and only that can replay it", host->recorder->path);
}

static void put_list(kiln_recording *recording, const char *name, const char *const *list) {
    size_t count = 0;
    while (list[count])
        count++;
    kiln_recording_number(recording, "count", (double)count);
    for (size_t i = 0; i < count; i++)
        kiln_recording_text(recording, name, list[i]);
}

static char *keep_text(recorder *self, const char *text) {
    char *copy = self->texts[self->text_count++] = strdup(text);
    if (!copy)
        report(KILN_LOG_ERROR, "out of memory");
    return copy;
}

static bool take_list(client *host, const char *name, char **list, size_t most) {
    double count = kiln_recording_number(host->recording, "count", 0);
    if (count < 0 || count > (double)most)
        return REFUSE("%s: the recording has too many of '%s'", host->recorder->path, name);
    list[(size_t)count] = NULL;
    for (size_t i = 0; i < (size_t)count; i++)
        if (!(list[i] = keep_text(host->recorder, kiln_recording_text(host->recording, name, ""))))
            return false;
    return true;
}

/// A file is where the command line now says, or where it was, or else that way from the recording's folder.
static bool find_again(recorder *self, const char *named, char **path) {
    file_path beside;
    if (*path && !named && !path_exists(*path) &&
        path_format(&beside, "%.*s%s", (int)(path_name(self->path) - self->path), self->path, *path) &&
        path_exists(beside.text))
        named = beside.text;
    return !*path || !named || (*path = keep_text(self, named));
}

static bool take_command_line(client *host) {
    recorder *self = host->recorder;
    const options *given = host->given;
    const char *moved = given->given[OPTION_REPLAY] ? given->operands[0] : NULL;
    char *song[2] = {NULL}, **operands = (char **)self->operands;
    self->given = *given;
    if (!take_list(host, "operand", operands, MAX_ARGUMENTS) || !take_list(host, "song", song, 1) ||
        !take_list(host, "preset setting", self->given.preset_settings, MAX_PRESET_SETTINGS) ||
        !find_again(self, moved, operands) || !find_again(self, given->values[OPTION_AUDIO], song))
        return false;
    if (given->operand_count > 1 || (moved && host->mode == &sandbox_mode))
        return REFUSE("%s: the recording holds its own %s; leave them out", self->path,
                      given->operand_count > 1 ? "arguments" : "world and save");
    self->given.operands = self->operands;
    self->given.values[OPTION_AUDIO] = song[0];
    host->soundtrack = song[0] ? song[0] : host->soundtrack;
    host->given = &self->given;
    return true;
}

static void put_command_line(const client *host) {
    const options *given = host->given;
    put_list(host->recording, "operand", given->operands);
    put_list(host->recording, "song", (const char *const[]){given->values[OPTION_AUDIO], NULL});
    put_list(host->recording, "preset setting", (const char *const *)given->preset_settings);
}

static bool may_record(const client *host) {
    if (replay_path(host->given))
        return REFUSE("a replay cannot be recorded again; give --record or --replay");
    if (host->mode == &viewer_mode || host->mode == &volume_viewer_mode)
        return REFUSE("--record is for games and live sets; to film a model or a volume, use 'kiln render "
                      "--camera'");
    if (!host->interactive && host->mode != &batch_mode)
        return REFUSE("there is no display, so there is nothing to record; 'kiln run --record' needs none");
    return host->given->operand_count <= MAX_ARGUMENTS ||
           REFUSE("a script that is recorded takes up to %d arguments", MAX_ARGUMENTS - 1);
}

bool recorder_open(client *host) {
    const char *written = host->given->values[OPTION_RECORD], *read = replay_path(host->given);
    if (!written && !read)
        return true;
    if ((host->misused = written && !may_record(host)))
        return false;
    if (!(host->recorder = calloc(1, sizeof *host->recorder)))
        return REFUSE("out of memory");
    host->recorder->path = read ? read : written;
    CHECK(read ? kiln_recording_open(read, &host->recording)
               : kiln_recording_create(written, &host->recording));
    if (written && !path_has_extension(written, ".krec"))
        report(KILN_LOG_WARNING, "%s: only --replay will open it, as its name does not end in .krec",
               written);
    if (!pass_mode(host) || !recorder_pass_settings(host->recording, &host->settings) ||
        (read && !take_command_line(host)))
        return false;
    if (written)
        put_command_line(host);
    if (host->given->values[OPTION_AUDIO])
        kiln_recording_check_file(host->recording, host->given->values[OPTION_AUDIO]);
    if (read)
        host->natural_seconds =
            kiln_recording_describe(host->recording).all_seconds + 1 / host->given->frames.fps;
    return kiln_recording_status(host->recording) == KILN_OK;
}

/// What a mode can know of the window.
static void pass_screen(client *host) {
    kiln_window_state *now = &host->screen;
    int *numbers[] = {&now->width, &now->height, &now->render_width, &now->render_height, &now->gamepads};
    bool *switches[] = {&now->visible,        &now->focused,      &now->fullscreen,
                        &now->mouse_captured, &host->click_spent, &host->waits_for_window};
    uint16_t packed[LENGTH(numbers) + 1] = {0}, *bits = &packed[LENGTH(numbers)];
    for (size_t i = 0; i < LENGTH(numbers); i++)
        packed[i] = (uint16_t)*numbers[i];
    for (size_t i = 0; i < LENGTH(switches); i++)
        *bits |= (uint16_t)(*switches[i] << i);
    kiln_recording_value(host->recording, "screen", packed, sizeof packed);
    for (size_t i = 0; i < LENGTH(numbers); i++)
        *numbers[i] = packed[i];
    for (size_t i = 0; i < LENGTH(switches); i++)
        *switches[i] = *bits >> i & 1;
}

/// The keys for the hour and the view act outside the mode. -1 is no change.
static bool pass_view_changes(client *host) {
    const recorder *self = host->recorder;
    kiln_sky sky = kiln_sky_get(host->engine);
    kiln_view view = kiln_view_get(host->engine);
    bool begun = kiln_recording_describe(host->recording).frames > 1;
    double changes[] = {begun && sky.hour != self->sky.hour ? sky.hour : -1,
                        begun && view.mode != self->view.mode ? (double)view.mode : -1,
                        begun && view.shadows != self->view.shadows ? view.shadows : -1};
    kiln_recording_value(host->recording, "view", changes, sizeof changes);
    sky.hour = changes[0] >= 0 ? changes[0] : sky.hour;
    view.mode = changes[1] >= 0 && changes[1] < KILN_VIEW_MODES ? (kiln_view_mode)changes[1] : view.mode;
    view.shadows = changes[2] >= 0 ? changes[2] > 0 : view.shadows;
    return succeeded(kiln_sky_set(host->engine, &sky)) && succeeded(kiln_view_set(host->engine, &view));
}

static bool run_frame(client *host, double seconds) {
    recorder *self = host->recorder;
    kiln_window_state screen = host->screen;
    pass_screen(host);
    kiln_recording_input(host->recording, host->input);
    bool well = pass_view_changes(host) && client_run_mode(host, seconds);
    host->screen = screen;
    self->sky = kiln_sky_get(host->engine);
    self->view = kiln_view_get(host->engine);
    return well;
}

/// A full disk ends the recording, and not the game.
static bool record_frame(client *host, double seconds) {
    // Few distinct lengths compress well.
    seconds = host->live ? round(seconds * 1e4) / 1e4 : seconds;
    kiln_recording_frame(host->recording, &seconds);
    if (kiln_recording_status(host->recording) != KILN_OK && !host->recorder->reported) {
        host->recorder->reported = true;
        report(KILN_LOG_ERROR, "the recording has stopped: %s", kiln_error());
        client_notify(host, "The recording has stopped: %s", kiln_error());
    }
    return run_frame(host, seconds);
}

/// With a song, time is the song's, so that the picture keeps to the sound that a video carries.
static void advance_clock(client *host, double seconds) {
    recorder *self = host->recorder;
    if (host->live && !host->interactive && !isnan(host->song_time)) {
        seconds = fmax(host->song_time - self->song_time, 0);
        self->song_time = host->song_time;
    }
    self->clock += seconds;
}

static bool replay_frame(client *host) {
    double seconds = 0;
    bool was_finished = host->finished;
    host->finished = false;
    bool well = !kiln_recording_frame(host->recording, &seconds) || run_frame(host, seconds);
    advance_clock(host, seconds);
    kiln_recording_info now = kiln_recording_describe(host->recording);
    if (now.running && now.frames == now.all_frames)
        kiln_recording_frame(host->recording, &seconds);
    else if (now.running && host->finished && !stop_requested())
        return REFUSE("%s: the replay differs at frame %" PRIu64 ": the game ends, and the recording goes on",
                      host->recorder->path, now.frames);
    host->finished |= was_finished || !kiln_recording_describe(host->recording).running;
    return well && kiln_recording_status(host->recording) == KILN_OK;
}

/// A window's recording starts with a frame that has no picture.
static bool is_behind(const client *host) {
    uint64_t least = host->live && !host->interactive ? 2 : 1;
    return kiln_recording_describe(host->recording).frames < least ||
           host->recorder->clock < host->seconds - 1e-6;
}

bool recorder_update(client *host, double seconds) {
    if (!is_replay(host))
        return record_frame(host, seconds);
    while (!host->finished && is_behind(host))
        if (!replay_frame(host))
            return false;
    host->wants_mouse = false;
    return true;
}

static void report_outcome(const recorder *self, kiln_recording_info done) {
    message facts = {0};
    message_add(&facts, "%" PRIu64 " frames, %" PRIu64 " ticks, %.1f s", done.frames, done.ticks,
                done.seconds);
    if (done.hash && !done.cut_short && (done.played || !done.replaying))
        message_add(&facts, ", hash %016" PRIx64, done.hash);
    if (*done.older)
        message_add(&facts, "; the one before is now %s", done.older);
    if (!done.replaying)
        report(KILN_LOG_INFO, "recorded %s: %s", self->path, facts.text);
    else if (done.played && done.cut_short)
        report(KILN_LOG_WARNING, "%s was cut short; it matches as far as it goes: %s", self->path,
               facts.text);
    else
        report(KILN_LOG_INFO, "%s matches%s: %s", self->path, done.played ? "" : " so far", facts.text);
}

bool recorder_end(client *host) {
    if (!host->recording)
        return true;
    // Ctrl-C may have stopped a script in the middle of a frame, which could not be replayed.
    bool torn =
        stop_requested() && !is_replay(host) && (host->mode == &game_mode || host->mode == &batch_mode);
    bool empty = kiln_recording_describe(host->recording).frames <= torn;
    if ((torn || empty ? kiln_recording_cut : kiln_recording_end)(host->recording) != KILN_OK)
        return !host->recorder->reported && REFUSE("%s", kiln_error());
    if (!empty)
        report_outcome(host->recorder, kiln_recording_describe(host->recording));
    return true;
}

void recorder_close(client *host) {
    kiln_recording_close(host->recording);
    for (size_t i = 0; host->recorder && i < host->recorder->text_count; i++)
        free(host->recorder->texts[i]);
    free(host->recorder);
}

bool describe_recording(const char *path, cJSON *facts) {
    kiln_recording *recording;
    CHECK(kiln_recording_inspect(path, &recording));
    kiln_recording_info info = kiln_recording_describe(recording);
    cJSON_AddNumberToObject(facts, "version", info.version);
    cJSON_AddStringToObject(facts, "of", kiln_recording_text(recording, "kind", "another program"));
    cJSON_AddNumberToObject(facts, "frames", (double)info.all_frames);
    cJSON_AddNumberToObject(facts, "seconds", round(info.all_seconds * 1000) / 1000);
    cJSON_AddBoolToObject(facts, "cutShort", info.cut_short);
    cJSON_AddBoolToObject(facts, "bodies", info.has_bodies);
    cJSON_AddStringToObject(facts, "build", info.build);
    kiln_recording_close(recording);
    return true;
}
