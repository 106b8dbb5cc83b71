#include "support/test.h"

#include "kiln/kiln.h"

#include <link.h>
#include <pthread.h>

enum {
    SIDE = 32,
    CENTRE = 4 * (SIDE / 2 * SIDE + SIDE / 2)
};

/// An engine that looks at a wall of its own material.
typedef struct tenant {
    kiln_color color;
    const char *name;
    kiln_engine *engine;
    kiln_material material;
    kiln_image *image;
    kiln_status status;
    _Atomic int errors;
} tenant;

static void count_errors(void *user, kiln_log_level level, const char *message) {
    if (level == KILN_LOG_ERROR) {
        print_error("%s\n", message);
        ((tenant *)user)->errors++;
    }
}

static void move_in(tenant *self) {
    kiln_engine_desc desc = {
        .threads = 1, .level_size = 256, .validate = true, .log = count_errors, .log_user = self};
    assert_ok(kiln_engine_create(&desc, &self->engine));
    kiln_material_desc paint = *kiln_material_get(self->engine, KILN_STONE);
    snprintf(paint.name, sizeof paint.name, "%s", self->name);
    paint.color = paint.color2 = self->color;
    assert_ok(kiln_material_define(self->engine, &paint, &self->material));
    kiln_world *world;
    assert_ok(kiln_world_open(self->engine, &(kiln_world_desc){.terrain.kind = KILN_TERRAIN_EMPTY}, &world));
    assert_ok(kiln_world_fill(world, (kiln_box){{-64, 0, 48}, {64, 64, 56}}, self->material));
    assert_ok(kiln_view_set(self->engine, &(kiln_view){.levels = 1}));
}

static void *draw(void *user) {
    tenant *self = user;
    self->status =
        kiln_render(self->engine, &(kiln_render_desc){.width = SIDE, .height = SIDE}, &self->image);
    return NULL;
}

TEST(two_engines_draw_at_once_and_share_nothing) {
    tenant red = {.color = {0.8F, 0, 0}, .name = "red"}, blue = {.color = {0, 0, 0.8F}, .name = "blue"};
    move_in(&red);
    move_in(&blue);
    assert_int_equal(red.material, blue.material);
    assert_fails(kiln_material_find(red.engine, "blue", &(kiln_material){0}), KILN_ERROR_ARGUMENT, "blue");

    pthread_t other;
    assert_int_equal(pthread_create(&other, NULL, draw, &red), 0);
    draw(&blue);
    assert_int_equal(pthread_join(other, NULL), 0);
    assert_ok(red.status);
    assert_ok(blue.status);
    assert_true(red.image->linear[CENTRE] > 2 * red.image->linear[CENTRE + 2]);
    assert_true(blue.image->linear[CENTRE + 2] > 2 * blue.image->linear[CENTRE]);

    kiln_image_destroy(red.image);
    kiln_engine_destroy(red.engine);
    kiln_image *before = blue.image;
    draw(&blue);
    assert_ok(blue.status);
    assert_memory_equal(blue.image->srgb, before->srgb, 4 * SIDE * SIDE);
    kiln_image_destroy(before);
    kiln_image_destroy(blue.image);
    kiln_engine_destroy(blue.engine);
    assert_int_equal(red.errors + blue.errors, 0);
}

static int count_library(struct dl_phdr_info *library, size_t size, void *count) {
    (void)library, (void)size;
    ++*(int *)count;
    return 0;
}

static int loaded_libraries(void) {
    int count = 0;
    dl_iterate_phdr(count_library, &count);
    return count;
}

TEST(engines_in_turn_do_not_load_the_driver_again) {
    for (int turn = 0; turn < 40; turn++) {
        kiln_engine *engine;
        int before = loaded_libraries();
        assert_ok(kiln_engine_create(&(kiln_engine_desc){.threads = 1, .level_size = 256}, &engine));
        assert_ok(kiln_engine_device(engine, &(kiln_device_info){0}));
        if (turn > 0)
            assert_int_equal(loaded_libraries(), before);
        kiln_engine_destroy(engine);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(engines_in_turn_do_not_load_the_driver_again),
        cmocka_unit_test(two_engines_draw_at_once_and_share_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
