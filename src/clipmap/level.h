/// One level of the clipmap: a cube of blocks that follows the camera. Boxes here are in its blocks.
#ifndef KILN_CLIPMAP_LEVEL_H
#define KILN_CLIPMAP_LEVEL_H

#include "clipmap/grid.h"
#include "clipmap/shell.h"

/// How far from the centre, in blocks, the camera may stray before a level with slack moves.
#define LEVEL_SLACK 0.75

typedef struct level {
    int number;
    block_grid blocks;
    kiln_box held; ///< Empty until the first shell is complete.
    bool *edited;  ///< For each slot: the block held there is out of date.
    bool any_edited;
    /// For each column held, x fastest: the top of its highest block that is not air, or INT32_MIN.
    int32_t tops[MAX_LEVEL_BLOCKS * MAX_LEVEL_BLOCKS];

    shell coming;
    kiln_box target; ///< Empty unless it is moving.
    stored_block *arrived;
    bool *edited_on_the_way;
} level;

/// A level that is all zero may be destroyed too.
kiln_status level_init(level *cube, int number, int side, heap *voxels, workshop *shop);
void level_destroy(level *cube);

/// The camera, in the level's blocks.
kiln_vec3 level_camera(const level *cube, kiln_vec3 metres);

/// Whether the level holds a cube around the camera. With `slack`, a camera that has only just crossed into
/// another block does not count, so that one pacing to and fro does not keep the level moving.
bool level_is_centred(const level *cube, kiln_vec3 camera, bool slack);

/// Starts a move if the level is off centre, and gives up one that the camera has outrun.
void level_follow(level *cube, kiln_vec3 camera, bool slack);

/// Uploads finished columns until the heap has sent `upload_limit` bytes, and moves once all are in.
kiln_status level_receive(level *cube, uint64_t upload_limit);

/// Brings the GPU's tables, and `tops`, up to date.
kiln_status level_flush(level *cube);

void level_note_edit(level *cube, kiln_ivec3 position);

/// Encodes and uploads the edited blocks of several levels at once, on the workers.
kiln_status levels_refresh(level *levels, int count, workshop *shop);

#endif
