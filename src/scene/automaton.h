#ifndef KILN_SCENE_AUTOMATON_H
#define KILN_SCENE_AUTOMATON_H

#include "automaton/marcher.h"

enum {
    /// Frames between a census and its reading.
    CENSUS_DELAY = 3
};

struct kiln_automaton {
    kiln_engine *engine;
    blueprint made_from;
    lattice cells;
    marcher drawn;
    look shown;
    kiln_automaton_info info;

    double owed; ///< Generations.
    bool reseed_was_high;
    uint32_t rises;

    /// A census for each of the latest frames, in turn, and one more for the exact count.
    gpu_buffer counts;
    uint64_t tickets[CENSUS_DELAY];
    uint64_t frames;

    uint64_t latest_ticket;
    int calls_unsent; ///< Since the GPU was last sent a frame.

    double opacity;
    double march_scale; ///< As in the desc.
    int march_cap;
    gpu_buffer layer; ///< Its own march target, once it has needed one.
};

/// The view through its own camera, marched at `size` for a picture of `aspect`, its width over its height.
viewpoint automaton_orbit(const kiln_automaton *automaton, int2 size, double aspect, int sample);

#endif
