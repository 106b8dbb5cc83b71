#include "world/terrain.h"

#include "base/status.h"
#include "world/terrain/landscape.h"
#include "world/terrain/spawn.h"

#include <stdlib.h>

struct terrain {
    kiln_terrain_kind kind;
    land shape;
    props *store;
};

kiln_status terrain_create(const kiln_terrain_desc *desc, terrain **created) {
    if ((unsigned)desc->kind > KILN_TERRAIN_EMPTY)
        return FAIL(KILN_ERROR_ARGUMENT, "terrain kind %d is not a kiln_terrain_kind", (int)desc->kind);
    terrain *generator = malloc(sizeof *generator);
    props *store = calloc(1, sizeof *store);
    if (!generator || !store) {
        free(generator);
        free(store);
        return FAIL_MEMORY();
    }
    *generator = (terrain){desc->kind,
                           {hash_mix(desc->seed + 1), ~desc->without, ONE, 0,
                            desc->tree_density > 0 ? (int32_t)(desc->tree_density * ONE) : ONE},
                           store};
    *created = generator;
    return KILN_OK;
}

void terrain_destroy(terrain *generator) {
    if (!generator)
        return;
    props_release(generator->store);
    free(generator->store);
    free(generator);
}

kiln_status terrain_generate(const terrain *generator, chunk_key bottom, int count, chunk *chunks) {
    for (int i = 0; i < count; i++)
        chunks[i] =
            (chunk){.uniform = generator->kind == KILN_TERRAIN_FLAT && bottom.y < -i ? KILN_STONE : KILN_AIR};
    kiln_status status = KILN_OK;
    if (generator->kind == KILN_TERRAIN_HILLS)
        status = landscape_generate(&generator->shape, generator->store, bottom, count, chunks);
    for (int i = 0; i < count && status != KILN_OK; i++) {
        chunk_release(chunks[i]);
        chunks[i] = (chunk){0};
    }
    return status;
}

void terrain_spawn_point(const terrain *generator, kiln_vec3 *feet, double *yaw) {
    *feet = (kiln_vec3){0};
    *yaw = 0;
    if (generator->kind == KILN_TERRAIN_HILLS)
        spawn_find(&generator->shape, feet, yaw);
}
