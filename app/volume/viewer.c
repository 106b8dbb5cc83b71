#include "app/file_kinds.h"
#include "app/orbit.h"
#include "app/panels.h"
#include "app/picture.h"
#include "app/steering.h"
#include "app/volume/exhibit.h"
#include "app/volume/histogram.h"

#include <string.h>

static const double USUAL_TURN_SECONDS = 10, USUAL_WINDOW_RATE = 24;

/// A pause in a drag is shorter.
static const double SECONDS_UNTIL_STILL = 0.3;

enum {
    SECTIONS = 4,
    /// Up to this many voxels a side, each covers enough pixels for its corners to show.
    COARSE_SIDE = 160,
    HURRIED_STEPS = 2, ///< Are taken as one, while the picture moves.
};

/// All that the picture depends on and that can change.
typedef struct outlook {
    kiln_camera camera;
    double style, window, level, iso, density, section, cut, frame, grid, hour, sky, mode, shadows, scale;
} outlook;

typedef struct volume_viewer {
    exhibit shown;
    orbit view;
    styling chosen;
    bool awaits_matter; ///< Every frame so far was empty.
    int section;
    kiln_vec3 cut_side;
    double cut;
    bool turning, paused;
    bool is_hurried; ///< It has a window and no GPU.
    double turn_seconds, rate;
    double clock; ///< In frames of the sequence.
    outlook latest;
    double unchanged_seconds;
} volume_viewer;

static double reach_of(const void *subject, kiln_vec3 direction) {
    const volume_viewer *viewer = subject;
    return exhibit_reach(&viewer->shown, direction, viewer->turning);
}

static void restyle(volume_viewer *viewer, volume_style style) {
    viewer->chosen = style_start(style, &viewer->shown.values, &viewer->shown.heat_values);
    viewer->awaits_matter = viewer->shown.values.stats.nonzero + viewer->shown.heat_values.stats.nonzero == 0;
}

static void style_as_asked(volume_viewer *viewer, const volume_settings *set) {
    bool only_iso = set->transfer == STYLE_AUTO && !isnan(set->iso);
    bool only_heat = set->transfer == STYLE_AUTO && *set->temperature.text;
    restyle(viewer, only_iso ? STYLE_SURFACE : only_heat ? STYLE_FIRE : (volume_style)set->transfer);
    styling *chosen = &viewer->chosen;
    chosen->window = isnan(set->window) ? chosen->window : set->window;
    chosen->level = isnan(set->level) ? chosen->level : set->level;
    chosen->iso = isnan(set->iso) ? chosen->iso : set->iso;
    chosen->density = set->density;
}

static bool show_sky(const client *host, bool shown) {
    kiln_sky sky = kiln_sky_get(host->engine);
    sky.hidden = !shown;
    return succeeded(kiln_sky_set(host->engine, &sky));
}

/// A video of one file goes round it, and one of a sequence plays it.
static void set_times(client *host, volume_viewer *viewer) {
    const options *given = host->given;
    const volume_settings *set = &given->volume;
    bool plays = viewer->shown.files.named < 0 && exhibit_frames(&viewer->shown) > 1;
    bool filming = !host->interactive && is_moving_picture(given->values[OPTION_OUTPUT]);
    viewer->paused = !plays;
    viewer->clock = viewer->shown.index;
    viewer->rate = !isnan(set->rate) ? set->rate : host->interactive ? USUAL_WINDOW_RATE : given->frames.fps;
    viewer->turning = isnan(set->turntable) ? filming && !plays : set->turntable > 0;
    viewer->turn_seconds = set->turntable > 0 ? set->turntable
                           : filming && given->given[OPTION_SECONDS]
                               ? (given->frames.last + 1) / given->frames.fps
                               : USUAL_TURN_SECONDS;
    host->natural_seconds = plays             ? exhibit_frames(&viewer->shown) / viewer->rate
                            : viewer->turning ? viewer->turn_seconds
                                              : 0;
}

static bool open_viewer(client *host, void *state, const char *path) {
    volume_viewer *viewer = state;
    const volume_settings *set = &host->given->volume;
    if (!exhibit_open(&viewer->shown, host, path))
        return false;
    kiln_device_info device;
    CHECK(kiln_engine_device(host->engine, &device));
    viewer->is_hurried = device.software && host->interactive;
    viewer->view = (orbit){.reach = reach_of, .subject = viewer};
    viewer->section = set->section;
    viewer->cut = set->cut;
    style_as_asked(viewer, set);
    set_times(host, viewer);
    return show_sky(host, set->sky);
}

