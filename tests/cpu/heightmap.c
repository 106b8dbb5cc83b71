#include "support/test.h"

#include "base/platform.h"
#include "kiln/terrain.h"

#include <spng.h>
#include <stb_image_write.h>

enum {
    WIDTH = 13,
    DEPTH = 9,
    COUNT = WIDTH * DEPTH
};

static const char *write_grey16(const char *name, const uint16_t *samples, uint32_t width, uint32_t depth,
                                uint8_t interlace) {
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    spng_ctx *encoder = spng_ctx_new(SPNG_CTX_ENCODER);
    spng_set_png_file(encoder, file);
    spng_set_ihdr(encoder, &(struct spng_ihdr){width, depth, 16, SPNG_COLOR_TYPE_GRAYSCALE,
                                               .interlace_method = interlace});
    assert_int_equal(spng_encode_image(encoder, samples, sizeof *samples * width * depth, SPNG_FMT_PNG,
                                       SPNG_ENCODE_FINALIZE),
                     0);
    spng_ctx_free(encoder);
    fclose(file);
    return path;
}

static void assert_loads(const char *path, const uint16_t expected[COUNT]) {
    kiln_heightmap map = {.high = 12};
    assert_ok(kiln_heightmap_load(path, &map));
    assert_int_equal(map.width, WIDTH);
    assert_int_equal(map.depth, DEPTH);
    assert_near(map.high, 12, 0);
    assert_memory_equal(map.samples, expected, COUNT * sizeof *expected);
    kiln_heightmap_destroy(&map);
    assert_null(map.samples);
}

TEST(sixteen_bits_are_kept_interlaced_or_not) {
    uint16_t samples[COUNT];
    test_random random = {1};
    for (int i = 0; i < COUNT; i++)
        samples[i] = (uint16_t)random_bits(&random);
    assert_loads(write_grey16("Höhe.PNG", samples, WIDTH, DEPTH, 0), samples);
    assert_loads(write_grey16("interlaced.png", samples, WIDTH, DEPTH, 1), samples);
}

TEST(eight_bits_span_the_whole_range_in_grey_or_colour) {
    test_random random = {2};
    for (int channels = 1; channels <= 4; channels++) {
        uint8_t pixels[COUNT * 4];
        uint16_t expected[COUNT];
        for (int i = 0; i < COUNT * channels; i++)
            pixels[i] = i < channels ? 255 : (uint8_t)random_bits(&random);
        for (int i = 0; i < COUNT; i++) {
            const uint8_t *pixel = pixels + (size_t)i * channels;
            expected[i] = channels < 3 ? pixel[0] * 257 : (pixel[0] + pixel[1] + pixel[2]) * 257 / 3;
        }
        assert_true(stbi_write_png(scratch_path("eight.png"), WIDTH, DEPTH, channels, pixels, 0));
        assert_loads(scratch_path("eight.png"), expected);
    }
}

TEST(a_missing_cut_wrong_or_huge_file_is_refused) {
    static uint16_t samples[KILN_MAX_HEIGHTMAP_SIDE + 1];
    kiln_heightmap map = {0};
    assert_fails(kiln_heightmap_load(NULL, &map), KILN_ERROR_ARGUMENT, "needs a path");
    assert_fails(kiln_heightmap_load(scratch_path("absent.png"), &map), KILN_ERROR_IO, "absent.png");
    assert_fails(
        kiln_heightmap_load(write_grey16("wide.png", samples, KILN_MAX_HEIGHTMAP_SIDE + 1, 1, 0), &map),
        KILN_ERROR_LIMIT, "8193 by 1");
    const char *path = scratch_path("bad.png");
    assert_ok(file_write(path, "P5 1 1 255 x and some more bytes after it", 40));
    assert_fails(kiln_heightmap_load(path, &map), KILN_ERROR_FORMAT, "bad.png: cannot read it as a PNG");

    uint8_t *bytes;
    size_t size, trailer = 16;
    assert_ok(file_read(write_grey16("whole.png", samples, WIDTH, DEPTH, 0), 1 << 20, &bytes, &size));
    for (size_t cut = 0; cut < size - trailer; cut += 3) {
        assert_ok(file_write(path, bytes, cut));
        assert_fails(kiln_heightmap_load(path, &map), KILN_ERROR_FORMAT, "bad.png");
    }
    assert_true(!map.samples && !map.width);
    free(bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sixteen_bits_are_kept_interlaced_or_not),
        cmocka_unit_test(eight_bits_span_the_whole_range_in_grey_or_colour),
        cmocka_unit_test(a_missing_cut_wrong_or_huge_file_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
