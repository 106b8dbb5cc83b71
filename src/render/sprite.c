#include "render/sprite.h"

#include "base/maths.h"
#include "base/status.h"

#include <stdlib.h>
#include <string.h>

extern const gpu_shader shader_sprite;

enum {
    BUFFER_STEP = 1 << 18,
    TILES_A_ROW = 64,
    SPARE_BYTES = 12 ///< The kernel reads a little past each end of the coverage.
};

void sprite_batch_destroy(sprite_batch *batch, gpu *device) {
    gpu_buffer_destroy(device, &batch->buffer);
    free(batch->sprites.items);
    free(batch->tiles.items);
    free(batch->coverage.items);
}

static kiln_status add_visible(sprite_batch *batch, const sprite *drawn, int2 size, bool blue_first) {
    const int2 first = {MAX(drawn->x, 0), MAX(drawn->y, 0)};
    int64_t right = MIN((int64_t)drawn->x + drawn->width, size.x),
            bottom = MIN((int64_t)drawn->y + drawn->height, size.y);
    if (first.x >= right || first.y >= bottom)
        return KILN_OK;
    const gpu_sprite added = {first,
                              {(int32_t)right - first.x, (int32_t)bottom - first.y},
                              drawn->coverage ? (uint32_t)batch->coverage.count : SPRITE_SOLID,
                              blue_first ? drawn->rgba >> 8 | drawn->rgba << 24
                                         : __builtin_bswap32(drawn->rgba)};
    for (int y = 0; drawn->coverage && y < added.size.y; y++) {
        TRY(ARRAY_RESERVE(batch->coverage, batch->coverage.count + (size_t)added.size.x));
        memcpy(batch->coverage.items + batch->coverage.count,
               drawn->coverage + (ptrdiff_t)(first.y - drawn->y + y) * drawn->width + (first.x - drawn->x),
               (size_t)added.size.x);
        batch->coverage.count += (size_t)added.size.x;
    }
    return ARRAY_PUSH(batch->sprites, added);
}

static void mark_tiles(sprite_batch *batch, size_t across, size_t words, size_t index) {
    const gpu_sprite *each = &batch->sprites.items[index];
    for (int y = each->first.y / SPRITE_TILE_HEIGHT; y * SPRITE_TILE_HEIGHT < each->first.y + each->size.y;
         y++)
        for (int x = each->first.x / SPRITE_TILE_WIDTH; x * SPRITE_TILE_WIDTH < each->first.x + each->size.x;
             x++) {
            uint32_t *tile = batch->tiles.items + ((size_t)x + (size_t)y * across) * words;
            tile[0] = (uint32_t)(x | y << 16) | SPRITE_TILE_USED;
            tile[1 + index / 32] |= 1U << index % 32;
        }
}

/// Lists only the tiles that some sprite touches, each in this many words.
static kiln_status list_tiles(sprite_batch *batch, int2 size, size_t words) {
    size_t across = gpu_groups(size.x, SPRITE_TILE_WIDTH),
           all = across * gpu_groups(size.y, SPRITE_TILE_HEIGHT) * words;
    TRY(ARRAY_RESERVE(batch->tiles, all));
    uint32_t *tiles = memset(batch->tiles.items, 0, all * sizeof *tiles);
    for (size_t i = 0; i < batch->sprites.count; i++)
        mark_tiles(batch, across, words, i);
    batch->tiles.count = 0;
    for (size_t at = 0; at < all; at += words)
        if (tiles[at] & SPRITE_TILE_USED) {
            memmove(tiles + batch->tiles.count, tiles + at, words * sizeof *tiles);
            batch->tiles.count += words;
        }
    return KILN_OK;
}

kiln_status sprites_blend(sprite_batch *batch, gpu *device, const sprite *sprites, size_t count,
                          gpu_picture target, bool blue_first) {
    TRY(ARRAY_RESERVE(batch->coverage, SPARE_BYTES));
    memset(batch->coverage.items, 0, SPARE_BYTES);
    batch->coverage.count = SPARE_BYTES;
    batch->sprites.count = 0;
    for (size_t i = 0; i < count; i++)
        TRY(add_visible(batch, &sprites[i], target.size, blue_first));
    if (batch->sprites.count == 0)
        return KILN_OK;
    size_t words = 1 + (batch->sprites.count + 31) / 32;
    TRY(list_tiles(batch, target.size, words));

    size_t tiles_at = batch->sprites.count * sizeof(gpu_sprite),
           coverage_at = tiles_at + batch->tiles.count * sizeof(uint32_t);
    TRY(gpu_buffer_reserve(device, round_up(coverage_at + batch->coverage.count + SPARE_BYTES, BUFFER_STEP),
                           GPU_MEMORY_DEVICE, "the HUD", &batch->buffer));
    gpu_upload(device, &batch->buffer, 0, batch->sprites.items, tiles_at);
    gpu_upload(device, &batch->buffer, tiles_at, batch->tiles.items, coverage_at - tiles_at);
    gpu_upload(device, &batch->buffer, coverage_at, batch->coverage.items, batch->coverage.count);
    gpu_address start = batch->buffer.address;
    const sprite_parameters pass = {
        target,         start, start + tiles_at, start + coverage_at, (uint32_t)(batch->tiles.count / words),
        (uint32_t)words};
    return gpu_run(device, &shader_sprite, &pass, sizeof pass, TILES_A_ROW,
                   gpu_groups((int)pass.tile_count, TILES_A_ROW));
}