/// Frames that `kiln render` only passes on its way to the first that it draws are not read.
static bool is_drawn(const client *host) {
    const options *given = host->given;
    int first = is_moving_picture(given->values[OPTION_OUTPUT]) ? given->frames.first : given->frames.last;
    return host->interactive || host->seconds * given->frames.fps > first - 0.5;
}

static bool play(client *host, volume_viewer *viewer, double seconds) {
    exhibit *shown = &viewer->shown;
    int frames = exhibit_frames(shown), steps = control_steps(host->input, "previous_frame", "next_frame");
    viewer->paused = steps != 0 || viewer->paused != control_flipped(host->input, "pause");
    // A window plays every frame, as fast as they can be read.
    bool behind = host->interactive && frame_at(viewer->clock, frames) != shown->index;
    double advance = host->interactive ? fmin(seconds * viewer->rate, 1) : seconds * viewer->rate;
    viewer->clock += viewer->paused ? steps : behind ? 0 : advance;
    int index = frame_at(viewer->clock, frames);
    int next = viewer->paused || (!host->interactive && index + 1 == frames) ? -1 : (index + 1) % frames;
    if (!is_drawn(host) || exhibit_seek(shown, index, next, !host->interactive))
        return true;
    client_notify(host, "Frame %d cannot be shown", index + 1);
    return host->interactive;
}

static void choose(client *host, volume_viewer *viewer) {
    int grids = control_steps(host->input, "previous_grid", "next_grid");
    int styles = control_steps(host->input, "previous_transfer", "next_transfer"),
        count = STYLES - STYLE_SMOKE;
    if (grids != 0 && viewer->shown.grid_count > 1) {
        if (!exhibit_remeasure(&viewer->shown, grids))
            client_notify(host, "%s", kiln_error());
        restyle(viewer, STYLE_AUTO);
        viewer->view.aspect = 0;
    }
    if (viewer->awaits_matter &&
        viewer->shown.values.stats.nonzero + viewer->shown.heat_values.stats.nonzero > 0) {
        style_as_asked(viewer, &host->given->volume);
        viewer->view.aspect = 0;
    }
    if (styles != 0)
        restyle(viewer, (volume_style)(STYLE_SMOKE +
                                       frame_at((int)viewer->chosen.style - STYLE_SMOKE + styles, count)));
    if (kiln_input_action(host->input, "reset_transfer").pressed)
        restyle(viewer, viewer->chosen.style);
    if (control_flipped(host->input, "turntable")) {
        viewer->turning = !viewer->turning;
        viewer->view.aspect = 0;
    }
}

static void adjust(client *host, volume_viewer *viewer, double seconds) {
    const double windows_a_second = 0.25, doublings_a_second = 1.5, seconds_a_drag_across = 4, widest = 1e30,
                 most_density = 1e4;
    kiln_action drag = kiln_input_action(host->input, "window_level");
    double per_pixel = seconds_a_drag_across / fmax(host->screen.width, 1);
    double raise =
        control_axis(host->input, "lower_level", "raise_level") * seconds - drag.drag_y * per_pixel;
    double widen =
        control_axis(host->input, "narrow_window", "widen_window") * seconds + drag.drag_x * per_pixel;
    double thicken = control_axis(host->input, "thinner", "thicker") * seconds;
    styling *chosen = &viewer->chosen;
    *(chosen->style == STYLE_SURFACE ? &chosen->iso : &chosen->level) +=
        raise * windows_a_second * chosen->window;
    chosen->window = clamp(chosen->window * exp2(widen), 1 / widest, widest);
    chosen->density =
        clamp(chosen->density * exp2(thicken * doublings_a_second), 1 / most_density, most_density);
    if (thicken != 0)
        client_notify(host, "Density: %.3g", chosen->density);
}

/// The side that is cut away is the one that faced the camera when the section was chosen.
static void move_section(client *host, volume_viewer *viewer, double seconds) {
    const double cut_a_second = 0.3;
    const kiln_vec3 axes[SECTIONS] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    int presses = kiln_input_action(host->input, "section").presses;
    double deeper = control_axis(host->input, "cut_less", "cut_more");
    viewer->section = (viewer->section + presses) % SECTIONS;
    viewer->cut = clamp(viewer->cut + deeper * cut_a_second * seconds, 0, 1);
    if (presses > 0 || deeper != 0)
        client_notify(host, "Section: %s, cut %.2f", section_names[viewer->section], viewer->cut);
    kiln_vec3 axis = axes[viewer->section];
    if (presses > 0 || dot(viewer->cut_side, viewer->cut_side) == 0)
        viewer->cut_side =
            along((kiln_vec3){0}, axis, dot(axis, kiln_camera_forward(&viewer->view.camera)) > 0 ? -1 : 1);
}

