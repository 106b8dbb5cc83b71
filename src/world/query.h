/// The queries of kiln/query.h and kiln/world.h, for arguments that have been checked.
#ifndef KILN_WORLD_QUERY_H
#define KILN_WORLD_QUERY_H

#include "kiln/query.h"
#include "world/world.h"

kiln_status world_read(world *cells, kiln_box box, kiln_cell *buffer);
kiln_status world_count(world *cells, kiln_box box, kiln_material material, uint64_t *count);

/// Fills in `found`, `cell` and `value` for some cell of the box that blocks.
kiln_status world_find_blocking(world *cells, kiln_box box, kiln_hit *hit);

/// The cells that a box in metres overlaps; at least one.
kiln_box aabb_cells(kiln_aabb box);

/// `direction` is of unit length.
kiln_status world_raycast(world *cells, kiln_vec3 origin, kiln_vec3 direction, double max_distance,
                          kiln_hit *hit);

kiln_status world_sweep(world *cells, kiln_aabb box, kiln_vec3 motion, kiln_hit *hit);

kiln_status world_hash(world *cells, uint64_t *hash);

#endif
