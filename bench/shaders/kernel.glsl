// The start of every kernel here.
#include "bench/shaders/rays.h"
PARAMETERS(ray_parameters);
#define scene pass.voxels
#include "clipmap/trace.glsl"

READONLY_BUFFER(Rays, gpu_ray, 8);
BUFFER(Distances, float, 4);
