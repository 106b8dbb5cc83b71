#include "base/maths.h"
#include "kiln/kiln.h"
#include "support/program.h"

enum {
    MOST_FRAMES = 12,
    MOST_BYTES = 64 * 48 * 4
};

static kiln_engine *engine;
static kiln_hud *hud;
static int complaints;
static uint8_t frames[MOST_FRAMES][MOST_BYTES];
static size_t frame_size;

static void count_error(void *user __attribute__((unused)), kiln_log_level level, const char *message) {
    if (level == KILN_LOG_ERROR)
        complaints += fputs(message, stderr) >= 0;
}

static int open_scene(void **state) {
    enter_home(state);
    kiln_world *world;
    assert_ok(kiln_engine_create(&(kiln_engine_desc){.validate = true, .log = count_error, .level_size = 256},
                                 &engine));
    assert_ok(kiln_world_open(engine, &(kiln_world_desc){.terrain.kind = KILN_TERRAIN_FLAT}, &world));
    assert_ok(kiln_view_set(engine, &(kiln_view){.levels = 2}));
    assert_ok(kiln_hud_create(&hud));
    return 0;
}

static void pose(int frame) {
    assert_ok(kiln_camera_set(engine, &(kiln_camera){{0, 1, 0}, frame * 0.3, -0.1, 1}));
}

static kiln_status keep(void *refused, const kiln_frame *frame) {
    if (refused && frame->number == *(int *)refused)
        return KILN_ERROR_IO;
    memcpy(frames[frame->number], frame->bytes, frame->size);
    if (frame->number == 0)
        frame_size = frame->size;
    return KILN_OK;
}

static void capture_frames(kiln_render_desc picture, kiln_pixel_format format, int count, kiln_hud *over) {
    kiln_capture *capture;
    assert_ok(
        kiln_capture_open(engine, &(kiln_capture_desc){picture, format, keep, .parallel = true}, &capture));
    for (int frame = 0; frame < count; frame++) {
        pose(frame);
        assert_ok(kiln_capture_add(capture, over));
    }
    assert_ok(kiln_capture_flush(capture));
    kiln_capture_close(capture);
    assert_int_equal(complaints, 0);
}

static kiln_image *render(kiln_render_desc picture, int frame) {
    kiln_image *image;
    pose(frame);
    assert_ok(kiln_render(engine, &picture, &image));
    return image;
}

/// Later frames start from the light of the one before, so their noise differs.
TEST(captured_frames_equal_stills) {
    kiln_render_desc picture = {.width = 33, .height = 19, .frames = 2};
    kiln_post post = kiln_post_get(engine);
    post.auto_exposure = false;
    assert_ok(kiln_post_set(engine, &post));
    capture_frames(picture, KILN_PIXELS_OPAQUE, MOST_FRAMES, NULL);
    assert_int_equal(frame_size, 33 * 19 * 4);
    assert_memory_not_equal(frames[0], frames[1], frame_size);
    for (int frame = 0; frame < MOST_FRAMES; frame++) {
        kiln_image *image = render(picture, frame);
        double error = 0;
        for (size_t i = 0; i < frame_size; i++)
            error += abs(frames[frame][i] - image->srgb[i]) / (double)frame_size;
        assert_true(error <= (frame == 0 ? 0 : 0.5));
        kiln_image_destroy(image);
    }
}

/// The primaries' values are those of the standard's colour bars.
static const struct {
    uint32_t rgba;
    uint8_t rgb[3], yuv[3];
} bars[] = {
    {0xFF0000FF, {255, 0, 0}, {63, 102, 240}}, {0x00FF00FF, {0, 255, 0}, {173, 42, 26}},
    {0x0000FFFF, {0, 0, 255}, {32, 240, 118}}, {0xFFFFFFFF, {255, 255, 255}, {235, 128, 128}},
    {0x000000FF, {0, 0, 0}, {16, 128, 128}},   {0xC86432FF, {200, 100, 50}, {117, 96, 174}},
};

