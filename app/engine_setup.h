#ifndef KILN_APP_ENGINE_SETUP_H
#define KILN_APP_ENGINE_SETUP_H

#include "app/settings.h"
#include "kiln/engine.h"

#include <stdatomic.h>

/// The engine that the settings ask for. The result points into `set` and `cache`. It logs to standard error,
/// and counts the errors in `errors`.
kiln_engine_desc engine_desc_for(const settings *set, file_path *cache, atomic_int *errors);

/// False if validation was asked for and errors were logged.
bool engine_passed_validation(const settings *set, int errors);

#endif
