/// Halves the layer of edits. A coarse cell is filled where any of its eight children is, air where all
/// are, and otherwise CELL_KEEP. It takes after an opaque child if it can, then an exposed one, then an
/// upper one, so that thin walls survive and wear the colour that is seen.
#ifndef KILN_WORLD_REDUCE_H
#define KILN_WORLD_REDUCE_H

#include "voxel/chunk.h"

/// Brings one octant of `parent` up to date with the bricks of `child` whose bits are set in `changed`.
/// A failure changes nothing.
kiln_status chunk_reduce(chunk child, const uint64_t changed[8], const bool opaque[256], kiln_ivec3 octant,
                         chunk *parent);

#endif
