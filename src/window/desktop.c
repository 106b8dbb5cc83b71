#include "window/desktop.h"

#include "base/maths.h"
#include "window/input.h"

#include <SDL_vulkan.h>

static int typed_key(SDL_Scancode place, SDL_Keycode symbol) {
    return symbol >= SDLK_a && symbol <= SDLK_z ? SDL_SCANCODE_A + (symbol - SDLK_a) : (int)place;
}

static void move_pointer(SDL_Window *window, kiln_input *input, const SDL_MouseMotionEvent *motion) {
    int points, pixels;
    SDL_GetWindowSize(window, &points, NULL);
    SDL_Vulkan_GetDrawableSize(window, &pixels, NULL);
    double density = (double)pixels / MAX(points, 1);
    input_move_pointer(input,
                       (kiln_pointer){motion->x * density, motion->y * density, motion->xrel, motion->yrel});
}

static void turn_wheel(kiln_input *input, int notches) {
    int key = notches > 0 ? KEY_WHEEL_UP : KEY_WHEEL_DOWN;
    for (int i = 0; i < abs(notches); i++) {
        input_move_key(input, key, key, 1);
        input_move_key(input, key, key, 0);
    }
}

void desktop_handle(SDL_Window *window, kiln_input *input, const SDL_Event *event) {
    switch (event->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP: {
        SDL_Keysym key = event->key.keysym;
        if (event->key.windowID == SDL_GetWindowID(window) && key.scancode < SDL_NUM_SCANCODES)
            input_move_key(input, (int)key.scancode, typed_key(key.scancode, key.sym),
                           event->type == SDL_KEYDOWN);
        break;
    }
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP: {
        int key = KEY_MOUSE + event->button.button - SDL_BUTTON_LEFT;
        if (event->button.windowID == SDL_GetWindowID(window) && key >= KEY_MOUSE && key < KEY_WHEEL_UP)
            input_move_key(input, key, key, event->type == SDL_MOUSEBUTTONDOWN);
        break;
    }
    case SDL_MOUSEMOTION:
        if (event->motion.windowID == SDL_GetWindowID(window))
            move_pointer(window, input, &event->motion);
        break;
    case SDL_MOUSEWHEEL:
        if (event->wheel.windowID == SDL_GetWindowID(window))
            turn_wheel(input, event->wheel.y);
        break;
    case SDL_WINDOWEVENT:
        if (event->window.windowID == SDL_GetWindowID(window) &&
            event->window.event == SDL_WINDOWEVENT_FOCUS_LOST)
            desktop_release(input);
        break;
    default:
        break;
    }
}

void desktop_release(kiln_input *input) {
    for (int place = 1; place < SDL_NUM_SCANCODES; place++)
        input_move_key(input, place,
                       typed_key((SDL_Scancode)place, SDL_GetKeyFromScancode((SDL_Scancode)place)), 0);
    for (int key = KEY_MOUSE; key < KEY_WHEEL_UP; key++)
        input_move_key(input, key, key, 0);
}
