/// Moves cells between models and worlds.
#ifndef KILN_WORLD_PLACING_H
#define KILN_WORLD_PLACING_H

#include "kiln/world.h"
#include "voxel/model.h"
#include "world/paint.h"
#include "world/world.h"

/// A model's first frame, turned and set down.
typedef struct placed_model {
    cell_source source;
    const model_grid *grid;
    kiln_box box;  ///< In the world.
    int axis[3];   ///< The model's axis that runs along each of the world's.
    bool flips[3]; ///< Whether it runs backwards.
} placed_model;

/// `desc->at` is a valid cell. The result borrows the model.
placed_model place_model(const kiln_model *model, const kiln_place_desc *desc);

kiln_status world_copy(world *cells, kiln_box box, kiln_model **model);

#endif
