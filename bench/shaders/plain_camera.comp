#version 460
#include "bench/shaders/plain.glsl"

#include "bench/shaders/camera_rays.glsl"
