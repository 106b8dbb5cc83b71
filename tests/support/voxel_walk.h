/// The traversal's oracle: a ray that visits every cell on its way, in double precision.
#ifndef KILN_TESTS_VOXEL_WALK_H
#define KILN_TESTS_VOXEL_WALK_H

#include "support/scene.h"

/// A stretch of a ray through one grid, in that grid's cells.
typedef struct stretch {
    double origin[3], direction[3];
    double start, end;
    int low[3], high[3]; ///< The cells that count.
    int level;           ///< -1 for an object.
    uint32_t entity;
    kiln_cell (*read)(void *context, const struct stretch *through, const int cell[3]);
    void *context;
} stretch;

/// Narrows a stretch to its box. False if nothing is left.
bool stretch_clip(stretch *through);

typedef enum verdict {
    VERDICT_SAME,
    VERDICT_TIE,
    VERDICT_WRONG
} verdict;

/// Compares a hit with the walk. It is a tie if the cell that it names is within rounding of the ray, and the
/// ray goes no deeper than rounding into any cell before it.
verdict judge_hit(const stretch *stretches, int count, const probe_hit *hit);

typedef struct verdicts {
    size_t hits, ties;
    size_t by_level[MAX_LEVELS], inside;
} verdicts;

/// Traces rays through a scene's clipmap, and fails the test if any is wrong.
verdicts check_world_rays(scene *shown, const gpu_ray *rays, size_t count, bool opaque_only);

kiln_vec3 random_direction(test_random *random);

#endif
