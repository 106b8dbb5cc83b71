// What the kernels that update the cache share.
#include "shared/frame.h"
PARAMETERS(frame_parameters);
#include "cache/cache.glsl"
#include "render/list.glsl"

layout(local_size_x = LIST_GROUP) in;

BUFFER(Bins, gpu_bin, 8);

const uint RAY_COUNT_BITS = 9;

// In the second word of a ray's result: the lowest bits of its lamps' blue and green.
const uint RAY_WENT_FAR = 1, RAY_SAW_LAMPS = 1 << 9, RAY_NOTES = RAY_WENT_FAR | RAY_SAW_LAMPS;

const uint BINS_A_RUN = 64;

// Cubes of 32 cells, in runs of 4³ for each direction of face.
uint bin_of(gpu_place place) {
    uvec3 run = uvec3(place.cell >> 7), within = uvec3(place.cell >> 5 & 3);
    uint hash = hash_mix(run.x * 0x8DA6B343u + run.y * 0xD8163841u + run.z * 0xCB1AB31Fu + place.whose);
    return hash % (cache.slots / SLOTS_A_BIN) ^ (within.y | within.x << 2 | within.z << 4);
}

// A patch's claim on the frame's rays: more if it is in view, and more while its light is new.
uint need_of(uint slot) {
    bool in_view = Words(cache.expiries).at[slot] + 1 >= cache.clock + PATCH_LIFE;
    float age = min(Patches(cache.patches).at[slot].age, cache.oldest);
    return (in_view ? 3 : 1) * (age < 2 ? 12 : age < 24 ? 4 : 1);
}

uint errand_slot(gpu_errand errand) {
    return errand.slot & NO_PATCH;
}

uint errand_rays(gpu_errand errand) {
    return errand.rays % (1 << RAY_COUNT_BITS);
}

bool is_in_scene(gpu_place place) {
    int owner = place.whose >> 3;
    if (owner >= 0)
        return owner < int(scene.node_count + 1) / 2;
    return scene.level_count > 0 && uint(~owner - scene.levels[0].level) < scene.level_count;
}

Spot spot_at(gpu_place place) {
    Spot spot = spot_in(place.whose >> 3, place.cell, place.whose & 7);
    spot.cell -= spot.corner;
    return spot;
}

// A surface of the spot, at `local` in its grid. Only its shape is filled in.
Surface spot_surface(Spot spot, vec3 local, out vec3 point) {
    Hit hit = Hit(0, max(spot.owner, NO_OBJECT), 0, spot.cell, face_direction(spot.face), 0);
    if (is_object(hit)) {
        gpu_affine to_grid = object_at(hit.object).to_grid;
        point = (local - to_grid.offset) * inverse(mat3(to_grid.x, to_grid.y, to_grid.z));
    } else {
        hit.level = ~spot.owner - scene.levels[0].level;
        point = (local - scene.levels[hit.level].camera) / scene.levels[hit.level].scale;
    }
    hit.distance = length(point);
    return bare_surface(hit, vec3(0));
}
