#include "world/terrain.h"

#include "base/status.h"
#include "world/terrain/host.h"
#include "world/terrain/landscape.h"
#include "world/terrain/spawn.h"

#include <stdlib.h>

struct terrain {
    recipe source;
    int materials;
    props *store;
};

/// Takes over the recipe, even if it fails.
static kiln_status create_from(recipe *source, terrain **created) {
    terrain *generator = malloc(sizeof *generator);
    props *store = calloc(1, sizeof *store);
    if (!generator || !store) {
        free(generator);
        free(store);
        recipe_release(source);
        return FAIL_MEMORY();
    }
    *generator = (terrain){*source, KILN_BUILTIN_MATERIALS, store};
    *created = generator;
    return KILN_OK;
}

kiln_status terrain_create(const kiln_terrain_desc *desc, terrain **created) {
    recipe source;
    TRY(recipe_from_desc(desc, &source));
    return create_from(&source, created);
}

void terrain_destroy(terrain *generator) {
    if (!generator)
        return;
    recipe_release(&generator->source);
    props_release(generator->store);
    free(generator->store);
    free(generator);
}

void terrain_allow_materials(terrain *generator, int count) {
    generator->materials = count;
}

static land land_of(const recipe *source, bool *host_failed) {
    land shape = source->shape;
    shape.host = source->host.height ? &source->host : NULL;
    shape.host_failed = host_failed;
    return shape;
}

static kiln_status generate_landscape(const terrain *generator, chunk_key bottom, int count, chunk *chunks) {
    bool host_failed = false;
    land shape = land_of(&generator->source, &host_failed);
    TRY(landscape_generate(&shape, generator->store, bottom, count, chunks));
    if (!host_failed)
        return KILN_OK;
    double metres = (double)(CHUNK_SIDE << bottom.level) / KILN_CELLS_PER_METRE;
    return FAIL(KILN_ERROR_ARGUMENT,
                "terrain generator \"%s\" gave a height near x = %.0f m, z = %.0f m that is not a number "
                "from %d to %d",
                generator->source.identity.name, bottom.x * metres, bottom.z * metres,
                -KILN_MAX_TERRAIN_HEIGHT, KILN_MAX_TERRAIN_HEIGHT);
}

kiln_status terrain_generate(const terrain *generator, chunk_key bottom, int count, chunk *chunks) {
    const recipe *source = &generator->source;
    for (int i = 0; i < count; i++)
        chunks[i] =
            (chunk){.uniform = source->kind == KILN_TERRAIN_FLAT && bottom.y < -i ? KILN_STONE : KILN_AIR};
    kiln_status status = KILN_OK;
    if (recipe_is_landscape(source))
        status = generate_landscape(generator, bottom, count, chunks);
    else if (source->kind == KILN_TERRAIN_CUSTOM)
        status = host_generate(source, generator->materials, bottom, count, chunks);
    for (int i = 0; i < count && status != KILN_OK; i++) {
        chunk_release(chunks[i]);
        chunks[i] = (chunk){0};
    }
    return status;
}

void terrain_spawn_point(const terrain *generator, kiln_vec3 *feet, double *yaw) {
    const recipe *source = &generator->source;
    *feet = source->kind == KILN_TERRAIN_CUSTOM ? source->host.spawn : (kiln_vec3){0};
    *yaw = 0;
    if (recipe_is_landscape(source)) {
        bool host_failed = false;
        land shape = land_of(source, &host_failed);
        spawn_find(&shape, feet, yaw);
    }
}

terrain_identity terrain_identify(const terrain *generator) {
    return generator->source.identity;
}

kiln_status terrain_encode(const terrain *generator, uint8_t **bytes, size_t *size) {
    return recipe_encode(&generator->source, bytes, size);
}

kiln_status terrain_decode(const uint8_t *bytes, size_t size, const kiln_terrain_desc *offered,
                           terrain **created) {
    recipe source;
    TRY(recipe_decode(bytes, size, offered, &source));
    return create_from(&source, created);
}

int32_t terrain_ceiling(const terrain *generator) {
    const int32_t tallest_tree = 100;
    const recipe *source = &generator->source;
    if (recipe_is_landscape(source))
        return (KILN_MAX_TERRAIN_HEIGHT + tallest_tree) * KILN_CELLS_PER_METRE;
    if (source->kind == KILN_TERRAIN_CUSTOM)
        return KILN_CELL_LIMIT + 1;
    return source->kind == KILN_TERRAIN_FLAT ? 0 : -KILN_CELL_LIMIT;
}
