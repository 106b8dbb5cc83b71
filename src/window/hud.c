#include "window/hud.h"

#include "base/maths.h"
#include "base/status.h"
#include "window/font.h"
#include "window/text.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_SPRITES = 2 * KILN_MAX_HUD_ITEMS,
    MAX_TEXT_BYTES = 1 << 16,
    MAX_COVERAGE_BYTES = 256 << 20,
    MAX_LENGTH = 1000000,
    DEFAULT_TEXT_SIZE = 16,
    OUTLINE_ALPHA = 200,
};

static const size_t SOLID = SIZE_MAX;

struct kiln_hud {
    font glyphs;
    int width, height;
    double unit; ///< In pixels.
    int item_count;
    sprite sprites[MAX_SPRITES];
    size_t
        offsets[MAX_SPRITES]; ///< Of each sprite's bitmap in `coverage`, which moves as it grows, or SOLID.
    size_t sprite_count;
    ARRAY(uint8_t) coverage;
};

/// In pixels.
typedef struct area {
    int x, y, width, height;
} area;

typedef struct paragraph {
    font_face face;
    int max_columns, columns;
    int padding_x, padding_y;
    int width, height; ///< Padding included.
} paragraph;

kiln_status kiln_hud_create(kiln_hud **hud) {
    *hud = calloc(1, sizeof **hud);
    if (!*hud)
        return FAIL_MEMORY();
    font_init(&(*hud)->glyphs);
    kiln_hud_begin(*hud, 1280, 720);
    return KILN_OK;
}

void kiln_hud_destroy(kiln_hud *hud) {
    if (!hud)
        return;
    font_free(&hud->glyphs);
    free(hud->coverage.items);
    free(hud);
}

void kiln_hud_begin(kiln_hud *hud, int width, int height) {
    enum {
        MAX_SIDE = 16384
    };
    hud->width = CLAMP(width, 0, MAX_SIDE);
    hud->height = CLAMP(height, 0, MAX_SIDE);
    hud->unit = MAX(MIN(hud->width / 1280.0, hud->height / 720.0), 0.75);
    hud->item_count = 0;
    hud->sprite_count = 0;
    hud->coverage.count = 0;
}

kiln_extent kiln_hud_extent(const kiln_hud *hud) {
    return (kiln_extent){hud->width / hud->unit, hud->height / hud->unit};
}

static int to_pixels(const kiln_hud *hud, double units) {
    return (int)lround(units * hud->unit);
}

static area place(const kiln_hud *hud, kiln_anchor anchor, double x, double y, int width, int height) {
    int column = (int)anchor % 3, row = (int)anchor / 3;
    return (area){hud->width * column / 2 - width * column / 2 + to_pixels(hud, x),
                  hud->height * row / 2 - height * row / 2 + to_pixels(hud, y), width, height};
}

static area overlap(area a, area b) {
    int x = MAX(a.x, b.x), y = MAX(a.y, b.y);
    return (area){x, y, MIN(a.x + a.width, b.x + b.width) - x, MIN(a.y + a.height, b.y + b.height) - y};
}

static area visible_part(const kiln_hud *hud, area whole) {
    return overlap(whole, (area){0, 0, hud->width, hud->height});
}

static bool is_empty(area part) {
    return part.width <= 0 || part.height <= 0;
}

static void add_sprite(kiln_hud *hud, area whole, uint32_t rgba, size_t offset) {
    area part = visible_part(hud, whole);
    if (is_empty(part) || (rgba & 0xFF) == 0)
        return;
    hud->offsets[hud->sprite_count] = offset;
    hud->sprites[hud->sprite_count++] = (sprite){part.x, part.y, part.width, part.height, rgba, NULL};
}

static kiln_status count_item(kiln_hud *hud, kiln_anchor anchor, double x, double y) {
    if ((unsigned)anchor >= KILN_ANCHORS)
        return FAIL(KILN_ERROR_ARGUMENT, "there is no anchor %d", (int)anchor);
    if (!(fabs(x) <= MAX_LENGTH && fabs(y) <= MAX_LENGTH))
        return FAIL(KILN_ERROR_ARGUMENT, "x and y are %g and %g; keep them within %d", x, y, MAX_LENGTH);
    if (hud->item_count == KILN_MAX_HUD_ITEMS)
        return FAIL(KILN_ERROR_LIMIT, "the HUD is full: it holds %d items a frame", KILN_MAX_HUD_ITEMS);
    hud->item_count++;
    return KILN_OK;
}

