#include "support/scene.h"

enum {
    WIDTH = 96,
    HEIGHT = 64
};

static kiln_model *speckled_arch(void) {
    static kiln_cell cells[24 * 24 * 24];
    test_random random = {4};
    for (int i = 0; i < 24 * 24 * 24; i++) {
        bool solid = (abs(i % 24 - 12) > 6 || i / 24 % 24 > 16) && random_int(&random, 0, 3) > 0;
        cells[i] = solid ? kiln_cell_paint(i % 7 ? KILN_STONE : KILN_GLASS, random_bits(&random)) : KILN_AIR;
    }
    kiln_model *model;
    assert_ok(kiln_model_create((kiln_ivec3){24, 24, 24}, cells, &model));
    return model;
}

/// The arch in the world and on an entity, and the cell that the middle of the picture picks.
static kiln_image *draw_arches_at(scene *shown, kiln_ivec3 metres, kiln_ivec3 *picked) {
    kiln_model *arch = speckled_arch();
    kiln_vec3 place = {metres.x, metres.y, metres.z};
    kiln_ivec3 cell = {metres.x * 16, metres.y * 16, metres.z * 16};
    kiln_entity twin;
    assert_ok(kiln_world_place(shown->world, arch, &(kiln_place_desc){.at = cell}));
    assert_ok(kiln_entity_spawn(shown->engine, NULL, &twin));
    assert_ok(kiln_entity_set_model(shown->engine, twin, &(kiln_model_component){.model = arch}));
    assert_ok(kiln_entity_set_transform(
        shown->engine, twin,
        &(kiln_transform){vec3_add(place, (kiln_vec3){-1.5, 0, 0}), 0.5, 0.2, 0.1, {1, 1, 1}}));
    kiln_model_release(arch);
    scene_look(shown, vec3_add(place, (kiln_vec3){0.78125, 1.53125, 3.515625}), 0.2, -0.25);
    kiln_image *image = scene_render(shown, WIDTH, HEIGHT, 2);
    probe_hit hit = scene_probe(shown, (kiln_vec3){0}, kiln_camera_forward(&shown->engine->camera));
    assert_int_equal(hit.level, 0);
    *picked = (kiln_ivec3){hit.cell.x - cell.x, hit.cell.y - cell.y, hit.cell.z - cell.z};
    assert_ok(kiln_entity_destroy(shown->engine, twin));
    return image;
}

TEST(a_model_looks_the_same_thousands_of_kilometres_out) {
    scene *shown = scene_open((kiln_engine_desc){0});
    scene_add_world(shown, (kiln_terrain_desc){.kind = KILN_TERRAIN_EMPTY}, 8);
    kiln_ivec3 near_pick, far_pick;
    kiln_image *near = draw_arches_at(shown, (kiln_ivec3){0, 0, 0}, &near_pick);
    kiln_image *far = draw_arches_at(shown, (kiln_ivec3){-6455808, 2408, 1920960}, &far_pick);
    assert_memory_equal(near->linear, far->linear, sizeof(float) * 4 * WIDTH * HEIGHT);
    assert_memory_equal(&near_pick, &far_pick, sizeof near_pick);
    double covered = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        covered += near->linear[4 * i + 3] / (WIDTH * HEIGHT);
    assert_true(covered > 0.2 && covered < 0.8);
    kiln_image_destroy(near);
    kiln_image_destroy(far);
    scene_close(shown);
}

/// Looks straight down on a white floor from 6 m, with +x to the right and +z at the bottom.
static scene *white_floor(void) {
    scene *shown = scene_open((kiln_engine_desc){0});
    scene_add_world(shown, (kiln_terrain_desc){.kind = KILN_TERRAIN_FLAT}, 2);
    assert_ok(kiln_world_fill(shown->world, (kiln_box){{-200, -1, -200}, {200, 0, 200}},
                              kiln_cell_paint(KILN_STONE, 0xFFFFFF)));
    scene_look(shown, (kiln_vec3){0, 6, 0}, 0, -PI / 2);
    return shown;
}

static double floor_light(scene *shown, double x, double z) {
    kiln_image *image = scene_render(shown, WIDTH, HEIGHT, 1);
    double pixels_a_metre = HEIGHT / (2 * 6 * tan(0.5));
    double green =
        image_at(image, (int)(WIDTH / 2.0 + x * pixels_a_metre), (int)(HEIGHT / 2.0 + z * pixels_a_metre))[1];
    kiln_image_destroy(image);
    return green;
}

