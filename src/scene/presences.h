/// What the scene's volumes and automata do to the world's light, and what the world does to theirs.
#ifndef KILN_SCENE_PRESENCES_H
#define KILN_SCENE_PRESENCES_H

#include "kiln/engine.h"
#include "scene/glows.h"

/// Past this many, those that look smallest are only drawn.
enum {
    MAX_PRESENCES = 64
};

/// Zero is none.
typedef struct presences {
    gpu_presence framed[MAX_PRESENCES];
    uint64_t casters[MAX_PRESENCES]; ///< Names the volume or automaton of each; 0 for none.
    int turn;                        ///< Chooses the rows that are made next; 0 if all must be.
    gpu_buffer records, shadows;
    glows glowing;
    gpu_texture sites; ///< Can be bound whenever anything is placed.
    size_t site_count; ///< The first presences have one each.
    bool sites_are_stale;
    gpu_buffer stop_pixels;
    gpu_address stops; ///< For the frame being drawn; 0 if nothing can hide anything. See stop_parameters.
} presences;

void presences_destroy(presences *all, gpu *device);

/// Gives the stage's scene the shadows of what is placed, and adds its glow to the lamps, which must be open.
/// With `settle` it surveys them too, and waits for the GPU.
kiln_status presences_update(kiln_engine *engine, bool settle);

/// Makes those shadows, and measures the glow for a later frame, unless it is to `wait`.
kiln_status presences_survey(kiln_engine *engine, bool wait);

/// Traces what the marchers need to know of the frame that the renderer holds.
kiln_status presences_trace(kiln_engine *engine, int sample);

#endif
