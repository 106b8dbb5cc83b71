#include "journal/journal.h"

#include "base/status.h"

#include <stdlib.h>

enum {
    DEFAULT_MEMORY = 384 << 20
};

static void free_world(kiln_world *freed) {
    history_abandon(&freed->past, freed->cells);
    world_destroy(freed->cells);
    free(freed);
}

static kiln_status init_world(kiln_world *made, const kiln_world_desc *desc, materials *table,
                              jobs *workers) {
    size_t memory = desc->memory_limit ? desc->memory_limit : DEFAULT_MEMORY;
    made->edit_limit = memory / 2;
    terrain *generator;
    TRY(terrain_create(&desc->terrain, &generator));
    terrain_allow_materials(generator, table->count);
    return world_create(generator, table, workers, memory / 4, &made->cells);
}

kiln_status journal_open(const kiln_world_desc *desc, materials *table, jobs *workers, kiln_world **opened) {
    kiln_world *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY();
    kiln_status status = init_world(made, desc, table, workers);
    if (status == KILN_OK)
        *opened = made;
    else
        free_world(made);
    return status;
}

kiln_status journal_close(kiln_world *closed) {
    free_world(closed);
    return KILN_OK;
}

void kiln_world_spawn_point(const kiln_world *self, kiln_vec3 *feet, double *yaw) {
    terrain_spawn_point(self->cells->generator, feet, yaw);
}

kiln_world_stats kiln_world_get_stats(kiln_world *self) {
    world *cells = self->cells;
    mutex_lock(&cells->views_lock);
    size_t view_bytes = cells->views.bytes;
    mutex_unlock(&cells->views_lock);
    return (kiln_world_stats){.undo_steps = self->past.undo_count,
                              .redo_steps = self->past.redo_count,
                              .edited_chunks = cells->edits.count,
                              .edit_bytes = cells->edits.bytes,
                              .cache_bytes = cells->sites.bytes + view_bytes,
                              .undo_bytes = self->past.bytes};
}
