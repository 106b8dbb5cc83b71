/// Assembles one frame of a model from shapes that are turned, mirrored and moved.
#ifndef KILN_VOXEL_ASSEMBLY_H
#define KILN_VOXEL_ASSEMBLY_H

#include "base/array.h"
#include "kiln/model.h"
#include "voxel/model_grid.h"

enum {
    SHAPE_SIDE = 256
};

typedef struct shape_voxel {
    uint8_t at[3];
    uint8_t entry; ///< In the palette; 0 is nothing.
} shape_voxel;

typedef struct shape {
    const shape_voxel *voxels;
    uint32_t count;
    uint8_t low[3], high[3]; ///< The bounds of the voxels, both included.
    uint32_t bricks, chunks; ///< How many blocks of those sizes hold a voxel; 0 if the shape is empty.
} shape;

/// Borrows `voxels`.
shape shape_measure(const shape_voxel *voxels, uint32_t count);

/// Maps a point p to the one whose coordinate i is sign[i] × p[axis[i]] + shift[i].
typedef struct placement {
    int32_t axis[3], sign[3], shift[3];
} placement;

/// Applies `inner`, then `outer`.
placement placement_compose(const placement *outer, const placement *inner);

typedef struct assembly_part {
    const shape *shape; ///< Not empty.
    placement place;    ///< Of the shape's corners: its voxel 0 runs from point 0 to point 1.
} assembly_part;

/// Where parts overlap, the later one shows.
typedef struct assembly {
    ARRAY(assembly_part) parts;
} assembly;

/// Moves the parts so that their bounds start at 0, and returns the bounds that they had.
kiln_box assembly_normalise(assembly *whole);

bool assembly_equal(const assembly *a, const assembly *b);

/// Draws normalised parts into a grid of air the size of their bounds. Refuses, before any work, a job that
/// would pass KILN_MAX_VOX_VOXELS or take over 1 GiB.
kiln_status assembly_draw(const assembly *whole, const kiln_palette *palette, model_grid *grid);

#endif
