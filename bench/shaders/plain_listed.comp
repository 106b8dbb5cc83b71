#version 460
#include "bench/shaders/plain.glsl"

#include "bench/shaders/listed_rays.glsl"
