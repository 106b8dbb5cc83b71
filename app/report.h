/// Messages to the user. A function of the program that returns false has already said why.
#ifndef KILN_APP_REPORT_H
#define KILN_APP_REPORT_H

#include "kiln/base.h"

enum {
    EXIT_USAGE = 2
};

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))
#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

/// Writes a line to standard error.
void report(kiln_log_level level, const char *format, ...) PRINTF_LIKE(2);

/// On a terminal, shows a line that the next status or report replaces.
void report_status(const char *text);

/// A kiln_log_fn. `user` is NULL, or an atomic_int that counts the errors.
void report_log(void *user, kiln_log_level level, const char *text);

/// Reports an error and evaluates to false.
#define REFUSE(...) (report(KILN_LOG_ERROR, __VA_ARGS__), false)

/// Reports the library's message unless the call went well.
static inline bool succeeded(kiln_status status) {
    return status == KILN_OK || REFUSE("%s", kiln_error());
}

/// Returns false from the calling function if a call into the library fails.
#define CHECK(call) \
    do { \
        if (!succeeded(call)) \
            return false; \
    } while (0)

/// Text put together in pieces. What does not fit is dropped.
typedef struct message {
    char text[4096];
    size_t length;
} message;

void message_add(message *built, const char *format, ...) PRINTF_LIKE(2);

#endif
