#include "render/light_cache.h"

#include "base/maths.h"
#include "base/status.h"

#include "render/list.h"

#include <assert.h>

extern const gpu_shader shader_cache_census, shader_cache_deal, shader_cache_gather, shader_cache_plan,
    shader_cache_trace, shader_cache_blend, shader_cache_show, shader_cache_sum_up;

enum {
    FEWEST_SLOTS = 1 << 15,
    MOST_SLOTS = 5 << 16,
    QUAD_BYTES = 16
};

static_assert(MOST_SLOTS < 1 << SLOT_BITS, "a link must hold any slot");

/// The share of the sky's light by which a patch may lag behind it.
static const double SKY_LAG = 0.1;

void light_cache_destroy(light_cache *cache, gpu *device) {
    gpu_buffer_destroy(device, &cache->table);
    gpu_buffer_destroy(device, &cache->live);
    gpu_buffer_destroy(device, &cache->chosen);
    gpu_buffer_destroy(device, &cache->rays);
    *cache = (light_cache){0};
}

uint64_t light_cache_bytes(const light_cache *cache) {
    return cache->table.size + cache->live.size + cache->chosen.size + cache->rays.size;
}

static gpu_address take(gpu_address *next, size_t bytes) {
    gpu_address taken = *next;
    *next += round_up(bytes, QUAD_BYTES);
    return taken;
}

/// Returns the address after the last part.
static gpu_address lay_out(light_cache *cache, size_t slots, gpu_address next) {
    gpu_cache *parts = &cache->shared;
    parts->keys = take(&next, slots * sizeof(uint32_t));
    parts->expiries = take(&next, slots * sizeof(uint32_t));
    parts->places = take(&next, slots * sizeof(gpu_place));
    parts->patches = take(&next, slots * sizeof(gpu_patch));
    parts->shown = take(&next, slots * QUAD_BYTES);
    parts->links = take(&next, slots * QUAD_BYTES);
    parts->errands = take(&next, slots * sizeof(gpu_errand));
    parts->bins = take(&next, slots / SLOTS_A_BIN * sizeof(gpu_bin));
    parts->results = take(&next, (size_t)cache->most_rays * 2 * sizeof(uint32_t));
    parts->summary = take(&next, sizeof(cache_summary));
    return next;
}

static kiln_status create(light_cache *cache, gpu *device, uint32_t slots) {
    light_cache_destroy(cache, device);
    cache->most_rays = slots + slots / 2;
    TRY(gpu_buffer_create(device, lay_out(cache, slots, 0), GPU_MEMORY_DEVICE, "light", &cache->table));
    gpu_clear(device, &cache->table, cache->table.size);
    lay_out(cache, slots, cache->table.address);
    TRY(list_start(device, &cache->live, slots));
    TRY(list_start(device, &cache->chosen, 0));
    TRY(list_start(device, &cache->rays, cache->most_rays));
    cache->shared.live = cache->live.address;
    cache->shared.chosen = cache->chosen.address;
    cache->shared.rays = cache->rays.address;
    cache->shared.slots = slots;
    cache->shared.clock = PATCH_LIFE;
    return KILN_OK;
}

static double relative_change(float3 from, float3 to) {
    double change = fabsf(to.x - from.x) + fabsf(to.y - from.y) + fabsf(to.z - from.z);
    return change / (fabsf(to.x) + fabsf(to.y) + fabsf(to.z) + 1e-9);
}

static float age_under(const gpu_sky *before, const gpu_sky *now) {
    double change = relative_change(before->sun_direction, now->sun_direction) +
                    relative_change(before->skylight, now->skylight);
    return (float)floor(fmin(SKY_LAG / (change + 1e-9), OLDEST_AGE));
}

kiln_status light_cache_begin(light_cache *cache, gpu *device, upsets *changes, kiln_vec3 camera,
                              frame_parameters *frame) {
    size_t pixels = (size_t)frame->camera.size.x * (size_t)frame->camera.size.y;
    uint32_t slots = (uint32_t)MIN(round_up(pixels, FEWEST_SLOTS), MOST_SLOTS);
    if (slots > cache->shared.slots) {
        TRY(create(cache, device, slots));
        cache->shared.origin = frame->camera_cell;
    }
    cache->shared.clock++;
    frame->light_cache = cache->shared;
    upsets_take(changes, camera, &frame->light_cache);

    frame->light_cache.oldest = fminf(frame->light_cache.oldest, age_under(&cache->sky, &frame->sky));
    cache->sky = frame->sky;
    return KILN_OK;
}

void light_cache_start_round(light_cache *cache, uint32_t rays, frame_parameters *frame) {
    gpu_cache *shared = &frame->light_cache;
    // Only a frame's first round hears of its changes.
    if (shared->budget > 0) {
        shared->oldest = OLDEST_AGE;
        shared->upset_count = 0;
    }
    shared->budget = MIN(rays, cache->most_rays);
    shared->round = ++cache->shared.round;
}

static bool reads_scene(cache_step step) {
    return step != CACHE_COUNT && step != CACHE_GATHER && step != CACHE_SUM_UP;
}

gpu_kernel light_cache_kernel(cache_step step, gpu_kernel tracing) {
    static const gpu_shader *const shaders[CACHE_STEPS] = {
        &shader_cache_census, &shader_cache_deal,  &shader_cache_gather, &shader_cache_plan,
        &shader_cache_trace,  &shader_cache_blend, &shader_cache_show,   &shader_cache_sum_up};
    tracing.shader = shaders[step];
    tracing.constants[LEAN_CONSTANT] &= step == CACHE_TRACE;
    return reads_scene(step) ? tracing : (gpu_kernel){.shader = shaders[step]};
}

kiln_status light_cache_step(const light_cache *cache, gpu *device, cache_step step, gpu_kernel tracing,
                             const frame_parameters *frame) {
    const gpu_kernel kernel = light_cache_kernel(step, tracing);
    if (!reads_scene(step)) {
        uint32_t items = step == CACHE_COUNT    ? cache->shared.slots / CENSUS_SLOTS
                         : step == CACHE_GATHER ? cache->shared.slots / SLOTS_A_BIN
                                                : LIST_GROUP;
        return gpu_run_kernel(device, &kernel, frame, sizeof *frame, items / LIST_GROUP, 1);
    }
    return gpu_run_indirect(device, &kernel, frame, sizeof *frame,
                            step == CACHE_TRACE  ? &cache->rays
                            : step == CACHE_DEAL ? &cache->live
                                                 : &cache->chosen);
}
