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

static char *refuse_line(config_reader *reader, const char *reason) {
    reader->refused = true;
    report(KILN_LOG_ERROR, "%s:%d: %s", reader->path, reader->line, reason);
    return NULL;
}

/// Gives any line end as '\n', and the no-break spaces of pasted text as spaces.
static int read_byte(FILE *file) {
    int byte = fgetc(file);
    if (byte != '\r' && byte != 0xC2)
        return byte;
    int next = fgetc(file);
    if (next != (byte == '\r' ? '\n' : 0xA0))
        ungetc(next, file);
    return byte == '\r' ? '\n' : next == 0xA0 ? ' ' : byte;
}

/// Counts lines for the messages. Drops comments, and indentation, which inih would take to continue a value.
static char *read_line(char *line, int capacity, void *user) {
    config_reader *reader = user;
    if (reader->refused || feof(reader->file) || ferror(reader->file))
        return NULL;
    reader->line++;
    int length = 0;
    bool in_comment = false, after_space = true;
    for (int byte; (byte = read_byte(reader->file)) != '\n' && byte != EOF;) {
        if (byte == '\0')
            return refuse_line(reader, "this is not UTF-8 text; save the file as UTF-8");
        in_comment |= after_space && (byte == '#' || byte == ';');
        after_space = byte == ' ' || byte == '\t';
        if (in_comment || (after_space && length == 0))
            continue;
        if (length == capacity - 2)
            return refuse_line(reader, "the line is too long");
        line[length++] = (char)byte;
    }
    line[length] = '\0';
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
