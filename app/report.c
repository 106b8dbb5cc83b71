#include "app/report.h"

#include "app/system.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

void report_status(const char *text) {
    // Clears the line, and leaves the cursor where the next will start.
    if (errors_go_to_terminal())
        fprintf(stderr, "\033[K%s\r", text);
}

void report(kiln_log_level level, const char *format, ...) {
    static const char *const prefixes[] = {"kiln: ", "kiln: warning: ", "kiln: error: "};
    va_list arguments;
    va_start(arguments, format);
    flockfile(stderr);
    report_status("");
    fputs(prefixes[level], stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    funlockfile(stderr);
    va_end(arguments);
}

void report_log(void *user, kiln_log_level level, const char *text) {
    if (user && level == KILN_LOG_ERROR)
        ++*(atomic_int *)user;
    report(level, "%s", text);
}

void message_add(message *built, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *end = built->text + built->length;
    vsnprintf(end, sizeof built->text - built->length, format, arguments);
    built->length += strlen(end);
    va_end(arguments);
}
