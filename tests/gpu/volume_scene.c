#include "support/fog.h"

#include "shared/volume_march.h"

enum {
    PIXELS = FOG_WIDTH * FOG_HEIGHT,
    MOST_BOXES = 300
};

typedef struct colored_box {
    kiln_volume volume;
    kiln_transform transform;
    kiln_volume_look look;
    double extinction;
} colored_box;

static int ascending(const void *left, const void *right) {
    const double *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}

/// Between two faces the mixture is constant, so each part of the ray has a closed form. Gives red, and
/// alpha.
static void solve(fog_ray ray, const colored_box *boxes, size_t count, double *red, double *alpha) {
    fog_span spans[MOST_BOXES];
    double faces[2 * MOST_BOXES], through = 1;
    for (size_t i = 0; i < count; i++) {
        spans[i] = fog_cross(ray, &boxes[i].transform);
        faces[2 * i] = spans[i].from, faces[2 * i + 1] = spans[i].to;
    }
    qsort(faces, 2 * count, sizeof *faces, ascending);
    *red = 0;
    for (size_t face = 1; face < 2 * count; face++) {
        double length = faces[face] - faces[face - 1], middle = faces[face] - length / 2, extinction = 0,
               source = 0;
        for (size_t i = 0; i < count && length > 0; i++) {
            double own = middle > spans[i].from && middle < spans[i].to ? boxes[i].extinction : 0;
            extinction += own, source += own * boxes[i].look.color.r;
        }
        if (extinction > 0)
            *red += through * (1 - exp(-extinction * length)) * source / extinction;
        through *= exp(-extinction * length);
    }
    *alpha = 1 - through;
}

static void assert_mixture(scene *shown, const colored_box *boxes, size_t count) {
    for (int backwards = 0; backwards < 2; backwards++) {
        for (size_t i = 0; i < count; i++) {
            const colored_box *box = &boxes[backwards ? count - 1 - i : i];
            assert_ok(kiln_volume_render(
                shown->engine, box->volume,
                &(kiln_volume_render_desc){.entity = fog_host(shown, box->transform), .look = &box->look}));
        }
        kiln_image *image = scene_render(shown, FOG_WIDTH, FOG_HEIGHT, 1);
        double total = 0;
        for (int i = 0; i < PIXELS; i++) {
            double red, alpha;
            solve(fog_camera_ray(shown, i), boxes, count, &red, &alpha);
            assert_near(image->linear[4 * i], red, 4e-3);
            assert_near(image->linear[4 * i + 3], alpha, 4e-3);
            total += alpha;
        }
        assert_true(total > 10);
        kiln_image_destroy(image);
    }
}

static colored_box random_box(test_random *random, kiln_volume volume, double value, double spread,
                              double side) {
    colored_box box = {volume,
                       {{random_real(random, -spread, spread), random_real(random, -spread, spread),
                         random_real(random, -5 - spread, -5 + spread)},
                        random_real(random, -3, 3),
                        random_real(random, -3, 3),
                        0,
                        {side, side * random_real(random, 0.4, 1), side * random_real(random, 0.4, 1)}},
                       kiln_volume_look_defaults(),
                       0};
    box.look.density = random_real(random, 0.1, 1.5);
    box.look.step = random_real(random, 0.5, 3);
    box.look.color.r = (float)random_real(random, 0, 1);
    box.look.mode = KILN_VOLUME_MODE_DENSITY;
    box.extinction = box.look.density * value;
    return box;
}

