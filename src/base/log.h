#ifndef KILN_BASE_LOG_H
#define KILN_BASE_LOG_H

#include "kiln/base.h"

typedef struct logger {
    kiln_log_fn *write;
    void *user;
} logger;

void log_message(const logger *log, kiln_log_level level, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
