#include "effects/fumes.h"

#include "gpu/floats.h"

#include <assert.h>
#include <stdlib.h>

extern const gpu_shader shader_fume_list, shader_fume_light, shader_fume_spread, shader_fume_pack;

static_assert(sizeof(fume_parameters) <= GPU_MAX_PARAMETERS, "the parameters must fit");

enum {
    LAYER_BLOCKS = 1 << 2 * FUME_ROW_SHIFT,
    MOST_PAGES = 64 * LAYER_BLOCKS,
    PUFF_BYTES = 16,
    /// In voxels. The detail starts afresh after this far, which keeps it precise.
    WISP_PERIOD = 1 << 13
};

static const char PURPOSE[] = "smoke and flames";

/// In metres a second.
static const double WISP_SPEED = 2.4;

void fumes_destroy(fumes *self, gpu *device) {
    page_table_destroy(device, &self->table);
    gpu_texture_destroy(device, &self->flame_pool);
    gpu_buffer *buffers[] = {&self->list, &self->work[0], &self->work[1], &self->gpu_glows};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        gpu_buffer_destroy(device, buffers[i]);
    free(self->pages.items);
    free(self->listed.items);
    free(self->glows.items);
    *self = (fumes){0};
}

static kiln_box pages_reached(kiln_box filled) {
    return blocks_of(box_grow(filled, FUME_SPREAD), BRICK_SHIFT);
}

kiln_box fumes_box(const chunk_table *sightings) {
    kiln_box around = {0};
    for (const chunk_node *node = sightings->oldest; node; node = node->newer) {
        const sighting *each = (const sighting *)node;
        for (size_t i = 0; i < each->filled.count; i++)
            around = box_is_empty(around) ? each->filled.items[i] : box_union(around, each->filled.items[i]);
    }
    return box_is_empty(around) ? around : pages_reached(around);
}

static kiln_status list_page(fumes *self, kiln_ivec3 at, uint32_t samples) {
    size_t place = box_offset(self->box, at);
    if (self->listed.items[place / 64] >> place % 64 & 1 || self->pages.count == MOST_PAGES)
        return KILN_OK;
    self->listed.items[place / 64] |= 1ULL << place % 64;
    at = ivec3_sub(at, self->box.min);
    return ARRAY_PUSH(self->pages, (gpu_fume_page){{at.x, at.y, at.z}, samples});
}

static kiln_status list_filled(fumes *self, const sighting *seen) {
    for (uint32_t i = 0; i < seen->filled.count; i++)
        TRY(list_page(self, block_of(seen->filled.items[i].min, BRICK_SHIFT),
                      seen->samples.stored.start + i * FUME_VOXELS));
    return KILN_OK;
}

static kiln_status list_reached(fumes *self, const sighting *seen) {
    for (size_t i = 0; i < seen->filled.count; i++) {
        const kiln_box reached = pages_reached(seen->filled.items[i]);
        for (kiln_ivec3 at = reached.min; at.z < reached.max.z; box_advance(reached, &at))
            TRY(list_page(self, at, 0));
    }
    return KILN_OK;
}

kiln_status fumes_list(fumes *self, const chunk_table *sightings) {
    self->box = fumes_box(sightings);
    self->pages.count = 0;
    self->has_new_pages = true;
    size_t words = (size_t)box_places(self->box) / 64 + 1;
    TRY(ARRAY_RESERVE(self->listed, words));
    memset(self->listed.items, 0, words * sizeof *self->listed.items);
    for (const chunk_node *node = sightings->oldest; node; node = node->newer)
        TRY(list_filled(self, (const sighting *)node));
    for (const chunk_node *node = sightings->oldest; node; node = node->newer)
        TRY(list_reached(self, (const sighting *)node));
    return KILN_OK;
}

