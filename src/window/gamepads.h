/// Every connected gamepad, acting as one.
#ifndef KILN_WINDOW_GAMEPADS_H
#define KILN_WINDOW_GAMEPADS_H

#include "window/keys.h"

enum {
    MAX_GAMEPADS = 8
};

typedef struct gamepad {
    SDL_GameController *controller;
    SDL_JoystickID id;
    double axes[SDL_CONTROLLER_AXIS_MAX];
    double keys[KEY_COUNT - KEY_PAD];
} gamepad;

/// Zero is a set that has yet to look for gamepads.
typedef struct gamepads {
    gamepad pads[MAX_GAMEPADS];
    int count;
    bool current; ///< Nothing has been plugged in or out since gamepads_refresh().
} gamepads;

/// Ignores events of other kinds. Safe inside an SDL event watch.
void gamepads_handle(gamepads *set, kiln_input *input, const SDL_Event *event);

/// Opens what has been plugged in, and lets go of what has been pulled out.
void gamepads_refresh(gamepads *set, kiln_input *input);

void gamepads_close(gamepads *set, kiln_input *input);

#endif
