/// The empty boxes inside a brick, in the form that shared/voxels.h describes.
#ifndef KILN_CLIPMAP_PADS_H
#define KILN_CLIPMAP_PADS_H

#include "shared/voxels.h"

/// `mask` has bit x + 8y of word z for each cell that stops a ray.
void pads_find(const uint64_t mask[8], uint32_t pads[PAD_WORDS]);

#endif