static bool dress(const client *host, const volume_viewer *viewer) {
    const exhibit *shown = &viewer->shown;
    kiln_ivec3 size = shown->values.size;
    kiln_volume_look look =
        style_look(&viewer->chosen, &shown->values, &shown->heat_values, shown->magnified);
    look.smooth =
        !viewer->is_hurried && size.x <= COARSE_SIDE && size.y <= COARSE_SIDE && size.z <= COARSE_SIDE;
    if (viewer->is_hurried && viewer->unchanged_seconds <= SECONDS_UNTIL_STILL)
        look.step *= HURRIED_STEPS;
    if (look.lit && !kiln_view_get(host->engine).shadows) {
        look.lit = false;
        look.emission = 0.5;
    }
    return exhibit_dress(shown, &look, viewer->cut_side, viewer->cut);
}

static outlook outlook_of(const client *host, const volume_viewer *viewer) {
    const styling *chosen = &viewer->chosen;
    const kiln_sky sky = kiln_sky_get(host->engine);
    const kiln_view view = kiln_view_get(host->engine);
    return (outlook){viewer->view.camera,
                     chosen->style,
                     chosen->window,
                     chosen->level,
                     chosen->iso,
                     chosen->density,
                     viewer->section,
                     viewer->cut,
                     viewer->shown.index,
                     viewer->shown.grid_index,
                     sky.hour,
                     sky.hidden,
                     view.mode,
                     view.shadows,
                     host->screen.render_scale};
}

/// A volume at rest gets a sharper picture than there is time for while it moves, and then costs nothing.
/// The exposure under a sky takes seconds to settle, and its clouds drift.
static void rest_when_still(const client *host, volume_viewer *viewer, double seconds) {
    const outlook now = outlook_of(host, viewer);
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the same bits are what is meant.
    bool same = memcmp(&now, &viewer->latest, sizeof now) == 0 && viewer->paused && !host->camera_path &&
                kiln_sky_get(host->engine).hidden;
    viewer->latest = now;
    viewer->unchanged_seconds = same ? viewer->unchanged_seconds + seconds : 0;
    if (host->window)
        kiln_window_set_scene(host->window, viewer->unchanged_seconds > SECONDS_UNTIL_STILL
                                                ? KILN_SCENE_STILL
                                                : KILN_SCENE_LIVE);
}

static bool update_viewer(client *host, void *state, double seconds) {
    volume_viewer *viewer = state;
    if (!play(host, viewer, seconds))
        return false;
    choose(host, viewer);
    adjust(host, viewer, seconds);
    if (!orbit_update(host, &viewer->view, seconds,
                      viewer->turning ? 2 * M_PI * seconds / viewer->turn_seconds : 0))
        return false;
    move_section(host, viewer, seconds);
    if (control_flipped(host->input, "sky") && !show_sky(host, kiln_sky_get(host->engine).hidden))
        return false;
    rest_when_still(host, viewer, seconds);
    return dress(host, viewer);
}

static bool draw_panels(client *host, void *state) {
    const volume_viewer *viewer = state;
    const exhibit *shown = &viewer->shown;
    message caption = {0};
    message_add(&caption, "%s", shown->grid_name.text);
    if (viewer->chosen.style == STYLE_FIRE && shown->heat)
        message_add(&caption, " and %s", shown->heat_name.text);
    if (shown->grid_count > 1)
        message_add(&caption, "  ·  grid %d of %d", shown->grid_index + 1, shown->grid_count);
    message_add(&caption, "\n%d×%d×%d", shown->size.x, shown->size.y, shown->size.z);
    caption_add_frame(&caption, shown->index, exhibit_frames(shown), viewer->paused);
    kiln_transfer transfer = style_transfer(viewer->chosen.style, &shown->heat_values);
    return draw_caption(host, caption.text) &&
           draw_histogram(host->hud, &shown->values, &viewer->chosen, &transfer);
}

static bool close_viewer(client *host, void *state) {
    (void)host;
    exhibit_close(&((volume_viewer *)state)->shown);
    return true;
}

const mode volume_viewer_mode = {.state_size = sizeof(volume_viewer),
                                 .controls = CONTROLS_ORBIT | CONTROLS_VIEW | CONTROLS_VOLUME,
                                 .open = open_viewer,
                                 .update = update_viewer,
                                 .hud = draw_panels,
                                 .close = close_viewer};
