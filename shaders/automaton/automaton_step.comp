#version 460
// Runs one generation.
#include "shared/automaton.h"

const int FUSED = 1, ROWS = 1;
#include "automaton/step.glsl"
