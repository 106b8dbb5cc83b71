#ifndef KILN_WINDOW_HUD_H
#define KILN_WINDOW_HUD_H

#include "kiln/hud.h"
#include "render/sprite.h"

/// Each lies inside the picture. Valid until the HUD next changes.
const sprite *hud_sprites(kiln_hud *hud, size_t *count);

#endif
