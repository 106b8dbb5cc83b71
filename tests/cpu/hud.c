#include "support/test.h"

#include "window/hud.h"

#include <malloc.h>
#include <math.h>

enum {
    WIDTH = 1280,
    HEIGHT = 720
};

static uint8_t pixels[HEIGHT][WIDTH][4];

static int create_hud(void **state) {
    return kiln_hud_create((kiln_hud **)state);
}

static int destroy_hud(void **state) {
    kiln_hud_destroy(*state);
    return 0;
}

/// Draws the HUD over a grey, and empties it.
static void draw_over(kiln_hud *hud, uint8_t grey) {
    memset(pixels, grey, sizeof pixels);
    kiln_hud_draw(hud, &(kiln_image){.width = WIDTH, .height = HEIGHT, .srgb = &pixels[0][0][0]});
    kiln_hud_begin(hud, WIDTH, HEIGHT);
}

static sprite last_sprite(kiln_hud *hud) {
    size_t count;
    const sprite *sprites = hud_sprites(hud, &count);
    assert_true(count > 0);
    return sprites[count - 1];
}

static kiln_extent measure(const kiln_hud *hud, double wrap, const char *text) {
    kiln_extent extent;
    assert_ok(kiln_hud_measure(hud, &(kiln_text_desc){.wrap = wrap}, text, &extent));
    return extent;
}

static void assert_grid(const kiln_hud *hud, int wrap_columns, const char *text, int columns, int lines) {
    kiln_extent letter = measure(hud, 0, "x"), whole = measure(hud, wrap_columns * letter.width, text);
    assert_near(whole.width / letter.width, columns, 1e-9);
    assert_near(whole.height / letter.height, lines, 1e-9);
}

static uint64_t ink_of(kiln_hud *hud, const char *text) {
    kiln_hud_begin(hud, WIDTH, HEIGHT);
    assert_ok(kiln_hud_text(hud, &(kiln_text_desc){.x = 9, .y = 9}, text));
    sprite ink = last_sprite(hud);
    uint64_t hash = 0;
    for (int i = 0; i < ink.width * ink.height; i++)
        hash = hash * 1099511628211U + ink.coverage[i];
    return hash;
}

TEST(anchors_and_units_follow_the_picture) {
    kiln_hud *hud = *state;
    const int lefts[] = {5, 590, 1175}, tops[] = {0, 350, 700};
    for (int scale = 1; scale <= 3; scale++)
        for (int anchor = 0; anchor < KILN_ANCHORS; anchor++) {
            kiln_hud_begin(hud, WIDTH * scale, HEIGHT * scale);
            int column = anchor % 3, row = anchor / 3;
            assert_ok(kiln_hud_rect(hud, &(kiln_rect_desc){anchor, 5 - 5 * column, 0, 100, 20, 0xFFFFFFFF}));
            sprite drawn = last_sprite(hud);
            assert_int_equal(drawn.x, lefts[column] * scale);
            assert_int_equal(drawn.y, tops[row] * scale);
            assert_int_equal(drawn.width, 100 * scale);
        }
}

TEST(rectangles_blend_and_are_clipped) {
    kiln_hud *hud = *state;
    assert_ok(kiln_hud_rect(hud, &(kiln_rect_desc){.x = -5, .y = -5, 10, 10, 0xFF000033}));
    draw_over(hud, 100);
    assert_memory_equal(pixels[4][4], ((uint8_t[]){131, 80, 80}), 3);
    assert_int_equal(pixels[4][5][0], 100);
}

TEST(lines_break_at_line_ends_and_spaces) {
    kiln_hud *hud = *state;
    assert_grid(hud, 0, "", 0, 0);
    assert_grid(hud, 0, "one\r\nthree\n", 5, 2);
    assert_grid(hud, 0, "a\n\nb", 1, 3);
    assert_grid(hud, 0, "a\tb", 5, 1);
    assert_grid(hud, 0, "Tüv ×³ ☃", 8, 1);
    assert_grid(hud, 0, "e\xCC\x81", 1, 1);
    assert_grid(hud, 7, "one two three four", 7, 3);
    assert_grid(hud, 4, "abcdefghij", 4, 3);
}

TEST(characters_are_decoded_and_broken_ones_replaced) {
    kiln_hud *hud = *state;
    uint64_t replacement = ink_of(hud, "\xEF\xBF\xBD");
    assert_int_not_equal(ink_of(hud, "ü"), ink_of(hud, "u"));
    assert_int_not_equal(ink_of(hud, "ü"), replacement);
    assert_int_equal(ink_of(hud, "\xFC"), replacement);
    assert_int_equal(ink_of(hud, "\xC3"), replacement);
    assert_int_equal(ink_of(hud, "\xC0\x80"), replacement);
    assert_int_equal(ink_of(hud, "\xEF\xBB\xBFu"), ink_of(hud, "u"));
}

