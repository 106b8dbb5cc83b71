/// Automata: cubes of cells that a rule drives on the GPU, drawn as a glowing volume or as lit solid cells.
///
/// The cells depend only on the desc and on the calls made since: never on a clock, the device or drawing.
#ifndef KILN_AUTOMATON_H
#define KILN_AUTOMATON_H

#include "kiln/entity.h"
#include "kiln/gradient.h"
#include "kiln/rule.h"

typedef struct kiln_automaton kiln_automaton;

enum {
    KILN_MIN_GRID = 16,
    KILN_MAX_GRID = 1024,
    KILN_MAX_RULES = 8,
    KILN_MAX_SHELLS = 16,
    KILN_MAX_SHOWN = 8,             ///< Automata shown full-screen at once.
    KILN_MAX_GENERATIONS = 1 << 24, ///< In one call.
    KILN_MAX_AGE = 48,              ///< Ages stop here, where they cease to show.
};

typedef enum kiln_present {
    KILN_PRESENT_GLOW,  ///< Every cell emits and absorbs.
    KILN_PRESENT_SOLID, ///< Live cells are lit cubes, inside the glow of the decaying ones.
} kiln_present;

/// What a live window may give up to hold its rate. A tier counts only if the engine has a window open when
/// the automaton is made, so it never limits rendering to a file.
typedef enum kiln_tier {
    KILN_TIER_NONE,  ///< Nothing is capped and no generation is dropped.
    KILN_TIER_AUTO,  ///< The one of the others that suits the device.
    KILN_TIER_FLOOR, ///< Grids up to 64.
    KILN_TIER_RICH,  ///< Up to 128.
    KILN_TIER_HIGH,  ///< Up to 512.
    KILN_TIER_ULTRA, ///< Up to 1024.
    KILN_TIERS,
} kiln_tier;

/// "none", "auto", "floor" and so on; NULL for no tier.
KILN_API const char *kiln_tier_name(kiln_tier tier);

/// Text for kiln_rule_parse() or, where that is NULL, a rule itself.
typedef struct kiln_rule_desc {
    const char *text;
    kiln_rule rule;
} kiln_rule_desc;

/// Zero is the default throughout.
typedef struct kiln_automaton_desc {
    int grid; ///< Cells along each side, KILN_MIN_GRID to KILN_MAX_GRID; 0 for 64.
    kiln_rule_desc rules[KILN_MAX_RULES]; ///< Ends at the first that is all zero; none is "clouds".
    uint32_t salt;
    bool wrap; ///< Joins opposite faces. Otherwise all outside the cube is dead.
    /// Without these, the seed is the first rule's if that is named from the roster, or else that of
    /// "clouds".
    bool has_seed_radius, has_seed_fill;
    double seed_radius; ///< 0 to 2; 1 touches the faces.
    double seed_fill;   ///< 0 to 1.
    kiln_present present;
    int shells; ///< Radial shells for the spectrum to light, 0 to KILN_MAX_SHELLS.
    kiln_gradient palette;
    kiln_gradient palette_b; ///< What `palette_mix` moves towards; zero is the same as `palette`.
    kiln_tier tier;
    /// Shown full-screen, it is marched at this share of the picture's width and height, from 0.1 to 1, and
    /// stretched. 0 for the tier's, which is 1 with no tier.
    double march_scale;
    int march_cap; ///< The most pixels along the march's longer side; 0 for the tier's.
} kiln_automaton_desc;

/// What kiln_automaton_create() would refuse the desc for, found with no GPU.
KILN_API kiln_status kiln_automaton_check(const kiln_automaton_desc *desc);

/// Opens the GPU, builds the buffers and kernels, and seeds the cells. `desc` may be NULL. A grid past the
/// tier's cap is reduced to it, with a warning in the log. The automaton starts hidden.
KILN_API kiln_status kiln_automaton_create(kiln_engine *engine, const kiln_automaton_desc *desc,
                                           kiln_automaton **automaton);

/// Takes it out of the scene too. Destroying the engine destroys its automata.
KILN_API void kiln_automaton_destroy(kiln_automaton *automaton);

typedef struct kiln_automaton_info {
    int grid;
    int requested_grid; ///< More than `grid` if the tier capped it.
    kiln_tier tier;     ///< The one in force; never KILN_TIER_AUTO.
    kiln_present present;
    int rule_count;
    uint64_t generation;          ///< Generations run since the seed.
    uint64_t dropped_generations; ///< Owed by the clock but not run; always 0 with no tier.
} kiln_automaton_info;

KILN_API kiln_automaton_info kiln_automaton_describe(const kiln_automaton *automaton);

