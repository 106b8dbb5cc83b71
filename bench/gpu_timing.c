#include "bench/gpu_timing.h"

#include "base/platform.h"
#include "bench/harness.h"

extern const gpu_shader shader_spin;

enum {
    SPIN_GROUPS = 128
};

/// A GPU raises its clocks only after it has been busy for a while.
static const double WARM_UP_SECONDS = 0.08;

kiln_status time_on_gpu(gpu *device, kiln_status (*record)(void *context), void *context,
                        double *milliseconds) {
    TRY(record(context));
    TRY(gpu_finish(device));
    int runs = gpu_describe(device)->software ? 3 : KILN_MAX_PASSES;
    double start = platform_seconds();
    do {
        for (int i = 0; i < runs; i++) {
            gpu_pass(device, "timed");
            TRY(record(context));
        }
        TRY(gpu_finish(device));
    } while (platform_seconds() < start + WARM_UP_SECONDS);
    kiln_pass_time passes[KILN_MAX_PASSES];
    double times[KILN_MAX_PASSES];
    if (gpu_pass_times(device, passes) != runs)
        return FAIL(KILN_ERROR_DEVICE, "%s has no timers to measure with", gpu_describe(device)->name);
    for (int i = 0; i < runs; i++)
        times[i] = passes[i].milliseconds;
    *milliseconds = median(times, (size_t)runs);
    return KILN_OK;
}

kiln_status keep_gpu_busy(gpu *device, gpu_buffer *scratch) {
    TRY(gpu_buffer_reserve(device, sizeof(uint32_t), GPU_MEMORY_DEVICE, "a benchmark", scratch));
    TRY(gpu_run(device, &shader_spin, &scratch->address, sizeof scratch->address, SPIN_GROUPS, 1));
    return gpu_submit(device);
}
