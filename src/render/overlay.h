/// The window's picture: the scene stretched to its size, under the sprites.
#ifndef KILN_RENDER_OVERLAY_H
#define KILN_RENDER_OVERLAY_H

#include "gpu/swapchain.h"
#include "render/renderer.h"
#include "render/sprite.h"

/// Zero is an overlay that has drawn nothing.
typedef struct overlay {
    gpu_buffer stretched;
    sprite_batch sprites;
} overlay;

void overlay_destroy(overlay *layer, gpu *device);

/// Follows renderer_post(). Points `ground` at a buffer that holds the picture at the window's size.
kiln_status overlay_stretch(overlay *layer, const renderer *passes, swapchain_shape shape,
                            const gpu_buffer **ground);

/// The same for a copy of `kept`, or for black if that is NULL.
kiln_status overlay_start_from(overlay *layer, gpu *device, swapchain_shape shape, const gpu_buffer *kept,
                               const gpu_buffer **ground);

kiln_status overlay_blend(overlay *layer, gpu *device, swapchain_shape shape, const sprite *sprites,
                          size_t count, const gpu_buffer *ground);

#endif
