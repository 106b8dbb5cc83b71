/// The parameters of the passes that take a frame's light to the screen.
#ifndef KILN_SHARED_POST_H
#define KILN_SHARED_POST_H

#include "shared/types.h"

/// A group of threads works on part of a row.
CONSTANT(ROW_GROUP, 64);

CONSTANT(TONE_FILMIC, 0);
CONSTANT(TONE_KEEP_HUE, 1);

STRUCT(gpu_picture) {
    gpu_address pixels;
    int2 size;
};

/// The source and the target hold half floats.
STRUCT(bloom_parameters) {
    gpu_picture source, target;
    gpu_address metered;                ///< A float that multiplies the exposure, or 0.
    float exposure, threshold;          ///< Shrinking keeps what is over the threshold, once exposed.
    float source_weight, target_weight; ///< Growing adds the two.
};

CONSTANT(METER_GROUP, 128);

STRUCT(meter_parameters) {
    gpu_picture radiance;
    gpu_address exposure; ///< A float.
    float kept;           ///< How much of it stays.
};

CONSTANT(PALETTE_STEPS, 64);

STRUCT(post_palette) {
    float amount;
    float3 colors[PALETTE_STEPS + 1];
};

STRUCT(post_parameters) {
    gpu_picture radiance, bloom;
    gpu_address pixels, metered;
    float exposure, bloom_amount, brightness, dither;
    int32_t tone_map;
    uint32_t blue_first;
    post_palette palette;
};

/// The source and the target hold bytes.
STRUCT(resample_parameters) {
    gpu_picture source, target;
};

/// The flash limiter watches this many regions across and down.
CONSTANT(FLASH_COLUMNS, 12);
CONSTANT(FLASH_ROWS, 8);

/// Zero is a region that has been dark for ever.
STRUCT(flash_region) {
    float extreme; ///< The brightest since it rose, or the darkest since it fell.
    uint32_t risen;
    float3 cooldown; ///< Seconds until each of its last three rises is a second old.
    float dimming;
};

STRUCT(flash_parameters) {
    gpu_picture picture;
    gpu_address regions;
    float seconds; ///< Since the frame before.
    uint32_t blue_first;
};

CONSTANT(SPRITE_TILE_WIDTH, 32);
CONSTANT(SPRITE_TILE_HEIGHT, 8);
CONSTANT(SPRITE_RUN, 8); ///< The pixels of one thread, along a row.
CONSTANT(SPRITE_TILE_USED, 1 << 30);
CONSTANT(SPRITE_SOLID, 0x7FFFFFFF);

/// It lies within the target.
STRUCT(gpu_sprite) {
    int2 first, size;
    uint32_t first_byte; ///< Of its coverage, or SPRITE_SOLID.
    uint32_t color;      ///< In the target's byte order.
};

STRUCT(sprite_parameters) {
    gpu_picture target;
    gpu_address sprites;
    gpu_address tiles; ///< Each is x | y << 16 | SPRITE_TILE_USED, and then a bit for each sprite.
    gpu_address coverage;
    uint32_t tile_count, tile_words;
};

#endif
