/// Reading and setting one cell, which scripts do in their innermost loops.
#include "journal/checks.h"
#include "journal/command.h"
#include "world/sites.h"

static __attribute__((noinline)) kiln_status get_anywhere(kiln_world *self, kiln_ivec3 position,
                                                          kiln_cell *cell) {
    site *here;
    TRY(check_position(position));
    TRY(site_at(self->cells, block_of(position, CHUNK_SHIFT), &here));
    *cell = site_get(here, position);
    return KILN_OK;
}

kiln_status kiln_world_get(kiln_world *self, kiln_ivec3 position, kiln_cell *cell) {
    const site *here =
        cell_is_in_range(position) ? site_if_ready(self->cells, block_of(position, CHUNK_SHIFT)) : NULL;
    if (!here)
        return get_anywhere(self, position, cell);
    *cell = site_get(here, position);
    return KILN_OK;
}

kiln_status kiln_world_set(kiln_world *self, kiln_ivec3 position, kiln_cell cell) {
    if (!cell_is_in_range(position))
        return check_position(position);
    if (!cell_is_valid(cell, self->cells->materials->count))
        return check_cell(cell, self->cells->materials->count);
    return command_set(self, position, cell);
}