TEST(volumes_mingle_and_stack_in_any_order) {
    scene *shown = fog_scene();
    scene_look(shown, (kiln_vec3){0, 0, 0}, 0, 0);
    const kiln_volume fogs[] = {
        fog_constant(shown, "dense", (kiln_ivec3){6, 6, 6}, KILN_FORMAT_R16F, 0.5F),
        fog_constant(shown, "paged", (kiln_ivec3){12, 9, 20}, KILN_FORMAT_R16F, 0.5F)};
    fog_page(shown, fogs[1], 8);
    test_random random = {3};
    static colored_box boxes[MOST_BOXES];
    // A pair; a pair around the camera; some in layers or apart; and a crowd.
    const struct {
        size_t count;
        double spread, side;
    } crowds[] = {{2, 1, 4}, {2, 1, 18}, {7, 3, 2}, {40, 3, 1.5}};
    for (size_t n = 0; n < COUNT_OF(crowds); n++) {
        for (size_t i = 0; i < crowds[n].count; i++)
            boxes[i] = random_box(&random, fogs[i % 2], 0.5, crowds[n].spread, crowds[n].side);
        assert_mixture(shown, boxes, crowds[n].count);
    }
    // More on one tile than it can list.
    for (size_t i = 0; i < MOST_BOXES; i++) {
        boxes[i] = random_box(&random, fogs[i % 2], 0.5 / 100, 0, 1);
        boxes[i].transform = (kiln_transform){{0, 0, -5}, .scale = {1.5, 1.5, 1}};
        boxes[i].look.density /= 100, boxes[i].look.step = 16;
    }
    assert_mixture(shown, boxes, MOST_BOXES);
    scene_close(shown);
}

TEST(more_textures_than_a_kernel_can_bind_still_mingle) {
    scene *shown = fog_scene();
    scene_look(shown, (kiln_vec3){0, 0, 0}, 0, 0);
    colored_box boxes[FIELD_SLOTS + KILN_FORMAT_COUNT];
    test_random random = {4};
    for (size_t i = 0; i < COUNT_OF(boxes); i++) {
        char name[16];
        snprintf(name, sizeof name, "fog%zu", i);
        kiln_format format = i < FIELD_SLOTS ? KILN_FORMAT_R16F : (kiln_format)(i % KILN_FORMAT_COUNT);
        kiln_volume fog = fog_constant(shown, name, (kiln_ivec3){3, 5, 3}, format, 0.2F);
        // The furthest take the slots, which leaves every format to be copied.
        boxes[i] = random_box(&random, fog, 0.2, 1, 3);
        boxes[i].transform.scale.z = i < FIELD_SLOTS ? 6 : 1;
        boxes[i].transform.yaw = boxes[i].transform.pitch = 0;
    }
    assert_mixture(shown, boxes, COUNT_OF(boxes));
    scene_close(shown);
}

TEST(a_lit_and_coloured_volume_looks_the_same_in_a_crowd_of_clear_ones) {
    scene *shown = fog_scene();
    scene_look(shown, (kiln_vec3){0, 0, 0}, 0, 0);
    float values[4 * 10 * 9 * 8];
    test_random random = {6};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] = (float)random_real(&random, 0, 1);
    kiln_volume patchy = fog_create(shown, "patchy", (kiln_ivec3){10, 9, 8}, KILN_FORMAT_RGBA16F, values);
    fog_page(shown, patchy, 4);
    kiln_volume_look look = kiln_volume_look_defaults();
    look.lit = true, look.step = 0.5;
    kiln_entity host = fog_host(shown, (kiln_transform){{0, 0, -5}, 0.5, 0.3, 0, {3, 3, 2}});
    kiln_image *alone = fog_draw(shown, patchy, host, &look);
    assert_ok(
        kiln_volume_render(shown->engine, patchy, &(kiln_volume_render_desc){.entity = host, .look = &look}));
    // These reach further, and so leave it no slot for its voxels or its light.
    kiln_entity around = fog_host(shown, (kiln_transform){{0, 0, -5}, .scale = {9, 9, 9}});
    look.step = 16, look.mode = KILN_VOLUME_MODE_DENSITY;
    for (char name[] = "a"; *name < 'a' + FIELD_SLOTS; ++*name)
        assert_ok(kiln_volume_render(shown->engine,
                                     fog_constant(shown, name, (kiln_ivec3){2, 2, 2}, KILN_FORMAT_RGBA16F, 0),
                                     &(kiln_volume_render_desc){.entity = around, .look = &look}));
    kiln_image *crowded = scene_render(shown, FOG_WIDTH, FOG_HEIGHT, 1);
    assert_true(image_at(alone, 20, 15)[3] > 0.5);
    assert_near(fog_difference(alone, crowded), 0, 4e-3);
    kiln_image_destroy(alone);
    kiln_image_destroy(crowded);
    scene_close(shown);
}

