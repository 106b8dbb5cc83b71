#include "world/districts.h"

/// The part of the cache's memory that districts may take.
enum {
    CACHE_SHARE = 16
};

static bool drop(void *context, chunk_node *node) {
    (void)context, (void)node;
    return true;
}

void district_learn(world *cells, kiln_ivec3 chunk_at, int clear_rows) {
    district *known = district_of(cells, chunk_at);
    if (!known) {
        chunk_table_trim(&cells->districts, cells->cache_limit / CACHE_SHARE, drop, NULL);
        known =
            chunk_table_add(&cells->districts, key_at(block_of(chunk_at, DISTRICT_SHIFT), 0), sizeof *known);
    }
    if (!known)
        return;
    if (known->materials_revision != cells->materials->revision)
        memset(known->clear_rows, 0, sizeof known->clear_rows);
    known->materials_revision = cells->materials->revision;
    known->clear_rows[index_in_block(chunk_at)] = (uint8_t)clear_rows;
    known->node.used = true;
}

void district_forget(const world *cells, kiln_ivec3 chunk_at) {
    district *known = district_of(cells, chunk_at);
    if (known)
        known->clear_rows[index_in_block(chunk_at)] = 0;
}
