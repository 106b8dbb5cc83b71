#include "scene/display.h"

#include "base/platform.h"
#include "base/status.h"
#include "render/overlay.h"
#include "scene/photo.h"
#include "scene/picture.h"

#include <stdlib.h>

static const double IDLE_SECONDS = 0.01;

struct display {
    kiln_engine *engine;
    swapchain *chain;
    overlay layer;
    double shown_at;
    bool in_photo_mode;
    kiln_lens lens;
    photo taken;
    gpu_buffer still; ///< The window's pixels under the HUD, while the scene is still.
    swapchain_shape still_shape;
};

kiln_status display_open(kiln_engine *engine, const gpu_surface_source *source, bool vsync,
                         display **opened) {
    TRY(stage_open(engine));
    display *shown = calloc(1, sizeof *shown);
    if (!shown)
        return FAIL_MEMORY();
    kiln_status status = swapchain_open(engine->stage->device, source, vsync, &shown->chain);
    if (status != KILN_OK) {
        free(shown);
        return status;
    }
    shown->engine = engine;
    engine->stage->displays++;
    *opened = shown;
    return KILN_OK;
}

void display_close(display *shown) {
    if (!shown)
        return;
    swapchain_close(shown->chain);
    overlay_destroy(&shown->layer, shown->engine->stage->device);
    gpu_buffer_destroy(shown->engine->stage->device, &shown->still);
    shown->engine->stage->displays--;
    free(shown);
}

static kiln_status draw_scene(display *shown, const display_frame *frame, swapchain_shape shape) {
    renderer *passes = &shown->engine->stage->passes;
    int width = CLAMP(frame->render_width, 1, KILN_MAX_IMAGE_SIDE);
    int height = CLAMP(frame->render_height, 1, KILN_MAX_IMAGE_SIDE);
    // The eye adapts, and flashes are counted, in the viewer's own time, whatever the scene's.
    double now = platform_seconds();
    const live_frame live = {
        {width, height}, {shape.width, shape.height}, now - shown->shown_at, shape.blue_first};
    if (shown->in_photo_mode) {
        TRY(photo_draw(shown->engine, &shown->taken, &shown->lens, &live));
    } else {
        TRY(stage_update(shown->engine, height, STAGE_LIVE));
        TRY(live_draw(shown->engine, &live));
    }
    if (passes->settings.limit_flashes)
        TRY(post_limit_flashes(&passes->post, passes->device, shape.blue_first, now - shown->shown_at));
    shown->shown_at = now;
    return KILN_OK;
}

/// Finds the window's pixels as they are under the HUD.
static kiln_status draw_ground(display *shown, const display_frame *frame, swapchain_shape shape,
                               const gpu_buffer **pixels) {
    renderer *passes = &shown->engine->stage->passes;
    gpu *device = passes->device;
    size_t bytes = swapchain_bytes(shape);
    kiln_window_scene scene = shown->in_photo_mode ? KILN_SCENE_LIVE : frame->scene;
    bool is_kept = scene == KILN_SCENE_STILL && shown->still_shape.width == shape.width &&
                   shown->still_shape.height == shape.height;
    if (!is_kept)
        shown->still_shape = (swapchain_shape){0};
    if (is_kept || scene == KILN_SCENE_HIDDEN) {
        // These frames cost so little that a display which never waits would let the host's loop spin.
        platform_sleep(IDLE_SECONDS);
        return overlay_start_from(&shown->layer, device, shape, is_kept ? &shown->still : NULL, pixels);
    }
    TRY(draw_scene(shown, frame, shape));
    TRY(overlay_stretch(&shown->layer, passes, shape, pixels));
    if (scene == KILN_SCENE_LIVE)
        return KILN_OK;
    TRY(gpu_buffer_reserve(device, bytes, GPU_MEMORY_DEVICE, "the window", &shown->still));
    gpu_copy(device, *pixels, &shown->still, bytes);
    shown->still_shape = shape;
    return KILN_OK;
}

static kiln_status draw(display *shown, const display_frame *frame, swapchain_shape shape) {
    const gpu_buffer *pixels;
    TRY(draw_ground(shown, frame, shape, &pixels));
    TRY(overlay_blend(&shown->layer, shown->engine->stage->device, shape, frame->sprites, frame->sprite_count,
                      pixels));
    return swapchain_present(shown->chain, pixels);
}

kiln_status display_present(display *shown, const display_frame *frame) {
    if (frame->width <= 0 || frame->height <= 0)
        return KILN_OK;
    swapchain_shape shape;
    TRY(swapchain_prepare(shown->chain, frame->width, frame->height, &shape));
    if (shape.width > 0)
        return stage_submit(shown->engine, draw(shown, frame, shape));
    // With no display to wait for, the host's loop would spin.
    platform_sleep(IDLE_SECONDS);
    return KILN_OK;
}

kiln_status display_set_photo(display *shown, const kiln_lens *lens) {
    if (lens) {
        TRY(lens_check(lens));
        shown->lens = *lens;
    }
    shown->in_photo_mode = lens != NULL;
    return KILN_OK;
}

int display_photo_samples(const display *shown) {
    return shown->in_photo_mode ? shown->engine->stage->photo_samples : 0;
}

kiln_status display_read_photo(display *shown, kiln_image **image) {
    *image = NULL;
    if (display_photo_samples(shown) == 0)
        return FAIL(KILN_ERROR_ARGUMENT, "there is no photo; turn photo mode on and present a frame first");
    TRY(stage_submit(shown->engine, renderer_post(&shown->engine->stage->passes, INFINITY, false)));
    return picture_read(shown->engine, false, image);
}