kiln_status kiln_hud_rect(kiln_hud *hud, const kiln_rect_desc *desc) {
    if (!(desc->width >= 0 && desc->width <= MAX_LENGTH && desc->height >= 0 && desc->height <= MAX_LENGTH))
        return FAIL(KILN_ERROR_ARGUMENT, "the width and height are %g and %g; use 0 to %d", desc->width,
                    desc->height, MAX_LENGTH);
    TRY(count_item(hud, desc->anchor, desc->x, desc->y));
    int width = to_pixels(hud, desc->width), height = to_pixels(hud, desc->height);
    add_sprite(hud, place(hud, desc->anchor, desc->x, desc->y, width, height), desc->color, SOLID);
    return KILN_OK;
}

static kiln_status check_text(const kiln_text_desc *desc, const char *text) {
    if (!text)
        return FAIL(KILN_ERROR_ARGUMENT, "the text is NULL");
    if (strnlen(text, MAX_TEXT_BYTES + 1) > MAX_TEXT_BYTES)
        return FAIL(KILN_ERROR_LIMIT, "the text is longer than %d bytes", MAX_TEXT_BYTES);
    if (!(desc->size >= 0 && desc->size <= KILN_MAX_TEXT_SIZE))
        return FAIL(KILN_ERROR_ARGUMENT, "the text's size is %g; use up to %d", desc->size,
                    KILN_MAX_TEXT_SIZE);
    if (!(desc->wrap >= 0 && desc->wrap <= MAX_LENGTH))
        return FAIL(KILN_ERROR_ARGUMENT, "wrap is %g; use 0 to %d", desc->wrap, MAX_LENGTH);
    if ((unsigned)desc->align > KILN_ALIGN_RIGHT)
        return FAIL(KILN_ERROR_ARGUMENT, "there is no alignment %d", (int)desc->align);
    return KILN_OK;
}

static paragraph lay_out(const kiln_hud *hud, const kiln_text_desc *desc, const char *text) {
    double size = desc->size > 0 ? desc->size : DEFAULT_TEXT_SIZE;
    paragraph block = {.face = font_face_of(&hud->glyphs, size * hud->unit)};
    int advance = block.face.advance, lines = 0;
    block.max_columns = desc->wrap > 0 ? to_pixels(hud, desc->wrap) / advance : INT_MAX;
    for (text_line line; text_next_line(&text, block.max_columns, &line); lines++)
        block.columns = MAX(block.columns, line.columns);
    if (desc->background && lines > 0) {
        block.padding_x = advance * 3 / 2;
        block.padding_y = advance * 3 / 4;
    }
    block.width = block.columns * advance + 2 * block.padding_x;
    block.height = lines * block.face.line_height + 2 * block.padding_y;
    return block;
}

kiln_status kiln_hud_measure(const kiln_hud *hud, const kiln_text_desc *desc, const char *text,
                             kiln_extent *extent) {
    const kiln_text_desc defaults = {0};
    desc = desc ? desc : &defaults;
    TRY(check_text(desc, text));
    paragraph block = lay_out(hud, desc, text);
    *extent = (kiln_extent){block.width / hud->unit, block.height / hud->unit};
    return KILN_OK;
}

/// The bitmaps of one paragraph: its ink and, with two layers, its outline.
typedef struct canvas {
    area bounds;
    uint8_t *pixels;
    int layers;
} canvas;

static void stamp(const canvas *target, const uint8_t *bitmaps, area at) {
    area bounds = target->bounds, part = overlap(at, bounds);
    for (int layer = 0; layer < target->layers && !is_empty(part); layer++)
        for (int y = part.y; y < part.y + part.height; y++) {
            const uint8_t *from = &bitmaps[(layer * at.height + y - at.y) * at.width + part.x - at.x];
            uint8_t *to =
                &target->pixels[(layer * bounds.height + y - bounds.y) * bounds.width + part.x - bounds.x];
            for (int x = 0; x < part.width; x++)
                to[x] = MAX(to[x], from[x]);
        }
}

