#include "render/overlay.h"

#include "base/maths.h"
#include "base/status.h"

extern const gpu_shader shader_stretch;

void overlay_destroy(overlay *layer, gpu *device) {
    gpu_buffer_destroy(device, &layer->stretched);
    sprite_batch_destroy(&layer->sprites, device);
}

kiln_status overlay_stretch(overlay *layer, const renderer *passes, swapchain_shape shape,
                            const gpu_buffer **ground) {
    gpu *device = passes->device;
    gpu_pass(device, "overlay");
    *ground = &passes->post.pixels;
    if (passes->post.size.x == shape.width && passes->post.size.y == shape.height)
        return KILN_OK;
    TRY(gpu_buffer_reserve(device, swapchain_bytes(shape), GPU_MEMORY_DEVICE, "the window",
                           &layer->stretched));
    resample_parameters pass = {{(*ground)->address, passes->post.size},
                                {layer->stretched.address, {shape.width, shape.height}}};
    *ground = &layer->stretched;
    return run_rows(device, &shader_stretch, &pass, sizeof pass,
                    (int2){shape.width, gpu_describe(device)->software ? pass.source.size.y : shape.height});
}

kiln_status overlay_start_from(overlay *layer, gpu *device, swapchain_shape shape, const gpu_buffer *kept,
                               const gpu_buffer **ground) {
    gpu_pass(device, "overlay");
    TRY(gpu_buffer_reserve(device, swapchain_bytes(shape), GPU_MEMORY_DEVICE, "the window",
                           &layer->stretched));
    *ground = &layer->stretched;
    if (kept)
        gpu_copy(device, kept, *ground, swapchain_bytes(shape));
    else
        gpu_clear(device, *ground, swapchain_bytes(shape));
    return KILN_OK;
}

kiln_status overlay_blend(overlay *layer, gpu *device, swapchain_shape shape, const sprite *sprites,
                          size_t count, const gpu_buffer *ground) {
    return sprites_blend(&layer->sprites, device, sprites, count,
                         (gpu_picture){ground->address, {shape.width, shape.height}}, shape.blue_first);
}
