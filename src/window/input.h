/// The side of kiln_input that devices write to.
#ifndef KILN_WINDOW_INPUT_H
#define KILN_WINDOW_INPUT_H

#include "kiln/input.h"

/// `typed` is the key that makes the same letter on a US keyboard, which chords go by.
void input_move_key(kiln_input *input, int key, int typed, double value);

void input_move_pointer(kiln_input *input, kiln_pointer moved);

#endif
