/// A world, and a window's frames drawn with no window.
#ifndef KILN_BENCH_FRAMES_H
#define KILN_BENCH_FRAMES_H

#include "bench/harness.h"
#include "scene/stage.h"

typedef struct outing {
    bench *session;
    kiln_engine *engine;
    kiln_world *world;
    kiln_camera start; ///< At eye level over the spawn point.
    int width, height;
} outing;

/// Calls `run` with a new engine and world. `level_size` may be 0 for that of a window on this device.
kiln_status with_world(bench *session, const kiln_terrain_desc *land, int level_size,
                       kiln_status (*run)(outing *trip));

/// Records and submits a frame, and does not wait for it.
kiln_status draw_frame(const outing *trip, bool settle);

#endif
