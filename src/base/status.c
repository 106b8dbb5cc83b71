#include "base/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char last_error[ERROR_MESSAGE_SIZE];

const char *kiln_error(void) {
    return last_error;
}

const char *kiln_version(void) {
    return KILN_VERSION;
}

void set_error(const char *format, ...) {
    char message[ERROR_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(last_error, message, strlen(message) + 1);
}

void failure_keep(failure *kept, kiln_status status) {
    if (status == KILN_OK)
        return;
    kept->status = status;
    memcpy(kept->message, last_error, sizeof last_error);
}

kiln_status failure_raise(const failure *kept) {
    if (kept->status != KILN_OK)
        set_error("%s", kept->message);
    return kept->status;
}
