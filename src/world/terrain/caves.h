/// Caves: chains of round hollows with floors, which wind into a hillside from a mouth under an arch of rock.
#ifndef KILN_TERRAIN_CAVES_H
#define KILN_TERRAIN_CAVES_H

#include "world/terrain/ground.h"

enum {
    CAVE_LEVELS = 5,     ///< At coarser ones, a mouth is smaller than a cell.
    CAVE_SPACING = 2048, ///< At most one cave starts in each square of this many cells of level 0.
    CAVE_HOLLOWS = 64,
    MOUTH_DEPTH = 8, ///< Deeper hollows are under the ground.
    FORK_DEPTH = 15, ///< Where a side passage leaves.
};

/// In cells of level 0.
typedef struct hollow {
    kiln_ivec3 floor; ///< The point of the floor under its centre.
    int32_t radius;
    int32_t heading; ///< Inwards, as a fraction of a turn from +x towards +z.
    int32_t grade;   ///< How the floor rises that way, as a fraction.
    int32_t depth;   ///< In hollows from the open air.
} hollow;

/// Lays out the cave of one square, with x and z from the square's corner. The first hollow is on the open
/// ground before the mouth. Returns how many there are; 0 for no cave.
int cave_plan(const land *shape, int64_t column, int64_t row, hollow hollows[CAVE_HOLLOWS]);

/// The hollows in and around a plot, with x and z from its corner.
typedef struct caves {
    plot area;
    int count;
    hollow hollows[9 * CAVE_HOLLOWS];
} caves;

void caves_find(caves *found, const land *shape, plot area);

/// Whether a cave may reach into the chunk whose lowest cell is `bottom`.
bool caves_touch_chunk(const caves *found, int32_t bottom);

/// Whether the mouth of a cave may reach within `margin` of a point, both measured as the hollows are.
bool caves_touch_mouth(const caves *found, kiln_ivec3 point, int margin);

/// Carves the chunk whose lowest cell is `bottom`.
void caves_draw(const caves *found, const land *shape, int32_t bottom, canvas *drawn);

#endif
