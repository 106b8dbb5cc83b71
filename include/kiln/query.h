/// Questions about a world's cells. Each generates terrain as needed, so it may block, and none depends on
/// what has been drawn. Solids and powders block; foliage, liquids and gases do not.
#ifndef KILN_QUERY_H
#define KILN_QUERY_H

#include "kiln/world.h"

/// In metres: the longest sweep, and how far across the terrain a ray goes before it counts as a miss.
enum {
    KILN_QUERY_REACH = 4096
};

/// A box in metres. Touching a cell is not overlapping it.
typedef struct kiln_aabb {
    kiln_vec3 min, max;
} kiln_aabb;

typedef struct kiln_hit {
    bool found; ///< The rest is zero if not.
    kiln_ivec3 cell;
    kiln_ivec3 normal;  ///< Of the face that was met; zero for a start inside the cell.
    kiln_vec3 position; ///< Where the ray, or the lowest corner of the swept box, stopped.
    double distance;    ///< How far it went.
    kiln_cell value;    ///< What the cell holds.
} kiln_hit;

/// Finds the first cell that blocks a ray. `direction` need not be normalised, and `max_distance` may be
/// infinite. No ray passes between cells that share an edge.
KILN_API kiln_status kiln_world_raycast(kiln_world *world, kiln_vec3 origin, kiln_vec3 direction,
                                        double max_distance, kiln_hit *hit);

/// Whether a cell that blocks overlaps `box`.
KILN_API kiln_status kiln_world_overlaps(kiln_world *world, kiln_aabb box, bool *overlaps);

/// Finds the first cell that blocks `box` as it moves by `motion`.
KILN_API kiln_status kiln_world_sweep(kiln_world *world, kiln_aabb box, kiln_vec3 motion, kiln_hit *hit);

/// Counts the cells of one material, painted or not.
KILN_API kiln_status kiln_world_count(kiln_world *world, kiln_box box, kiln_material material,
                                      uint64_t *count);

/// A hash of the terrain's description and of every cell that differs from the terrain. It depends neither
/// on the order of the edits nor on how the engine numbers its materials.
KILN_API kiln_status kiln_world_hash(kiln_world *world, uint64_t *hash);

#endif
