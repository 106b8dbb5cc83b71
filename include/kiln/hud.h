/// Text and rectangles over the scene, listed afresh for each frame.
///
/// Lengths are in units that grow with the picture: a unit is a pixel at 1280 × 720 and three at 3840 × 2160,
/// and never less than three quarters of a pixel. Colours are 0xRRGGBBAA, in sRGB.
#ifndef KILN_HUD_H
#define KILN_HUD_H

#include "kiln/image.h"

/// Needs no window and no GPU. Once it has seen a frame's glyphs, such frames allocate nothing.
typedef struct kiln_hud kiln_hud;

enum {
    KILN_MAX_HUD_ITEMS = 1024,
    KILN_MAX_TEXT_SIZE = 256
};

KILN_API kiln_status kiln_hud_create(kiln_hud **hud);
KILN_API void kiln_hud_destroy(kiln_hud *hud);

/// Empties the HUD, for a picture of that many pixels.
KILN_API void kiln_hud_begin(kiln_hud *hud, int width, int height);

typedef struct kiln_extent {
    double width, height;
} kiln_extent;

/// The picture's size in units.
KILN_API kiln_extent kiln_hud_extent(const kiln_hud *hud);

/// Puts that point of an item on the same point of the picture. Its `x` and `y` then move it right and down,
/// so an item 10 units in from the bottom right corner has both at -10.
typedef enum kiln_anchor {
    KILN_ANCHOR_TOP_LEFT,
    KILN_ANCHOR_TOP,
    KILN_ANCHOR_TOP_RIGHT,
    KILN_ANCHOR_LEFT,
    KILN_ANCHOR_CENTRE,
    KILN_ANCHOR_RIGHT,
    KILN_ANCHOR_BOTTOM_LEFT,
    KILN_ANCHOR_BOTTOM,
    KILN_ANCHOR_BOTTOM_RIGHT,
    KILN_ANCHORS,
} kiln_anchor;

typedef struct kiln_rect_desc {
    kiln_anchor anchor;
    double x, y, width, height;
    uint32_t color;
} kiln_rect_desc;

KILN_API kiln_status kiln_hud_rect(kiln_hud *hud, const kiln_rect_desc *desc);

typedef enum kiln_align {
    KILN_ALIGN_LEFT,
    KILN_ALIGN_CENTRE,
    KILN_ALIGN_RIGHT,
} kiln_align;

typedef struct kiln_text_desc {
    kiln_anchor anchor;
    double x, y;
    double size;         ///< Of the font, up to KILN_MAX_TEXT_SIZE; 0 for 16.
    double wrap;         ///< Lines wider than this break, at a space where there is one; 0 for never.
    kiln_align align;    ///< Of the lines among themselves.
    uint32_t color;      ///< 0 for white.
    uint32_t background; ///< A padded panel behind the text; 0 for a dark outline instead.
} kiln_text_desc;

/// Adds UTF-8 text in a fixed-width font. It may hold line ends and tabs. `desc` may be NULL.
KILN_API kiln_status kiln_hud_text(kiln_hud *hud, const kiln_text_desc *desc, const char *text);

/// The room that kiln_hud_text() would take in this frame, with its panel.
KILN_API kiln_status kiln_hud_measure(const kiln_hud *hud, const kiln_text_desc *desc, const char *text,
                                      kiln_extent *extent);

/// Blends the HUD into the `srgb` pixels of an image, as a window would show it.
KILN_API void kiln_hud_draw(kiln_hud *hud, kiln_image *image);

#endif
