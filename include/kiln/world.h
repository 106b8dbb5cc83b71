/// Endless voxel worlds. Nothing here needs a GPU.
#ifndef KILN_WORLD_H
#define KILN_WORLD_H

#include "kiln/model.h"
#include "kiln/terrain.h"

typedef struct kiln_world kiln_world;

/// One edit or query may touch this many blocks of 64³ cells: a cube of 400 m.
enum {
    KILN_MAX_CHUNKS_AT_ONCE = 1 << 20
};

typedef struct kiln_world_desc {
    kiln_terrain_desc terrain; ///< An existing save's own terrain wins.
    const char *save;          ///< A file to resume, or else to create; NULL keeps nothing. See kiln/save.h.
    bool read_only;            ///< The save must exist, may be open elsewhere, and is never written.
    /// Bytes of cells to keep in memory, roughly; 0 for 384 MiB. What was used longest ago goes to disk, or
    /// is generated again.
    size_t memory_limit;
} kiln_world_desc;

/// `desc` may be NULL. The newest open world is the one drawn.
KILN_API kiln_status kiln_world_open(kiln_engine *engine, const kiln_world_desc *desc, kiln_world **world);

/// Saves, and frees the world even if that fails. Call kiln_world_save() first to be able to try again.
KILN_API kiln_status kiln_world_close(kiln_world *world);

/// A pleasant place to start: where the feet go, on dry ground, and the yaw of a good view.
KILN_API void kiln_world_spawn_point(const kiln_world *world, kiln_vec3 *feet, double *yaw);

/// Generates terrain as needed, so it may block.
KILN_API kiln_status kiln_world_get(kiln_world *world, kiln_ivec3 position, kiln_cell *cell);

/// Copies the cells of `box` into `cells`: x fastest, then y, then z.
KILN_API kiln_status kiln_world_read(kiln_world *world, kiln_box box, kiln_cell *cells, size_t capacity);

/// No edit generates terrain, and one that fails changes nothing.
KILN_API kiln_status kiln_world_set(kiln_world *world, kiln_ivec3 position, kiln_cell cell);
KILN_API kiln_status kiln_world_fill(kiln_world *world, kiln_box box, kiln_cell cell);

/// Sets each cell whose centre is within `radius` of `centre`.
KILN_API kiln_status kiln_world_fill_sphere(kiln_world *world, kiln_vec3 centre, double radius,
                                            kiln_cell cell);

/// The reverse of kiln_world_read().
KILN_API kiln_status kiln_world_write(kiln_world *world, kiln_box box, const kiln_cell *cells, size_t count);

typedef struct kiln_place_desc {
    kiln_ivec3 at; ///< The cell of the model's lowest corner, once it is turned.
    /// Quarter turns, in an entity's order: roll about z, then pitch about x, then yaw about y.
    int yaw, pitch, roll;
    /// Says what each colour of a `.vox` file is made of: a changed kiln_model_palette(). May be NULL.
    const kiln_palette *palette;
} kiln_place_desc;

/// Copies a model's cells into the world, leaving the world as it is where the model has air.
KILN_API kiln_status kiln_world_place(kiln_world *world, const kiln_model *model,
                                      const kiln_place_desc *desc);

/// Copies a box of up to KILN_MAX_MODEL_SIDE cells a side into a new model, to place elsewhere or export.
KILN_API kiln_status kiln_world_copy(kiln_world *world, kiln_box box, kiln_model **model);

/// The edits up to the matching kiln_world_end_undo() become one step of undo. Groups may nest, and the
/// outermost counts. Edits outside a group are not recorded. The oldest steps go once history takes 64 MiB.
KILN_API void kiln_world_begin_undo(kiln_world *world);
KILN_API void kiln_world_end_undo(kiln_world *world);

/// Puts back the cells that the latest step changed, and no others. Ends any open group first. Does nothing
/// if there is no step.
KILN_API kiln_status kiln_world_undo(kiln_world *world);

/// Repeats the step that was last undone, if none has been recorded since.
KILN_API kiln_status kiln_world_redo(kiln_world *world);

typedef struct kiln_world_stats {
    size_t undo_steps, redo_steps;
    size_t edited_chunks; ///< Changed blocks of 64³ cells that are in memory, at every level of detail.
    size_t edit_bytes;    ///< The memory that they take.
    size_t cache_bytes;   ///< Generated terrain.
    size_t undo_bytes;
    bool saving; ///< A write is under way in the background.
} kiln_world_stats;

KILN_API kiln_world_stats kiln_world_get_stats(kiln_world *world);

#endif
