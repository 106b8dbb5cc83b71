/// Chooses the size at which to trace the scene from what frames cost. It reads no clock.
#ifndef KILN_WINDOW_RESOLUTION_H
#define KILN_WINDOW_RESOLUTION_H

#include <stdbool.h>

enum {
    RESOLUTION_MIN_WIDTH = 320,
    RESOLUTION_MIN_HEIGHT = 180,
    RESOLUTION_SAMPLES = 31
};

typedef struct pixel_size {
    int width, height;
} pixel_size;

typedef struct resolution {
    int step; ///< On a fixed ladder of scales; 0 is the window's own size.
    double costs[RESOLUTION_SAMPLES];
    int count; ///< Below 0 while frames of the size before may still be reported.
    double total;
    int easy_rounds; ///< Rounds in a row that had room for the next larger size.
    int patience;    ///< How many of those a rise takes.
    int since_rise;  ///< In rounds.
} resolution;

/// `cautious` starts from the smallest size instead of the largest.
resolution resolution_start(bool cautious);

/// Takes the seconds that the latest frame cost, and the seconds that a frame may cost.
void resolution_observe(resolution *control, pixel_size window, double cost, double budget);

pixel_size resolution_size(const resolution *control, pixel_size window);

pixel_size pixel_size_scale(pixel_size size, double scale);

#endif
