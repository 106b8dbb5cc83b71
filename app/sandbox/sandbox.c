#include "app/file_kinds.h"
#include "app/sandbox/builder.h"

typedef struct sandbox {
    kiln_world *world;
    player person;
    builder tools;
} sandbox;

static bool open_sandbox(client *host, void *state, const char *path) {
    (void)path;
    sandbox *game = state;
    const settings *set = &host->settings;
    kiln_world_desc desc = {.terrain = {.kind = (kiln_terrain_kind)set->terrain, .seed = set->seed}};
    CHECK(kiln_world_open(host->engine, &desc, &game->world));
    game->person = player_start(host, game->world);
    game->tools = builder_start();
    host->wants_mouse = true;
    return true;
}

static bool update_sandbox(client *host, void *state, double seconds) {
    sandbox *game = state;
    return player_update(host, game->world, &game->person, seconds) &&
           builder_update(host, game->world, &game->person, &game->tools, seconds);
}

static bool draw_sandbox_hud(client *host, void *state) {
    return draw_hotbar(host, &((const sandbox *)state)->tools);
}

static bool close_sandbox(client *host, void *state) {
    (void)host;
    const sandbox *game = state;
    return !game->world || succeeded(kiln_world_close(game->world));
}

const mode sandbox_mode = {.state_size = sizeof(sandbox),
                           .controls = CONTROLS_PLAYER | CONTROLS_BUILDER | CONTROLS_VIEW,
                           .open = open_sandbox,
                           .update = update_sandbox,
                           .hud = draw_sandbox_hud,
                           .close = close_sandbox};
