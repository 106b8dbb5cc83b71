#include "render/lighting.h"

#include "base/maths.h"
#include "clipmap/heap.h"
#include "render/camera.h"
#include "render/list.h"

extern const gpu_shader shader_direct, shader_lamp_light, shader_reflect, shader_shade, shader_pools,
    shader_see_through;

typedef struct ray_budget {
    double each, fewest; ///< For each pixel, and for the smallest picture.
} ray_budget;

static const ray_budget BUDGETS[KILN_QUALITIES] = {[KILN_QUALITY_LOW] = {0.04, 2048},
                                                   [KILN_QUALITY_MEDIUM] = {0.04, 4096},
                                                   [KILN_QUALITY_HIGH] = {0.16, 8192}};
static const ray_budget SETTLING = {1, 4096};

enum {
    PIXEL_BYTES = 16,
    PRIMING_ROUNDS = 10
};

typedef struct frame_work {
    lighting *lit;
    gpu *device;
    const shot *taken;
    frame_parameters frame;
    bool lean;
} frame_work;

void lighting_forget(lighting *lit, gpu *device) {
    light_cache_destroy(&lit->cache, device);
    lit->past_size = (int2){0};
}

void lighting_destroy(lighting *lit, gpu *device) {
    gpu_buffer *buffers[] = {&lit->samples, &lit->pools,      &lit->see_through,
                             &lit->glossy,  &lit->history[0], &lit->history[1]};
    lighting_forget(lit, device);
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        gpu_buffer_destroy(device, buffers[i]);
}

static size_t pixel_count(const shot *taken) {
    return (size_t)taken->width * (size_t)taken->height;
}

static kiln_status start_lists(const frame_work *work) {
    size_t pixels = pixel_count(work->taken);
    TRY(list_start(work->device, &work->lit->pools, pixels));
    TRY(list_start(work->device, &work->lit->see_through, pixels));
    return work->lean ? KILN_OK : list_start(work->device, &work->lit->glossy, pixels);
}

static kiln_status prepare(frame_work *work) {
    lighting *lit = work->lit;
    frame_parameters *frame = &work->frame;
    const shot *taken = work->taken;
    size_t bytes = pixel_count(taken) * PIXEL_BYTES;
    gpu_buffer older = lit->history[1];
    lit->history[1] = lit->history[0];
    lit->history[0] = older;
    TRY(gpu_buffer_reserve(work->device, bytes, GPU_MEMORY_DEVICE, "the picture", &lit->samples));
    if (!work->lean)
        TRY(gpu_buffer_reserve(work->device, bytes, GPU_MEMORY_DEVICE, "the picture", &lit->history[0]));
    TRY(start_lists(work));
    frame->samples = lit->samples.address;
    frame->history = lit->history[0].address;
    frame->history_before = lit->history[1].address;
    frame->pools = lit->pools.address;
    frame->see_through = lit->see_through.address;
    frame->glossy = lit->glossy.address;
    frame->past = camera_past(&lit->past_camera, lit->past_size, taken->camera, taken->sample);
    lit->past_camera = *taken->camera;
    lit->past_size = work->lean ? (int2){0} : frame->camera.size;
    return light_cache_begin(&lit->cache, work->device, taken->changes, taken->camera->position, frame);
}

static gpu_kernel kernel_for(const frame_work *work, const gpu_shader *shader) {
    gpu_kernel kernel = tracing_kernel(shader, work->taken->scene);
    kernel.constants[LEAN_CONSTANT] = work->lean;
    return kernel;
}

static gpu_kernel pool_kernel(const frame_work *work, bool beds) {
    gpu_kernel kernel = kernel_for(work, &shader_pools);
    kernel.constants[DIVES_CONSTANT] = beds;
    return kernel;
}

static bool aims_at_lamps(const frame_work *work) {
    return !work->lean && work->taken->scene->lamps.count > 0;
}

static kiln_status build_kernels(const frame_work *work) {
    gpu_kernel kernels[GPU_MAX_PREPARED];
    size_t count = 0;
    kernels[count++] = kernel_for(work, &shader_see_through);
    if (!work->lean)
        kernels[count++] = kernel_for(work, &shader_reflect);
    if (aims_at_lamps(work))
        kernels[count++] = kernel_for(work, &shader_lamp_light);
    kernels[count++] = pool_kernel(work, true);
    kernels[count++] = pool_kernel(work, false);
    for (cache_step step = 0; step < CACHE_STEPS; step++)
        kernels[count++] = light_cache_kernel(step, kernel_for(work, NULL));
    kernels[count++] = kernel_for(work, &shader_direct);
    kernels[count++] = kernel_for(work, &shader_shade);
    return gpu_prepare_together(work->device, work->taken->workers, kernels, count);
}

