/// Turns the renderer's picture into the bytes of a video frame.
#ifndef KILN_RENDER_VIDEO_FRAME_H
#define KILN_RENDER_VIDEO_FRAME_H

#include "kiln/capture.h"
#include "render/renderer.h"

/// On the GPU, where planes are padded.
size_t video_frame_size(kiln_pixel_format format, int2 size);

/// Follows renderer_post(). `scratch` and `target` have that size; opaque pixels need no scratch.
kiln_status video_frame_record(const renderer *passes, kiln_pixel_format format, bool sky_hidden,
                               const gpu_buffer *scratch, const gpu_buffer *target);

/// Removes the padding in place, and returns the size that is left.
size_t video_frame_pack(kiln_pixel_format format, int2 size, uint8_t *bytes);

#endif
