#version 460
// Runs four generations, in about 250 registers a thread.
#include "shared/automaton.h"

const int FUSED = 4, ROWS = 4;
#include "automaton/step.glsl"
