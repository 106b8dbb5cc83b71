/// Presets: TOML files that describe an automaton and tie its parameters to music with expressions.
///
/// A preset needs no engine and no GPU. To see one, play it in a show (kiln/show.h).
#ifndef KILN_PRESET_H
#define KILN_PRESET_H

#include "kiln/automaton.h"
#include "kiln/music.h"

/// The file's contents, and what its holds, smoothing and rates remember from frame to frame.
typedef struct kiln_preset kiln_preset;

enum {
    KILN_MAX_PRESET_BYTES = 256 << 10,
    KILN_MAX_EXPRESSION_LENGTH = 1000,
    KILN_MAX_PRESET_VARIABLES = 64,
    KILN_MAX_PRESET_NAME = 63, ///< Of a variable.
    KILN_MAX_WARMUP = 10000,
};

typedef struct kiln_shipped_preset {
    const char *name, *text;
} kiln_shipped_preset;

/// The presets that are built into the library, from 0; NULL past the last.
KILN_API const kiln_shipped_preset *kiln_preset_shipped(int index);

/// The shipped preset that a path stands for: its name, with or without ".toml", if there is no such file.
KILN_API const kiln_shipped_preset *kiln_preset_find_shipped(const char *path);

typedef struct kiln_preset_desc {
    const char *path; ///< A file, or the name of a shipped preset.
    const char *text; ///< Read in place of the file. `path` then only labels messages, and may be NULL.
    /// Each is "NAME=VALUE", and acts as an edit of the file. NAME is a parameter, one of the preset's
    /// variables, a key of [voxel], "seed", "palette" or "palette_b". Ends with NULL, and may be NULL.
    const char *const *settings;
} kiln_preset_desc;

/// A fault in the file is KILN_ERROR_FORMAT, and one in `settings` is KILN_ERROR_ARGUMENT.
KILN_API kiln_status kiln_preset_load(const kiln_preset_desc *desc, kiln_preset **preset);
KILN_API void kiln_preset_destroy(kiln_preset *preset);

/// The pointers last as long as the preset.
typedef struct kiln_preset_info {
    const char *name;        ///< The file's own, or else its path's last part.
    const char *description; ///< "" for none.
    const kiln_automaton_desc *automaton;
    int warmup;                  ///< Generations to run before the first frame.
    bool bound[KILN_PARAMETERS]; ///< The parameters that it sets.
    const char *const *warnings; ///< Each names its file and line.
    size_t warning_count;
} kiln_preset_info;

KILN_API kiln_preset_info kiln_preset_describe(const kiln_preset *preset);

/// Works out every parameter for a frame that is `seconds` long. `population` is the live share of the cube.
/// Where an expression gives NaN or an infinity, its parameter takes the default. Allocates nothing.
KILN_API void kiln_preset_evaluate(kiln_preset *preset, const kiln_signals *signals, double population,
                                   double seconds, double values[KILN_PARAMETERS]);

/// One frame of an automaton: evaluates the preset, resets the automaton if `restart` has risen, hands over
/// the parameters and the spectrum, and advances.
KILN_API kiln_status kiln_preset_drive(kiln_preset *preset, kiln_automaton *automaton,
                                       const kiln_signals *signals, double seconds);

/// Forgets the frames so far.
KILN_API void kiln_preset_reset(kiln_preset *preset);

/// Takes over a parameter or one of the preset's variables, with an expression or, where that is NULL, with
/// `value`. It acts on the next frame whatever the hold, and the file's smoothing still applies.
KILN_API kiln_status kiln_preset_override(kiln_preset *preset, const char *name, const char *expression,
                                          double value);

/// Gives a name back to the file; NULL gives back all of them.
KILN_API kiln_status kiln_preset_release(kiln_preset *preset, const char *name);

#endif
