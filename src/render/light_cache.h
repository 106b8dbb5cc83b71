/// Keeps the cache of indirect light, which shared/light.h describes.
#ifndef KILN_RENDER_LIGHT_CACHE_H
#define KILN_RENDER_LIGHT_CACHE_H

#include "clipmap/upsets.h"
#include "gpu/gpu.h"
#include "shared/frame.h"

/// Zero is empty.
typedef struct light_cache {
    gpu_buffer table, live, chosen, rays;
    gpu_cache shared;
    uint32_t most_rays;
    gpu_sky sky; ///< As of the latest frame.
} light_cache;

void light_cache_destroy(light_cache *cache, gpu *device);
uint64_t light_cache_bytes(const light_cache *cache);

/// Starts a frame, whose camera and sky are filled in, and gives it the cache. The table grows to suit the
/// picture, and starts afresh when it does.
kiln_status light_cache_begin(light_cache *cache, gpu *device, upsets *changes, kiln_vec3 camera,
                              frame_parameters *frame);

/// A round of the cache takes these steps in turn.
typedef enum cache_step {
    CACHE_COUNT, ///< Frees patches, so nothing may run beside it.
    CACHE_DEAL,
    CACHE_GATHER,
    CACHE_PLAN, ///< Changes their links. A kernel beside it may read the old or the new, and either serves.
    CACHE_TRACE,
    CACHE_BLEND,
    CACHE_SHOW, ///< Changes what drawing reads, as the next does.
    CACHE_SUM_UP,
    CACHE_STEPS,
} cache_step;

/// Starts a round of up to `rays`, from the patches that the frame has asked for and from those that light
/// them.
void light_cache_start_round(light_cache *cache, uint32_t rays, frame_parameters *frame);

/// `tracing` holds the constants for the frame's kernels.
gpu_kernel light_cache_kernel(cache_step step, gpu_kernel tracing);

kiln_status light_cache_step(const light_cache *cache, gpu *device, cache_step step, gpu_kernel tracing,
                             const frame_parameters *frame);

#endif
