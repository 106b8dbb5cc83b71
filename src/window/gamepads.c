#include "window/gamepads.h"

#include "base/maths.h"
#include "window/input.h"

static const double STICK_DEAD_ZONE = 0.2, TRIGGER_DEAD_ZONE = 0.1;

static gamepad *find_pad(gamepads *set, SDL_JoystickID id) {
    for (int i = 0; i < set->count; i++)
        if (set->pads[i].id == id)
            return &set->pads[i];
    return NULL;
}

static void publish(const gamepads *set, kiln_input *input) {
    for (int key = KEY_PAD; key < KEY_COUNT; key++) {
        double value = 0;
        for (int i = 0; i < set->count; i++)
            value = MAX(value, set->pads[i].keys[key - KEY_PAD]);
        input_move_key(input, key, key, value);
    }
}

static double past_dead_zone(double amount, double dead_zone) {
    return CLAMP((amount - dead_zone) / (1 - dead_zone), 0, 1);
}

/// The dead zone is round, so that it does not bend directions near an axis.
static void read_stick(double x, double y, double halves[4]) {
    double length = hypot(x, y);
    double gain = length > 0 ? past_dead_zone(length, STICK_DEAD_ZONE) / length : 0;
    halves[0] = MAX(-x * gain, 0);
    halves[1] = MAX(x * gain, 0);
    halves[2] = MAX(-y * gain, 0);
    halves[3] = MAX(y * gain, 0);
}

static void read_axes(gamepad *pad) {
    const double *axes = pad->axes;
    read_stick(axes[SDL_CONTROLLER_AXIS_LEFTX], axes[SDL_CONTROLLER_AXIS_LEFTY],
               &pad->keys[KEY_LEFT_STICK - KEY_PAD]);
    read_stick(axes[SDL_CONTROLLER_AXIS_RIGHTX], axes[SDL_CONTROLLER_AXIS_RIGHTY],
               &pad->keys[KEY_RIGHT_STICK - KEY_PAD]);
    for (int side = 0; side < 2; side++)
        pad->keys[KEY_LEFT_TRIGGER - KEY_PAD + side] =
            past_dead_zone(axes[SDL_CONTROLLER_AXIS_TRIGGERLEFT + side], TRIGGER_DEAD_ZONE);
}

static void move_axis(gamepads *set, kiln_input *input, const SDL_ControllerAxisEvent *event) {
    gamepad *pad = find_pad(set, event->which);
    if (!pad || event->axis >= SDL_CONTROLLER_AXIS_MAX)
        return;
    pad->axes[event->axis] = (double)event->value / SDL_JOYSTICK_AXIS_MAX;
    read_axes(pad);
    publish(set, input);
}

static void move_button(gamepads *set, kiln_input *input, const SDL_ControllerButtonEvent *event) {
    gamepad *pad = find_pad(set, event->which);
    if (!pad || event->button >= KEY_LEFT_STICK - KEY_PAD)
        return;
    pad->keys[event->button] = event->state == SDL_PRESSED;
    publish(set, input);
}

void gamepads_handle(gamepads *set, kiln_input *input, const SDL_Event *event) {
    if (event->type == SDL_CONTROLLERAXISMOTION)
        move_axis(set, input, &event->caxis);
    else if (event->type == SDL_CONTROLLERBUTTONDOWN || event->type == SDL_CONTROLLERBUTTONUP)
        move_button(set, input, &event->cbutton);
    else if (event->type == SDL_JOYDEVICEADDED || event->type == SDL_JOYDEVICEREMOVED)
        set->current = false;
}

static void remove_pad(gamepads *set, int index) {
    SDL_GameControllerClose(set->pads[index].controller);
    set->pads[index] = set->pads[--set->count];
}

void gamepads_refresh(gamepads *set, kiln_input *input) {
    if (set->current)
        return;
    set->current = true;
    for (int i = set->count - 1; i >= 0; i--)
        if (!SDL_GameControllerGetAttached(set->pads[i].controller))
            remove_pad(set, i);
    for (int device = 0; device < SDL_NumJoysticks() && set->count < MAX_GAMEPADS; device++) {
        SDL_JoystickID id = SDL_JoystickGetDeviceInstanceID(device);
        if (!SDL_IsGameController(device) || find_pad(set, id))
            continue;
        set->pads[set->count] = (gamepad){.controller = SDL_GameControllerOpen(device), .id = id};
        set->count += set->pads[set->count].controller != NULL;
    }
    publish(set, input);
}

void gamepads_close(gamepads *set, kiln_input *input) {
    while (set->count > 0)
        remove_pad(set, 0);
    publish(set, input);
}
