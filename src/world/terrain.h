/// Terrain generators: pure functions of a description and a position, safe on any thread.
#ifndef KILN_WORLD_TERRAIN_H
#define KILN_WORLD_TERRAIN_H

#include "kiln/terrain.h"
#include "voxel/chunk.h"

/// Enough for a 4 km view from the smallest clipmap.
enum { WORLD_LEVELS = 8 };

typedef struct terrain terrain;

kiln_status terrain_create(const kiln_terrain_desc *desc, terrain **created);
void terrain_destroy(terrain *generator);

/// Generates `count` chunks, from `bottom` upwards, which the caller releases. A chunk is the same however
/// it is asked for, but a tall column shares work. A coarser level is a likeness of level 0, and not an
/// exact reduction of it.
kiln_status terrain_generate(const terrain *generator, chunk_key bottom, int count, chunk *chunks);

void terrain_spawn_point(const terrain *generator, kiln_vec3 *feet, double *yaw);

#endif
