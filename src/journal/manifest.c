#include "journal/manifest.h"

#include "base/status.h"

#include <stdlib.h>
#include <string.h>

#define RECORD_GENERATOR "generator"
#define RECORD_PLAYER "player"

// These are the layouts on disk, which stay as they are when the public structs change.

typedef struct saved_generator {
    char name[64];
    uint32_t version, seed;
} saved_generator;

typedef struct saved_player {
    double x, y, z, yaw, pitch;
    uint64_t flags;
} saved_player;

enum {
    PLAYER_FLYING = 1
};

typedef struct saved_material {
    char name[32];
    uint32_t number, phase;
    kiln_color color, color2;
    float variation, roughness, metalness, emission, transparency, density, ignites;
} saved_material;

_Static_assert(sizeof(saved_material) == MATERIAL_RECORD_SIZE, "a material has no padding");

static kiln_status damaged(const char *name) {
    return FAIL(KILN_ERROR_FORMAT,
                "the save is damaged: its record \"%s\" is missing or malformed; restore a backup", name);
}

/// False unless the record is there and of this size.
static bool get_fixed(const record_set *records, const char *name, void *value, size_t size) {
    const record *found = records_find(records, name);
    if (!found || found->size != size)
        return false;
    memcpy(value, found->bytes, size);
    return true;
}

kiln_status manifest_put_terrain(record_set *records, const terrain *generator) {
    terrain_identity identity = terrain_identify(generator);
    saved_generator saved = {.version = identity.version, .seed = identity.seed};
    memcpy(saved.name, identity.name, strlen(identity.name));
    TRY(records_put(records, RECORD_GENERATOR, &saved, sizeof saved));
    uint8_t *bytes;
    size_t size;
    TRY(terrain_encode(generator, &bytes, &size));
    kiln_status status = records_put(records, RECORD_TERRAIN, bytes, size);
    free(bytes);
    return status;
}

kiln_status manifest_get_terrain(const record_set *records, const kiln_terrain_desc *offered,
                                 terrain **generator) {
    const record *found = records_find(records, RECORD_TERRAIN);
    return found ? terrain_decode(found->bytes, found->size, offered, generator) : damaged(RECORD_TERRAIN);
}

kiln_status manifest_put_player(record_set *records, const kiln_player *player) {
    saved_player saved = {player->feet.x, player->feet.y, player->feet.z,
                          player->yaw,    player->pitch,  player->flying ? PLAYER_FLYING : 0};
    return records_put(records, RECORD_PLAYER, &saved, sizeof saved);
}

bool manifest_get_player(const record_set *records, kiln_player *player) {
    saved_player saved;
    if (!get_fixed(records, RECORD_PLAYER, &saved, sizeof saved))
        return false;
    *player = (kiln_player){{saved.x, saved.y, saved.z}, saved.yaw, saved.pitch, saved.flags & PLAYER_FLYING};
    return true;
}

/// Copies what kiln_material_desc and saved_material have in common, in either direction.
#define COPY_LOOKS(from) \
    .color = (from).color, .color2 = (from).color2, .variation = (from).variation, \
    .roughness = (from).roughness, .metalness = (from).metalness, .emission = (from).emission, \
    .transparency = (from).transparency, .density = (from).density, .ignites = (from).ignites

static void append_material(material_record *list, uint32_t number, const kiln_material_desc *desc) {
    saved_material saved = {.number = number, .phase = desc->phase, COPY_LOOKS(*desc)};
    memcpy(saved.name, desc->name, strlen(desc->name));
    memcpy(list->bytes + list->size, &saved, sizeof saved);
    list->size += sizeof saved;
}

void manifest_encode_materials(const materials *table, const material_map *map, material_record *used,
                               material_record *altered) {
    used->size = altered->size = 0;
    for (uint32_t number = 1; number < KILN_MAX_MATERIALS; number++)
        if (map->used[number])
            append_material(used, number, &table->entries[map->to_engine[number]]);
    for (int builtin = 1; builtin < KILN_BUILTIN_MATERIALS; builtin++)
        if (materials_is_altered(table, (kiln_material)builtin))
            append_material(altered, 0, &table->entries[builtin]);
}

static bool record_holds(const record *found, const material_record *list) {
    return found ? found->size == list->size && memcmp(found->bytes, list->bytes, list->size) == 0
                 : list->size == 0;
}

bool manifest_has_materials(const record_set *records, const materials *table, const material_map *map) {
    material_record used, altered;
    manifest_encode_materials(table, map, &used, &altered);
    return record_holds(records_find(records, RECORD_MATERIALS), &used) &&
           record_holds(records_find(records, RECORD_ALTERED), &altered);
}

/// Finds the table's material for the entry at `offset`, which defines it if the table has no say of its own.
static kiln_status adopt_material(const record *list, size_t offset, materials *table, uint32_t *number,
                                  kiln_material *material) {
    saved_material saved;
    if (list->size - offset < sizeof saved)
        return damaged(list->name);
    memcpy(&saved, list->bytes + offset, sizeof saved);
    if (!memchr(saved.name, 0, sizeof saved.name))
        return damaged(list->name);
    int known = materials_index(table, saved.name);
    *number = saved.number;
    *material = (kiln_material)known;
    if (known >= 0 && (table->defined[known] || strcmp(list->name, RECORD_ALTERED) != 0))
        return KILN_OK;
    kiln_material_desc desc = {.phase = (kiln_phase)saved.phase, COPY_LOOKS(saved)};
    memcpy(desc.name, saved.name, sizeof saved.name);
    kiln_status status = materials_define(table, &desc, material);
    return status == KILN_ERROR_ARGUMENT ? damaged(list->name) : status;
}

kiln_status manifest_get_materials(const record_set *records, materials *table, material_map *map) {
    const record *used = records_find(records, RECORD_MATERIALS),
                 *altered = records_find(records, RECORD_ALTERED);
    if (!used)
        return damaged(RECORD_MATERIALS);
    uint32_t number;
    kiln_material material;
    for (size_t offset = 0; altered && offset < altered->size; offset += sizeof(saved_material))
        TRY(adopt_material(altered, offset, table, &number, &material));
    bool paired[256] = {[KILN_AIR] = true};
    for (size_t offset = 0; offset < used->size; offset += sizeof(saved_material)) {
        TRY(adopt_material(used, offset, table, &number, &material));
        if (number == KILN_AIR || number >= KILN_MAX_MATERIALS || map->used[number] || paired[material])
            return damaged(RECORD_MATERIALS);
        paired[material] = true;
        map->used[number] = true;
        map->to_engine[number] = material;
    }
    return KILN_OK;
}

size_t manifest_count_data(const record_set *records) {
    // '0' is the character after '/'.
    return records_seek(records, "data0") - records_seek(records, RECORD_DATA);
}

kiln_status manifest_describe(const record_set *records, kiln_save_info *info) {
    saved_generator saved;
    const record *all_materials = records_find(records, RECORD_MATERIALS);
    if (!get_fixed(records, RECORD_GENERATOR, &saved, sizeof saved))
        return damaged(RECORD_GENERATOR);
    if (!all_materials)
        return damaged(RECORD_MATERIALS);
    memcpy(info->generator, saved.name, sizeof saved.name - 1);
    info->generator_version = saved.version;
    info->seed = saved.seed;
    info->materials = (int)(all_materials->size / sizeof(saved_material));
    info->data_keys = manifest_count_data(records);
    info->has_player = manifest_get_player(records, &info->player);
    return KILN_OK;
}
