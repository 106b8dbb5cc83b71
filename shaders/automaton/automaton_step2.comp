#version 460
// Runs two generations.
#include "shared/automaton.h"

const int FUSED = 2, ROWS = 2;
#include "automaton/step.glsl"
