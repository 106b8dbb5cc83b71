/// Saving a world that was opened with a `save` file. A save is one transaction, of the cells, their
/// materials, the player and the game's own data: however the program ends, the file opens as of the last
/// save that completed.
#ifndef KILN_SAVE_H
#define KILN_SAVE_H

#include "kiln/world.h"

enum {
    KILN_SAVE_VERSION = 1,
    KILN_MAX_DATA_KEYS = 1 << 16,
    KILN_MAX_DATA_KEY = 255, ///< In bytes.

    KILN_MAX_DATA_SIZE = 64 << 20
};

/// Durable once it returns. A failure leaves the file as it was, and the changes in memory to save again.
/// Does nothing for a world with no save, or a read-only one.
KILN_API kiln_status kiln_world_save(kiln_world *world);

/// Starts to save the world as it is now on another thread, unless it is being written or has not changed.
/// Never waits for the disk. Returns the failure, if any, of the autosave before. Call it every few seconds.
KILN_API kiln_status kiln_world_autosave(kiln_world *world);

typedef struct kiln_player {
    kiln_vec3 feet;
    double yaw, pitch;
    bool flying;
} kiln_player;

KILN_API kiln_status kiln_world_set_player(kiln_world *world, const kiln_player *player);

/// Gives the player as last set or saved. If there is none, gives one at the spawn point and returns false.
KILN_API bool kiln_world_get_player(const kiln_world *world, kiln_player *player);

/// Keeps a copy of a game's own bytes under a key. NULL `bytes` removes the key.
KILN_API kiln_status kiln_world_set_data(kiln_world *world, const char *key, const void *bytes, size_t size);

/// NULL if there is no such key. The bytes are followed by a NUL, and last until the key is next set.
KILN_API const void *kiln_world_get_data(const kiln_world *world, const char *key, size_t *size);

/// The keys in byte order, from 0; NULL past the last.
KILN_API const char *kiln_world_data_key(const kiln_world *world, size_t index);

typedef struct kiln_save_info {
    int version;
    char generator[64]; ///< The terrain's name, such as "hills".
    uint32_t generator_version;
    uint32_t seed;
    uint64_t chunks; ///< Changed blocks of 64³ cells.
    kiln_box bounds; ///< Around those blocks.
    int materials;
    size_t data_keys;
    bool has_player;
    kiln_player player;
    uint64_t bytes;
} kiln_save_info;

/// Checks a save and says what it holds. Needs no engine, and works while a world has the file open.
KILN_API kiln_status kiln_save_describe(const char *path, kiln_save_info *info);

#endif
