// What the passes of shared/fumes.h have in common. A kernel's second axis is the page's number in the list.
#include "shared/fumes.h"
PARAMETERS(fume_parameters);
#include "render/color.glsl"
#include "volume/pages.glsl"

layout(local_size_x = FUME_GROUP) in;

READONLY_BUFFER(FumePages, gpu_fume_page, 16);
BUFFER(Puffs, uvec4, 16);

struct Puff {
    vec4 smoke; // Its light times its extinction, and that extinction, for each metre.
    vec2 flame; // The share that is filled, and that times its temperature in 1000 °C.
    bool is_wall;
};

uvec4 pack_puff(Puff puff) {
    return uvec4(pack_color(puff.smoke), packHalf2x16(puff.flame), puff.is_wall);
}

gpu_fume_page listed_page(uint number) {
    return FumePages(pass.list).at[number];
}

ivec3 block_of_number(uint number) {
    const uint row = (1 << FUME_ROW_SHIFT) - 1;
    return ivec3(number & row, number >> FUME_ROW_SHIFT & row, number >> 2 * FUME_ROW_SHIFT);
}

// Negative if the page that holds a voxel is not listed.
int number_at(ivec3 voxel) {
    if (any(greaterThanEqual(uvec3(voxel), uvec3(pass.pages.size))))
        return -1;
    uint entry = page_entry(pass.pages, voxel >> 3);
    uvec3 block =
        uvec3(entry, entry >> PAGE_BLOCK_BITS, entry >> 2 * PAGE_BLOCK_BITS) & (1 << PAGE_BLOCK_BITS) - 1;
    return page_kind(entry) == PAGE_POOLED
               ? int(block.x | block.y << FUME_ROW_SHIFT | block.z << 2 * FUME_ROW_SHIFT)
               : -1;
}

uint index_in_page(ivec3 voxel) {
    return voxel.x & 7 | (voxel.y & 7) << 3 | (voxel.z & 7) << 6;
}

void store_puff(ivec3 voxel, Puff puff) {
    Puffs(pass.target).at[gl_WorkGroupID.y * FUME_VOXELS + index_in_page(voxel)] = pack_puff(puff);
}

// A line of voxels through one page, and FUME_SPREAD more at each end. One thread blurs all of it.
Puff line[FUME_SIDE + 2 * FUME_SPREAD];

// `first` is where the line enters the page.
void read_line(ivec3 first, ivec3 along) {
    ivec3 numbers = ivec3(number_at(first - along), number_at(first), number_at(first + FUME_SIDE * along));
    [[unroll]] for (int i = -FUME_SPREAD; i < FUME_SIDE + FUME_SPREAD; i++) {
        int number = numbers[(i + FUME_SIDE) / FUME_SIDE];
        uint index = number * FUME_VOXELS + index_in_page(first + i * along);
        uvec4 words = number < 0 ? uvec4(0) : Puffs(pass.source).at[index];
        line[FUME_SPREAD + i] = Puff(unpack_color(words.xy), unpackHalf2x16(words.z), words.w != 0);
    }
}

// Blurs the voxel that is `place` along the line from `first`. Smoke neither enters a wall nor crosses it, so
// nor does the daylight that it carries.
Puff spread(int place, bool upwards) {
    const vec3 SMOKE = vec3(0.36, 0.24, 0.08);
    vec2 flame = upwards ? vec2(0.5, 0.25) : vec2(0.64, 0.18);
    int middle = FUME_SPREAD + place;
    Puff own = line[middle], sum = Puff(own.smoke * SMOKE.x, own.flame * flame.x, own.is_wall);
    [[unroll]] for (int side = -1; side <= 1; side += 2) {
        Puff near = line[middle + side], far = line[middle + 2 * side];
        sum.flame += near.flame * flame.y;
        near.smoke = near.is_wall ? own.smoke : near.smoke;
        sum.smoke += near.smoke * SMOKE.y + (near.is_wall || far.is_wall ? near.smoke : far.smoke) * SMOKE.z;
    }
    sum.smoke *= float(!own.is_wall);
    return sum;
}
