#include "render/video_frame.h"

#include "base/status.h"
#include "shared/capture.h"

#include <string.h>

extern const gpu_shader shader_to_yuv, shader_to_alpha;

static int2 blocks_of(int2 size) {
    return (int2){(int32_t)gpu_groups(size.x, YUV_BLOCK_WIDTH),
                  (int32_t)gpu_groups(size.y, YUV_BLOCK_HEIGHT)};
}

size_t video_frame_size(kiln_pixel_format format, int2 size) {
    if (format != KILN_PIXELS_YUV420)
        return (size_t)size.x * (size_t)size.y * 4;
    int2 blocks = blocks_of(size);
    return (size_t)blocks.x * (size_t)blocks.y * YUV_BLOCK_WIDTH * YUV_BLOCK_HEIGHT * 3 / 2;
}

kiln_status video_frame_record(const renderer *passes, kiln_pixel_format format, bool sky_hidden,
                               const gpu_buffer *scratch, const gpu_buffer *target) {
    gpu *device = passes->device;
    gpu_picture source = {passes->post.pixels.address, passes->size};
    gpu_pass(device, "capture");
    if (format == KILN_PIXELS_YUV420) {
        yuv_parameters pass = {source, scratch->address, blocks_of(source.size)};
        TRY(run_rows(device, &shader_to_yuv, &pass, sizeof pass, pass.blocks));
    } else if (format == KILN_PIXELS_ALPHA) {
        alpha_parameters pass = {source, passes->radiance.address, scratch->address, sky_hidden};
        TRY(run_rows(device, &shader_to_alpha, &pass, sizeof pass, source.size));
    }
    gpu_copy(device, format == KILN_PIXELS_OPAQUE ? &passes->post.pixels : scratch, target,
             video_frame_size(format, source.size));
    return KILN_OK;
}

size_t video_frame_pack(kiln_pixel_format format, int2 size, uint8_t *bytes) {
    if (format != KILN_PIXELS_YUV420)
        return video_frame_size(format, size);
    int2 blocks = blocks_of(size);
    uint8_t *from = bytes, *to = bytes;
    for (int plane = 0; plane < 3; plane++) {
        int halved = plane > 0, width = (size.x + halved) >> halved, height = (size.y + halved) >> halved;
        size_t stride = (size_t)(blocks.x * YUV_BLOCK_WIDTH >> halved);
        for (size_t row = 0; row < (size_t)height; row++, to += width)
            if (to != from + row * stride)
                memmove(to, from + row * stride, (size_t)width);
        from += stride * (size_t)(blocks.y * YUV_BLOCK_HEIGHT >> halved);
    }
    return (size_t)(to - bytes);
}
