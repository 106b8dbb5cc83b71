#include "bench/probe.h"

#include "base/status.h"
#include "clipmap/heap.h"

extern const gpu_shader shader_probe;

kiln_status probe_rays(gpu *device, const gpu_scene *scene, const gpu_ray *rays, size_t count,
                       bool opaque_only, probe_hit *hits) {
    gpu_buffer buffer;
    size_t hit_bytes = (count + count % 2) * sizeof *hits;
    TRY(gpu_buffer_create(device, hit_bytes + count * sizeof *rays, GPU_MEMORY_DEVICE, "rays", &buffer));
    gpu_upload(device, &buffer, hit_bytes, rays, count * sizeof *rays);
    ray_parameters pass = {.rays = buffer.address + hit_bytes,
                           .results = buffer.address,
                           .count = (uint32_t)count,
                           .flags = opaque_only,
                           .voxels = *scene};
    gpu_kernel kernel = tracing_kernel(&shader_probe, scene);
    kiln_status status =
        gpu_run_kernel(device, &kernel, &pass, sizeof pass, gpu_groups((int)count, RAY_GROUP), 1);
    if (status == KILN_OK)
        status = gpu_read(device, &buffer, hits, count * sizeof *hits);
    gpu_buffer_destroy(device, &buffer);
    return status;
}
