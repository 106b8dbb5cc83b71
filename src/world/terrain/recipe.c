#include "world/terrain/recipe.h"

#include "base/status.h"

#include <stdlib.h>
#include <string.h>

/// The encoding is these 32-bit words, then the generator's name, then a heightmap's 16-bit samples. Every
/// number has its lowest byte first.
enum {
    WORD_LANDSCAPE_VERSION, ///< 0 if the cells do not depend on it.
    WORD_KIND,
    WORD_VERSION,
    WORD_SEED,
    WORD_FEATURES,
    WORD_TREE_DENSITY,
    WORD_HEIGHT_SCALE,
    WORD_WATER_LEVEL,
    WORD_WIDTH,
    WORD_DEPTH,
    WORD_SPACING,
    WORD_LOW,
    WORD_HIGH,
    WORD_REPEAT,
    WORDS,
    NAME_OFFSET = 4 * WORDS,
    SAMPLES_OFFSET = NAME_OFFSET + KILN_MAX_GENERATOR_NAME + 1,
};

/// Chosen for the view that it gives seed 1.
enum {
    SEED_SALT = 6
};

static kiln_status check_option(const char *name, double value, double low, double high) {
    if (value >= low && value <= high)
        return KILN_OK;
    return FAIL(KILN_ERROR_ARGUMENT, "the terrain's %s is %g; it must be from %g to %g", name, value, low,
                high);
}

/// A positive number in fixed point, where 0 means 1.
static int32_t fixed_or_one(double value, int32_t one) {
    return value == 0 ? one : (int32_t)MAX(lround(value * one), 1);
}

static size_t sample_count(const land_map *map) {
    return (size_t)map->width * (size_t)map->depth;
}

static kiln_status copy_map(const kiln_heightmap *from, land_map *map) {
    const double limit = KILN_MAX_TERRAIN_HEIGHT;
    if (!from->samples)
        return FAIL(KILN_ERROR_ARGUMENT, "the terrain's heightmap has no samples; set them, or load a PNG");
    TRY(check_option("heightmap width", from->width, 1, KILN_MAX_HEIGHTMAP_SIDE));
    TRY(check_option("heightmap depth", from->depth, 1, KILN_MAX_HEIGHTMAP_SIDE));
    if (from->metres_per_sample != 0)
        TRY(check_option("metres_per_sample", from->metres_per_sample, 1.0 / KILN_CELLS_PER_METRE, 1024));
    TRY(check_option("heightmap low", from->low, -limit, limit));
    TRY(check_option("heightmap high", from->high, from->low, limit));
    *map = (land_map){.width = from->width,
                      .depth = from->depth,
                      .spacing = fixed_or_one(from->metres_per_sample, METRE),
                      .low = (int32_t)lround(from->low * METRE),
                      .high = (int32_t)lround(from->high * METRE),
                      .repeat = from->repeat};
    if (map->low == 0 && map->high == 0)
        map->high = 64 * METRE;
    map->samples = malloc(sample_count(map) * sizeof *map->samples);
    if (!map->samples)
        return FAIL_MEMORY();
    memcpy(map->samples, from->samples, sample_count(map) * sizeof *map->samples);
    return KILN_OK;
}

static kiln_status check_host(const kiln_generator *host) {
    if (!host->name || !host->name[0] || strlen(host->name) > KILN_MAX_GENERATOR_NAME)
        return FAIL(KILN_ERROR_ARGUMENT, "a terrain generator needs a name of 1 to %d bytes",
                    KILN_MAX_GENERATOR_NAME);
    if (!!host->height + !!host->cell + !!host->chunk != 1)
        return FAIL(KILN_ERROR_ARGUMENT,
                    "terrain generator \"%s\" must set exactly one of height, cell and chunk", host->name);
    if (!position_is_valid(host->spawn))
        return FAIL(KILN_ERROR_ARGUMENT, "the spawn point of terrain generator \"%s\" is outside the world",
                    host->name);
    return KILN_OK;
}

