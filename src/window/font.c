#include "window/font.h"

#include "base/hash.h"
#include "base/maths.h"
#include "base/status.h"

#include <stdlib.h>
#include <string.h>

extern const unsigned char embedded_font[];

enum {
    MAX_CACHE_BYTES = 16 << 20,
    MAX_OUTLINE = 3
};

void font_init(font *cache) {
    stbtt_InitFont(&cache->outlines, embedded_font, 0);
}

void font_free(font *cache) {
    free(cache->pixels.items);
}

font_face font_face_of(const font *cache, double size) {
    int advance, ascent, descent;
    stbtt_GetCodepointHMetrics(&cache->outlines, 'M', &advance, NULL);
    stbtt_GetFontVMetrics(&cache->outlines, &ascent, &descent, NULL);
    font_face face;
    face.advance = MAX((int)lround(advance * size * stbtt_ScaleForMappingEmToPixels(&cache->outlines, 1)), 1);
    face.scale = (float)face.advance / (float)advance;
    face.line_height = (face.advance * 9 + 2) / 4;
    face.baseline = (int)lroundf(((float)face.line_height + (float)(ascent + descent) * face.scale) / 2);
    face.outline = MIN(1 + face.advance / 18, MAX_OUTLINE);
    return face;
}

/// Blending in sRGB makes light strokes look thin; lifting partial coverage gives them their weight back.
static void embolden(uint8_t *ink, size_t count) {
    for (size_t i = 0; i < count; i++)
        ink[i] = (uint8_t)(ink[i] + ink[i] * (255 - ink[i]) / 510);
}

static void draw_outline(const uint8_t *ink, uint8_t *outline, int width, int height, int reach) {
    for (int dy = -reach; dy <= reach; dy++)
        for (int dx = -reach; dx <= reach; dx++) {
            if (dx * dx + dy * dy > reach * (reach + 1))
                continue;
            for (int y = reach; y < height - reach; y++)
                for (int x = reach; x < width - reach; x++) {
                    uint8_t *target = &outline[(y + dy) * width + x + dx];
                    *target = MAX(*target, ink[y * width + x]);
                }
        }
}

static kiln_status rasterise(font *cache, const font_face *face, uint32_t character, glyph *slot) {
    int index = stbtt_FindGlyphIndex(&cache->outlines, (int)character);
    int left, top, right, bottom, reach = face->outline;
    stbtt_GetGlyphBitmapBox(&cache->outlines, index, face->scale, face->scale, &left, &top, &right, &bottom);
    int width = right - left + 2 * reach, height = bottom - top + 2 * reach;
    size_t area = (size_t)width * (size_t)height;
    TRY(ARRAY_RESERVE(cache->pixels, cache->pixels.count + 2 * area));
    uint8_t *ink = memset(cache->pixels.items + cache->pixels.count, 0, 2 * area);
    stbtt_MakeGlyphBitmap(&cache->outlines, &ink[reach * width + reach], right - left, bottom - top, width,
                          face->scale, face->scale, index);
    embolden(ink, area);
    draw_outline(ink, ink + area, width, height, reach);
    *slot = (glyph){character, face->advance, left - reach, top - reach, width, height, cache->pixels.count};
    cache->pixels.count += 2 * area;
    cache->glyph_count++;
    return KILN_OK;
}

kiln_status font_glyph(font *cache, const font_face *face, uint32_t character, const glyph **found) {
    if (cache->glyph_count > GLYPH_SLOTS * 3 / 4 || cache->pixels.count > MAX_CACHE_BYTES) {
        memset(cache->slots, 0, sizeof cache->slots);
        cache->glyph_count = 0;
        cache->pixels.count = 0;
    }
    for (uint32_t probe = hash_mix(character ^ (uint32_t)face->advance << 21);; probe++) {
        glyph *slot = &cache->slots[probe % GLYPH_SLOTS];
        *found = slot;
        if (slot->advance == 0)
            return rasterise(cache, face, character, slot);
        if (slot->advance == face->advance && slot->character == character)
            return KILN_OK;
    }
}
