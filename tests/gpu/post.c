#include "support/scene.h"

#include "render/overlay.h"

enum {
    LARGEST = 768
};

static scene *shown;
static post_chain chain;
static gpu_buffer source;
static uint16_t halves[LARGEST * LARGEST][4];
static uint8_t pixels[LARGEST * LARGEST][4];

static int open_gpu(void **state) {
    (void)state;
    shown = scene_open((kiln_engine_desc){0});
    assert_ok(stage_open(shown->engine));
    assert_ok(
        gpu_buffer_create(shown->engine->stage->device, sizeof halves, GPU_MEMORY_DEVICE, "a test", &source));
    return 0;
}

static int close_gpu(void **state) {
    (void)state;
    post_destroy(&chain, shown->engine->stage->device);
    gpu_buffer_destroy(shown->engine->stage->device, &source);
    scene_close(shown);
    return 0;
}

static uint16_t to_half(double value) {
    int exponent;
    double fraction = frexp(value, &exponent);
    return value == 0 ? 0 : (uint16_t)(((exponent + 13) << 10) + (int)round(fraction * 2048));
}

static void paint(int index, double red, double green, double blue) {
    memcpy(halves[index], (uint16_t[]){to_half(red), to_half(green), to_half(blue), 0}, sizeof *halves);
}

/// With `seconds`, the flash limiter runs too.
static void develop(int side, kiln_post settings, double seconds) {
    gpu *device = shown->engine->stage->device;
    size_t area = (size_t)side * (size_t)side;
    gpu_upload(device, &source, 0, halves, area * sizeof *halves);
    assert_ok(post_develop(&chain, device, (gpu_picture){source.address, {side, side}}, &settings, false));
    if (seconds > 0)
        assert_ok(post_limit_flashes(&chain, device, false, seconds));
    assert_ok(gpu_read(device, &chain.pixels, pixels, area * sizeof *pixels));
}

static double light_at(int index, int channel) {
    return srgb_light(pixels[index][channel]);
}

static double mean_light(int side, int channel) {
    double sum = 0;
    for (int i = 0; i < side * side; i++)
        sum += light_at(i, channel);
    return sum / (side * side);
}

static void fill(int side, double red, double green, double blue) {
    for (int i = 0; i < side * side; i++)
        paint(i, red, green, blue);
}

TEST(tone_maps_match_their_formulas_and_dither_keeps_the_mean) {
    fill(64, 1.1, 0.55, 0.00390625);
    develop(64, (kiln_post){.exposure = 2, .tone_map = KILN_TONE_KEEP_HUE}, 0);
    double peak = 1 - 0.16 / (2.2 - 0.2);
    assert_near(mean_light(64, 0), peak, 1e-3);
    assert_near(mean_light(64, 1), peak / 2, 1e-3);
    assert_near(mean_light(64, 2), peak * 0.00390625 / 1.1, 2e-5);
    develop(64, (kiln_post){.exposure = 0.5, .tone_map = KILN_TONE_KEEP_HUE, .fade = 0.75}, 0);
    assert_near(mean_light(64, 0), 0.55 / 4, 1e-3);
    develop(64, (kiln_post){.exposure = 1, .fade = 1}, 0);
    assert_true(mean_light(64, 0) == 0);
}

/// The share of a bright square's glow that lies within a fortieth of the picture's height of it.
static double near_share_of_glow(int side) {
    int square = side / 192;
    fill(side, 0, 0, 0);
    for (int i = 0; i < square * square; i++)
        paint(side / 2 + i % square + (side / 2 + i / square) * side, 3, 3, 3);
    develop(side, (kiln_post){1, KILN_TONE_CLIP, .bloom_amount = 1, .bloom_threshold = 1, .bloom_radius = 1},
            0);
    double near = 0, all = 0;
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            double light = light_at(x + y * side, 0) / (square * square);
            all += light;
            near +=
                hypot(x - (side + square - 1) / 2.0, y - (side + square - 1) / 2.0) < side / 40.0 ? light : 0;
        }
    }
    // The square itself clips at 1 and hides the glow on top of it; the other 2 are spread around.
    assert_near(all, 2.7, 0.31);
    return (near - all + 2) / 2;
}

