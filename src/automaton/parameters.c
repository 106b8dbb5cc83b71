#include "base/maths.h"
#include "base/status.h"
#include "kiln/automaton.h"

#include <string.h>

/// Far past any use, and small enough that no product of parameters overflows a float.
#define VAST 1e6

static const kiln_parameter_info TABLE[KILN_PARAMETERS] = {
    [KILN_PARAMETER_RULE] = {"rule", 0, 0, 7, 0, KILN_MAX_RULES - 1, KILN_SCOPE_ANY,
                             "Which rule of the list runs, from 0; rounded, and clamped to the list"},
    [KILN_PARAMETER_STEP_RATE] = {"step_rate", 8, 0, 30, 0, 120, KILN_SCOPE_ANY, "Generations a second"},
    [KILN_PARAMETER_RESEED] = {"reseed", 0, 0, 1, -VAST, VAST, KILN_SCOPE_ANY,
                               "Refills a ball each time it rises to 0.5"},
    [KILN_PARAMETER_RESEED_RADIUS] = {"reseed_radius", 0.25, 0, 2, 0, 2, KILN_SCOPE_ANY,
                                      "That ball's radius; 1 is half the cube's side"},
    [KILN_PARAMETER_SHELL_GAIN] = {"shell_gain", 0, 0, 4, -VAST, VAST, KILN_SCOPE_ANY,
                                   "How much its share of the spectrum brightens each shell"},
    [KILN_PARAMETER_DENSITY] = {"density", 1, 0, 8, 0, VAST, KILN_SCOPE_ANY,
                                "How strongly glowing cells absorb"},
    [KILN_PARAMETER_TRAIL] = {"trail", 0.6, 0, 1, 0, 1, KILN_SCOPE_ANY,
                              "The weight that a cell keeps with each stage of decay"},
    [KILN_PARAMETER_AGE_TINT] = {"age_tint", 0.3, 0, 1, -256, 256, KILN_SCOPE_ANY,
                                 "How far age moves a cell along the palette"},
    [KILN_PARAMETER_HUE] = {"hue", 0, 0, 1, -VAST, VAST, KILN_SCOPE_ANY,
                            "Moves every cell along the palette"},
    [KILN_PARAMETER_HUE_SPREAD] = {"hue_spread", 0.3, 0, 1, -128, 128, KILN_SCOPE_ANY,
                                   "How much of the palette lies between the centre and a corner"},
    [KILN_PARAMETER_BRIGHTNESS] = {"brightness", 1, 0, 2, 0, VAST, KILN_SCOPE_ANY,
                                   "Multiplies all its light"},
    [KILN_PARAMETER_SATURATION] = {"saturation", 1, 0, 1, -VAST, VAST, KILN_SCOPE_ANY, "0 is grey"},
    [KILN_PARAMETER_PALETTE_MIX] = {"palette_mix", 0, 0, 1, 0, 1, KILN_SCOPE_ANY,
                                    "Fades from the first palette to the second"},
    [KILN_PARAMETER_PALETTE_STEPS] = {"palette_steps", 0, 0, 16, 0, VAST, KILN_SCOPE_ANY,
                                      "Cuts the palette into flat bands; rounded, and smooth below 2"},
    [KILN_PARAMETER_KEY] = {"key", 1, 0, 4, 0, VAST, KILN_SCOPE_SOLID, "The strength of the key light"},
    [KILN_PARAMETER_AMBIENT] = {"ambient", 0.3, 0, 1, 0, VAST, KILN_SCOPE_SOLID,
                                "The light that reaches every face"},
    [KILN_PARAMETER_LIGHT_YAW] = {"light_yaw", -0.6, -3.14, 3.14, -VAST, VAST, KILN_SCOPE_SOLID,
                                  "How far the key light is to the camera's right"},
    [KILN_PARAMETER_LIGHT_PITCH] = {"light_pitch", 0.6, -1.5, 1.5, -VAST, VAST, KILN_SCOPE_SOLID,
                                    "How far it is above the camera"},
    [KILN_PARAMETER_AO] = {"ao", 1, 0, 1, -VAST, VAST, KILN_SCOPE_SOLID,
                           "How much neighbours shade the corners of a face"},
    [KILN_PARAMETER_BOUNCE] = {"bounce", 0, 0, 2, 0, VAST, KILN_SCOPE_SOLID,
                               "Light from the live cells before a face"},
    [KILN_PARAMETER_CUT] = {"cut", 0, 0, 1, -VAST, VAST, KILN_SCOPE_ANY,
                            "Hides cells beyond a plane: none at 0, half at 0.5 and all at 1"},
    [KILN_PARAMETER_CUT_YAW] = {"cut_yaw", 0, -3.14, 3.14, -VAST, VAST, KILN_SCOPE_ANY,
                                "Turns the hidden side from +z towards +x"},
    [KILN_PARAMETER_CUT_PITCH] = {"cut_pitch", 0, -1.57, 1.57, -VAST, VAST, KILN_SCOPE_ANY,
                                  "Tilts the hidden side towards +y"},
    [KILN_PARAMETER_YAW] = {"yaw", 0, -3.14, 3.14, -VAST, VAST, KILN_SCOPE_ORBIT,
                            "Moves the eye round from +z towards +x"},
    [KILN_PARAMETER_PITCH] = {"pitch", 0.25, -1.55, 1.55, -1.55, 1.55, KILN_SCOPE_ORBIT, "Raises the eye"},
    [KILN_PARAMETER_DISTANCE] = {"distance", 3.5, 1.5, 8, 0, VAST, KILN_SCOPE_ORBIT,
                                 "From the eye to the centre; the cube is 2 wide"},
    [KILN_PARAMETER_FOV] = {"fov", 0.8, 0.2, 2, 0.001, VAST, KILN_SCOPE_ORBIT,
                            "The vertical angle of view, before zoom"},
    [KILN_PARAMETER_ZOOM] = {"zoom", 1, 0.5, 4, 0.001, 1000, KILN_SCOPE_ORBIT,
                             "Divides that angle, which then stops at 3.1"},
    [KILN_PARAMETER_PAN_X] = {"pan_x", 0, -1, 1, -VAST, VAST, KILN_SCOPE_ORBIT,
                              "Slides the picture right, in half heights"},
    [KILN_PARAMETER_PAN_Y] = {"pan_y", 0, -1, 1, -VAST, VAST, KILN_SCOPE_ORBIT,
                              "Slides the picture up, in half heights"},
    [KILN_PARAMETER_FOG] = {"fog", 0, 0, 1, 0, 1, KILN_SCOPE_ANY, "Dims cells with their depth"},
    [KILN_PARAMETER_FOCUS] = {"focus", 0.5, 0, 1, -VAST, VAST, KILN_SCOPE_INERT,
                              "Accepted so that other presets load"},
    [KILN_PARAMETER_APERTURE] = {"aperture", 0, 0, 1, -VAST, VAST, KILN_SCOPE_INERT,
                                 "Accepted so that other presets load"},
    [KILN_PARAMETER_EXPOSURE] = {"exposure", 1, 0, 4, 0, 1000, KILN_SCOPE_POST,
                                 "Multiplies the whole picture's light"},
    [KILN_PARAMETER_BLOOM_AMOUNT] = {"bloom_amount", 0, 0, 4, 0, 1000, KILN_SCOPE_POST,
                                     "The strength of the glow round bright parts"},
    [KILN_PARAMETER_BLOOM_THRESHOLD] = {"bloom_threshold", 1, 0, 4, 0, 1000, KILN_SCOPE_POST,
                                        "Light above this blooms"},
    [KILN_PARAMETER_BLOOM_RADIUS] = {"bloom_radius", 1, 0, 4, 0, 4, KILN_SCOPE_POST,
                                     "How far the bloom spreads"},
};

const kiln_parameter_info *kiln_parameter_describe(kiln_parameter parameter) {
    return (size_t)parameter < KILN_PARAMETERS ? &TABLE[parameter] : NULL;
}

kiln_status kiln_parameter_find(const char *name, kiln_parameter *parameter) {
    for (size_t i = 0; i < KILN_PARAMETERS; i++) {
        if (strcmp(name, TABLE[i].name) == 0) {
            *parameter = (kiln_parameter)i;
            return KILN_OK;
        }
    }
    set_error("an automaton has no parameter called \"%.60s\"; choose from", name);
    for (size_t i = 0; i < KILN_PARAMETERS; i++)
        set_error("%s%s %s", kiln_error(), i ? "," : "", TABLE[i].name);
    return KILN_ERROR_ARGUMENT;
}
