#ifndef KILN_APP_VIEW_KEYS_H
#define KILN_APP_VIEW_KEYS_H

#include "app/client.h"

/// Acts on the keys that change how the scene is drawn, where the mode has bound them.
bool handle_view_keys(client *host, kiln_window *window, double seconds);

#endif
