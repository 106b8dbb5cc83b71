/// Sends any rays through the shipping traversal, for the benchmarks and the tests.
#ifndef KILN_BENCH_PROBE_H
#define KILN_BENCH_PROBE_H

#include "bench/shaders/rays.h"
#include "gpu/gpu.h"

kiln_status probe_rays(gpu *device, const gpu_scene *scene, const gpu_ray *rays, size_t count,
                       bool opaque_only, probe_hit *hits);

#endif
