#include "app/panels.h"
#include "kiln/render.h"

#include <math.h>

static const double READING_SECONDS = 0.5, MEBIBYTE = 1 << 20;

void meter_observe(client *host, double seconds) {
    frame_meter *meter = &host->meter;
    meter->seconds += seconds;
    meter->worst = fmax(meter->worst, seconds);
    meter->frames++;
    if (meter->seconds >= READING_SECONDS)
        *meter = (frame_meter){.mean_seconds = meter->seconds / meter->frames,
                               .worst_seconds = meter->worst,
                               .stats = kiln_engine_stats(host->engine)};
}

/// Two columns, which are drawn in two colours.
typedef struct listing {
    message names, values;
} listing;

#define ADD_ROW(list, name, format, ...) \
    (message_add(&(list)->names, "%s\n", name), \
     message_add(&(list)->values, "%15s" format "\n", "", __VA_ARGS__))

static void add_gap(listing *list) {
    ADD_ROW(list, "", "%s", "");
}

static void list_times(const client *host, listing *list) {
    const frame_meter *meter = &host->meter;
    const kiln_window_state *screen = &host->screen;
    if (meter->mean_seconds > 0)
        ADD_ROW(list, "frame", "%.0f fps, %.1f ms, worst %.1f", 1 / meter->mean_seconds,
                meter->mean_seconds * 1000, meter->worst_seconds * 1000);
    ADD_ROW(list, "resolution", "%d×%d in %d×%d%s", screen->render_width, screen->render_height,
            screen->width, screen->height,
            host->interactive && screen->render_scale == 0 ? ", adaptive" : "");
    add_gap(list);
    ADD_ROW(list, "GPU time", "%6.2f ms", meter->stats.gpu_milliseconds);
    for (int i = 0; i < meter->stats.pass_count; i++) {
        message_add(&list->names, "  ");
        ADD_ROW(list, meter->stats.passes[i].name, "%6.2f ms", meter->stats.passes[i].milliseconds);
    }
}

static void list_scene(const kiln_stats *stats, listing *list) {
    ADD_ROW(list, "GPU memory", "%.1f MiB, %.1f of voxels", (double)stats->gpu_bytes / MEBIBYTE,
            (double)stats->voxel_bytes / MEBIBYTE);
    ADD_ROW(list, "levels", "%d of %d ready, %d³ each", stats->levels_ready, stats->levels,
            stats->level_size);
    ADD_ROW(list, "streaming", "%.2f ms, %.0f KiB a frame", stats->stream_milliseconds,
            (double)stats->uploaded_bytes / 1024);
    ADD_ROW(list, "pending", "%d columns", stats->pending_columns);
    ADD_ROW(list, "objects", "%d", stats->objects);
}

static void list_view(const kiln_engine *engine, listing *list) {
    kiln_camera camera = kiln_camera_get(engine);
    kiln_view view = kiln_view_get(engine);
    ADD_ROW(list, "eye", "%.2f, %.2f, %.2f", camera.position.x, camera.position.y, camera.position.z);
    ADD_ROW(list, "yaw, pitch", "%.3f, %.3f", camera.yaw, camera.pitch);
    ADD_ROW(list, "view", "%s, shadows %s", view_mode_names[view.mode], view.shadows ? "on" : "off");
}

bool draw_overlay(client *host) {
    kiln_device_info device;
    CHECK(kiln_engine_device(host->engine, &device));
    listing list = {0};
    // Padded, so that the panel keeps its width as the numbers change.
    ADD_ROW(&list, "device", "%-33.33s", device.name);
    list_times(host, &list);
    add_gap(&list);
    list_scene(&host->meter.stats, &list);
    add_gap(&list);
    list_view(host->engine, &list);
    kiln_text_desc text = {
        .x = HUD_MARGIN, .y = HUD_MARGIN, .size = 14.5, .color = COLOR_TEXT, .background = COLOR_PANEL};
    CHECK(kiln_hud_text(host->hud, &text, list.values.text));
    text.color = COLOR_DIM;
    text.background = COLOR_CLEAR;
    return succeeded(kiln_hud_text(host->hud, &text, list.names.text));
}
