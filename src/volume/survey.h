/// Measures what a dressed sitter does to the light around it: its shadow, and its glow.
#ifndef KILN_VOLUME_SURVEY_H
#define KILN_VOLUME_SURVEY_H

#include "volume/sitter.h"

size_t survey_shadow_bytes(int side);

/// Sets all of a presence but its `depths` and `side`.
void survey_frame_shadow(const sitter *sat, kiln_vec3 sun, gpu_presence *cast);

/// Fills one row in `row_step` of a presence's `depths`. Its `side` is a multiple of that, and of
/// SHADOW_COLUMNS_A_GROUP.
kiln_status survey_shadow(gpu *device, const sitter *sat, kiln_vec3 sun, const gpu_presence *cast,
                          int first_row, int row_step);

/// False if it gives off no light of its own, or lights the world by other means.
bool survey_glows(const sitter *sat);

/// Writes `count` gpu_chords, a multiple of CHORD_GROUP. `box` takes their places, from 0 to 1, to metres.
kiln_status survey_glow(gpu *device, const sitter *sat, gpu_address chords, int count, affine *box);

#endif
