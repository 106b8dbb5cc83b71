/// What grows straight up from single cells of ground: grass and flowers near by, and forests far off.
#ifndef KILN_TERRAIN_COVER_H
#define KILN_TERRAIN_COVER_H

#include "world/terrain/caves.h"

/// No stalk is taller, in cells of any level.
enum {
    COVER_HEIGHT = 20
};

typedef struct cover {
    int count;
    struct stalk {
        uint8_t x, z, height, ink, tip;
    } stalks[CHUNK_SIDE * CHUNK_SIDE];
} cover;

/// The ground must have been surveyed.
void cover_grow(cover *grown, const ground *site, const caves *near);

/// Draws over air and water only, in the chunk whose lowest cell is `bottom`.
void cover_draw(const cover *grown, const ground *site, int32_t bottom, canvas *drawn);

#endif
