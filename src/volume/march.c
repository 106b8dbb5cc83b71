#include "volume/march.h"

#include "base/status.h"
#include "gpu/floats.h"

#include <assert.h>
#include <stdlib.h>

extern const gpu_shader shader_volume_march;

static_assert(sizeof(volume_march_parameters) <= GPU_MAX_PARAMETERS, "the parameters must fit");

/// Haze takes the colour of the low sky, which is about this much brighter than the mean.
static const double HORIZON_OVER_SKY = 1.6;

/// In a larger crowd, a dispatch for each volume that stands apart costs more than it saves.
enum {
    MOST_SINGLED_OUT = 16
};

void volume_marcher_destroy(volume_marcher *marching, gpu *device) {
    volume_shadows_destroy(&marching->shadows, device);
    volume_mixer_destroy(&marching->mixer, device);
    gpu_buffer_destroy(device, &marching->gpu_tables);
    gpu_texture_destroy(device, &marching->stand_in);
    free(marching->prepared.items);
    free(marching->sitters.items);
    free(marching->tables.items);
    *marching = (volume_marcher){0};
}

/// Prepares each volume once, since doing so again could replace its pool. Gives NULL for one that is gone.
static kiln_status prepare(volume_marcher *marching, volume_store *store, kiln_volume id,
                           const volume_view **view) {
    *view = NULL;
    for (size_t i = 0; i < marching->prepared.count && !*view; i++)
        if (marching->prepared.items[i].volume == id)
            *view = &marching->prepared.items[i].view;
    volume *found;
    if (*view || id == 0 || volume_find(store, id, &found) != KILN_OK)
        return KILN_OK;
    prepared_volume *added = &marching->prepared.items[marching->prepared.count++];
    added->volume = id;
    *view = &added->view;
    return volume_prepare(store, found, &added->view);
}

static kiln_status seat_cells(volume_marcher *marching, gpu *device) {
    if (!marching->stand_in.allocation)
        TRY(gpu_texture_create(device, (gpu_texture){.size = {1, 1, 1}, .format = KILN_FORMAT_RGBA16F},
                               "drawing an automaton", &marching->stand_in));
    sitter_dress_cells(&marching->sitters.items[marching->sitters.count++], &marching->stand_in);
    return KILN_OK;
}

/// A shot with no target is of everything.
/// Leaves the place of its transfer table, in bytes, where the address will be.
static kiln_status seat(volume_marcher *marching, volume_store *store, const volume_placement *placed,
                        const volume_shot *taken) {
    sitter *sat = &marching->sitters.items[marching->sitters.count];
    bool drawn = sitter_frame(sat, placed, taken->eye, &taken->rays) &&
                 (!placed->cells.automaton || placed->cells.mingles);
    if (taken->target && !drawn)
        return KILN_OK;
    if (placed->cells.automaton)
        return seat_cells(marching, store->device);
    const volume_view *value, *heat;
    TRY(prepare(marching, store, placed->volume, &value));
    TRY(prepare(marching, store, placed->temperature, &heat));
    if (placed->wispy) {
        value = &placed->wispy->smoke;
        heat = &placed->wispy->flame;
    }
    if (!value)
        return KILN_OK;
    transfer_table *table = NULL;
    if (placed->look.transfer.count > 0) {
        TRY(ARRAY_RESERVE(marching->tables, marching->tables.count + 1));
        sat->shown.transfer = marching->tables.count * sizeof *table;
        table = &marching->tables.items[marching->tables.count++];
        transfer_tabulate(&placed->look.transfer, table);
    }
    sitter_dress(sat, value, heat, table);
    marching->sitters.count++;
    return KILN_OK;
}

static kiln_status seat_all(volume_marcher *marching, volume_store *store, const volume_placement *placed,
                            size_t count, const volume_shot *taken) {
    marching->prepared.count = marching->sitters.count = marching->tables.count = 0;
    TRY(ARRAY_RESERVE(marching->prepared, 2 * count));
    TRY(ARRAY_RESERVE(marching->sitters, count));
    for (size_t i = 0; i < count; i++)
        TRY(seat(marching, store, &placed[i], taken));
    if (marching->tables.count > 0) {
        TRY(gpu_buffer_reserve(store->device, marching->tables.capacity * sizeof(transfer_table),
                               GPU_MEMORY_DEVICE, "transfer functions", &marching->gpu_tables));
        gpu_upload(store->device, &marching->gpu_tables, 0, marching->tables.items,
                   marching->tables.count * sizeof(transfer_table));
    }
    for (size_t i = 0; i < marching->sitters.count; i++)
        marching->sitters.items[i].shown.transfer += marching->gpu_tables.address;
    return KILN_OK;
}

kiln_status volume_marcher_seat(volume_marcher *marching, volume_store *store, const volume_placement *placed,
                                size_t count, kiln_vec3 eye) {
    const gpu_camera any = {.corner = {0, 0, 1}, .right = {1, 0, 0}, .down = {0, 1, 0}};
    return seat_all(marching, store, placed, count, &(volume_shot){.eye = eye, .rays = any});
}

