/// Running the `kiln` program as a user would: from a shell, in a scratch folder that is also their home.
#ifndef KILN_TESTS_PROGRAM_H
#define KILN_TESTS_PROGRAM_H

#include "support/test.h"

#include <sys/types.h>

/// A cmocka group set-up. Drops the display and every KILN_ and XDG_ variable, and turns validation on.
int enter_home(void **state);

typedef struct outcome {
    int status;
    char out[16384], err[16384];
} outcome;

/// Runs a shell command to its end. The outcome lasts until the next.
const outcome *shell(const char *format, ...) __attribute__((format(printf, 1, 2)));

/// The command must end with `status`, and its standard error must hold `text`.
#define assert_exits(status, text, ...) \
    check_outcome(shell(__VA_ARGS__), (status), (text), __FILE__, __LINE__)
#define assert_runs(...) assert_exits(0, "", __VA_ARGS__)

const outcome *check_outcome(const outcome *result, int status, const char *text, const char *file, int line);

/// Starts a shell command that ends when this program does, at the latest.
pid_t start_process(const char *command);

/// Sends a signal, unless it is 0, and gives the exit status; -1 for a death by signal.
int finish_process(pid_t process, int signal);

/// Polls until `condition` holds. The limit only keeps a fault from hanging the suite.
#define WAIT_UNTIL(condition) \
    for (double since_ = -1; !(condition);) \
    keep_waiting(&since_, #condition, __FILE__, __LINE__)

void keep_waiting(double *since, const char *condition, const char *file, int line);

void write_text(const char *path, const char *text);

/// Whether a text file exists and holds `text`.
bool file_holds(const char *path, const char *text);

/// Four bytes a pixel, from the top left.
typedef struct bitmap {
    int width, height;
    uint8_t *pixels;
} bitmap;

/// The caller frees the pixels.
bitmap read_png(const char *path);

/// The share of pixels whose colours differ by more than a little.
double bitmap_difference(bitmap a, bitmap b);

#endif
