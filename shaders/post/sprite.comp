#version 460
// Blends over one tile of the picture the rectangles that touch it, in order.
#include "shared/post.h"
PARAMETERS(sprite_parameters);

layout(local_size_x = SPRITE_TILE_WIDTH, local_size_y = SPRITE_TILE_HEIGHT) in;

READONLY_BUFFER(Sprites, gpu_sprite, 8);

void blend(gpu_sprite over, ivec2 pixel, inout vec4 under) {
    uvec2 within = uvec2(pixel - over.first);
    if (any(greaterThanEqual(within, uvec2(over.size))))
        return;
    vec4 color = unpackUnorm4x8(over.color);
    if (over.first_byte != SPRITE_SOLID) {
        uint index = over.first_byte + within.x + within.y * over.size.x;
        color.a *= (ReadWords(pass.coverage).at[index / 4] >> index % 4 * 8 & 255) / 255.0;
    }
    under = vec4(mix(under.rgb, color.rgb, color.a), 1);
}

void main() {
    uint tile = gl_WorkGroupID.x + gl_WorkGroupID.y * gl_NumWorkGroups.x, first = tile * pass.tile_words;
    if (tile >= pass.tile_count)
        return;
    uint place = ReadWords(pass.tiles).at[first] & ~SPRITE_TILE_USED;
    ivec2 pixel = ivec2(uvec2(place & 0xFFFF, place >> 16) * gl_WorkGroupSize.xy + gl_LocalInvocationID.xy);
    if (any(greaterThanEqual(pixel, pass.target.size)))
        return;
    int index = pixel.x + pixel.y * pass.target.size.x;
    vec4 color = unpackUnorm4x8(Words(pass.target.pixels).at[index]);
    for (uint word = 1; word < pass.tile_words; word++)
        for (uint bits = ReadWords(pass.tiles).at[first + word]; bits != 0; bits &= bits - 1)
            blend(Sprites(pass.sprites).at[32 * (word - 1) + findLSB(bits)], pixel, color);
    Words(pass.target.pixels).at[index] = packUnorm4x8(color);
}
