/// Reading and setting one cell, which scripts do in their innermost loops.
#include "journal/checks.h"
#include "journal/command.h"
#include "world/sites.h"

kiln_status kiln_world_get(kiln_world *self, kiln_ivec3 position, kiln_cell *cell) {
    if (!cell_is_in_range(position))
        return check_position(position);
    site *here;
    TRY(site_at(self->cells, block_of(position, CHUNK_SHIFT), &here));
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