static kiln_status check_desc(const kiln_terrain_desc *desc) {
    const kiln_generator *host = &desc->generator;
    TRY(check_option("kind", (int)desc->kind, 0, KILN_TERRAIN_CUSTOM));
    TRY(check_option("without", desc->without, 0, KILN_TERRAIN_ALL_FEATURES));
    TRY(check_option("tree_density", desc->tree_density, 0, 4));
    TRY(check_option("height_scale", desc->height_scale, 0, 4));
    TRY(check_option("water_level", desc->water_level, -1000, 1000));
    if (desc->heightmap.samples && desc->kind != KILN_TERRAIN_HEIGHTMAP)
        return FAIL(KILN_ERROR_ARGUMENT,
                    "the terrain has a heightmap; set its kind to KILN_TERRAIN_HEIGHTMAP");
    if ((host->height || host->cell || host->chunk) && desc->kind != KILN_TERRAIN_CUSTOM)
        return FAIL(KILN_ERROR_ARGUMENT, "the terrain has a generator; set its kind to KILN_TERRAIN_CUSTOM");
    return desc->kind == KILN_TERRAIN_CUSTOM ? check_host(host) : KILN_OK;
}

bool recipe_is_landscape(const recipe *made) {
    return made->kind == KILN_TERRAIN_HILLS || made->kind == KILN_TERRAIN_HEIGHTMAP || made->host.height;
}

static uint32_t landscape_version(const recipe *made) {
    return recipe_is_landscape(made) ? LANDSCAPE_VERSION : 0;
}

kiln_status recipe_from_desc(const kiln_terrain_desc *desc, recipe *made) {
    static const char *const names[] = {"hills", "flat", "empty", "heightmap"};
    TRY(check_desc(desc));
    bool custom = desc->kind == KILN_TERRAIN_CUSTOM;
    *made = (recipe){.kind = desc->kind,
                     .identity.seed = desc->seed,
                     .shape = {.seed = hash_mix(desc->seed + SEED_SALT),
                               .features = KILN_TERRAIN_ALL_FEATURES & ~desc->without,
                               .tree_density = fixed_or_one(desc->tree_density, ONE),
                               .height_scale = fixed_or_one(desc->height_scale, ONE),
                               .water_level = (int32_t)lround(desc->water_level * METRE)},
                     .host = desc->generator};
    made->host.name = NULL;
    const char *name = custom ? desc->generator.name : names[desc->kind];
    memcpy(made->identity.name, name, strlen(name) + 1);
    made->identity.version = custom ? desc->generator.version : MAX(landscape_version(made), 1);
    return desc->kind == KILN_TERRAIN_HEIGHTMAP ? copy_map(&desc->heightmap, &made->shape.map) : KILN_OK;
}

void recipe_release(recipe *made) {
    free(made->shape.map.samples);
}

