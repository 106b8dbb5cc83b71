/// How voxels lie in the GPU's heap of 32-bit words. Offsets are in words.
///
/// A grid is a box of blocks: a clipmap level, or a model. A block is 8³ bricks:
///
///     occupancy   a bit for each brick that is not all air, at x + 8y + 64z
///     entries     a word for each brick, in the same order; a block's offset points here
///     records
///
/// An empty brick's entry is ENTRY_EMPTY and the empty boxes around it. Any other entry is the distance from
/// the entries to the brick's mask, plus ENTRY_SEE_THROUGH if its record starts with pads and a mask for the
/// opaque cells alone. The rest of a record is:
///
///     pads        a byte for each 2 × 1 × 2 cells: y fastest, then z, then x
///     mask        cells that are not air: 64 bits for each 4³ group, both in x, y, z order
///     header      bits an index | palette size << 8 | a bit for each group that is not empty << 24
///     palette
///     indices     64 for each such group; none if the palette has one entry
#ifndef KILN_SHARED_VOXELS_H
#define KILN_SHARED_VOXELS_H

#include "shared/marks.h"
#include "shared/presence.h"

CONSTANT(OCCUPANCY_WORDS, 16);
CONSTANT(ENTRY_WORDS, 512);
CONSTANT(PAD_WORDS, 32);
CONSTANT(MASK_WORDS, 16);
CONSTANT(SHAPE_WORDS, PAD_WORDS + MASK_WORDS);
#define ENTRY_EMPTY 0x80000000U
#define ENTRY_SEE_THROUGH 1U
/// The first place for a record is kept for a brick that is all one see-through cell.
#define ENTRY_CLEAR (ENTRY_WORDS + SHAPE_WORDS + PAD_WORDS + ENTRY_SEE_THROUGH)

/// An empty brick holds a box for each octant that a ray may head into. The box has the brick in a corner
/// and reaches 0 to 7 bricks further: by a width of the octant's own in x and z, and in y by a height that
/// the four upward or the four downward octants share. An octant has a bit for each axis that rises.
CONSTANT(REACH_BITS, 3);
CONSTANT(MAX_REACH, 7);
CONSTANT(HEIGHT_SHIFT, 24);
CONSTANT(HEIGHT_STRIDE, 4);

/// An empty pad holds an empty box in its brick, in four fields of 2 bits, from the lowest: how many layers
/// it reaches down, the logarithm of its side along z, its reach up, and the logarithm along x. Sides are
/// aligned. Any other pad has sides of one cell, and in place of the reaches, bit x + 4z for each cell that
/// is filled.
CONSTANT(MAX_PAD_REACH, 3);

/// The walk mirrors a grid so that the ray falls along every axis, and puts its low corner at GRID_CORNER.
/// Every coordinate then lies in [4096, 8192), where a float's bits are a fixed-point number. The block of
/// padding below the corner is where a skip that overshoots ends.
CONSTANT(GRID_CORNER, 4096 + 64);
CONSTANT(MAX_GRID_BLOCKS, 63);

STRUCT(gpu_bounds) {
    float3 centre; ///< In cells, from GRID_CORNER below the grid.
    float3 extent; ///< Half the size.
};

STRUCT(gpu_grid) {
    gpu_bounds bounds; ///< The part that rays walk.
    int3 size;         ///< In blocks.
    uint32_t blocks;   ///< The offset of each block, or 0 if it is all air; x fastest, then y, then z.
    /// For each octant, the same table mirrored and padded. An empty block holds ENTRY_EMPTY and the far
    /// corner of an empty box, in blocks: x << 17 | y << 6 | z.
    uint32_t skips;
};

STRUCT(gpu_level) {
    gpu_grid grid;
    float3 camera;   ///< In the level's cells, from its corner.
    float scale;     ///< Its cells for each cell of level 0.
    gpu_bounds hole; ///< Where the next finer level is.
    int3 corner;     ///< In the level's cells, from the world's origin.
    int32_t level;
    /// A ray that leaves through the top meets no coarser level if it rises at least this much for each cell
    /// that it goes along x or z. Always above 0.
    float clear_slope;
};

/// Rows of a matrix, and a translation.
STRUCT(gpu_affine) {
    float3 x, y, z, offset;
};

STRUCT(gpu_object) {
    gpu_affine to_grid; ///< From cells of level 0, relative to the camera, to the grid's cells.
    int3 cells;         ///< The grid's size.
    uint32_t skips, blocks;
    float cell_size; ///< The longest side of a cell.
    uint32_t entity; ///< The low half of its id.
    uint32_t padding;
    gpu_affine motion; ///< From the grid's cells to how far that point has moved since the frame before.
};

/// Nodes are in depth-first order, so a ray that enters one goes on to the next.
STRUCT(gpu_node) {
    float3 centre;
    uint32_t after; ///< The first node that is not below this one.
    float3 extent;
    int32_t object; ///< -1 unless it is a leaf.
};

CONSTANT(PHASE_LIQUID, 3);
CONSTANT(PHASE_GAS, 4);

STRUCT(gpu_material) {
    float3 color;
    float variation;
    float3 color2;
    float roughness;
    float metalness, emission, transparency;
    uint32_t phase;
};

/// A lamp's owner is an object's index, or ~level for the world, or this for light that comes from no cell.
CONSTANT(LAMP_GLOW, -100);

/// Coarser levels have no lamps. One of its bricks is a chunk of level 0.
CONSTANT(COARSEST_LAMP_LEVEL, 3);

/// The glowing cells of one brick.
STRUCT(gpu_lamp) {
    int3 brick; ///< In its object's grid, or from the world's origin.
    int32_t owner;
    float3 gain; ///< Multiplies its cells' light. A glow's is its radiance times the area that it shows.
    uint32_t padding;
};

STRUCT(gpu_lamp_node) {
    float3 centre;
    float power;
    float3 extent;
    int32_t second; ///< The child that does not come next; in a leaf, ~lamp.
};

STRUCT(gpu_lamps) {
    gpu_address nodes, lamps;
    float3 camera; ///< Among the nodes.
    uint32_t count;
};

CONSTANT(MAX_LEVELS, 8);

/// All that trace() needs.
STRUCT(gpu_scene) {
    gpu_address heap, objects, nodes, materials;
    gpu_lamps lamps;
    gpu_marks marks;
    gpu_node root; ///< The first node, which is all that most rays need.
    gpu_object first_object;
    gpu_presences presences;
    uint32_t heap_is_table; ///< The heap is the GPU's table too, and better read that way.
    /// A world that is being played may gain bodies, lamps or smoke in any frame, and must not pause for
    /// them.
    uint32_t may_gain_anything;
    uint32_t node_count;
    int32_t level_count;
    gpu_level levels[MAX_LEVELS]; ///< Finest first, each inside the next.
};

STRUCT(skip_parameters) {
    gpu_address heap;
    gpu_grid grid;
    uint32_t rows;        ///< 64 bits for each row of blocks along x, set where a block is not empty.
    uint32_t list;        ///< The blocks whose bricks need new boxes, as x | y << 8 | z << 16.
    uint32_t keeps_boxes; ///< The same blocks are empty as before.
};

#endif
