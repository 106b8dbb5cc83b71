/// Finds a good place to start.
#ifndef KILN_TERRAIN_SPAWN_H
#define KILN_TERRAIN_SPAWN_H

#include "world/terrain/land.h"

void spawn_find(const land *shape, kiln_vec3 *feet, double *yaw);

#endif
