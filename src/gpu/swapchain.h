#ifndef KILN_GPU_SWAPCHAIN_H
#define KILN_GPU_SWAPCHAIN_H

#include "gpu/gpu.h"
#include "gpu/surface.h"

typedef struct swapchain swapchain;

kiln_status swapchain_open(gpu *device, const gpu_surface_source *source, bool vsync, swapchain **opened);
void swapchain_close(swapchain *chain);

/// What a presented buffer holds: rows of 4-byte sRGB pixels.
typedef struct swapchain_shape {
    int width, height; ///< 0 while there is nothing to draw to.
    bool blue_first;
} swapchain_shape;

static inline size_t swapchain_bytes(swapchain_shape shape) {
    return (size_t)shape.width * (size_t)shape.height * 4;
}

/// Follows the window's size. Call it between frames.
kiln_status swapchain_prepare(swapchain *chain, int width, int height, swapchain_shape *shape);

/// Submits the frame and shows `pixels`. A window that has just changed misses the frame.
kiln_status swapchain_present(swapchain *chain, const gpu_buffer *pixels);

#endif
