#ifndef KILN_BENCH_GPU_TIMING_H
#define KILN_BENCH_GPU_TIMING_H

#include "gpu/gpu.h"

/// Gives the median GPU time of what `record` records, once pipelines are built and the clocks have risen.
kiln_status time_on_gpu(gpu *device, kiln_status (*record)(void *context), void *context,
                        double *milliseconds);

/// Sends work that holds a GPU's clocks up while the CPU prepares the next frame. `scratch` is the caller's
/// to destroy.
kiln_status keep_gpu_busy(gpu *device, gpu_buffer *scratch);

#endif
