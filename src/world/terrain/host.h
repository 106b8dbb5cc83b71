/// Chunks from a host's `cell` or `chunk` function.
#ifndef KILN_TERRAIN_HOST_H
#define KILN_TERRAIN_HOST_H

#include "world/terrain/recipe.h"

/// As terrain_generate(), into chunks that are air. The caller releases them even after a failure. Cells
/// must be of the first `materials` materials.
kiln_status host_generate(const recipe *source, int materials, chunk_key bottom, int count, chunk *chunks);

#endif
