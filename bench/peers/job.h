/// The file that hands a peer its voxels and rays: a job_header, its bricks, and then each batch followed by
/// its listed rays, as six floats each. The peer prints a line for each batch: milliseconds, and hits.
#ifndef KILN_BENCH_PEERS_JOB_H
#define KILN_BENCH_PEERS_JOB_H

#include <stdint.h>

typedef struct job_header {
    uint32_t brick_count, batch_count;
} job_header;

typedef struct job_brick {
    int32_t corner[3]; ///< In cells, from 0 to 4095.
    int32_t side;      ///< 8; or 64, for a solid chunk.
    uint64_t mask[8];  ///< Bit x + 8y of word z.
} job_brick;

typedef struct job_batch {
    uint32_t listed; ///< 0 for a camera's rays.
    int32_t width, height;
    float origin[3], corner[3], right[3], down[3];
} job_batch;

#endif
