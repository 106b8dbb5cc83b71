/// A chunk being drawn, a byte a cell. A brick's cells are touched only once it stops being uniform.
#ifndef KILN_TERRAIN_CANVAS_H
#define KILN_TERRAIN_CANVAS_H

#include "voxel/chunk.h"

#include <string.h>

/// An ink is a built-in material or one of these painted cells.
enum {
    INK_WHITE_PETAL = KILN_BUILTIN_MATERIALS,
    INK_YELLOW_PETAL,
    INK_RED_PETAL,
    INK_VIOLET_PETAL,
    INK_REED_HEAD,
    INK_CRYSTAL,
    INK_COUNT,
};

/// Eight inks along x. Comparing rows gives a mask for row_select().
typedef int8_t ink_row __attribute__((vector_size(BRICK_SIDE)));

static inline ink_row row_load(const void *inks) {
    ink_row row;
    memcpy(&row, inks, sizeof row);
    return row;
}

static inline void row_store(void *inks, ink_row row) {
    memcpy(inks, &row, sizeof row);
}

static inline ink_row row_of(int value) {
    return (ink_row){0} + (int8_t)value;
}

static inline ink_row row_select(ink_row mask, ink_row chosen, ink_row otherwise) {
    return (mask & chosen) | (~mask & otherwise);
}

/// A ready-made brick.
typedef struct tile {
    kiln_ivec3 at;   ///< In bricks, within the thing that it is part of.
    uint64_t rows;   ///< Bit y + 8z is set where a row is not all air.
    brick_slot slot; ///< The same cells packed, or air if they have not been.
    uint8_t inks[BRICK_CELLS];
} tile;

typedef struct canvas {
    bool blank; ///< Every brick is still `background`, and `bricks` is not yet filled in.
    uint8_t background;
    struct canvas_brick {
        const tile *shared; ///< The brick is this tile and nothing else.
        bool open;          ///< The brick's cells are in `inks`.
        uint8_t uniform;
    } bricks[CHUNK_BRICKS];
    uint8_t inks[CHUNK_BRICKS][BRICK_CELLS];
} canvas;

/// The cells of a canvas, measured from one of them.
static inline kiln_box canvas_box_from(kiln_ivec3 at) {
    return (kiln_box){{-at.x, -at.y, -at.z}, {CHUNK_SIDE - at.x, CHUNK_SIDE - at.y, CHUNK_SIDE - at.z}};
}

kiln_status inks_pack(const uint8_t inks[BRICK_CELLS], brick_slot *slot);

void canvas_clear(canvas *drawn, uint8_t ink);
void canvas_fill_brick(canvas *drawn, int index, uint8_t ink);

/// The cells of a brick, to read and change.
uint8_t *canvas_open(canvas *drawn, int index);

/// The cells of a brick, every one of which the caller will write.
uint8_t *canvas_replace(canvas *drawn, int index);

/// Draws over air and water only, with the tile's lowest cell at `at`, which may be outside the chunk.
void canvas_draw_tile(canvas *drawn, const tile *source, kiln_ivec3 at);

kiln_status canvas_pack(const canvas *drawn, chunk *packed);

#endif
