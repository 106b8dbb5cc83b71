/// The ground of one column of chunks: its height, what it is made of, and the water over it.
#ifndef KILN_TERRAIN_GROUND_H
#define KILN_TERRAIN_GROUND_H

#include "world/terrain/canvas.h"
#include "world/terrain/land.h"

/// A column of chunks.
typedef struct plot {
    int64_t x, z; ///< Its lowest corner, in cells of level 0.
    int level;
} plot;

/// In cells of level 0.
static inline int plot_width(plot area) {
    return CHUNK_SIDE << area.level;
}

/// The chunk whose lowest cell is `bottom`, in cells of level 0, with x and z from the plot's corner.
static inline kiln_box plot_chunk(plot area, int32_t bottom) {
    int32_t y = bottom * (1 << area.level), width = plot_width(area);
    return (kiln_box){{0, y, 0}, {width, y + width, width}};
}

typedef struct squares {
    int64_t first_column, last_column, first_row, last_row;
} squares;

/// Those of a grid that come within `margin` of a plot. Both distances are in cells of level 0.
static inline squares squares_around(plot area, int spacing, int margin) {
    int far = plot_width(area) + margin - 1;
    return (squares){floor_divide(area.x - margin, spacing), floor_divide(area.x + far, spacing),
                     floor_divide(area.z - margin, spacing), floor_divide(area.z + far, spacing)};
}

/// The land is sampled every few cells, with one more sample on each side, and interpolated.
enum {
    LATTICE_SIDE = CHUNK_SIDE / 2 + 3,
    LATTICE_ROW = LATTICE_SIDE + LANES - 1
};
typedef int32_t ground_lattice[LATTICE_SIDE][LATTICE_ROW];

/// Maps are indexed [z][x]. Unless they are called heights, numbers are cells of the plot's level.
typedef struct ground {
    const land *shape;
    plot area;
    ground_lattice heights;
    int32_t lowest, highest; ///< All is stone below the one; there is no ground above the other.

    int32_t height[CHUNK_SIDE][CHUNK_SIDE];
    int32_t top[CHUNK_SIDE][CHUNK_SIDE];    ///< The first cell above the ground.
    int32_t slope[CHUNK_SIDE][CHUNK_SIDE];  ///< As SLOPE() gives.
    int32_t forest[CHUNK_SIDE][CHUNK_SIDE]; ///< As land_forest() gives.
    int32_t patch[CHUNK_SIDE][CHUNK_SIDE];  ///< A noise that breaks up the borders between surfaces.
    int32_t tone[CHUNK_SIDE][CHUNK_SIDE];   ///< A broader noise, for dry grass and dark rock.
    uint8_t surface[CHUNK_SIDE][CHUNK_SIDE];
    uint8_t subsoil[CHUNK_SIDE][CHUNK_SIDE];
    struct ground_span {
        int32_t floor, top; ///< Stone lies under the floor, which is between bricks.
        bool cliff;
    } spans[BRICK_SIDE][BRICK_SIDE]; ///< Of each column of bricks.
} ground;

/// Fills in everything down to `highest`.
void ground_measure(ground *site, const land *shape, plot area);

/// Fills in the rest.
void ground_survey(ground *site);

/// Starts the chunk whose lowest cell is `bottom`. Needs a survey if that is between `lowest` and `highest`.
void ground_draw(const ground *site, int32_t bottom, canvas *drawn);

#endif
