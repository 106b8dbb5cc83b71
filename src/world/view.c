#include "world/view.h"

#include "base/status.h"
#include "world/compose.h"
#include "world/edits.h"

/// A chunk as it was last composed, so that the next change costs only the bricks that it touched.
typedef struct composition {
    chunk terrain, edits, composed;
} composition;

typedef struct cached_view {
    chunk_node node;
    composition last;
} cached_view;

static composition composition_retain(composition parts) {
    return (composition){chunk_retain(parts.terrain), chunk_retain(parts.edits),
                         chunk_retain(parts.composed)};
}

static void composition_release(composition parts) {
    chunk_release(parts.terrain);
    chunk_release(parts.edits);
    chunk_release(parts.composed);
}

bool view_drop(void *context, chunk_node *node) {
    (void)context;
    composition_release(((cached_view *)node)->last);
    return true;
}

static void note_viewed(world *viewed, chunk_key bottom, int count) {
    mutex_lock(&viewed->lock);
    box_include(&viewed->viewed[bottom.level], key_block(bottom));
    box_include(&viewed->viewed[bottom.level], (kiln_ivec3){bottom.x, bottom.y + count - 1, bottom.z});
    mutex_unlock(&viewed->lock);
}

static kiln_status overlay_edits(world *viewed, chunk_key key, chunk *cells) {
    chunk edits, terrain_cells = *cells;
    TRY(edits_read(viewed, key, &edits));
    kiln_status status = chunk_compose(edits, terrain_cells, cells);
    chunk_release(edits);
    chunk_release(terrain_cells);
    return status;
}

kiln_status world_view_column(world *viewed, chunk_key bottom, int count, chunk *chunks) {
    note_viewed(viewed, bottom, count);
    TRY(terrain_generate(viewed->generator, bottom, count, chunks));
    kiln_status status = KILN_OK;
    for (int i = 0; i < count && status == KILN_OK; i++)
        status =
            overlay_edits(viewed, (chunk_key){bottom.x, bottom.y + i, bottom.z, bottom.level}, &chunks[i]);
    for (int i = 0; i < count && status != KILN_OK; i++) {
        chunk_release(chunks[i]);
        chunks[i] = (chunk){0};
    }
    return status;
}

static kiln_status recall(world *viewed, chunk_key key, composition *parts) {
    mutex_lock(&viewed->views_lock);
    const cached_view *cached = chunk_table_find(&viewed->views, key);
    if (cached)
        *parts = composition_retain(cached->last);
    mutex_unlock(&viewed->views_lock);
    if (cached)
        return KILN_OK;
    chunk generated;
    TRY(world_generate(viewed, key, &generated));
    *parts = (composition){generated, {.uniform = CELL_KEEP}, chunk_retain(generated)};
    return KILN_OK;
}

/// Takes over `parts`. Without the memory for it, they are only not cached.
static void remember(world *viewed, chunk_key key, composition parts) {
    size_t bytes = sizeof(cached_view) + chunk_bytes(parts.terrain) + 2 * chunk_bytes(parts.edits);
    composition unwanted = parts;
    mutex_lock(&viewed->views_lock);
    cached_view *cached = chunk_table_find(&viewed->views, key);
    if (!cached)
        cached = chunk_table_add(&viewed->views, key, sizeof *cached);
    if (cached) {
        unwanted = cached->last;
        cached->last = parts;
        cached->node.used = true;
        chunk_table_weigh(&viewed->views, &cached->node, bytes);
        chunk_table_trim(&viewed->views, viewed->cache_limit, view_drop, NULL);
    }
    mutex_unlock(&viewed->views_lock);
    composition_release(unwanted);
}

kiln_status world_view_chunk(world *viewed, chunk_key key, chunk *cells) {
    note_viewed(viewed, key, 1);
    composition parts;
    TRY(recall(viewed, key, &parts));
    chunk edits;
    kiln_status status = edits_read(viewed, key, &edits);
    if (status == KILN_OK) {
        status = chunk_recompose(edits, parts.edits, parts.terrain, &parts.composed);
        chunk_release(parts.edits);
        parts.edits = edits;
    }
    if (status != KILN_OK) {
        composition_release(parts);
        return status;
    }
    *cells = chunk_retain(parts.composed);
    remember(viewed, key, parts);
    return KILN_OK;
}

static bool take_change(void *context, chunk_node *node) {
    key_list *taken = context;
    taken->items[taken->count++] = node->key;
    return true;
}

kiln_status world_take_changes(world *viewed, const chunk_key **keys, size_t *count) {
    TRY(edits_settle(viewed));
    TRY(ARRAY_RESERVE(viewed->taken, viewed->changes.count));
    viewed->taken.count = 0;
    chunk_table_trim(&viewed->changes, 0, take_change, &viewed->taken);
    *keys = viewed->taken.items;
    *count = viewed->taken.count;
    return KILN_OK;
}
