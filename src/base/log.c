#include "base/log.h"

#include <stdarg.h>
#include <stdio.h>

void log_message(const logger *log, kiln_log_level level, const char *format, ...) {
    if (!log->write)
        return;
    char message[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    log->write(log->user, level, message);
}
