#ifndef KILN_FORMATS_VOX_READ_H
#define KILN_FORMATS_VOX_READ_H

#include "formats/vox/graph.h"
#include "formats/vox/palette.h"
#include "voxel/model.h"

typedef struct vox_file {
    model_source source;
    uint8_t *bytes; ///< The whole file, which the models' voxels point into.
    vox_graph graph;
    vox_palette palette;
    vox_model next;        ///< Has the size from the latest SIZE chunk.
    uint32_t packed_count; ///< The models that a PACK chunk promises.
} vox_file;

/// Reads and checks a file, but builds no frame. The caller holds one reference to its source.
kiln_status vox_open(const char *path, vox_file **opened);

#endif
