#ifndef KILN_VOXEL_MODEL_H
#define KILN_VOXEL_MODEL_H

#include "kiln/model.h"
#include "voxel/chunk.h"

/// One frame of a model: a dense array of chunks.
typedef struct model_grid {
    kiln_ivec3 offset; ///< Where the grid's cell 0 lies among the model's cells; 0 for the first frame.
    kiln_ivec3 size;   ///< In cells; 0 for a frame with nothing in it.
    kiln_ivec3 chunks; ///< The size in chunks, rounded up.
    chunk *cells;      ///< x fastest, then y, then z.
} model_grid;

kiln_model *model_retain(kiln_model *model);

/// A frame below the model's count, which is built on first use and lives as long as the model.
kiln_status model_frame(kiln_model *model, int frame, const model_grid **grid);

#endif
