/// A show: a list of presets, played over the whole picture one at a time, with crossfades between them.
///
/// A show that is not live is a pure function of its desc and of the calls made on it.
#ifndef KILN_SHOW_H
#define KILN_SHOW_H

#include "kiln/preset.h"

typedef struct kiln_show kiln_show;

enum {
    KILN_MAX_SHOW_PRESETS = 4096
};

typedef struct kiln_show_desc {
    /// A preset's file or shipped name, or a folder whose .toml files play in the order of their names.
    /// NULL plays every shipped preset.
    const char *path;
    const char *const *settings; ///< As in kiln_preset_desc. Each must apply to at least one of the presets.
    double crossfade;            ///< In seconds; 0 cuts.
    int bars;                    ///< Moves to the next preset every so many bars; 0 for never.
    /// For an audience: builds presets ahead of their turn, follows files as they are saved, added and
    /// removed, and plays on past one that is broken or too large for the GPU.
    bool live;
    kiln_tier tier;
    bool allow_flashes; ///< Turns off the flash limiter, which acts only in a window.
} kiln_show_desc;

/// Reads the presets and logs their warnings. Opens no GPU. Close the show before its engine.
KILN_API kiln_status kiln_show_open(kiln_engine *engine, const kiln_show_desc *desc, kiln_show **show);

/// The last show to close puts the sky and kiln_post back as they were before the first played.
KILN_API void kiln_show_close(kiln_show *show);

/// Moves on by a frame that is `seconds` long; give the first 0. It hides the sky, and sets the exposure,
/// tone map, bloom, edge smoothing, flash limiter and fade of kiln_post. The first call builds the automata,
/// so make it after opening the window that `tier` is meant for.
KILN_API kiln_status kiln_show_update(kiln_show *show, const kiln_signals *signals, double seconds);

/// Fades to a preset, which starts from its seed. The list wraps both ways. One that is broken gives way to
/// the next in the direction of travel. Past KILN_MAX_SHOWN overlapping fades, the faintest is cut short.
KILN_API void kiln_show_go(kiln_show *show, int index);

/// Finds a preset, in any case, by its own name or by its file's without the extension.
KILN_API kiln_status kiln_show_find(const kiln_show *show, const char *name, int *index);

/// Starts the current preset again from its seed.
KILN_API void kiln_show_restart(kiln_show *show);

/// Fades to black or back within a fifth of a second. The show runs on meanwhile.
KILN_API void kiln_show_set_blackout(kiln_show *show, bool blackout);

/// Makes the next update end any crossfade or blackout fade at once: for when time stands still.
KILN_API void kiln_show_cut(kiln_show *show);

/// As kiln_preset_override() and kiln_preset_release(), but lasting through changes of preset and reloads.
KILN_API kiln_status kiln_show_override(kiln_show *show, const char *name, const char *expression,
                                        double value);
KILN_API kiln_status kiln_show_release(kiln_show *show, const char *name);

/// The pointers last until the next update.
typedef struct kiln_show_info {
    int index, count;
    const kiln_preset *preset;
    kiln_automaton *automaton; ///< NULL before the preset's first frame.
    bool fading, blackout;
    int overrides;
    /// Why a file cannot be loaded, the current one before any other; NULL if all can.
    const char *error;
    int reloads; ///< How often a saved file has been taken up.
} kiln_show_info;

KILN_API kiln_show_info kiln_show_describe(const kiln_show *show);

#endif
