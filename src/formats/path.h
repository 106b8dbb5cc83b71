#ifndef KILN_FORMATS_PATH_H
#define KILN_FORMATS_PATH_H

#include "base/status.h"

#include <string.h>
#include <strings.h>

/// Whether `path` ends in `extension`, such as ".png", in any case.
static inline bool has_extension(const char *path, const char *extension) {
    const char *found = path ? strrchr(path, '.') : NULL;
    return found && strcasecmp(found, extension) == 0;
}

static inline kiln_status check_extension(const char *path, const char *extension) {
    if (has_extension(path, extension))
        return KILN_OK;
    return FAIL(KILN_ERROR_ARGUMENT, "%s: cannot write this kind of file; use a name that ends in %s",
                path ? path : "NULL", extension);
}

#endif