/// Three bars across, 16 pixels wide, and two down.
static void list_bars(int width, int height) {
    kiln_hud_begin(hud, width, height);
    double bar = 16 * kiln_hud_extent(hud).width / width;
    for (int i = 0; i < 6; i++)
        assert_ok(
            kiln_hud_rect(hud, &(kiln_rect_desc){KILN_ANCHOR_TOP_LEFT, i % 3 * bar, floor(i / 3.0) * bar,
                                                 2 * bar, 2 * bar, bars[i].rgba}));
}

TEST(yuv_planes_hold_the_standard_values_at_any_size) {
    for (int width = 45, height = 31; width <= 49; width++, height++) {
        list_bars(width, height);
        capture_frames((kiln_render_desc){.width = width, .height = height}, KILN_PIXELS_YUV420, 1, hud);
        int across = (width + 1) / 2, area = across * ((height + 1) / 2);
        assert_int_equal(frame_size, width * height + 2 * area);
        for (int y = 0; y < height; y++) {
            for (int x = 0; x < width; x++) {
                const uint8_t *yuv = bars[MIN(x / 16, 2) + MIN(y / 16, 1) * 3].yuv;
                const uint8_t *chroma = frames[0] + width * height + x / 2 + y / 2 * across;
                assert_int_equal(frames[0][x + y * width], yuv[0]);
                if (x < 16 || x % 16 > 1)
                    assert_memory_equal(((uint8_t[]){chroma[0], chroma[area]}), yuv + 1, 2);
            }
        }
    }
}

/// The CPU blends one sprite at a time, and rounds after each.
TEST(a_crowded_hud_is_blended_as_the_cpu_blends_it) {
    const kiln_render_desc picture = {.width = 61, .height = 45};
    test_random random = {7};
    for (int items = 1; items <= 729; items *= 9) {
        kiln_hud_begin(hud, picture.width, picture.height);
        double across = kiln_hud_extent(hud).width, down = kiln_hud_extent(hud).height;
        assert_ok(
            kiln_hud_rect(hud, &(kiln_rect_desc){KILN_ANCHOR_TOP_LEFT, 0, 0, across, down, 0x204060FF}));
        for (int i = 0; i < items; i++) {
            double x = random_real(&random, -0.2, 1) * across, y = random_real(&random, -0.2, 1) * down;
            uint32_t rgba = random_bits(&random) | 0x80;
            const kiln_rect_desc box = {KILN_ANCHOR_TOP_LEFT,
                                        x,
                                        y,
                                        random_real(&random, 0, across / 2),
                                        random_real(&random, 0, down / 2),
                                        rgba};
            const kiln_text_desc label = {.x = x, .y = y, .size = down / 4, .color = rgba};
            assert_ok(i % 2 ? kiln_hud_rect(hud, &box) : kiln_hud_text(hud, &label, "Kiln"));
        }
        capture_frames(picture, KILN_PIXELS_OPAQUE, 1, hud);
        kiln_image *expected = render(picture, 0);
        kiln_hud_draw(hud, expected);
        for (size_t i = 0; i < frame_size; i++)
            assert_near(frames[0][i], expected->srgb[i], 2);
        kiln_image_destroy(expected);
    }
}

TEST(alpha_is_what_is_not_sky_and_over_black_gives_the_picture) {
    kiln_render_desc picture = {.width = 40, .height = 24, .frames = 4};
    kiln_post plain = kiln_post_get(engine), glowing = plain;
    glowing.bloom_amount = 2;
    glowing.bloom_threshold = 0;
    for (int hidden = 0; hidden < 2; hidden++) {
        assert_ok(kiln_sky_set(engine, &(kiln_sky){.hour = 10, .hidden = hidden}));
        assert_ok(kiln_post_set(engine, hidden ? &glowing : &plain));
        capture_frames(picture, KILN_PIXELS_ALPHA, 1, NULL);
        kiln_image *image = render(picture, 0);
        for (size_t i = 0; i < frame_size; i += 4) {
            double alpha = frames[0][i + 3], covered = image->linear[i + 3] * 255;
            assert_true(alpha > covered - 1 && (hidden || alpha < covered + 1));
            for (size_t channel = i; channel < i + 3; channel++)
                assert_near(frames[0][channel] * (hidden ? alpha / 255 : 1), image->srgb[channel], 0.51);
        }
        assert_true(frames[0][3] < 100 && frames[0][frame_size - 1] == 255);
        kiln_image_destroy(image);
    }
    assert_ok(kiln_sky_set(engine, &(kiln_sky){.hour = 10}));
    assert_ok(kiln_post_set(engine, &plain));
}

