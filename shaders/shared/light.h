/// The cache of indirect light: a hash table of patches.
///
/// A patch is the faces, turned one way, that touch one connected pocket of air in a cube of 4³ cells. The
/// two sides of a wall are never one pocket, so light cannot cross it.
#ifndef KILN_SHARED_LIGHT_H
#define KILN_SHARED_LIGHT_H

#include "shared/types.h"

/// A key may lie in any slot of one bucket.
CONSTANT(BUCKET_SLOTS, 8);
CONSTANT(SLOT_BITS, 20);

/// The frames for which a patch outlives its last sight.
CONSTANT(PATCH_LIFE, 64);
CONSTANT(OLDEST_AGE, 255);

CONSTANT(LIST_GROUP, 64); ///< The threads in a group of an indirect dispatch.

CONSTANT(SLOTS_A_BIN, 4);
CONSTANT(CENSUS_SLOTS, 8); ///< For one thread, which then makes fewer atomic additions.

/// Starts a list of words.
STRUCT(work_list) {
    uint32_t row_groups, rows, layers; ///< For an indirect dispatch.
    uint32_t row_shift;                ///< A row has 2 to this power threads.
    uint32_t count;
};

STRUCT(gpu_place) {
    int3 cell;     ///< The pocket's first, in its object's grid or from the world's origin.
    int32_t whose; ///< An object's index or ~level, times 8, plus the face.
};

/// Means over a patch's rays. Each ray counts towards `near` if it ends within a few cells, and else `far`.
STRUCT(gpu_patch) {
    float3 far;
    float openness; ///< The share that went far.
    float3 near;
    float age; ///< In updates, since the light last changed.
    float3 lamps;
    uint32_t trend; ///< Two halves: the recent mean of the relative error, and of its square.
};

/// The rays of patches that lie close together. They run side by side, since they meet the same things.
STRUCT(gpu_bin) {
    uint32_t count, first;
};

/// This frame's work on one patch.
STRUCT(gpu_errand) {
    uint32_t faces[2]; ///< The cells of the pocket that lie on its faces. Until it is planned, its bin.
    uint32_t slot;     ///< Under the frames that it has left.
    uint32_t rays; ///< The first, times 512, plus their number. Until it is planned, from its bin's first.
};

/// Where the scene has just changed. Patches there forget all but their last `age` updates.
STRUCT(gpu_upset) {
    float3 centre;
    float radius;
    float age;
};

CONSTANT(MAX_UPSETS, 8);

STRUCT(cache_census) {
    uint32_t need;   ///< The sum of the patches' claims on rays.
    uint32_t hidden; ///< Patches that only rays reach.
};

STRUCT(cache_summary) {
    cache_census now;
    uint32_t crowded;
    float3 typical; ///< The mean light of what is in view, for a surface that has no patch yet.
};

STRUCT(gpu_cache) {
    gpu_address keys, expiries, places, patches; ///< By slot. Key 0 is a free slot.
    gpu_address shown, links;                    ///< By slot: the light to draw, and the four patches around.
    gpu_address live;                            ///< A work_list of slots.
    gpu_address chosen, errands; ///< A work_list's head, and its items: one for each patch with rays.
    gpu_address bins;
    gpu_address rays;    ///< A work_list: each ray's errand.
    gpu_address results; ///< Two words for each ray.
    gpu_address summary;
    int3 origin; ///< Keys count from here, so that a scene has the same noise wherever it stands.
    uint32_t slots, budget;
    uint32_t clock; ///< Counts frames, from PATCH_LIFE.
    uint32_t round; ///< Counts updates, of which a frame may have several.
    float oldest;   ///< No patch keeps more updates than this.
    int32_t upset_count;
    gpu_upset upsets[MAX_UPSETS];
};

#endif
