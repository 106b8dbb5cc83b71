/// The rays that the CPU raycast is timed on, from C and from Lua.
#ifndef KILN_BENCH_RAYS_H
#define KILN_BENCH_RAYS_H

#include "bench/timing.h"

enum {
    RAYS = 256,
    RAY_CASES = 3
};

typedef struct ray_case {
    const char *label;
    double height, reach, lowest_pitch, highest_pitch;
} ray_case;

extern const ray_case ray_cases[RAY_CASES];

typedef struct volley {
    const field *area;
    kiln_vec3 origins[RAYS], directions[RAYS];
    double reach;

    int hits, walk_hits;
    double metres;
} volley;

volley aim_volley(const field *area, ray_case aim);

/// Each takes a volley: through kiln_world_raycast(), and by the simple voxel walk.
timed_fn cast_rays, walk_rays;

#endif
