/// Puts ground, props and cover together into chunks.
#ifndef KILN_TERRAIN_LANDSCAPE_H
#define KILN_TERRAIN_LANDSCAPE_H

#include "world/terrain/land.h"
#include "world/terrain/props.h"

/// As terrain_generate(), into chunks that are air. The caller releases them even after a failure.
kiln_status landscape_generate(const land *shape, props *store, chunk_key bottom, int count, chunk *chunks);

#endif