TEST(bloom_spreads_only_what_is_over_the_threshold_at_any_size) {
    double low = near_share_of_glow(384), high = near_share_of_glow(768);
    assert_true(high > 0.5 && high < 0.9);
    assert_near(low, high, 0.12);
    fill(33, 0.5, 0.25, 0);
    develop(33, (kiln_post){1, KILN_TONE_CLIP, .bloom_amount = 4, .bloom_threshold = 0.5, .bloom_radius = 4},
            0);
    assert_near(mean_light(33, 0), 0.5, 1e-3);
    develop(33, (kiln_post){1, KILN_TONE_CLIP, .bloom_amount = 1, .bloom_threshold = 0.25, .bloom_radius = 0},
            0);
    assert_near(mean_light(33, 0), 0.75, 2e-3);
    assert_near(mean_light(33, 1), 0.375, 2e-3);
}

TEST(smoothing_brings_an_edge_nearer_its_true_coverage) {
    double errors[2] = {0};
    for (int smooth = 0; smooth < 2; smooth++) {
        for (int y = 0; y < 64; y++)
            for (int x = 0; x < 64; x++)
                paint(x + 64 * y, y + 0.5 < 20 + 0.3 * (x + 0.5), y + 0.5 < 20 + 0.3 * (x + 0.5), 0);
        develop(64, (kiln_post){1, KILN_TONE_CLIP, .smooth_edges = smooth}, 0);
        for (int y = 0; y < 64; y++)
            for (int x = 0; x < 64; x++)
                errors[smooth] +=
                    pow(pixels[x + 64 * y][1] / 255.0 - CLAMP(20 + 0.3 * (x + 0.5) - y, 0, 1), 2);
    }
    assert_true(errors[1] < 0.5 * errors[0]);
}

/// Rises of a tenth of full light or more, in three seconds of a strobe.
static int count_flashes(int period, int channel) {
    int flashes = 0;
    double before = 0;
    for (int frame = 0; frame < 90; frame++) {
        double on = frame % period == 1;
        fill(24, on, channel * on, channel * on);
        develop(24, (kiln_post){1, .tone_map = KILN_TONE_CLIP}, frame == 0 ? 10 : 1 / 30.0);
        flashes += mean_light(24, 0) > before + 0.1;
        before = mean_light(24, 0);
    }
    return flashes;
}

TEST(the_limiter_allows_three_flashes_a_second_and_no_more) {
    assert_int_equal(count_flashes(15, 1), 6);
    assert_int_equal(count_flashes(2, 1), 9);
    assert_int_equal(count_flashes(3, 0), 9);
}

TEST(a_stretched_picture_keeps_each_pixel_in_its_place) {
    enum {
        STEP = 4
    };
    test_random random = {6};
    for (int round = 0; round < 24; round++) {
        const int2 from = {random_int(&random, 1, 60), random_int(&random, 1, 60)};
        const swapchain_shape to = {random_int(&random, 1, 200), random_int(&random, 1, 200), false};
        // Blue tells this round's pixels from those that an earlier one left.
        for (int i = 0; i < from.x * from.y; i++)
            memcpy(pixels[i], (uint8_t[]){i % from.x * STEP, i / from.x * STEP, round + 1, 255}, 4);
        const renderer passes = {.device = shown->engine->stage->device,
                                 .post = {.pixels = source, .size = from}};
        gpu_upload(passes.device, &source, 0, pixels, (size_t)(from.x * from.y) * sizeof *pixels);
        overlay layer = {0};
        const gpu_buffer *ground;
        assert_ok(overlay_stretch(&layer, &passes, to, &ground));
        assert_ok(gpu_read(passes.device, ground, pixels, swapchain_bytes(to)));
        for (int y = 0, i = 0; y < to.height; y++)
            for (int x = 0; x < to.width; x++, i++) {
                assert_near(pixels[i][0], ((x + 0.5) * from.x / to.width - 0.5) * STEP, STEP / 2.0 + 0.5);
                assert_near(pixels[i][1], ((y + 0.5) * from.y / to.height - 0.5) * STEP, STEP / 2.0 + 0.5);
                assert_int_equal(pixels[i][2], round + 1);
            }
        overlay_destroy(&layer, passes.device);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tone_maps_match_their_formulas_and_dither_keeps_the_mean),
        cmocka_unit_test(bloom_spreads_only_what_is_over_the_threshold_at_any_size),
        cmocka_unit_test(smoothing_brings_an_edge_nearer_its_true_coverage),
        cmocka_unit_test(the_limiter_allows_three_flashes_a_second_and_no_more),
        cmocka_unit_test(a_stretched_picture_keeps_each_pixel_in_its_place),
    };
    return cmocka_run_group_tests(tests, open_gpu, close_gpu);
}
