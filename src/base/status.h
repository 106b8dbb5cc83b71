#ifndef KILN_BASE_STATUS_H
#define KILN_BASE_STATUS_H

#include "kiln/base.h"

enum {
    ERROR_MESSAGE_SIZE = 1024
};

/// Sets the message of kiln_error() for this thread. An argument may be kiln_error() itself.
void set_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

/// Sets the message and evaluates to `status`. A macro, so that static analysis sees the value.
#define FAIL(status, ...) (set_error(__VA_ARGS__), (kiln_status)(status))

#define FAIL_MEMORY() FAIL(KILN_ERROR_MEMORY, "out of memory")

/// Returns from the calling function if `call` fails.
#define TRY(call) \
    do { \
        kiln_status tried_ = (call); \
        if (tried_ != KILN_OK) \
            return tried_; \
    } while (0)

/// Refuses, by name, a value that is NaN or outside `low` to `high`.
static inline kiln_status check_range(const char *name, double value, double low, double high) {
    if (!(value >= low && value <= high))
        return FAIL(KILN_ERROR_ARGUMENT, "%s is %.10g; use %g to %g", name, value, low, high);
    return KILN_OK;
}

/// A failure on its way from a worker to the thread that reports it.
typedef struct failure {
    kiln_status status;
    char message[ERROR_MESSAGE_SIZE];
} failure;

/// Keeps `status` and this thread's message, if it is a failure.
void failure_keep(failure *kept, kiln_status status);

/// Makes a kept failure this thread's own, and returns its status.
kiln_status failure_raise(const failure *kept);

#endif
