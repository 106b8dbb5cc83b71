/// Every key, button and half of an axis under one numbering, and their names.
#ifndef KILN_WINDOW_KEYS_H
#define KILN_WINDOW_KEYS_H

#include "kiln/input.h"

#include <SDL.h>

/// Below KEY_SHIFT, a key is an SDL scancode. Runs of buttons and axes are in SDL's order.
enum {
    KEY_SHIFT = SDL_NUM_SCANCODES,
    KEY_CTRL,
    KEY_ALT,
    KEY_MOUSE,
    KEY_WHEEL_UP = KEY_MOUSE + SDL_BUTTON_X2,
    KEY_WHEEL_DOWN,
    KEY_PAD,
    KEY_LEFT_STICK = KEY_PAD + SDL_CONTROLLER_BUTTON_DPAD_RIGHT + 1, ///< Left, right, up, down.
    KEY_RIGHT_STICK = KEY_LEFT_STICK + 4,
    KEY_LEFT_TRIGGER = KEY_RIGHT_STICK + 4,
    KEY_RIGHT_TRIGGER,
    KEY_COUNT,
    KEY_MODIFIERS = KEY_MOUSE - KEY_SHIFT,
};

typedef struct chord {
    int key;
    unsigned modifiers; ///< Bit n stands for KEY_SHIFT + n.
} chord;

enum {
    MAX_CHORD_NAME = 48
};

typedef struct key_list {
    chord chords[KILN_MAX_ACTION_KEYS];
    int count;
    char spelling[KILN_MAX_ACTION_KEYS * (MAX_CHORD_NAME + 2)];
} key_list;

kiln_status key_parse(const char *name, int *key);
kiln_status key_list_parse(const char *text, key_list *list);

#endif
