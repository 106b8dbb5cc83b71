/// The person in the sandbox, who walks or flies.
#ifndef KILN_APP_SANDBOX_PLAYER_H
#define KILN_APP_SANDBOX_PLAYER_H

#include "app/steering.h"
#include "kiln/character.h"
#include "kiln/save.h"

typedef struct player {
    kiln_character body;
    kiln_camera camera;
    bool flying; ///< Passes through everything.
} player;

/// Where the world last had its player, unless the settings say otherwise.
player player_start(const client *host, const kiln_world *world);

bool player_update(client *host, kiln_world *world, player *person, double seconds);

kiln_player player_record(const player *person);

#endif