TEST(the_sun_casts_shadows_from_the_east_and_glass_casts_none) {
    scene *shown = white_floor();
    double open = floor_light(shown, -1, 0);
    const kiln_box wall = {{0, 0, -48}, {1, 32, 48}};
    assert_ok(kiln_world_fill(shown->world, wall, KILN_STONE));
    // At 10 the sun is 30 degrees east of its highest point, and a 2 m wall's shadow is 1.4 m long.
    assert_true(floor_light(shown, -1.2, 0) < 0.4 * open);
    assert_near(floor_light(shown, -1.7, 0), open, 0.1 * open);
    assert_near(floor_light(shown, 1, 0), open, 0.1 * open);
    shown->engine->view.shadows = false;
    assert_true(floor_light(shown, -1.2, 0) > 0.85 * open);
    shown->engine->view.shadows = true;
    assert_ok(kiln_sky_set(shown->engine, &(kiln_sky){.hour = 14}));
    assert_true(floor_light(shown, 1.2, 0) < 0.4 * open);
    assert_ok(kiln_world_fill(shown->world, wall, KILN_GLASS));
    assert_true(floor_light(shown, 1.2, 0) > 0.7 * open);
    scene_close(shown);
}

TEST(redefining_a_material_changes_what_light_passes) {
    scene *shown = white_floor();
    assert_ok(kiln_world_fill(shown->world, (kiln_box){{0, 0, -48}, {1, 32, 48}}, KILN_GLASS));
    double lit = floor_light(shown, -1.2, 0);
    kiln_material_desc frosted = *kiln_material_get(shown->engine, KILN_GLASS);
    frosted.transparency = 0;
    assert_ok(kiln_material_define(shown->engine, &frosted, &(kiln_material){0}));
    assert_true(floor_light(shown, -1.2, 0) < 0.5 * lit);
    scene_close(shown);
}

static double blue_over_red(scene *shown) {
    kiln_image *image = scene_render(shown, 9, 9, 1);
    double ratio = image_at(image, 4, 4)[2] / image_at(image, 4, 4)[0];
    kiln_image_destroy(image);
    return ratio;
}

TEST(water_shows_behind_glass_and_the_land_behind_water) {
    scene *shown = white_floor();
    double dry = blue_over_red(shown);
    assert_ok(kiln_world_fill(shown->world, (kiln_box){{-16, 64, -16}, {16, 65, 16}},
                              kiln_cell_paint(KILN_GLASS, 0xFFFFFF)));
    assert_near(blue_over_red(shown), dry, 0.1 * dry);
    assert_ok(kiln_world_fill(shown->world, (kiln_box){{-16, 0, -16}, {16, 32, 16}}, KILN_WATER));
    assert_true(blue_over_red(shown) > 2 * dry);

    shown->engine->view.levels = 4;
    scene_look(shown, (kiln_vec3){5, 1, 0}, 0, 0);
    assert_ok(kiln_world_fill(shown->world, (kiln_box){{40, 0, -241}, {120, 64, -240}},
                              kiln_cell_paint(KILN_LAMP, 0xFF0000)));
    assert_ok(kiln_world_fill(shown->world, (kiln_box){{60, 0, -20}, {100, 32, -16}}, KILN_WATER));
    assert_true(blue_over_red(shown) < 0.2);
    scene_look(shown, (kiln_vec3){5, 1, -1.1}, 0, 0);
    assert_true(blue_over_red(shown) < 0.2);
    scene_close(shown);
}

TEST(glass_lets_a_hidden_sky_through_and_the_worlds_edge_melts_into_the_sky) {
    scene *shown = white_floor();
    scene_look(shown, (kiln_vec3){0, 3, 0}, 0, -0.3);
    kiln_image *image = scene_render(shown, 1, 256, 1);
    int edge = 0;
    while (image_at(image, 0, edge)[3] == 0)
        edge++;
    assert_near(image_at(image, 0, edge)[1], image_at(image, 0, edge - 1)[1], 0.01);
    kiln_image_destroy(image);

    assert_ok(kiln_world_fill(shown->world, (kiln_box){{-16, 64, -16}, {16, 65, 16}},
                              kiln_cell_paint(KILN_GLASS, 0xFFFFFF)));
    assert_ok(kiln_sky_set(shown->engine, &(kiln_sky){.hour = 10, .hidden = true}));
    scene_look(shown, (kiln_vec3){0, 3, 0}, 0, PI / 2);
    image = scene_render(shown, 1, 1, 1);
    assert_near(image->linear[3], 1 - kiln_material_get(shown->engine, KILN_GLASS)->transparency, 0.05);
    kiln_image_destroy(image);
    scene_close(shown);
}

TEST(the_view_modes_show_normals_levels_and_the_horizon) {
    scene *shown = white_floor();
    scene_look(shown, (kiln_vec3){0, 1, 0}, 0, 0);
    shown->engine->view = (kiln_view){.mode = KILN_VIEW_NORMALS, .levels = 8};
    kiln_image *normals = scene_render(shown, WIDTH, HEIGHT, 1);
    shown->engine->view.mode = KILN_VIEW_LEVEL;
    kiln_image *levels = scene_render(shown, WIDTH, HEIGHT, 1);
    for (int y = 0; y < HEIGHT; y++) {
        const float up[4] = {0.5F, 1, 0.5F, 1}, sky[4] = {0};
        for (int x = 0; x < WIDTH; x++)
            assert_memory_equal(image_at(normals, x, y), y < HEIGHT / 2 ? sky : up, sizeof up);
    }
    assert_memory_equal(image_at(levels, 48, 63), image_at(levels, 48, 50), 4 * sizeof(float));
    assert_memory_not_equal(image_at(levels, 48, 63), image_at(levels, 48, 33), 4 * sizeof(float));
    kiln_image_destroy(normals);
    kiln_image_destroy(levels);
    scene_close(shown);
}

