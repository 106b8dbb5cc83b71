#version 460
// Blends over one tile of the picture the rectangles that touch it, in order.
#include "shared/post.h"
PARAMETERS(sprite_parameters);

layout(local_size_x = SPRITE_TILE_WIDTH / SPRITE_RUN, local_size_y = SPRITE_TILE_HEIGHT) in;

READONLY_BUFFER(Sprites, gpu_sprite, 8);

vec3 colors[SPRITE_RUN];

void blend(gpu_sprite over, ivec2 first) {
    ivec2 within = first - over.first;
    vec4 color = unpackUnorm4x8(over.color);
    int start =
        over.first_byte == SPRITE_SOLID ? 0 : int(over.first_byte) + within.x + within.y * over.size.x;
    bool reads = uint(within.y) < over.size.y && within.x > -SPRITE_RUN && within.x < over.size.x;
    // The run's bytes lie in three words, and the coverage has that many to spare at each end.
    uvec3 words = uvec3(~0u);
    if (reads && over.first_byte != SPRITE_SOLID) {
        ReadWords coverage = ReadWords(pass.coverage);
        int word = start >> 2;
        words = uvec3(coverage.at[word], coverage.at[word + 1], coverage.at[word + 2]);
    }
    uint shift = (start & 3) * 8;
    uvec2 bytes = words.xy >> shift | words.yz << 31 - shift << 1;
    [[unroll]] for (int i = 0; i < SPRITE_RUN; i++) {
        float covered = reads && uint(within.x + i) < over.size.x ? bytes[i / 4] >> i % 4 * 8 & 255 : 0;
        colors[i] = mix(colors[i], color.rgb, color.a * (covered / 255));
    }
}

void main() {
    uint tile = gl_WorkGroupID.x + gl_WorkGroupID.y * gl_NumWorkGroups.x, first = tile * pass.tile_words;
    if (tile >= pass.tile_count)
        return;
    uint place = ReadWords(pass.tiles).at[first] & ~SPRITE_TILE_USED;
    ivec2 pixel =
        ivec2((uvec2(place & 0xFFFF, place >> 16) * gl_WorkGroupSize.xy + gl_LocalInvocationID.xy)) *
        ivec2(SPRITE_RUN, 1);
    int index = pixel.x + pixel.y * pass.target.size.x,
        count = pixel.y < pass.target.size.y ? pass.target.size.x - pixel.x : 0;
    [[unroll]] for (int i = 0; i < SPRITE_RUN; i++) {
        if (i < count)
            colors[i] = unpackUnorm4x8(Words(pass.target.pixels).at[index + i]).rgb;
    }
    for (uint word = 1; word < pass.tile_words; word++)
        for (uint bits = ReadWords(pass.tiles).at[first + word]; bits != 0; bits &= bits - 1)
            blend(Sprites(pass.sprites).at[32 * (word - 1) + findLSB(bits)], pixel);
    [[unroll]] for (int i = 0; i < SPRITE_RUN; i++) {
        if (i < count)
            Words(pass.target.pixels).at[index + i] = packUnorm4x8(vec4(colors[i], 1));
    }
}