TEST(colours_survive_each_format) {
    const char *const paths[] = {"bars.mp4", "bars.mov", "bars.y4m", "bars.#.png"};
    list_bars(48, 32);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        kiln_video *video;
        assert_ok(kiln_video_open(
            engine, &(kiln_video_desc){paths[i], .picture = {.width = 48, .height = 32}}, &video));
        assert_ok(kiln_video_add(video, hud));
        assert_ok(kiln_video_finish(video));
        assert_fails(kiln_video_add(video, hud), KILN_ERROR_ARGUMENT, "finished");
        kiln_video_close(video);
        // The decoder takes its matrix from the file, except that Y4M has nowhere to name one.
        assert_runs("ffmpeg -y -i %s -vf scale=flags=accurate_rnd+full_chroma_int%s -pix_fmt rgba back.png",
                    i == 3 ? "bars.0.png" : paths[i], i == 2 ? ":in_color_matrix=bt709" : "");
        bitmap back = read_png("back.png");
        for (int bar = 0; bar < 6; bar++)
            for (int channel = 0; channel < 3; channel++) {
                int x = bar % 3 * 16 + 8, y = bar / 3 * 16 + 8;
                assert_near(back.pixels[(x + y * 48) * 4 + channel], bars[bar].rgb[channel], 3);
            }
        free(back.pixels);
    }
}

TEST(a_failing_callback_ends_the_capture) {
    kiln_capture *capture;
    kiln_capture_desc desc = {{.width = 8, .height = 8}, KILN_PIXELS_OPAQUE, keep, &(int){1}, false};
    assert_ok(kiln_capture_open(engine, &desc, &capture));
    kiln_status status = KILN_OK;
    for (int frame = 0; frame < MOST_FRAMES && status == KILN_OK; frame++)
        status = kiln_capture_add(capture, NULL);
    assert_fails(status, KILN_ERROR_IO, "callback");
    assert_fails(kiln_capture_flush(capture), KILN_ERROR_IO, "callback");
    kiln_capture_close(capture);
}

TEST(wrong_videos_are_refused) {
    const kiln_render_desc small = {.width = 8, .height = 8};
    kiln_video *video;
    assert_fails(kiln_video_open(engine, &(kiln_video_desc){"a.png", .picture = small}, &video),
                 KILN_ERROR_ARGUMENT, ".mp4");
    assert_fails(kiln_video_open(engine, &(kiln_video_desc){.path = "a.y4m"}, &video), KILN_ERROR_ARGUMENT,
                 "0x0");
    assert_fails(kiln_video_open(engine, &(kiln_video_desc){"a.y4m", small, .fps = NAN}, &video),
                 KILN_ERROR_ARGUMENT, "fps");
    assert_fails(kiln_video_open(
                     engine, &(kiln_video_desc){"a.mp4", small, .frames = 1, .sound = "absent.wav"}, &video),
                 KILN_ERROR_IO, "absent.wav");
    assert_ok(kiln_video_open(engine, &(kiln_video_desc){"a.y4m", .picture = small}, &video));
    assert_fails(kiln_video_finish(video), KILN_ERROR_ARGUMENT, "no frames");
    kiln_video_close(video);
    assert_exits(1, "", "ls | grep '^a[.]'");
}

static int close_scene(void **state __attribute__((unused))) {
    kiln_hud_destroy(hud);
    kiln_engine_destroy(engine);
    return complaints;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(captured_frames_equal_stills),
        cmocka_unit_test(yuv_planes_hold_the_standard_values_at_any_size),
        cmocka_unit_test(a_crowded_hud_is_blended_as_the_cpu_blends_it),
        cmocka_unit_test(alpha_is_what_is_not_sky_and_over_black_gives_the_picture),
        cmocka_unit_test(colours_survive_each_format),
        cmocka_unit_test(a_failing_callback_ends_the_capture),
        cmocka_unit_test(wrong_videos_are_refused),
    };
    return cmocka_run_group_tests(tests, open_scene, close_scene);
}
