/// Trees, rocks and the like, sculpted once for each level and then copied wherever they stand.
#ifndef KILN_TERRAIN_STAMP_H
#define KILN_TERRAIN_STAMP_H

#include "base/array.h"
#include "world/terrain/canvas.h"
#include "world/terrain/fixed.h"

/// Sculptors measure in 16ths of a cell of level 0, from the foot of the thing.
enum {
    SCULPT_SHIFT = 4
};
#define CM(centimetres) ((centimetres) * (KILN_CELLS_PER_METRE << SCULPT_SHIFT) / 100)

/// Up to this level, a stamp that is put on a whole metre lines up with the bricks, and shares its own.
enum {
    STAMP_SHARED_LEVEL = 1
};

typedef struct stamp {
    int level;
    kiln_box cells;
    kiln_box bricks;
    uint16_t *directory; ///< For each brick, x fastest: 0, or one more than the index of its tile.
    ARRAY(tile) tiles;
    kiln_status status; ///< The first failure in sculpting, after which nothing more is added.
} stamp;

/// The cells of `level` that a box of level 0 becomes, if its corners are on whole cells there.
static inline kiln_box box_coarser(kiln_box box, int level) {
    return (kiln_box){{box.min.x >> level, box.min.y >> level, box.min.z >> level},
                      {box.max.x >> level, box.max.y >> level, box.max.z >> level}};
}

/// What is sculpted outside `bounds`, in cells of level 0, is cut off.
kiln_status stamp_create(kiln_box bounds, int level, stamp **created);
void stamp_destroy(stamp *made);

/// Of the tile at a place in bricks, or -1 if there is none.
int stamp_tile_index(const stamp *made, kiln_ivec3 at);

/// Sculpting never covers what is there already.
void stamp_cell(stamp *made, kiln_ivec3 cell, uint8_t ink);

/// An ellipsoid, less the cells whose hash says so: `ragged` is the share of the squared radius at risk.
void stamp_blob(stamp *made, kiln_ivec3 centre, int radius, int half_height, int32_t ragged, uint8_t ink);

/// A tapering rod.
void stamp_limb(stamp *made, kiln_ivec3 from, kiln_ivec3 to, int from_radius, int to_radius, uint8_t ink);

/// A clump of foliage: tufts about a core where cells are small enough to show them.
void stamp_foliage(stamp *made, kiln_ivec3 centre, int radius, int half_height, uint8_t ink);

/// Ends the sculpting, and says whether it all worked.
kiln_status stamp_finish(stamp *made);

/// `foot` is in cells from the canvas's lowest corner.
void stamp_draw(const stamp *made, kiln_ivec3 foot, canvas *drawn);

#endif
