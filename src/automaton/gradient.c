#include "automaton/gradient.h"

#include "base/maths.h"
#include "base/status.h"

#include <strings.h>

/// Each ends as it starts, so that cells on either side of 0 show no seam.
static const kiln_gradient NAMED[] = {
    {.name = "spectrum"},
    {"ember",
     {{0, 0xE8501A}, {0.22, 0xFFA030}, {0.42, 0xFFE6A8}, {0.62, 0xF07820}, {0.82, 0x9A1830}, {1, 0xE8501A}},
     6},
    {"ice",
     {{0, 0x3C9CF0}, {0.22, 0x7CE0FF}, {0.42, 0xEAFBFF}, {0.62, 0x8CB4FF}, {0.82, 0x2C44B8}, {1, 0x3C9CF0}},
     6},
    {"mono", {{0, 0xA0A0A0}, {0.4, 0xFFFFFF}, {0.8, 0x686868}, {1, 0xA0A0A0}}, 4},
    {"aurora",
     {{0, 0x28E890}, {0.22, 0x20C8E0}, {0.45, 0x7860F0}, {0.65, 0xE858C0}, {0.85, 0x189880}, {1, 0x28E890}},
     6},
};

const char *kiln_gradient_name(int index) {
    return (size_t)index < COUNT_OF(NAMED) ? NAMED[index].name : NULL;
}

static kiln_status find_named(const char *name, const kiln_gradient **found) {
    for (*found = NAMED; *found < NAMED + COUNT_OF(NAMED); ++*found)
        if (strcasecmp(name, (*found)->name) == 0)
            return KILN_OK;
    set_error("there is no palette called \"%.60s\"; choose from", name);
    for (size_t i = 0; i < COUNT_OF(NAMED); i++)
        set_error("%s%s %s", kiln_error(), i ? "," : "", NAMED[i].name);
    return KILN_ERROR_ARGUMENT;
}

static kiln_status make_gradient(const kiln_gradient *desc, gradient *made) {
    if (desc->name && desc->stop_count != 0)
        return FAIL(KILN_ERROR_ARGUMENT, "a palette has a name or stops, but not both");
    if (desc->name)
        TRY(find_named(desc->name, &desc));
    if (desc->stop_count < 0 || desc->stop_count > KILN_MAX_GRADIENT_STOPS)
        return FAIL(KILN_ERROR_ARGUMENT, "the palette has %d stops; the most is %d", desc->stop_count,
                    KILN_MAX_GRADIENT_STOPS);
    made->stop_count = desc->stop_count;
    for (int i = 0; i < desc->stop_count; i++) {
        kiln_gradient_stop stop = desc->stops[i];
        if (!(stop.at >= (i > 0 ? made->at[i - 1] : 0) && stop.at <= 1))
            return FAIL(KILN_ERROR_ARGUMENT, "the palette's stop %d is at %g; stops must rise from 0 to 1",
                        i + 1, stop.at);
        if (stop.color > 0xFFFFFF)
            return FAIL(KILN_ERROR_ARGUMENT, "the colour of the palette's stop %d is not 0xRRGGBB", i + 1);
        made->at[i] = stop.at;
        kiln_color color = kiln_color_from_srgb(stop.color);
        made->colors[i] = (kiln_vec3){color.r, color.g, color.b};
    }
    return KILN_OK;
}

kiln_status kiln_gradient_check(const kiln_gradient *palette) {
    gradient unused;
    return make_gradient(palette, &unused);
}

kiln_status gradient_pair(const kiln_gradient *first, const kiln_gradient *second, gradient pair[2]) {
    gradient a = {0}, b = {0};
    first = first ? first : &NAMED[0];
    TRY(make_gradient(first, &a));
    TRY(make_gradient(second && (second->name || second->stop_count != 0) ? second : first, &b));
    pair[0] = a;
    pair[1] = b;
    return KILN_OK;
}

static double wave(double turns) {
    return 0.5 + 0.5 * cos(2 * PI * turns);
}

kiln_vec3 gradient_color(const gradient *colors, double at) {
    if (colors->stop_count == 0)
        return (kiln_vec3){wave(at + 0.10), wave(at + 0.42), wave(at + 0.62)};
    int next = 0;
    while (next < colors->stop_count && colors->at[next] <= at)
        next++;
    if (next == 0 || next == colors->stop_count)
        return colors->colors[MAX(next - 1, 0)];
    double share = (at - colors->at[next - 1]) / (colors->at[next] - colors->at[next - 1]);
    return vec3_mix(colors->colors[next - 1], colors->colors[next], share);
}
