/// Terrain generators: pure functions of a description and a position, safe on any thread.
#ifndef KILN_WORLD_TERRAIN_H
#define KILN_WORLD_TERRAIN_H

#include "kiln/terrain.h"
#include "voxel/chunk.h"

/// Enough for a 4 km view from the smallest clipmap.
enum {
    WORLD_LEVELS = 8
};

/// Rises with any change to the cells that the hills, a heightmap or a height function give.
enum {
    LANDSCAPE_VERSION = 1
};

typedef struct terrain terrain;

/// Checks the desc, and copies what it points to.
kiln_status terrain_create(const kiln_terrain_desc *desc, terrain **created);
void terrain_destroy(terrain *generator);

/// Lets a host's generator use materials past the built-in ones. Call it before generating anything.
void terrain_allow_materials(terrain *generator, int count);

/// Generates `count` chunks, from `bottom` upwards, which the caller releases. A chunk is the same however
/// it is asked for, but a tall column shares work. A coarser level is a likeness of level 0, and not an
/// exact reduction of it.
kiln_status terrain_generate(const terrain *generator, chunk_key bottom, int count, chunk *chunks);

/// Every cell of level 0 is air from this y upwards.
int32_t terrain_ceiling(const terrain *generator);

void terrain_spawn_point(const terrain *generator, kiln_vec3 *feet, double *yaw);

typedef struct terrain_identity {
    char name[KILN_MAX_GENERATOR_NAME + 1]; ///< "hills", "flat", "empty", "heightmap", or the host's.
    uint32_t version;
    uint32_t seed;
} terrain_identity;

terrain_identity terrain_identify(const terrain *generator);

/// All that a save needs to make the same terrain again, the same on any machine. The caller frees `bytes`.
kiln_status terrain_encode(const terrain *generator, uint8_t **bytes, size_t *size);

/// Makes the terrain that was encoded. `offered`, which may be NULL, supplies only the host's generator,
/// where one is needed. Fails with KILN_ERROR_FORMAT for damage or another version of a built-in generator,
/// and with KILN_ERROR_ARGUMENT if the host's is missing or has another name or version.
kiln_status terrain_decode(const uint8_t *bytes, size_t size, const kiln_terrain_desc *offered,
                           terrain **created);

#endif
