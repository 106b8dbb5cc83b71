/// Fits any number of cell values into a palette.
#ifndef KILN_VOXEL_QUANTISE_H
#define KILN_VOXEL_QUANTISE_H

#include "kiln/model.h"

typedef struct census_item {
    kiln_cell cell; ///< Painted; air marks a free place.
    uint32_t voxels;
    uint8_t entry; ///< Set by census_quantise() or census_match().
} census_item;

/// How many voxels there are of each painted cell, as a hash table. Zero is empty; free(items) releases it.
typedef struct census {
    census_item *items;
    size_t count, capacity;
} census;

kiln_status census_add(census *counted, kiln_cell cell, uint32_t voxels);

/// Chooses a palette, exact if the cells fit. Otherwise each material starts with one entry, and the entry
/// with the most squared error is split at its mean until all are used. Materials are never merged.
kiln_status census_quantise(census *counted, kiln_palette *palette, kiln_model_report *report);

/// Uses a palette that holds every counted cell instead.
void census_match(census *counted, const kiln_palette *palette, kiln_model_report *report);

/// The entry that a counted cell was given.
uint8_t census_entry(const census *counted, kiln_cell cell);

#endif