TEST(text_stands_out_on_white_and_on_black) {
    kiln_hud *hud = *state;
    for (int grey = 0; grey <= 255; grey += 255) {
        assert_ok(kiln_hud_text(hud, NULL, "Kiln"));
        draw_over(hud, (uint8_t)grey);
        int contrasting = 0;
        for (int y = 0; y < 30; y++)
            for (int x = 0; x < 50; x++)
                contrasting += abs(pixels[y][x][1] - grey) > 128;
        assert_in_range(contrasting, 60, 500);
    }
}

TEST(changing_text_allocates_nothing_once_its_glyphs_are_known) {
    kiln_hud *hud = *state;
    assert_ok(kiln_hud_text(hud, NULL, "0123456789 fps"));
    const uint8_t *bitmap = last_sprite(hud).coverage;
    size_t in_use = mallinfo2().uordblks;
    for (long frame = 0; frame < 500; frame++) {
        char text[32];
        snprintf(text, sizeof text, "%010ld fps", frame * 7654321);
        kiln_hud_begin(hud, WIDTH, HEIGHT);
        assert_ok(kiln_hud_text(hud, NULL, text));
        assert_ptr_equal(last_sprite(hud).coverage, bitmap);
    }
    assert_int_equal(mallinfo2().uordblks, in_use);
}

TEST(any_text_anywhere_stays_inside_the_picture) {
    kiln_hud *hud = *state;
    uint64_t reference = ink_of(hud, "Kiln");
    test_random random = {5};
    for (int trial = 0; trial < 600; trial++) {
        char text[40] = {0};
        for (int i = random_int(&random, 0, 38); i >= 0; i--)
            text[i] = (char)random_int(&random, 1, 255);
        int width = random_int(&random, 0, 400), height = random_int(&random, 0, 300);
        kiln_hud_begin(hud, width, height);
        kiln_text_desc desc = {.anchor = trial % KILN_ANCHORS,
                               .x = random_real(&random, -200, 200),
                               .y = random_real(&random, -200, 200),
                               .size = random_real(&random, 0, 70),
                               .wrap = random_real(&random, 0, 300),
                               .align = trial % 3,
                               .background = trial % 2 * 0xFF};
        assert_ok(kiln_hud_text(hud, &desc, text));
        size_t count;
        for (const sprite *part = hud_sprites(hud, &count); count > 0; count--, part++)
            assert_true(part->x >= 0 && part->y >= 0 && part->x + part->width <= width &&
                        part->y + part->height <= height);
    }
    assert_int_equal(ink_of(hud, "Kiln"), reference);
}

TEST(wrong_items_are_refused) {
    kiln_hud *hud = *state;
    assert_fails(kiln_hud_text(hud, &(kiln_text_desc){.size = 1000}, "x"), KILN_ERROR_ARGUMENT, "size");
    assert_fails(kiln_hud_text(hud, &(kiln_text_desc){.x = NAN}, "x"), KILN_ERROR_ARGUMENT, "x and y");
    assert_fails(kiln_hud_rect(hud, &(kiln_rect_desc){.width = -1}), KILN_ERROR_ARGUMENT, "width");
    assert_fails(kiln_hud_rect(hud, &(kiln_rect_desc){.anchor = 9}), KILN_ERROR_ARGUMENT, "anchor");
    for (int i = 0; i < KILN_MAX_HUD_ITEMS; i++)
        assert_ok(kiln_hud_text(hud, NULL, "x"));
    assert_fails(kiln_hud_text(hud, NULL, "x"), KILN_ERROR_LIMIT, "full");
}

#define WITH_HUD(test) cmocka_unit_test_setup_teardown(test, create_hud, destroy_hud)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_HUD(anchors_and_units_follow_the_picture),
        WITH_HUD(rectangles_blend_and_are_clipped),
        WITH_HUD(lines_break_at_line_ends_and_spaces),
        WITH_HUD(characters_are_decoded_and_broken_ones_replaced),
        WITH_HUD(text_stands_out_on_white_and_on_black),
        WITH_HUD(changing_text_allocates_nothing_once_its_glyphs_are_known),
        WITH_HUD(any_text_anywhere_stays_inside_the_picture),
        WITH_HUD(wrong_items_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