TEST(no_pixel_is_nan_in_solid_under_water_or_at_any_hour) {
    scene *shown = white_floor();
    assert_ok(kiln_world_fill(shown->world, (kiln_box){{16, -32, -32}, {80, 0, 32}}, KILN_WATER));
    assert_ok(kiln_world_fill(shown->world, (kiln_box){{0, 0, 16}, {16, 16, 32}}, KILN_GLASS));
    const kiln_vec3 eyes[] = {{0, -3, 0}, {3, -1, 0}, {0.5, 0.5, 1.5}, {0, 0, 0}, {1, 0.01, 0}};
    for (int i = 0; i < 25; i++) {
        scene_look(shown, eyes[i % 5], -PI / 2, (i % 3 - 1) * PI / 3);
        assert_ok(kiln_sky_set(shown->engine, &(kiln_sky){.hour = i}));
        kiln_image *image = scene_render(shown, 33, 17, 1);
        for (int k = 0; k < 33 * 17 * 4; k++)
            assert_true(image->linear[k] >= 0 && image->linear[k] < 1e5);
        kiln_image_destroy(image);
    }
    scene_close(shown);
}

TEST(a_palette_recolours_the_picture_by_brightness_and_leaves_its_light) {
    scene *shown = white_floor();
    scene_look(shown, (kiln_vec3){0, 1, 0}, 0, 0);
    kiln_image *plain = scene_render(shown, 8, 32, 1);
    const kiln_gradient blue_to_red = {.stops = {{0, 0x0000FF}, {1, 0xFF0000}}, .stop_count = 2};
    assert_ok(kiln_post_set_palette(shown->engine, &blue_to_red, 1));
    kiln_image *mapped = scene_render(shown, 8, 32, 1);
    assert_memory_equal(plain->linear, mapped->linear, sizeof(float) * 4 * 8 * 32);
    for (int i = 0; i < 4 * 8 * 32; i += 4) {
        double luminance = 0.2126 * srgb_light(plain->srgb[i]) + 0.7152 * srgb_light(plain->srgb[i + 1]) +
                           0.0722 * srgb_light(plain->srgb[i + 2]);
        double brightness = 1.055 * pow(luminance, 1 / 2.4) - 0.055;
        assert_near(srgb_light(mapped->srgb[i]), brightness, 0.015);
        assert_near(srgb_light(mapped->srgb[i + 2]), 1 - brightness, 0.015);
        assert_int_equal(mapped->srgb[i + 1], 0);
    }
    kiln_image_destroy(plain);
    kiln_image_destroy(mapped);
    scene_close(shown);
}

TEST(wrong_settings_are_refused) {
    scene *shown = scene_open((kiln_engine_desc){0});
    kiln_engine *engine = shown->engine;
    kiln_image *image;
    assert_fails(kiln_camera_set(engine, &(kiln_camera){.fov = 60}), KILN_ERROR_ARGUMENT, "radians");
    assert_fails(kiln_camera_set(engine, &(kiln_camera){{NAN, 0, 0}, .fov = 1}), KILN_ERROR_ARGUMENT,
                 "position");
    assert_fails(kiln_sky_set(engine, &(kiln_sky){.hour = 25}), KILN_ERROR_ARGUMENT, "hour");
    assert_fails(kiln_view_set(engine, &(kiln_view){.levels = 9}), KILN_ERROR_ARGUMENT, "levels");
    assert_fails(kiln_post_set(engine, &(kiln_post){.exposure = NAN}), KILN_ERROR_ARGUMENT, "exposure");
    assert_fails(kiln_render(engine, &(kiln_render_desc){.width = 9000, .height = 1}, &image),
                 KILN_ERROR_ARGUMENT, "8192");
    assert_null(engine->stage);
    scene_close(shown);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_looks_the_same_thousands_of_kilometres_out),
        cmocka_unit_test(the_sun_casts_shadows_from_the_east_and_glass_casts_none),
        cmocka_unit_test(redefining_a_material_changes_what_light_passes),
        cmocka_unit_test(water_shows_behind_glass_and_the_land_behind_water),
        cmocka_unit_test(glass_lets_a_hidden_sky_through_and_the_worlds_edge_melts_into_the_sky),
        cmocka_unit_test(the_view_modes_show_normals_levels_and_the_horizon),
        cmocka_unit_test(no_pixel_is_nan_in_solid_under_water_or_at_any_hour),
        cmocka_unit_test(a_palette_recolours_the_picture_by_brightness_and_leaves_its_light),
        cmocka_unit_test(wrong_settings_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