TEST(a_volume_stops_at_the_ground) {
    scene *shown = fog_scene();
    scene_add_world(shown, (kiln_terrain_desc){.kind = KILN_TERRAIN_FLAT}, 1);
    scene_look(shown, (kiln_vec3){0, 2, 0}, 0, -0.7);
    // The fog would shade the ground too.
    shown->engine->view.shadows = false;
    kiln_image *bare = scene_render(shown, FOG_WIDTH, FOG_HEIGHT, 1);
    const kiln_transform box = {{0, 0, -2}, 0.4, 0.2, 0, {3, 2, 2}};
    kiln_volume_component component = {"fog", kiln_volume_look_defaults()};
    component.look.emission = 0;
    assert_ok(kiln_entity_set_volume(shown->engine, fog_host(shown, box), &component));
    fog_constant(shown, "fog", (kiln_ivec3){16, 16, 16}, KILN_FORMAT_R16F, 0.5F);
    kiln_image *fogged = scene_render(shown, FOG_WIDTH, FOG_HEIGHT, 1), *alone;
    assert_ok(kiln_volume_read_target(shown->engine, KILN_SCENE_VOLUME_TARGET, &alone));
    int stopped = 0;
    for (int i = 0; i < PIXELS; i++) {
        fog_ray ray = fog_camera_ray(shown, i);
        fog_span span = fog_cross(ray, &box);
        double ground = -2 / ray.direction.y,
               through = exp(-0.5 * fmax(fmin(span.to, ground) - span.from, 0));
        assert_near(alone->linear[4 * i + 3], 1 - through, 2e-3);
        assert_near(fogged->linear[4 * i], bare->linear[4 * i] * through, 0.1 * bare->linear[4 * i]);
        stopped += ground < span.to;
    }
    assert_true(stopped > 100);
    kiln_image_destroy(bare);
    kiln_image_destroy(fogged);
    kiln_image_destroy(alone);
    scene_close(shown);
}

static double live_light(scene *shown, int frames) {
    enum {
        SIDE = 8
    };
    const outing trip = scene_outing(shown, SIDE, SIDE);
    float luminances[SIDE * SIDE];
    assert_ok(watch_light(&trip, frames, luminances));
    return luminances[SIDE * SIDE / 2 + SIDE / 2];
}

/// A window makes shadows as it draws, and a picture beforehand.
static void assert_shadow_follows(kiln_quality quality, int frames) {
    scene *shown = fog_scene();
    scene_add_world(shown, (kiln_terrain_desc){.kind = KILN_TERRAIN_FLAT}, 1);
    assert_ok(kiln_sky_set(shown->engine, &(kiln_sky){.hour = 11}));
    scene_look(shown, (kiln_vec3){0, 2, 0}, 0, -PI / 2);
    shown->engine->view.quality = quality;
    double bare = live_light(shown, 1);
    kiln_vec3 sun = from_float3(shown->engine->stage->passes.sky.light.sun_direction);
    const kiln_transform box = {vec3_scale(sun, 30), .scale = {10, 10, 10}};
    kiln_volume_component component = {"fog", kiln_volume_look_defaults()};
    component.look.emission = 0;
    assert_ok(kiln_entity_set_volume(shown->engine, fog_host(shown, box), &component));
    for (int turn = 0; turn < 4; turn++) {
        bool is_thick = turn % 2 == 0;
        fog_constant(shown, "fog", (kiln_ivec3){8, 8, 8}, KILN_FORMAT_R16F, is_thick ? 4 : 0);
        assert_int_equal(live_light(shown, turn == 0 ? 1 : frames) < bare / 2, is_thick);
    }
    scene_close(shown);
}

TEST(a_window_shows_a_shadow_in_the_frame_in_which_it_falls) {
    assert_shadow_follows(KILN_QUALITY_HIGH, 1);
}

TEST(at_low_quality_a_new_shadow_comes_at_once_and_a_change_within_four_frames) {
    assert_shadow_follows(KILN_QUALITY_LOW, 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(volumes_mingle_and_stack_in_any_order),
        cmocka_unit_test(more_textures_than_a_kernel_can_bind_still_mingle),
        cmocka_unit_test(a_lit_and_coloured_volume_looks_the_same_in_a_crowd_of_clear_ones),
        cmocka_unit_test(a_volume_stops_at_the_ground),
        cmocka_unit_test(a_window_shows_a_shadow_in_the_frame_in_which_it_falls),
        cmocka_unit_test(at_low_quality_a_new_shadow_comes_at_once_and_a_change_within_four_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