static void put_number(uint8_t *bytes, int count, uint32_t value) {
    for (int i = 0; i < count; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
}

static uint32_t get_number(const uint8_t *bytes, int count) {
    uint32_t value = 0;
    for (int i = 0; i < count; i++)
        value |= (uint32_t)bytes[i] << 8 * i;
    return value;
}

kiln_status recipe_encode(const recipe *from, uint8_t **bytes, size_t *size) {
    const land *shape = &from->shape;
    const int64_t words[WORDS] = {
        [WORD_LANDSCAPE_VERSION] = landscape_version(from),
        [WORD_KIND] = from->kind,
        [WORD_VERSION] = from->identity.version,
        [WORD_SEED] = from->identity.seed,
        [WORD_FEATURES] = shape->features,
        [WORD_TREE_DENSITY] = shape->tree_density,
        [WORD_HEIGHT_SCALE] = shape->height_scale,
        [WORD_WATER_LEVEL] = shape->water_level,
        [WORD_WIDTH] = shape->map.width,
        [WORD_DEPTH] = shape->map.depth,
        [WORD_SPACING] = shape->map.spacing,
        [WORD_LOW] = shape->map.low,
        [WORD_HIGH] = shape->map.high,
        [WORD_REPEAT] = shape->map.repeat,
    };
    *size = SAMPLES_OFFSET + 2 * sample_count(&shape->map);
    *bytes = calloc(*size, 1);
    if (!*bytes)
        return FAIL_MEMORY();
    for (size_t i = 0; i < WORDS; i++)
        put_number(*bytes + 4 * i, 4, (uint32_t)words[i]);
    memcpy(*bytes + NAME_OFFSET, from->identity.name, strlen(from->identity.name) + 1);
    for (size_t i = 0; i < sample_count(&shape->map); i++)
        put_number(*bytes + SAMPLES_OFFSET + 2 * i, 2, shape->map.samples[i]);
    return KILN_OK;
}

static kiln_status damaged(void) {
    return FAIL(KILN_ERROR_FORMAT, "the description of the terrain is damaged");
}

static double get_real(const uint32_t words[WORDS], int index, int32_t one) {
    return (double)(int32_t)words[index] / one;
}

static kiln_status find_host(const char *name, uint32_t version, const kiln_terrain_desc *offered,
                             kiln_generator *host) {
    if (!offered || offered->kind != KILN_TERRAIN_CUSTOM)
        return FAIL(KILN_ERROR_ARGUMENT,
                    "the terrain comes from generator \"%s\", version %u; open it with the program that has "
                    "that generator",
                    name, version);
    *host = offered->generator;
    TRY(check_host(host));
    if (strcmp(host->name, name) != 0 || host->version != version)
        return FAIL(KILN_ERROR_ARGUMENT,
                    "the terrain comes from generator \"%s\", version %u, and not from \"%s\", version %u; "
                    "supply the one that made it",
                    name, version, host->name, host->version);
    return KILN_OK;
}

static kiln_terrain_desc desc_of_words(const uint32_t words[WORDS]) {
    return (kiln_terrain_desc){.kind = (kiln_terrain_kind)words[WORD_KIND],
                               .seed = words[WORD_SEED],
                               .without = KILN_TERRAIN_ALL_FEATURES ^ words[WORD_FEATURES],
                               .tree_density = get_real(words, WORD_TREE_DENSITY, ONE),
                               .height_scale = get_real(words, WORD_HEIGHT_SCALE, ONE),
                               .water_level = get_real(words, WORD_WATER_LEVEL, METRE),
                               .heightmap = {.width = (int)words[WORD_WIDTH],
                                             .depth = (int)words[WORD_DEPTH],
                                             .metres_per_sample = get_real(words, WORD_SPACING, METRE),
                                             .low = get_real(words, WORD_LOW, METRE),
                                             .high = get_real(words, WORD_HIGH, METRE),
                                             .repeat = words[WORD_REPEAT] != 0}};
}

/// Goes through a desc, so that a save is held to the same checks.
static kiln_status decode_desc(kiln_terrain_desc desc, const uint8_t *sample_bytes, size_t count,
                               recipe *made) {
    uint16_t *samples = count ? malloc(count * sizeof *samples) : NULL;
    if (count && !samples)
        return FAIL_MEMORY();
    for (size_t i = 0; i < count; i++)
        samples[i] = (uint16_t)get_number(sample_bytes + 2 * i, 2);
    desc.heightmap.samples = samples;
    kiln_status status = recipe_from_desc(&desc, made);
    free(samples);
    return status == KILN_ERROR_ARGUMENT ? damaged() : status;
}

kiln_status recipe_decode(const uint8_t *bytes, size_t size, const kiln_terrain_desc *offered, recipe *made) {
    if (size < SAMPLES_OFFSET || bytes[SAMPLES_OFFSET - 1] != 0)
        return damaged();
    uint32_t words[WORDS];
    for (size_t i = 0; i < WORDS; i++)
        words[i] = get_number(bytes + 4 * i, 4);
    if (words[WORD_LANDSCAPE_VERSION] != 0 && words[WORD_LANDSCAPE_VERSION] != LANDSCAPE_VERSION)
        return FAIL(KILN_ERROR_FORMAT,
                    "the terrain is of version %u, and this Kiln makes version %d; open it with the Kiln "
                    "that made it",
                    words[WORD_LANDSCAPE_VERSION], LANDSCAPE_VERSION);
    size_t count = (size - SAMPLES_OFFSET) / 2;
    if ((size - SAMPLES_OFFSET) % 2 != 0 || count != (uint64_t)words[WORD_WIDTH] * words[WORD_DEPTH])
        return damaged();
    kiln_terrain_desc desc = desc_of_words(words);
    if (desc.kind == KILN_TERRAIN_CUSTOM)
        TRY(find_host((const char *)bytes + NAME_OFFSET, words[WORD_VERSION], offered, &desc.generator));
    return decode_desc(desc, bytes + SAMPLES_OFFSET, count, made);
}