static kiln_status light_all(volume_marcher *marching, volume_store *store, const volume_shot *taken) {
    volume_shadows_advance(&marching->shadows, store);
    for (size_t i = 0; i < marching->sitters.count; i++) {
        sitter *sat = &marching->sitters.items[i];
        if (sat->placed->look.lit && sat->placed->site.side > 0) {
            sat->shown.needs |= NEEDS_SITE;
            sat->shown.site = sat->placed->site;
        }
        if (taken->sites && taken->sites->allocation)
            sat->sites = *taken->sites;
        if (sat->placed->look.lit)
            TRY(volume_shadows_cast(&marching->shadows, store->device, sat,
                                    from_float3(taken->sky.sun_direction)));
    }
    return KILN_OK;
}

/// Over the viewer's left shoulder.
static kiln_vec3 key_light(const gpu_camera *rays) {
    kiln_vec3 right = vec3_normalize(from_float3(rays->right)),
              down = vec3_normalize(from_float3(rays->down));
    return vec3_normalize(
        vec3_sub(vec3_cross(down, right), vec3_add(vec3_scale(right, 0.55), vec3_scale(down, 0.65))));
}

static volume_march_parameters describe_shot(const volume_shot *taken) {
    const uint32_t golden_ratio = 2654435769U;
    const gpu_sky *sky = &taken->sky;
    return (volume_march_parameters){.camera = taken->rays,
                                     .stops = taken->stops,
                                     .jitter = (uint32_t)taken->sample * golden_ratio,
                                     .sun_direction = sky->sun_direction,
                                     .sunlight = sky->sunlight,
                                     .skylight = sky->skylight,
                                     .groundlight = sky->groundlight,
                                     .airlight =
                                         to_float3(vec3_scale(from_float3(sky->skylight), HORIZON_OVER_SKY)),
                                     .haze = sky->hidden ? 0 : sky->haze * KILN_CELLS_PER_METRE,
                                     .key_light = to_float3(key_light(&taken->rays))};
}

/// About how often a kernel's loops go round for one stretch of one volume, counting the round that ends
/// each.
static double loops_a_stretch(uint32_t needs, bool alone) {
    double read = needs & NEEDS_SMOOTH ? 10 : 1;
    double line = !alone || needs & (NEEDS_SMOOTH | NEEDS_SURFACE) ? 4 * read + 1 : 0;
    if (needs & NEEDS_CELLS)
        return 19;
    return 3 + line * (needs & NEEDS_FIRE ? 2 : 1) + (needs & NEEDS_SHADING ? 7 * read + 11 : 0);
}

/// Lavapipe ends a kernel's loops after a set number of rounds, which would cut off a volume's far side.
static void fit_software(sitter *crowd, size_t count) {
    const double most_loops = 55000, most_on_a_ray = 16, steps_a_stretch = 4;
    for (size_t i = 0; i < count; i++) {
        double loops = loops_a_stretch(crowd[i].shown.needs, count == 1) * fmin((double)count, most_on_a_ray);
        double step = crowd[i].diagonal * loops / (most_loops * steps_a_stretch);
        crowd[i].shown.step = fmaxf(crowd[i].shown.step, (float)step);
    }
}

static void single_out(const sitter *sat, volume_march_parameters *pass) {
    const gpu_camera *rays = &pass->camera;
    pass->few[0] = sat->shown;
    pass->cube_rays = (gpu_camera){.corner = to_float3(sitter_turn(sat, from_float3(rays->corner))),
                                   .right = to_float3(sitter_turn(sat, from_float3(rays->right))),
                                   .down = to_float3(sitter_turn(sat, from_float3(rays->down)))};
    pass->nearest = (float)fmax(sat->nearest, 0);
    pass->furthest = (float)sat->furthest;
}

/// The first to be drawn covers the whole target, which clears it. The rest keep to their own pixels.
static void cover(const sitter *crowd, size_t count, volume_march_parameters *pass) {
    pass->first_pixel = pass->blends ? pass->camera.size : (int2){0, 0};
    pass->end_pixel = pass->blends ? (int2){0, 0} : pass->camera.size;
    for (size_t i = 0; i < count; i++)
        sitter_enclose(&crowd[i], &pass->first_pixel, &pass->end_pixel);
}

