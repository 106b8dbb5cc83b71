#include "app/panels.h"

#include <math.h>
#include <string.h>

enum {
    MAX_ROWS = 44,
    CELL_BYTES = 64,
    HINT_SECONDS = 20,
    HELP_TEXT_SIZE = 15,
    SMALLEST_TEXT_SIZE = 6
};
enum {
    LABEL,
    KEYS,
    GAMEPAD,
    COLUMNS
};

typedef struct help_table {
    char cells[MAX_ROWS][COLUMNS][CELL_BYTES];
    int rows;
} help_table;

/// Four ways of one stick read better as the stick's name.
static void add_key(char *cell, const char *key) {
    size_t used = strlen(cell), stick = strcspn(key, " ");
    if (used > 0 && strstr(key, "Stick ") && strncmp(cell, key, stick) == 0)
        cell[stick] = '\0';
    else if (*key)
        snprintf(cell + used, CELL_BYTES - used, "%s%s", used == 0 ? "" : strchr(key, ' ') ? ", " : " ", key);
}

/// A game's own actions, which have no label, go by their names.
static void fill_table(const kiln_input *input, unsigned groups, help_table *table) {
    const char *action;
    for (size_t i = 0; (action = kiln_input_action_name(input, i)); i++) {
        const control *known = control_find(action);
        // A game's action may share a name with one of the sandbox's tools.
        known = known && (known->groups != CONTROLS_BUILDER || groups & CONTROLS_BUILDER) ? known : NULL;
        const char *label = known ? known->label : action;
        if (!label)
            continue;
        if (strcmp(table->cells[table->rows - 1][LABEL], label) != 0) {
            if (table->rows == MAX_ROWS)
                return;
            snprintf(table->cells[table->rows++][LABEL], CELL_BYTES, "%s", label);
        }
        add_key(table->cells[table->rows - 1][KEYS], control_key(input, action, false).text);
        add_key(table->cells[table->rows - 1][GAMEPAD], control_key(input, action, true).text);
    }
}

/// Lays out some rows of one column, with blanks for the rest, so that every layer has the same size.
static message layer_of(const help_table *table, int first_row, int last_row, int first_column,
                        int last_column) {
    enum {
        GUTTER = 3
    };
    int widths[COLUMNS] = {0};
    for (int row = 0; row < table->rows; row++)
        for (int column = 0; column < COLUMNS; column++) {
            int width = (int)strlen(table->cells[row][column]) + (column < GAMEPAD ? GUTTER : 0);
            widths[column] = width > widths[column] ? width : widths[column];
        }
    message layer = {0};
    for (int row = 0; row < table->rows; row++)
        for (int column = 0; column < COLUMNS; column++) {
            bool shown =
                row >= first_row && row <= last_row && column >= first_column && column <= last_column;
            message_add(&layer, "%-*s%s", widths[column], shown ? table->cells[row][column] : "",
                        column == GAMEPAD ? "\n" : "");
        }
    return layer;
}

static bool shrink_to_fit(const kiln_hud *hud, kiln_text_desc *desc, const char *text) {
    kiln_extent room = kiln_hud_extent(hud), needed;
    for (int size = HELP_TEXT_SIZE; size >= SMALLEST_TEXT_SIZE; size--) {
        desc->size = size;
        CHECK(kiln_hud_measure(hud, desc, text, &needed));
        if (needed.width <= room.width && needed.height <= room.height)
            break;
    }
    return true;
}

bool draw_help(client *host) {
    help_table table = {{{"CONTROLS", "KEYBOARD AND MOUSE", "GAMEPAD"}}, 1};
    fill_table(host->input, host->mode->controls, &table);
    message heading = layer_of(&table, 0, 0, LABEL, GAMEPAD);
    kiln_text_desc text = {.anchor = KILN_ANCHOR_CENTRE,

                           .color = COLOR_ACCENT,
                           .background = COLOR_PANEL | 0xF0};
    if (!shrink_to_fit(host->hud, &text, heading.text))
        return false;
    CHECK(kiln_hud_text(host->hud, &text, heading.text));
    text.background = COLOR_CLEAR;
    text.color = COLOR_DIM;
    CHECK(kiln_hud_text(host->hud, &text, layer_of(&table, 1, MAX_ROWS, LABEL, LABEL).text));
    text.color = COLOR_TEXT;
    return succeeded(kiln_hud_text(host->hud, &text, layer_of(&table, 1, MAX_ROWS, KEYS, GAMEPAD).text));
}

static void add_hint(const client *host, message *hint, const char *action, const char *what) {
    key_label key = control_key(host->input, action, false);
    if (*key.text)
        message_add(hint, "%s%s: %s", hint->length ? "  ·  " : "", key.text, what);
}

/// A second line, for a mode that has the tools.
static message tools_hint(const client *host) {
    static const char *const tools[] = {"torch", "water", "sand", "lava", "blast"};
    message line = {0}, hint = {0};
    if (!(host->mode->controls & CONTROLS_BUILDER))
        return hint;
    for (size_t i = 0; i < LENGTH(tools); i++)
        add_hint(host, &line, tools[i], tools[i]);
    add_hint(host, &line, "pause_world", "pause");
    message_add(&hint, "\n%s", line.text);
    return hint;
}

static message current_hint(const client *host) {
    message hint = {0};
    if (host->wants_mouse && !host->screen.mouse_captured && host->screen.gamepads == 0) {
        add_hint(host, &hint, "capture_mouse", "take control");
    } else if (host->seconds < HINT_SECONDS) {
        add_hint(host, &hint, "dig", "dig");
        add_hint(host, &hint, "place", "place");
        add_hint(host, &hint, "fly", "fly");
        add_hint(host, &hint, "orbit", "orbit");
        add_hint(host, &hint, "pan", "pan");
        add_hint(host, &hint, "next_preset", "next preset");
        add_hint(host, &hint, "tap", "tap tempo");
    } else {
        return hint;
    }
    add_hint(host, &hint, "help", "all controls");
    message_add(&hint, "%s", tools_hint(host).text);
    return hint;
}

bool draw_caption(client *host, const char *caption) {
    kiln_text_desc text = {.anchor = KILN_ANCHOR_BOTTOM_LEFT,
                           .x = HUD_MARGIN,
                           .y = -HUD_MARGIN,
                           .color = COLOR_TEXT,
                           .background = COLOR_PANEL};
    return succeeded(kiln_hud_text(host->hud, &text, caption));
}

void caption_add_frame(message *caption, int frame, int frames, bool paused) {
    if (frames > 1)
        message_add(caption, "  ·  frame %d of %d%s", frame + 1, frames, paused ? ", paused" : "");
}

bool draw_notice(client *host) {
    enum {
        ABOVE_PANELS = -146 ///< The hotbar and the histogram.
    };
    kiln_text_desc text = {.anchor = KILN_ANCHOR_BOTTOM,
                           .y = ABOVE_PANELS,
                           .size = 16,
                           .wrap = fmax(kiln_hud_extent(host->hud).width - 4 * HUD_MARGIN, 1),
                           .align = KILN_ALIGN_CENTRE,
                           .color = COLOR_TEXT,
                           .background = COLOR_PANEL};
    if (host->seconds < host->notice_until)
        return succeeded(kiln_hud_text(host->hud, &text, host->notice.text));
    return !host->show_hud || host->show_help ||
           succeeded(kiln_hud_text(host->hud, &text, current_hint(host).text));
}
