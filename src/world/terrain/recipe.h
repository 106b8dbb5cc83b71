/// A terrain's description, checked and in whole numbers.
#ifndef KILN_TERRAIN_RECIPE_H
#define KILN_TERRAIN_RECIPE_H

#include "world/terrain.h"
#include "world/terrain/land.h"

typedef struct recipe {
    kiln_terrain_kind kind;
    terrain_identity identity;
    land shape;          ///< Owns the samples of its map. Its `host` is NULL.
    kiln_generator host; ///< Its name is in `identity`.
} recipe;

kiln_status recipe_from_desc(const kiln_terrain_desc *desc, recipe *made);
void recipe_release(recipe *made);

/// Whether it is ground that Kiln dresses with soil, water and trees.
bool recipe_is_landscape(const recipe *made);

/// As terrain_encode() and terrain_decode().
kiln_status recipe_encode(const recipe *from, uint8_t **bytes, size_t *size);
kiln_status recipe_decode(const uint8_t *bytes, size_t size, const kiln_terrain_desc *offered, recipe *made);

#endif
