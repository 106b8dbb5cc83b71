/// What rays have learnt of the chunks that they crossed, packed so that the next ray can pass over them
/// without visiting their sites.
#ifndef KILN_WORLD_DISTRICTS_H
#define KILN_WORLD_DISTRICTS_H

#include "world/world.h"

enum {
    DISTRICT_SHIFT = 3,
    DISTRICT_CHUNKS = 512
};

/// 8³ chunks.
typedef struct district {
    chunk_node node;
    uint32_t materials_revision;
    /// For each chunk, the rows of cells at its top in which nothing blocks; 0 if that is not known.
    uint8_t clear_rows[DISTRICT_CHUNKS];
} district;

static inline district *district_of(const world *cells, kiln_ivec3 chunk_at) {
    return chunk_table_find(&cells->districts, key_at(block_of(chunk_at, DISTRICT_SHIFT), 0));
}

/// Only for a chunk whose edit is not in memory, since one that is can change without notice.
void district_learn(world *cells, kiln_ivec3 chunk_at, int clear_rows);

void district_forget(const world *cells, kiln_ivec3 chunk_at);

#endif
