#ifndef KILN_APP_CONFIG_H
#define KILN_APP_CONFIG_H

#include "app/settings.h"
#include "kiln/input.h"

/// Reads settings and the user's keys from `path` or, if that is NULL, from the user's config file if any.
bool config_read(const char *path, settings *all, kiln_input *input);

#endif
