/// Blends any number of rectangles over a picture, in one dispatch.
#ifndef KILN_RENDER_SPRITE_H
#define KILN_RENDER_SPRITE_H

#include "base/array.h"
#include "gpu/gpu.h"
#include "shared/post.h"

/// A rectangle of one colour, in pixels from the top left. It may reach past the picture.
typedef struct sprite {
    int x, y, width, height;
    uint32_t rgba;           ///< 0xRRGGBBAA, in sRGB.
    const uint8_t *coverage; ///< `width × height` bytes that scale alpha; NULL for a solid rectangle.
} sprite;

/// Zero has drawn nothing.
typedef struct sprite_batch {
    ARRAY(gpu_sprite) sprites;
    ARRAY(uint32_t) tiles;
    ARRAY(uint8_t) coverage;
    gpu_buffer buffer;
} sprite_batch;

void sprite_batch_destroy(sprite_batch *batch, gpu *device);

/// Later sprites cover earlier ones. The target has four bytes a pixel.
kiln_status sprites_blend(sprite_batch *batch, gpu *device, const sprite *sprites, size_t count,
                          gpu_picture target, bool blue_first);

#endif
