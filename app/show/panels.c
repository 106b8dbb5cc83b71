#include "app/panels.h"
#include "app/show/performance.h"

#include <inttypes.h>
#include <math.h>

#define COLOR_ERROR 0xFF8A80FFU

static void add_meter(message *lines, const char *name, double level) {
    enum {
        SEGMENTS = 24
    };
    message_add(lines, "%-11s", name);
    for (int i = 0; i < SEGMENTS; i++)
        message_add(lines, "%s", i < lround(level * SEGMENTS) ? "■" : "·");
    message_add(lines, "\n");
}

static void list_music(const performance *live, message *lines) {
    const kiln_signals *now = &live->signals;
    message_add(lines, "time       %.0f:%04.1f\n", floor(now->time / 60), fmod(now->time, 60));
    if (now->tempo > 0)
        message_add(lines, "tempo      %.1f\n", now->tempo);
    else
        message_add(lines, "tempo      not known\n");
    message_add(lines, "bar, beat  %.0f, %.0f\n", now->bar_index + 1, now->beat_in_bar + 1);
    message_add(lines, "latency    %ld ms\n", lround(live->latency * 1000));
    add_meter(lines, "bass", now->bass);
    add_meter(lines, "mid", now->mid);
    add_meter(lines, "treb", now->treb);
    add_meter(lines, "onset", now->onset);
}

static bool list_automaton(kiln_automaton *automaton, message *lines) {
    kiln_automaton_info info = kiln_automaton_describe(automaton);
    double population;
    CHECK(kiln_automaton_recent_population(automaton, &population));
    message_add(lines, "grid       %d of %d, tier %s\n", info.grid, info.requested_grid,
                kiln_tier_name(info.tier));
    message_add(lines, "generation %" PRIu64 ", %" PRIu64 " dropped\n", info.generation,
                info.dropped_generations);
    message_add(lines, "population %.4f\n\n", population);
    return true;
}

static bool draw_status(const performance *live, const kiln_show_info *now) {
    message lines = {0};
    message_add(&lines, "preset     %.40s, %d of %d\n", kiln_preset_describe(now->preset).name,
                now->index + 1, now->count);
    if (now->automaton && !list_automaton(now->automaton, &lines))
        return false;
    list_music(live, &lines);
    message_add(&lines, "\nOSC        %s\n", live->osc ? kiln_osc_address(live->osc) : "off");
    message_add(&lines, "overrides  %d\n", now->overrides);
    message_add(&lines, "blackout   %s", now->blackout ? "on" : "off");
    kiln_text_desc text = {.anchor = KILN_ANCHOR_TOP_RIGHT,
                           .x = -HUD_MARGIN,
                           .y = HUD_MARGIN,
                           .size = 14.5,
                           .color = COLOR_TEXT,
                           .background = COLOR_PANEL};
    return succeeded(kiln_hud_text(live->host->hud, &text, lines.text));
}

static bool draw_fault(client *host, const char *fault, uint32_t color) {
    kiln_text_desc text = {.anchor = KILN_ANCHOR_BOTTOM_LEFT,
                           .x = HUD_MARGIN,
                           .y = -HUD_MARGIN,
                           .wrap = fmax(kiln_hud_extent(host->hud).width - 4 * HUD_MARGIN, 1),
                           .color = color,
                           .background = COLOR_PANEL};
    return succeeded(kiln_hud_text(host->hud, &text, fault));
}

bool draw_show_panels(client *host, void *state) {
    const performance *live = state;
    kiln_show_info now = kiln_show_describe(live->show);
    kiln_preset_info preset = kiln_preset_describe(now.preset);
    if (host->show_overlay && !draw_status(live, &now))
        return false;
    if (now.error)
        return draw_fault(host, now.error, COLOR_ERROR);
    // A misspelt parameter is only a warning, but whoever is editing wants to know.
    return now.reloads == 0 || preset.warning_count == 0 ||
           draw_fault(host, preset.warnings[0], COLOR_ACCENT);
}