static kiln_status draw(volume_marcher *marching, gpu *device, sitter *crowd, size_t count,
                        const gpu_texture *target, volume_march_parameters *pass) {
    gpu_binding bindings[GPU_MAX_BINDINGS] = {{0, GPU_BIND_IMAGE, target, NULL}};
    gpu_kernel kernel = {&shader_volume_march, {crowd->shown.needs}};
    int2 tile = count == 1 ? (int2){MARCH_TILE_WIDTH, MARCH_TILE_HEIGHT} : (int2){TILE_SIDE, TILE_SIDE};
    size_t bound = 0;
    if (count == 1) {
        single_out(crowd, pass);
        bound = sitter_bind(crowd, bindings + 1);
    } else {
        TRY(volume_mixer_prepare(&marching->mixer, device, crowd, count, pass, &kernel, bindings + 1));
        bound = FIELD_SLOTS + LIGHT_SLOTS + 1;
        bindings[bound] = (gpu_binding){3, GPU_BIND_SAMPLED, &crowd->sites, NULL};
    }
    kernel.constants[0] |= pass->stops ? NEEDS_STOPS : 0U;
    TRY(gpu_run_bound(device, &kernel,
                      &(gpu_dispatch){pass,
                                      sizeof *pass,
                                      bindings,
                                      1 + bound,
                                      {gpu_groups(pass->end_pixel.x - pass->first_pixel.x, tile.x),
                                       gpu_groups(pass->end_pixel.y - pass->first_pixel.y, tile.y), 1}}));
    pass->blends = true;
    return KILN_OK;
}

static kiln_status draw_whole(volume_marcher *marching, gpu *device, sitter *crowd, size_t count,
                              const gpu_texture *target, volume_march_parameters *pass) {
    cover(crowd, count, pass);
    if (gpu_describe(device)->software)
        fit_software(crowd, count);
    return draw(marching, device, crowd, count, target, pass);
}

static double pixels_between(int2 first, int2 end) {
    return (double)(end.x - first.x) * (end.y - first.y);
}

/// Where one volume covers far more than the rest, as a sky of clouds does, it is drawn alone around them.
static kiln_status draw_together(volume_marcher *marching, gpu *device, sitter *crowd, size_t count,
                                 const gpu_texture *target, volume_march_parameters *pass) {
    for (size_t i = 1; i < count; i++) {
        if (pixels_between(crowd[i].shown.first_pixel, crowd[i].shown.end_pixel) >
            pixels_between(crowd->shown.first_pixel, crowd->shown.end_pixel)) {
            sitter larger = crowd[i];
            crowd[i] = *crowd;
            *crowd = larger;
        }
    }
    volume_march_parameters rest = *pass;
    rest.blends = true;
    cover(crowd + 1, count - 1, &rest);
    if (2 * pixels_between(rest.first_pixel, rest.end_pixel) >
        pixels_between(crowd->shown.first_pixel, crowd->shown.end_pixel))
        return draw_whole(marching, device, crowd, count, target, pass);
    if (gpu_describe(device)->software)
        fit_software(crowd, count);
    rest.blends = pass->blends;
    TRY(draw(marching, device, crowd, count, target, &rest));
    gpu_overlap(device);
    pass->hole_first = rest.first_pixel, pass->hole_end = rest.end_pixel;
    TRY(draw_whole(marching, device, crowd, 1, target, pass));
    pass->hole_end = (int2){0, 0};
    return KILN_OK;
}

static bool stands_apart(const sitter *crowd, size_t count, size_t index) {
    for (size_t i = 0; i < count; i++)
        if (i != index && sitters_share_pixels(&crowd[index].shown, &crowd[i].shown))
            return false;
    return true;
}

/// A volume that shares no pixel with the others at its depth gets the faster kernel.
static kiln_status draw_layer(volume_marcher *marching, gpu *device, sitter *crowd, size_t count,
                              const gpu_texture *target, volume_march_parameters *pass) {
    for (size_t i = count <= MOST_SINGLED_OUT ? count : 0; i-- > 0;) {
        if (stands_apart(crowd, count, i)) {
            TRY(draw_whole(marching, device, &crowd[i], 1, target, pass));
            crowd[i] = crowd[--count];
        }
    }
    return count > 0 ? draw_together(marching, device, crowd, count, target, pass) : KILN_OK;
}

static int furthest_first(const void *left, const void *right) {
    const sitter *a = left, *b = right;
    if (a->furthest != b->furthest)
        return a->furthest < b->furthest ? 1 : -1;
    return (a->placed > b->placed) - (a->placed < b->placed);
}

kiln_status volume_march(volume_marcher *marching, volume_store *store, const volume_placement *placed,
                         size_t count, const volume_shot *taken) {
    TRY(seat_all(marching, store, placed, count, taken));
    TRY(light_all(marching, store, taken));
    sitter *all = marching->sitters.items;
    count = marching->sitters.count;
    if (count == 0) {
        gpu_texture_clear(store->device, taken->target);
        return KILN_OK;
    }
    qsort(all, count, sizeof *all, furthest_first);
    volume_march_parameters pass = describe_shot(taken);
    // A plane across the view parts each layer from the next, so every ray meets them in one order.
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (double nearest = -INFINITY; end < count && (end == first || all[end].furthest > nearest); end++)
            nearest = end == first ? all[end].nearest : fmin(nearest, all[end].nearest);
        TRY(draw_layer(marching, store->device, all + first, end - first, taken->target, &pass));
    }
    return KILN_OK;
}