static kiln_status run_tiles(const frame_work *work, const gpu_shader *shader, int side) {
    gpu_kernel kernel = kernel_for(work, shader);
    return gpu_run_kernel(work->device, &kernel, &work->frame, sizeof work->frame,
                          gpu_groups(work->taken->width, side), gpu_groups(work->taken->height, side));
}

static kiln_status run_listed(const frame_work *work, gpu_kernel kernel, const gpu_buffer *list) {
    return gpu_run_indirect(work->device, &kernel, &work->frame, sizeof work->frame, list);
}

static void start_round(frame_work *work, ray_budget budget) {
    double rays = fmax(budget.each * (double)pixel_count(work->taken), budget.fewest);
    light_cache_start_round(&work->lit->cache, (uint32_t)rays, &work->frame);
}

static kiln_status step_cache(const frame_work *work, cache_step step) {
    return light_cache_step(&work->lit->cache, work->device, step, kernel_for(work, NULL), &work->frame);
}

/// These three run beside the step of the cache before them, whose few long rays would leave the GPU idle.
static kiln_status add_lamps(const frame_work *work) {
    if (!aims_at_lamps(work))
        return KILN_OK;
    gpu_overlap(work->device);
    return run_tiles(work, &shader_lamp_light, TILE_SIDE);
}

static kiln_status add_reflections(const frame_work *work) {
    if (work->lean)
        return KILN_OK;
    gpu_overlap(work->device);
    return run_listed(work, kernel_for(work, &shader_reflect), &work->lit->glossy);
}

static kiln_status add_pools(const frame_work *work, bool beds) {
    gpu_overlap(work->device);
    return run_listed(work, pool_kernel(work, beds), &work->lit->pools);
}

static kiln_status see_through(const frame_work *work) {
    return run_listed(work, kernel_for(work, &shader_see_through), &work->lit->see_through);
}

/// A round of the cache, and the rays of pixels, which ask it for patches and read them as they were.
static kiln_status send_rays(frame_work *work, ray_budget budget) {
    gpu_pass(work->device, "sun");
    TRY(run_tiles(work, &shader_direct, TILE_SIDE));
    gpu_pass(work->device, "cache, beds, lamps");
    start_round(work, budget);
    for (cache_step step = CACHE_COUNT; step <= CACHE_PLAN; step++)
        TRY(step_cache(work, step));
    TRY(add_pools(work, true));
    TRY(add_lamps(work));
    gpu_pass(work->device, "bounces");
    TRY(step_cache(work, CACHE_TRACE));
    TRY(add_reflections(work));
    TRY(add_pools(work, false));
    gpu_pass(work->device, "shade");
    TRY(step_cache(work, CACHE_BLEND));
    TRY(step_cache(work, CACHE_SHOW));
    return step_cache(work, CACHE_SUM_UP);
}

/// A first pass over the picture only asks for its patches, so that the rounds can light them all.
/// An empty cache's first rounds each replace the one before, and so add a whole bounce. In a mean they would
/// keep a pale room dark for hundreds of rounds.
static kiln_status settle(frame_work *work) {
    int priming = work->lit->cache.shared.round == 0 ? PRIMING_ROUNDS : 0;
    TRY(send_rays(work, SETTLING));
    TRY(see_through(work));
    for (int round = 1; round < priming + work->taken->settling; round++) {
        TRY(gpu_submit(work->device));
        start_round(work, SETTLING);
        if (round <= priming)
            work->frame.light_cache.oldest = 0;
        for (cache_step step = 0; step < CACHE_STEPS; step++)
            TRY(step_cache(work, step));
    }
    return start_lists(work);
}

kiln_status lighting_draw(lighting *lit, gpu *device, const shot *taken, frame_parameters *frame) {
    frame_work work = {lit, device, taken, *frame, taken->quality == KILN_QUALITY_LOW};
    TRY(build_kernels(&work));
    TRY(prepare(&work));
    *frame = work.frame;
    if (taken->settling > 0)
        TRY(settle(&work));
    TRY(send_rays(&work, BUDGETS[taken->quality]));
    TRY(see_through(&work));
    gpu_overlap(device);
    return run_tiles(&work, &shader_shade, WIDE_TILE_SIDE);
}
