/// Turns the light that volumes and automata give off into lamps. It is measured on the GPU, so a window's
/// lamps are a frame or two behind.
#ifndef KILN_SCENE_GLOWS_H
#define KILN_SCENE_GLOWS_H

#include "clipmap/lamp_tree.h"
#include "volume/sitter.h"

enum {
    GLOW_READINGS = 3
};

typedef struct glow_source {
    affine box;          ///< From survey_glow().
    double cubic_metres; ///< Of its cube.
} glow_source;

typedef struct glow_reading {
    ARRAY(glow_source) sources;
    gpu_buffer chords;
    int chords_each;
    uint64_t ticket;
} glow_reading;

typedef struct glow_ball {
    kiln_vec3 centre;
    double radius;
    kiln_color radiance;
} glow_ball;

/// Zero is none.
typedef struct glows {
    glow_reading readings[GLOW_READINGS];
    size_t oldest, pending;
    ARRAY(glow_ball) balls; ///< From the latest reading that came back.
} glows;

void glows_destroy(glows *all, gpu *device);

/// Starts measuring the sitters, which share out the `chords` that one would get, beside the command before.
kiln_status glows_measure(glows *all, gpu *device, const sitter *sitters, size_t count, int chords,
                          bool wait);

/// Adds the lamps of the latest measure that has come back, unless none of the sitters glows.
kiln_status glows_shine(glows *all, gpu *device, const sitter *sitters, size_t count, lamp_tree *lamps);

#endif
