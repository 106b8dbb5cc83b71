#ifndef KILN_APP_ENGINE_SETUP_H
#define KILN_APP_ENGINE_SETUP_H

#include "app/settings.h"
#include "kiln/engine.h"

/// The engine that the settings ask for. The result points into `set` and `cache`.
kiln_engine_desc engine_desc_for(const settings *set, file_path *cache);

#endif
