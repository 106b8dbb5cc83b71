#ifndef KILN_RENDER_SPRITE_H
#define KILN_RENDER_SPRITE_H

#include <stdint.h>

/// A rectangle of one colour, in pixels from the top left. It may reach past the window. Each costs a
/// dispatch, so a whole line or paragraph of text should be one.
typedef struct sprite {
    int x, y, width, height;
    uint32_t rgba;           ///< 0xRRGGBBAA, in sRGB.
    const uint8_t *coverage; ///< `width × height` bytes that scale alpha; NULL for a solid rectangle.
} sprite;

#endif
