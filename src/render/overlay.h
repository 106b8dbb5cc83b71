/// The window's picture: the scene stretched to its size, under the sprites.
#ifndef KILN_RENDER_OVERLAY_H
#define KILN_RENDER_OVERLAY_H

#include "gpu/swapchain.h"
#include "render/renderer.h"
#include "render/sprite.h"

/// Zero is an overlay that has drawn nothing.
typedef struct overlay {
    gpu_buffer stretched, coverage;
} overlay;

void overlay_destroy(overlay *layer, gpu *device);

/// Follows renderer_post(). Points `shown` at the buffer that holds the result.
kiln_status overlay_draw(overlay *layer, const renderer *passes, swapchain_shape shape, const sprite *sprites,
                         size_t count, const gpu_buffer **shown);

#endif