typedef enum kiln_parameter {
    KILN_PARAMETER_RULE,
    KILN_PARAMETER_STEP_RATE,
    KILN_PARAMETER_RESEED,
    KILN_PARAMETER_RESEED_RADIUS,
    KILN_PARAMETER_SHELL_GAIN,
    KILN_PARAMETER_DENSITY,
    KILN_PARAMETER_TRAIL,
    KILN_PARAMETER_AGE_TINT,
    KILN_PARAMETER_HUE,
    KILN_PARAMETER_HUE_SPREAD,
    KILN_PARAMETER_BRIGHTNESS,
    KILN_PARAMETER_SATURATION,
    KILN_PARAMETER_PALETTE_MIX,
    KILN_PARAMETER_PALETTE_STEPS,
    KILN_PARAMETER_KEY,
    KILN_PARAMETER_AMBIENT,
    KILN_PARAMETER_LIGHT_YAW,
    KILN_PARAMETER_LIGHT_PITCH,
    KILN_PARAMETER_AO,
    KILN_PARAMETER_BOUNCE,
    KILN_PARAMETER_CUT,
    KILN_PARAMETER_CUT_YAW,
    KILN_PARAMETER_CUT_PITCH,
    KILN_PARAMETER_YAW,
    KILN_PARAMETER_PITCH,
    KILN_PARAMETER_DISTANCE,
    KILN_PARAMETER_FOV,
    KILN_PARAMETER_ZOOM,
    KILN_PARAMETER_PAN_X,
    KILN_PARAMETER_PAN_Y,
    KILN_PARAMETER_FOG,
    KILN_PARAMETER_FOCUS,
    KILN_PARAMETER_APERTURE,
    KILN_PARAMETER_EXPOSURE,
    KILN_PARAMETER_BLOOM_AMOUNT,
    KILN_PARAMETER_BLOOM_THRESHOLD,
    KILN_PARAMETER_BLOOM_RADIUS,
    KILN_PARAMETERS,
} kiln_parameter;

typedef enum kiln_parameter_scope {
    KILN_SCOPE_ANY,
    KILN_SCOPE_SOLID, ///< Read only under KILN_PRESENT_SOLID.
    KILN_SCOPE_ORBIT, ///< The camera of an automaton that is shown full-screen.
    KILN_SCOPE_POST,  ///< Clamped and kept, for the host to hand to kiln_post_set().
    KILN_SCOPE_INERT, ///< Accepted, and read by nothing.
} kiln_parameter_scope;

typedef struct kiln_parameter_info {
    const char *name; ///< In Lua and in presets.
    double initial;
    double low, high; ///< The useful range, as a guide.
    double min, max;  ///< Values are clamped to these.
    kiln_parameter_scope scope;
    const char *summary;
} kiln_parameter_info;

/// NULL for no parameter.
KILN_API const kiln_parameter_info *kiln_parameter_describe(kiln_parameter parameter);
KILN_API kiln_status kiln_parameter_find(const char *name, kiln_parameter *parameter);

/// Clamps the value, and takes NaN for the default. It holds until it is set again.
KILN_API kiln_status kiln_automaton_set(kiln_automaton *automaton, kiln_parameter parameter, double value);
KILN_API kiln_status kiln_automaton_set_named(kiln_automaton *automaton, const char *name, double value);

/// The value as clamped; NaN for no parameter.
KILN_API double kiln_automaton_get(const kiln_automaton *automaton, kiln_parameter parameter);

/// Gives the shells their levels from any number of bands, bass first, each 0 to 1. A shell's level is the
/// mean of its share of the bands. No bands is silence.
KILN_API void kiln_automaton_set_spectrum(kiln_automaton *automaton, const float *bands, size_t count);

/// As in the desc; either may be NULL, for zero.
KILN_API kiln_status kiln_automaton_set_palettes(kiln_automaton *automaton, const kiln_gradient *palette,
                                                 const kiln_gradient *palette_b);

/// One frame, `seconds` long: a ball is reseeded if `reseed` has risen to 0.5, and then the current rule runs
/// the generations that `step_rate` has made due. Under a tier, those past a frame's budget are dropped and
/// counted, with one warning in the log. It needs no picture, so a render can skip ahead with it.
KILN_API kiln_status kiln_automaton_advance(kiln_automaton *automaton, double seconds);

/// Reseeds as a frame does, and runs the current rule. It leaves the clock alone and drops nothing.
KILN_API kiln_status kiln_automaton_step(kiln_automaton *automaton, int generations);

/// Goes back to the seed, the first reseed and the clock's start. Parameters stay.
KILN_API kiln_status kiln_automaton_reset(kiln_automaton *automaton);

/// Counts the live cells, and waits for the GPU to do so.
KILN_API kiln_status kiln_automaton_population(kiln_automaton *automaton, uint64_t *live);

/// The live share of the cube as the third-latest kiln_automaton_advance() left it, or as it was seeded until
/// there have been three. Asked before each advance, that is exactly three frames back, which the GPU has
/// finished with, so it does not hold up a frame.
KILN_API kiln_status kiln_automaton_recent_population(kiln_automaton *automaton, double *fraction);

typedef struct kiln_automaton_cell {
    uint8_t state;
    uint8_t age; ///< Generations that a live cell has survived, up to KILN_MAX_AGE; 0 for any other.
} kiln_automaton_cell;

/// Copies out a box of cells within the grid, x fastest, then y. `count` is the room in `cells`. It waits.
KILN_API kiln_status kiln_automaton_read(kiln_automaton *automaton, kiln_box box, kiln_automaton_cell *cells,
                                         size_t count);

/// Replaces a box of cells. Each state must be one that some rule of the list has.
KILN_API kiln_status kiln_automaton_write(kiln_automaton *automaton, kiln_box box,
                                          const kiln_automaton_cell *cells, size_t count);

/// Shows it over the whole picture, through its own orbit camera, at an opacity from 0 (hidden) to 1.
/// Automata shown this way are summed before they cover the scene, so opacities of t and 1 - t are a true
/// crossfade.
KILN_API kiln_status kiln_automaton_show(kiln_automaton *automaton, double opacity);

/// Fills the entity's unit cube, centred on it, with the automaton, which the scene's camera sees and the
/// scene's surfaces hide. Many entities may share one. NULL removes the component.
KILN_API kiln_status kiln_entity_set_automaton(kiln_engine *engine, kiln_entity entity,
                                               kiln_automaton *automaton);

#endif
