/// The built-in fixed-width font, and a cache of its glyphs.
#ifndef KILN_WINDOW_FONT_H
#define KILN_WINDOW_FONT_H

#include "base/array.h"

#include <stb_truetype.h>

/// One size of the font, in pixels. The advance is whole, so that every column is as sharp as the first.
typedef struct font_face {
    int advance, line_height, baseline;
    int outline; ///< How far the outline reaches past the ink.
    float scale;
} font_face;

typedef struct glyph {
    uint32_t character;
    int advance;                  ///< Of its face; 0 in a free slot.
    int left, top, width, height; ///< From the pen on the baseline, outline included.
    size_t offset;                ///< Of two bitmaps in `pixels`: the ink, then its outline.
} glyph;

enum {
    GLYPH_SLOTS = 2048
};

typedef struct font {
    stbtt_fontinfo outlines;
    glyph slots[GLYPH_SLOTS];
    int glyph_count;
    ARRAY(uint8_t) pixels;
} font;

/// `cache` must be zero.
void font_init(font *cache);
void font_free(font *cache);

/// The face nearest to an em of `size` pixels.
font_face font_face_of(const font *cache, double size);

/// Valid until the next call.
kiln_status font_glyph(font *cache, const font_face *face, uint32_t character, const glyph **found);

#endif
