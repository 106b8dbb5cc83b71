#version 460
#include "bench/shaders/kernel.glsl"

float cast_ray(vec3 origin, vec3 direction) {
    return trace(origin, direction, FAR, TRACE_ALL).distance;
}

#include "bench/shaders/listed_rays.glsl"
