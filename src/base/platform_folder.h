/// Looking into folders.
#ifndef KILN_BASE_PLATFORM_FOLDER_H
#define KILN_BASE_PLATFORM_FOLDER_H

#include "kiln/base.h"

bool folder_exists(const char *path);

typedef kiln_status folder_entry_fn(void *user, const char *name);

/// Names what a folder holds, but for hidden entries, until `each` fails. The order is by bytes, with runs of
/// digits as numbers, in every locale.
kiln_status folder_list(const char *path, folder_entry_fn *each, void *user);

#endif
