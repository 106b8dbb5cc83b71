#version 460
// Runs four generations on taller bands, for which there is room with few planes.
#include "shared/automaton.h"

const int FUSED = 4, ROWS = 6;
#include "automaton/step.glsl"