kiln_status fumes_take_glows(fumes *self, const glow_list *glows, kiln_vec3 camera) {
    const float cells = KILN_CELLS_PER_METRE, area = cells * cells;
    self->glows.count = 0;
    for (const glow *each = glows->items; each < glows->items + glows->count; each++)
        TRY(ARRAY_PUSH(self->glows,
                       (gpu_glow){to_float3(vec3_scale(vec3_sub(each->centre, camera), cells)),
                                  cells * (float)glow_radius(each),
                                  {area * each->power.r, area * each->power.g, area * each->power.b}}));
    return KILN_OK;
}

/// With room to spare, so that a fire that grows does not allocate in every frame.
static kiln_status make_room(gpu *device, size_t size, gpu_buffer *buffer) {
    return size <= buffer->size
               ? KILN_OK
               : gpu_buffer_reserve(device, size + size / 2, GPU_MEMORY_DEVICE, PURPOSE, buffer);
}

static kiln_status size_pools(fumes *self, gpu *device) {
    int layers = (int)((self->pages.count + LAYER_BLOCKS - 1) / LAYER_BLOCKS);
    if (layers * FUME_BLOCK <= self->flame_pool.size.z)
        return KILN_OK;
    layers += layers / 2;
    const kiln_ivec3 size = {FUME_BLOCK << FUME_ROW_SHIFT, FUME_BLOCK << FUME_ROW_SHIFT, FUME_BLOCK * layers};
    gpu_texture_destroy(device, &self->table.pool);
    gpu_texture_destroy(device, &self->flame_pool);
    TRY(gpu_texture_create(device, (gpu_texture){.size = size, .format = KILN_FORMAT_RGBA16F}, PURPOSE,
                           &self->table.pool));
    return gpu_texture_create(device, (gpu_texture){.size = size, .format = KILN_FORMAT_R16F}, PURPOSE,
                              &self->flame_pool);
}

static kiln_status make_storage(fumes *self, gpu *device) {
    const kiln_ivec3 grid = ivec3_sub(self->box.max, self->box.min);
    TRY(size_pools(self, device));
    TRY(make_room(device, (size_t)box_places(self->box) * sizeof(uint32_t), &self->table.entries));
    TRY(make_room(device, self->pages.count * sizeof(gpu_fume_page), &self->list));
    TRY(make_room(device, MOST_GLOWS * sizeof(gpu_glow), &self->gpu_glows));
    for (size_t i = 0; i < COUNT_OF(self->work); i++)
        TRY(make_room(device, self->pages.count * FUME_VOXELS * PUFF_BYTES, &self->work[i]));
    self->table.layout.pages =
        (gpu_pages){.entries = self->table.entries.address,
                    .size = {FUME_SIDE * grid.x, FUME_SIDE * grid.y, FUME_SIDE * grid.z},
                    .grid = {grid.x, grid.y, grid.z},
                    .brick = FUME_SIDE,
                    .pool_texel = to_float3(vec3_divide(vec3_all(1), vec3_of(self->flame_pool.size)))};
    return KILN_OK;
}

static kiln_status write_table(fumes *self, gpu *device, const fume_parameters *pass) {
    gpu_clear(device, &self->table.entries, cell_count(pass->pages.grid) * sizeof(uint32_t));
    gpu_upload(device, &self->list, 0, self->pages.items, self->pages.count * sizeof *self->pages.items);
    TRY(gpu_run(device, &shader_fume_list, pass, sizeof *pass, gpu_groups((int)pass->page_count, FUME_GROUP),
                1));
    self->has_new_pages = false;
    return page_table_measure(device, &self->table);
}

/// Each pass reads what the one before it wrote.
static kiln_status run_voxels(gpu *device, gpu_kernel kernel, uint32_t threads_a_page,
                              fume_parameters *pass) {
    TRY(gpu_run_kernel(device, &kernel, pass, sizeof *pass, threads_a_page / FUME_GROUP, pass->page_count));
    gpu_address written = pass->target;
    pass->target = pass->source;
    pass->source = written;
    return KILN_OK;
}

