/// What a benchmark uses to learn whether it is wanted and to report its figures.
#ifndef KILN_BENCH_HARNESS_H
#define KILN_BENCH_HARNESS_H

#include "base/status.h"
#include "bench/bench.h"

typedef struct bench {
    const bench_options *options;
    kiln_device_info device; ///< Its name is empty until a benchmark opens a GPU.
    struct cJSON *results;
    bool has_failed;
} bench;

enum {
    MAX_GROUP_NAMES = 8,
    MAX_FIGURES = 16
};

#define MEGABYTE 1e6

/// Benchmarks that share their set-up. `run` is called if any of them is wanted.
typedef struct bench_group {
    const char *names[MAX_GROUP_NAMES];
    kiln_status (*run)(bench *session);
} bench_group;

/// One with no name is left out.
typedef struct figure {
    const char *name;
    double value;
} figure;

typedef struct bench_result {
    const char *name;
    const char *label; ///< The case.
    double value;
    const char *unit;              ///< "ms" for a time. A rate's ends in "/s".
    figure baselines[MAX_FIGURES]; ///< In the same unit.
    figure details[MAX_FIGURES];
} bench_result;

bool bench_wants(const bench *session, const char *name);
void bench_report(bench *session, const bench_result *result);

/// Prints a failure, as for want of ffmpeg, and keeps it for the exit status. So it does not cost a long run
/// its other figures.
void bench_carry_on(bench *session, kiln_status status);

/// An engine with the command line's threads and device, and an open GPU; NULL on failure.
/// `level_size` may be 0.
kiln_status bench_open_gpu(bench *session, int level_size, kiln_engine **engine);

typedef double clock_fn(void);

/// For work that the CPU shares with the open device: in software it counts processor time, as the two then
/// compete for the same cores.
clock_fn *bench_clock(const bench *session);

/// The path for a file, in a folder of its own.
typedef struct scratch_file {
    char folder[1024], path[1024 + 64];
} scratch_file;

kiln_status scratch_open(scratch_file *file, const char *name);
void scratch_close(const scratch_file *file);

/// Sorts the values.
double median(double *values, size_t count);

#endif
