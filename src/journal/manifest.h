/// The records that Kiln itself keeps in a save. docs/save-format.md gives their layouts.
#ifndef KILN_JOURNAL_MANIFEST_H
#define KILN_JOURNAL_MANIFEST_H

#include "journal/chunk_codec.h"
#include "journal/records.h"
#include "kiln/save.h"
#include "voxel/materials.h"
#include "world/terrain.h"

#define RECORD_TERRAIN "terrain"
#define RECORD_MATERIALS "materials"
#define RECORD_ALTERED "altered"
/// Begins the names of a game's own records.
#define RECORD_DATA "data/"

enum {
    MATERIAL_RECORD_SIZE = 92
};

kiln_status manifest_put_terrain(record_set *records, const terrain *generator);

/// Makes the save's terrain. `offered` supplies a host's generator.
kiln_status manifest_get_terrain(const record_set *records, const kiln_terrain_desc *offered,
                                 terrain **generator);

kiln_status manifest_put_player(record_set *records, const kiln_player *player);

/// False if there is no player.
bool manifest_get_player(const record_set *records, kiln_player *player);

typedef struct material_record {
    size_t size;
    uint8_t bytes[KILN_MAX_MATERIALS * MATERIAL_RECORD_SIZE];
} material_record;

/// The records of the materials that `map` has seen in use, and of the built-in ones that were altered.
void manifest_encode_materials(const materials *table, const material_map *map, material_record *used,
                               material_record *altered);

/// Whether the records say of the materials what a save would say now.
bool manifest_has_materials(const record_set *records, const materials *table, const material_map *map);

/// Pairs the save's materials with those of the same names in `table`. The save defines any that the table
/// lacks, and alters the built-in ones that nothing has defined yet.
kiln_status manifest_get_materials(const record_set *records, materials *table, material_map *map);

size_t manifest_count_data(const record_set *records);

/// Fills in all that comes from the records.
kiln_status manifest_describe(const record_set *records, kiln_save_info *info);

#endif
