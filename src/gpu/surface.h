#ifndef KILN_GPU_SURFACE_H
#define KILN_GPU_SURFACE_H

#include "kiln/base.h"

/// Makes a window's surface, with no Vulkan types: `instance` is a VkInstance, `surface` a VkSurfaceKHR.
typedef struct gpu_surface_source {
    kiln_status (*create)(void *user, void *instance, uint64_t *surface);
    void *user;
} gpu_surface_source;

#endif
