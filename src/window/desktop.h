/// The keyboard and the mouse.
#ifndef KILN_WINDOW_DESKTOP_H
#define KILN_WINDOW_DESKTOP_H

#include "window/keys.h"

/// Ignores events of other kinds and of other windows. Safe inside an SDL event watch.
void desktop_handle(SDL_Window *window, kiln_input *input, const SDL_Event *event);

/// Lets go of every key and button, whose releases would otherwise go to another window.
void desktop_release(kiln_input *input);

#endif
