/// Builds `.vox` files chunk by chunk, independently of the library's writer.
#ifndef KILN_TESTS_VOX_BUILDER_H
#define KILN_TESTS_VOX_BUILDER_H

#include "support/test.h"

#include "kiln/model.h"

/// Zero is a file with no chunks. Dictionaries are given as text, such as "_r=52,_t=1 2 3".
typedef struct vox_builder {
    uint8_t *bytes;
    size_t size, capacity;
    size_t open_chunk;
} vox_builder;

void build_begin(vox_builder *file, const char *id);
void build_bytes(vox_builder *file, const void *bytes, size_t size);
void build_int(vox_builder *file, int32_t value);
void build_dictionary(vox_builder *file, const char *pairs);
void build_end(vox_builder *file);

/// Each voxel is x, y, z and a colour.
void build_model(vox_builder *file, kiln_ivec3 size, const uint8_t *voxels, int count);

/// A model of one voxel.
void build_dot(vox_builder *file, uint8_t color);

/// `keys` holds a dictionary for each key, with "|" between them.
void build_transform(vox_builder *file, int id, const char *attributes, int child, int layer,
                     const char *keys);

/// Its children are the `count` nodes from `first` on, `step` apart.
void build_group(vox_builder *file, int id, int first, int count, int step);

void build_shape(vox_builder *file, int id, int model);
void build_material(vox_builder *file, int color, const char *properties);

/// Writes bytes to a scratch file, which the next call replaces, and loads it.
kiln_status load_vox_bytes(const void *bytes, size_t size, kiln_model **model);

/// Loads the file and empties the builder.
kiln_status build_load(vox_builder *file, kiln_model **model);

/// The cell at a position in the file's own axes.
kiln_cell cell_in_file_axes(const kiln_model *model, int x, int y, int z);

#endif
