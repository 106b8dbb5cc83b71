/// An X server of the test's own, with no window manager, whose screen can be read.
#ifndef KILN_TESTS_DESKTOP_H
#define KILN_TESTS_DESKTOP_H

#include "support/program.h"

enum {
    DESKTOP_WIDTH = 480,
    DESKTOP_HEIGHT = 270
};

/// A cmocka group set-up and tear-down. The set-up includes enter_home(), and sets DISPLAY.
int start_desktop(void **state);
int stop_desktop(void **state);

/// A rectangle of the screen as it is now, in red, green, blue order. The caller frees the pixels.
bitmap desktop_grab(int x, int y, int width, int height);

/// The share of a rectangle's pixels that differ from `before`, which is as large.
double desktop_change(bitmap before, int x, int y);

/// The share of a rectangle's pixels that are not black.
double desktop_lit(int x, int y, int width, int height);

#endif
