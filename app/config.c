#include "app/config.h"

#include "app/controls.h"

#include <errno.h>
#include <ini.h>
#include <string.h>
#include <strings.h>

typedef struct config_reader {
    const char *path;
    FILE *file;
    int line;
    bool refused; ///< An error has been reported.
    settings *all;
    kiln_input *input;
} config_reader;

/// Counts lines for the messages, and drops indentation, which inih would take to continue a value.
static char *read_line(char *line, int capacity, void *user) {
    config_reader *reader = user;
    long start = ftell(reader->file);
    if (reader->refused || !fgets(line, capacity, reader->file))
        return NULL;
    reader->line++;
    if (start >= 0 && ftell(reader->file) - start != (long)strlen(line)) {
        reader->refused = true;
        report(KILN_LOG_ERROR, "%s:%d: this is not UTF-8 text; save the file as UTF-8", reader->path,
               reader->line);
        return NULL;
    }
    bool cut = !strchr(line, '\n') && !feof(reader->file);
    size_t indent = strspn(line, " \t");
    memmove(line, line + indent, strlen(line + indent) + 1);
    if (cut && *line != '#' && *line != ';') {
        reader->refused = true;
        report(KILN_LOG_ERROR, "%s:%d: the line is longer than %d bytes", reader->path, reader->line,
               capacity - 2);
        return NULL;
    }
    for (int skipped = 0; cut && skipped != '\n' && skipped != EOF;)
        skipped = fgetc(reader->file);
    return line;
}

static bool set_keys(const config_reader *reader, const char *where, const char *action, const char *keys) {
    return kiln_input_override(reader->input, action, keys) == KILN_OK ||
           REFUSE("%s: %s", where, kiln_error());
}

static bool apply_entry(const config_reader *reader, const char *section, const char *name,
                        const char *value) {
    message where = {0};
    message_add(&where, "%s:%d", reader->path, reader->line);
    if (!*section || strcasecmp(section, "settings") == 0)
        return settings_set(reader->all, FROM_CONFIG, where.text, name, value);
    if (strcasecmp(section, "game keys") == 0)
        return set_keys(reader, where.text, name, value);
    if (strcasecmp(section, "keys") != 0)
        return REFUSE("%s: there is no section [%s]; use [settings], [keys] or [game keys]", where.text,
                      section);
    const control *known = control_find(name);
    if (!known) {
        message actions = {0};
        controls_list(&actions);
        return REFUSE("%s: there is no action called '%s'; use one of %s", where.text, name, actions.text);
    }
    return set_keys(reader, where.text, known->action, value);
}

static int handle_entry(void *user, const char *section, const char *name, const char *value) {
    config_reader *reader = user;
    size_t length = strlen(value);
    bool quoted = length >= 2 && value[0] == '"' && value[length - 1] == '"';
    message bare = {0};
    message_add(&bare, "%.*s", (int)length - 2 * quoted, value + quoted);
    reader->refused = !apply_entry(reader, section, name, bare.text);
    return !reader->refused;
}

bool config_read(const char *path, settings *all, kiln_input *input) {
    file_path usual;
    if (!path && !(user_path(FOLDER_CONFIG, "config.ini", &usual) && path_exists(usual.text)))
        return true;
    config_reader reader = {.path = path ? path : usual.text, .all = all, .input = input};
    reader.file = fopen(reader.path, "r");
    if (!reader.file)
        return REFUSE("%s: cannot open it: %s", reader.path, strerror(errno));
    int bad_line = ini_parse_stream(read_line, &reader, handle_entry, &reader);
    int read_error = ferror(reader.file) ? errno : 0;
    fclose(reader.file);
    if (read_error)
        return REFUSE("%s: cannot read it: %s", reader.path, strerror(read_error));
    if (bad_line != 0 && !reader.refused)
        return REFUSE("%s:%d: expected 'name = value' or '[section]'", reader.path, bad_line);
    return !reader.refused;
}
