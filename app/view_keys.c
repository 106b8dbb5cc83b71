#include "app/view_keys.h"

#include "kiln/render.h"

#include <math.h>

enum {
    HOURS_A_SECOND = 2
};

static int presses(const client *host, const char *action) {
    return kiln_input_action(host->input, action).presses;
}

static bool change_view(client *host) {
    kiln_view view = kiln_view_get(host->engine);
    for (int i = 0; i < presses(host, "view"); i++) {
        view.mode = (view.mode + 1) % KILN_VIEW_MODES;
        client_notify(host, "View: %s", view_mode_names[view.mode]);
    }
    for (int i = 0; i < presses(host, "levels"); i++) {
        int kept = view.levels ? view.levels : kiln_engine_stats(host->engine).levels;
        view.levels = kept > 1 ? kept - 1 : KILN_MAX_LEVELS;
        client_notify(host, "Clipmap levels: %d", view.levels);
    }
    if (control_flipped(host->input, "shadows")) {
        view.shadows = !view.shadows;
        client_notify(host, "Shadows: %s", view.shadows ? "on" : "off");
    }
    return succeeded(kiln_view_set(host->engine, &view));
}

/// From adaptive to the full size, down by quarters, and back.
static bool change_resolution(client *host, kiln_window *window) {
    double scale = host->screen.render_scale;
    for (int i = 0; i < presses(host, "resolution"); i++) {
        scale = scale == 0 ? 1 : (ceil(scale * 4) - 1) / 4;
        CHECK(kiln_window_set_render_scale(window, scale));
        if (scale == 0)
            client_notify(host, "Resolution: adaptive");
        else
            client_notify(host, "Resolution: %.0f%%", scale * 100);
    }
    return true;
}

static bool change_hour(client *host, double seconds) {
    double direction = control_axis(host->input, "earlier", "later");
    if (direction == 0)
        return true;
    kiln_sky sky = kiln_sky_get(host->engine);
    sky.hour = fmod(sky.hour + direction * seconds * HOURS_A_SECOND + 24, 24);
    client_notify(host, "%02d:%02d", (int)sky.hour, (int)(sky.hour * 60) % 60);
    return succeeded(kiln_sky_set(host->engine, &sky));
}

bool handle_view_keys(client *host, kiln_window *window, double seconds) {
    return change_view(host) && change_resolution(host, window) && change_hour(host, seconds);
}
