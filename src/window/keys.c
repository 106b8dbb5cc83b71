#include "window/keys.h"

#include "base/maths.h"
#include "base/status.h"

#include <stdio.h>
#include <string.h>

/// From KEY_SHIFT on.
static const char *const names[] = {
    "Shift",
    "Ctrl",
    "Alt",
    "Mouse Left",
    "Mouse Middle",
    "Mouse Right",
    "Mouse 4",
    "Mouse 5",
    "Wheel Up",
    "Wheel Down",
    "Pad A",
    "Pad B",
    "Pad X",
    "Pad Y",
    "Pad Back",
    "Pad Guide",
    "Pad Start",
    "Pad LeftStick Click",
    "Pad RightStick Click",
    "Pad LB",
    "Pad RB",
    "Pad Up",
    "Pad Down",
    "Pad Left",
    "Pad Right",
    "Pad LeftStick Left",
    "Pad LeftStick Right",
    "Pad LeftStick Up",
    "Pad LeftStick Down",
    "Pad RightStick Left",
    "Pad RightStick Right",
    "Pad RightStick Up",
    "Pad RightStick Down",
    "Pad LT",
    "Pad RT",
};
_Static_assert(COUNT_OF(names) == KEY_COUNT - KEY_SHIFT, "every key has a name");

static const struct {
    const char *name;
    int key;
} aliases[] = {
    {"Semicolon", SDL_SCANCODE_SEMICOLON},
    {".", SDL_SCANCODE_PERIOD},
    {"Minus", SDL_SCANCODE_MINUS},
    {"Equals", SDL_SCANCODE_EQUALS},
    {"Esc", SDL_SCANCODE_ESCAPE},
    {"Enter", SDL_SCANCODE_RETURN},
    {"Control", KEY_CTRL},
    {"Left Mouse", KEY_MOUSE},
    {"Middle Mouse", KEY_MOUSE + 1},
    {"Right Mouse", KEY_MOUSE + 2},
};

static const char *key_name(int key) {
    if (key == SDL_SCANCODE_COMMA)
        return "Comma";
    if (key == SDL_SCANCODE_PERIOD)
        return "Period";
    return key >= KEY_SHIFT ? names[key - KEY_SHIFT] : SDL_GetScancodeName((SDL_Scancode)key);
}

static const char *skip_separators(const char *text) {
    return text + strspn(text, " \t_");
}

/// What follows `name` at the start of `text`, or NULL. Case, spaces and underscores do not count.
static const char *after_name(const char *text, const char *name) {
    for (;; text++, name++) {
        text = skip_separators(text);
        name = skip_separators(name);
        if (!*name)
            return text;
        if (SDL_tolower((unsigned char)*text) != SDL_tolower((unsigned char)*name))
            return NULL;
    }
}

static bool is_named(const char *text, const char *name) {
    const char *rest = after_name(text, name);
    return *name && rest && !*rest;
}

kiln_status key_parse(const char *name, int *key) {
    for (*key = 0; *key < KEY_COUNT; ++*key)
        if (is_named(name, key_name(*key)))
            return KILN_OK;
    for (size_t i = 0; i < COUNT_OF(aliases); i++) {
        *key = aliases[i].key;
        if (is_named(name, aliases[i].name))
            return KILN_OK;
    }
    return FAIL(KILN_ERROR_ARGUMENT,
                "there is no key called '%s'; use names such as W, Space, Ctrl+Z, Mouse Left or Pad A, "
                "with commas between them",
                skip_separators(name));
}

static kiln_status parse_chord(const char *text, chord *parsed) {
    parsed->modifiers = 0;
    for (int modifier = 0; modifier < KEY_MODIFIERS;) {
        const char *rest = after_name(text, names[modifier]);
        if (rest && *rest == '+') {
            parsed->modifiers |= 1U << modifier;
            text = rest + 1;
            modifier = 0;
        } else {
            modifier++;
        }
    }
    return key_parse(text, &parsed->key);
}

static void spell_last_chord(key_list *list) {
    const chord *last = &list->chords[list->count - 1];
    size_t used = strlen(list->spelling);
    snprintf(list->spelling + used, sizeof list->spelling - used, "%s%s%s%s%s", used ? ", " : "",
             last->modifiers & 1U << (KEY_CTRL - KEY_SHIFT) ? "Ctrl+" : "",
             last->modifiers & 1U << (KEY_ALT - KEY_SHIFT) ? "Alt+" : "",
             last->modifiers & 1U ? "Shift+" : "", key_name(last->key));
}

kiln_status key_list_parse(const char *text, key_list *list) {
    memset(list, 0, sizeof *list);
    for (text = skip_separators(text); *text; text = skip_separators(text)) {
        if (list->count == KILN_MAX_ACTION_KEYS)
            return FAIL(KILN_ERROR_LIMIT, "an action can have at most %d keys", KILN_MAX_ACTION_KEYS);
        size_t length = strcspn(text, ",");
        char name[2 * MAX_CHORD_NAME];
        snprintf(name, sizeof name, "%.*s", (int)MIN(length, sizeof name - 1), text);
        TRY(parse_chord(name, &list->chords[list->count++]));
        spell_last_chord(list);
        text += length + (text[length] == ',');
    }
    return KILN_OK;
}
