/// The parameters of the passes that turn a developed picture into a video frame.
#ifndef KILN_SHARED_CAPTURE_H
#define KILN_SHARED_CAPTURE_H

#include "shared/post.h"

/// A thread converts a block of pixels, which fills whole words of every plane.
CONSTANT(YUV_BLOCK_WIDTH, 8);
CONSTANT(YUV_BLOCK_HEIGHT, 2);

/// The planes follow each other, padded to whole blocks.
STRUCT(yuv_parameters) {
    gpu_picture source;
    gpu_address planes;
    int2 blocks;
};

STRUCT(alpha_parameters) {
    gpu_picture source;
    gpu_address radiance, target;
    uint32_t over_black;
};

#endif
