/// Voxel models: read-only blocks of cells, to draw on an entity or place in a world.
#ifndef KILN_MODEL_H
#define KILN_MODEL_H

#include "kiln/material.h"

/// Counted: whatever uses a model keeps it alive. Needs no engine.
typedef struct kiln_model kiln_model;

enum { KILN_MAX_MODEL_SIDE = 4032 };

/// Reads a MagicaVoxel `.vox` file, whose (x, y, z) becomes (x, z, -y).
KILN_API kiln_status kiln_model_load(const char *path, kiln_model **model);

/// Copies `size.x × size.y × size.z` cells: x fastest, then y, then z.
KILN_API kiln_status kiln_model_create(kiln_ivec3 size, const kiln_cell *cells, kiln_model **model);

/// Gives up the caller's reference.
KILN_API void kiln_model_release(kiln_model *model);

typedef struct kiln_model_info {
    kiln_ivec3 size; ///< Of the first frame, whose cells run from 0 to `size`.
    uint64_t voxels; ///< Cells of the first frame that are not air.
    int frames;
} kiln_model_info;

KILN_API kiln_model_info kiln_model_describe(const kiln_model *model);

/// A cell of the first frame; air outside it.
KILN_API kiln_cell kiln_model_get(const kiln_model *model, kiln_ivec3 cell);

#endif