static kiln_status fill_pools(fumes *self, gpu *device, fume_parameters *pass) {
    if (self->glows.count > 0)
        gpu_upload(device, &self->gpu_glows, 0, self->glows.items,
                   self->glows.count * sizeof *self->glows.items);
    TRY(run_voxels(device, tracing_kernel(&shader_fume_light, &pass->voxels), FUME_VOXELS, pass));
    TRY(run_voxels(device, (gpu_kernel){&shader_fume_spread, {0}}, FUME_SIDE * FUME_SIDE, pass));
    TRY(run_voxels(device, (gpu_kernel){&shader_fume_spread, {2}}, FUME_SIDE * FUME_SIDE, pass));
    const gpu_binding pools[] = {{0, GPU_BIND_IMAGE, &self->table.pool, NULL},
                                 {1, GPU_BIND_IMAGE, &self->flame_pool, NULL}};
    return gpu_run_bound(
        device, &(gpu_kernel){.shader = &shader_fume_pack},
        &(gpu_dispatch){pass,
                        sizeof *pass,
                        pools,
                        COUNT_OF(pools),
                        {gpu_groups(FUME_BLOCK * FUME_BLOCK, FUME_GROUP), pass->page_count, 1}});
}

static volume_view view_of(const fumes *self, const gpu_texture *pool, uint64_t revision) {
    return (volume_view){.pages = self->table.layout.pages,
                         .dense = pool,
                         .pool = pool,
                         .has_pooled_pages = true,
                         .format = pool->format,
                         .mode = KILN_VOLUME_MODE_RGBA,
                         .revision = revision};
}

/// The flame's values are in 1000 °C, and less where it is thin. They glow as a hotter body would, since the
/// eye sees fire as yellower than a camera that is set for daylight does.
static kiln_volume_look look_for(kiln_quality quality) {
    kiln_volume_look look = kiln_volume_look_defaults();
    look.step = quality == KILN_QUALITY_LOW ? 1.75 : 1.5;
    look.cold = 0.4;
    look.hot = 1.1;
    look.cold_kelvin = 1300;
    look.hot_kelvin = 2000;
    look.fire = 19;
    return look;
}

static volume_placement place(fumes *self, uint64_t revision, kiln_quality quality) {
    const kiln_box voxels = blocks_cells(self->box, BRICK_SHIFT);
    const double metres = ldexp(1, self->level) / KILN_CELLS_PER_METRE;
    kiln_vec3 low = vec3_of(voxels.min), size = vec3_scale(vec3_sub(vec3_of(voxels.max), low), metres);
    self->shown =
        (wispy_volume){view_of(self, &self->table.pool, revision),
                       view_of(self, &self->flame_pool, revision),
                       {fmod(low.x, WISP_PERIOD), fmod(low.y, WISP_PERIOD), fmod(low.z, WISP_PERIOD)},
                       fmod(self->seconds * WISP_SPEED / metres, WISP_PERIOD)};
    return (volume_placement){.pose = {{size.x, 0, 0},
                                       {0, size.y, 0},
                                       {0, 0, size.z},
                                       vec3_step(vec3_scale(low, metres), size, 0.5)},
                              .look = look_for(quality),
                              .wispy = &self->shown};
}

kiln_status fumes_draw(fumes *self, volume_store *store, const fume_lighting *around,
                       volume_placement *placed) {
    gpu *device = store->device;
    self->is_due = false;
    gpu_pass(device, "fumes");
    TRY(make_storage(self, device));
    kiln_vec3 corner = vec3_of(blocks_cells(self->box, BRICK_SHIFT + self->level).min);
    fume_parameters pass = {.pages = self->table.layout.pages,
                            .list = self->list.address,
                            .source = self->work[0].address,
                            .target = self->work[1].address,
                            .glows = self->gpu_glows.address,
                            .summary = around->summary,
                            .page_count = (uint32_t)self->pages.count,
                            .glow_count = (uint32_t)self->glows.count,
                            .corner = to_float3(vec3_step(corner, around->camera, -KILN_CELLS_PER_METRE)),
                            .level = self->level,
                            .sky = around->sky,
                            .voxels = *around->scene};
    if (self->has_new_pages)
        TRY(write_table(self, device, &pass));
    TRY(fill_pools(self, device, &pass));
    *placed = place(self, ++store->serial, around->quality);
    return KILN_OK;
}