static kiln_status draw_line(font *glyphs, const canvas *target, const font_face *face, text_line line, int x,
                             int y) {
    for (int column = 0; line.start < line.end;) {
        uint32_t character = text_next_character(&line.start);
        column = text_advance(column, character);
        int pen = x + (column - 1) * face->advance;
        area nearby = {pen - face->advance, y - face->advance, 3 * face->advance, 2 * face->line_height};
        if (character <= ' ' || is_empty(overlap(nearby, target->bounds)))
            continue;
        const glyph *shape;
        TRY(font_glyph(glyphs, face, character, &shape));
        stamp(target, glyphs->pixels.items + shape->offset,
              (area){pen + shape->left, y + face->baseline + shape->top, shape->width, shape->height});
    }
    return KILN_OK;
}

/// Adds the sprites that show a blank canvas.
static kiln_status add_canvas(kiln_hud *hud, canvas *target, uint32_t rgba) {
    size_t offset = hud->coverage.count, layer = (size_t)target->bounds.width * (size_t)target->bounds.height;
    size_t size = layer * (size_t)target->layers;
    if (offset + size > MAX_COVERAGE_BYTES)
        return FAIL(KILN_ERROR_LIMIT, "the HUD is full: its text covers more than %d pixels",
                    MAX_COVERAGE_BYTES);
    TRY(ARRAY_RESERVE(hud->coverage, offset + size));
    hud->coverage.count += size;
    target->pixels = memset(hud->coverage.items + offset, 0, size);
    if (target->layers == 2)
        add_sprite(hud, target->bounds, (rgba & 0xFF) * OUTLINE_ALPHA / 255, offset + layer);
    add_sprite(hud, target->bounds, rgba, offset);
    return KILN_OK;
}

kiln_status kiln_hud_text(kiln_hud *hud, const kiln_text_desc *desc, const char *text) {
    const kiln_text_desc defaults = {0};
    desc = desc ? desc : &defaults;
    TRY(check_text(desc, text));
    TRY(count_item(hud, desc->anchor, desc->x, desc->y));
    paragraph block = lay_out(hud, desc, text);
    area box = place(hud, desc->anchor, desc->x, desc->y, block.width, block.height);
    add_sprite(hud, box, desc->background, SOLID);

    int margin = desc->background ? 0 : block.face.outline + 1;
    area inked = {box.x - margin, box.y - margin, box.width + 2 * margin, box.height + 2 * margin};
    canvas target = {.bounds = visible_part(hud, inked), .layers = desc->background ? 1 : 2};
    if (block.columns == 0 || is_empty(target.bounds))
        return KILN_OK;
    TRY(add_canvas(hud, &target, desc->color ? desc->color : 0xFFFFFFFF));
    int y = box.y + block.padding_y;
    for (text_line line; text_next_line(&text, block.max_columns, &line); y += block.face.line_height) {
        int indent = (block.columns - line.columns) * block.face.advance * (int)desc->align / 2;
        TRY(draw_line(&hud->glyphs, &target, &block.face, line, box.x + block.padding_x + indent, y));
    }
    return KILN_OK;
}

const sprite *hud_sprites(kiln_hud *hud, size_t *count) {
    for (size_t i = 0; i < hud->sprite_count; i++)
        hud->sprites[i].coverage = hud->offsets[i] == SOLID ? NULL : hud->coverage.items + hud->offsets[i];
    *count = hud->sprite_count;
    return hud->sprites;
}

static void blend_sprite(const sprite *over, kiln_image *image) {
    area part = overlap((area){over->x, over->y, over->width, over->height},
                        (area){0, 0, image->width, image->height});
    for (int y = 0; y < part.height; y++)
        for (int x = 0; x < part.width; x++) {
            uint32_t alpha =
                (over->rgba & 0xFF) * (over->coverage ? over->coverage[y * over->width + x] : 255U);
            uint8_t *pixel =
                &image->srgb[((size_t)(part.y + y) * (size_t)image->width + (size_t)(part.x + x)) * 4];
            for (int channel = 0; channel < 3; channel++) {
                uint32_t colour = over->rgba >> (24 - 8 * channel) & 0xFF, full = 255 * 255;
                pixel[channel] =
                    (uint8_t)((colour * alpha + pixel[channel] * (full - alpha) + full / 2) / full);
            }
        }
}

void kiln_hud_draw(kiln_hud *hud, kiln_image *image) {
    size_t count;
    const sprite *sprites = hud_sprites(hud, &count);
    for (size_t i = 0; i < count; i++)
        blend_sprite(&sprites[i], image);
}
