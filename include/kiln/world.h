/// Endless voxel worlds. Nothing here needs a GPU.
#ifndef KILN_WORLD_H
#define KILN_WORLD_H

#include "kiln/model.h"
#include "kiln/terrain.h"

typedef struct kiln_world kiln_world;

typedef struct kiln_world_desc {
    kiln_terrain_desc terrain;
} kiln_world_desc;

/// `desc` may be NULL. The newest open world is the one drawn.
KILN_API kiln_status kiln_world_open(kiln_engine *engine, const kiln_world_desc *desc, kiln_world **world);

KILN_API kiln_status kiln_world_close(kiln_world *world);

/// A pleasant place to start: where the feet go, on dry ground, and the yaw of a good view.
KILN_API void kiln_world_spawn_point(const kiln_world *world, kiln_vec3 *feet, double *yaw);

/// Generates terrain as needed, so it may block.
KILN_API kiln_status kiln_world_get(kiln_world *world, kiln_ivec3 position, kiln_cell *cell);

/// Copies the cells of `box` into `cells`: x fastest, then y, then z.
KILN_API kiln_status kiln_world_read(kiln_world *world, kiln_box box, kiln_cell *cells, size_t capacity);

KILN_API kiln_status kiln_world_set(kiln_world *world, kiln_ivec3 position, kiln_cell cell);
KILN_API kiln_status kiln_world_fill(kiln_world *world, kiln_box box, kiln_cell cell);

/// Sets each cell whose centre is within `radius` of `centre`.
KILN_API kiln_status kiln_world_fill_sphere(kiln_world *world, kiln_vec3 centre, double radius,
                                            kiln_cell cell);

/// The reverse of kiln_world_read().
KILN_API kiln_status kiln_world_write(kiln_world *world, kiln_box box, const kiln_cell *cells, size_t count);

typedef struct kiln_place_desc {
    kiln_ivec3 at; ///< The cell of the model's lowest corner.
} kiln_place_desc;

/// Copies a model's cells into the world, leaving the world as it is where the model has air.
KILN_API kiln_status kiln_world_place(kiln_world *world, const kiln_model *model, const kiln_place_desc *desc);

#endif
