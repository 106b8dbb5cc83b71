#include "support/optics.h"

static const double GLASS_INDEX = 1.5, WATER_INDEX = 1.333;

/// Both renderers must give `expected` in green.
#define assert_both_show(shown, expected, tolerance) \
    do { \
        assert_near(mean_light(shown, 8, 64, true).y, expected, tolerance); \
        assert_near(mean_light(shown, 8, 1, false).y, expected, tolerance); \
    } while (false)

static kiln_box slab(int bottom, int top) {
    return (kiln_box){{-120, bottom, -120}, {120, top, 120}};
}

static kiln_cell soot(scene *shown) {
    return kiln_cell_paint(define_look(shown, "soot", 1, 1, 0), 0);
}

static void darken(scene *shown) {
    assert_ok(kiln_sky_set(shown->engine, &(kiln_sky){.studio = 1e-9}));
}

/// Has a radiance of 1, and reflects next to nothing.
static kiln_material green_lamp(scene *shown) {
    kiln_material_desc desc = *kiln_material_get(shown->engine, define_look(shown, "glow", 1, 1, 0));
    desc.color = desc.color2 = (kiln_color){0, 0.001F, 0};
    desc.emission = 1000;
    kiln_material material;
    assert_ok(kiln_material_define(shown->engine, &desc, &material));
    return material;
}

TEST(glass_reflects_by_fresnels_equations) {
    scene *shown = furnace_open();
    assert_ok(kiln_world_fill(shown->world, slab(-1, 0), define_look(shown, "crystal", 0, 0, 1)));
    assert_ok(kiln_world_fill(shown->world, slab(-2, -1), soot(shown)));
    for (int i = 0; i < 3; i++) {
        look_down(shown, i * 0.68);
        assert_both_show(shown, fresnel_reflectance(i * 0.68, GLASS_INDEX), 0.005);
    }
    scene_close(shown);
}

TEST(coloured_glass_absorbs_by_beer_and_lambert_along_the_bent_ray) {
    scene *shown = furnace_open();
    darken(shown);
    kiln_cell tinted = kiln_cell_paint(define_look(shown, "crystal", 0, 0, 1), 0x00E000);
    assert_ok(kiln_world_fill(shown->world, slab(-20, -19), green_lamp(shown)));
    for (int i = 0; i < 4; i++) {
        int cells = i < 2 ? 2 : 11;
        double tilt = i % 2 * 0.9, passed = 1 - fresnel_reflectance(tilt, GLASS_INDEX);
        assert_ok(kiln_world_fill(shown->world, slab(-cells, 0), tinted));
        look_down(shown, tilt);
        double length = cells / cos(asin(sin(tilt) / GLASS_INDEX));
        assert_both_show(shown, passed * passed * pow(srgb_light(0xE0), length / 3), 0.012);
    }
    scene_close(shown);
}

TEST(water_bends_rays_by_snells_law_and_mirrors_them_from_below) {
    scene *shown = furnace_open();
    darken(shown);
    kiln_material_desc pure = *kiln_material_get(shown->engine, KILN_WATER);
    pure.color = pure.color2 = (kiln_color){1, 1, 1};
    pure.transparency = 1;
    assert_ok(kiln_material_define(shown->engine, &pure, &(kiln_material){0}));
    assert_ok(kiln_world_fill(shown->world, slab(-32, 0), KILN_WATER));
    assert_ok(kiln_world_fill(shown->world, slab(-33, -32), soot(shown)));
    const double tilt = 0.9;
    int z = (int)lround(-32 * tan(asin(sin(tilt) / WATER_INDEX)));
    assert_ok(
        kiln_world_fill(shown->world, (kiln_box){{-3, -33, z - 2}, {4, -32, z + 3}}, green_lamp(shown)));
    look_down(shown, tilt);
    assert_both_show(shown, (1 - fresnel_reflectance(tilt, WATER_INDEX)) / (WATER_INDEX * WATER_INDEX), 0.01);

    assert_ok(kiln_world_fill(shown->world, slab(-33, -32), green_lamp(shown)));
    assert_ok(kiln_camera_set(shown->engine, &(kiln_camera){{0, -1, 2}, 0, 0.6, 0.005}));
    assert_both_show(shown, 1, 0.01);
    scene_close(shown);
}

static double fast_over_reference(scene *shown) {
    return mean_light(shown, 16, 2, false).y / mean_light(shown, 16, 32, true).y;
}

TEST(a_lakes_bed_and_a_floor_behind_a_window_are_lit_alike_in_both_renderers) {
    scene *shown = furnace_open();
    assert_ok(kiln_sky_set(shown->engine, &(kiln_sky){.hour = 11}));
    look_down(shown, 0.5);
    shown->engine->camera.fov = 0.3;
    for (int depth = 4; depth <= 64; depth *= 4) {
        assert_ok(kiln_world_fill(shown->world, slab(-depth - 1, 0), KILN_SAND));
        assert_ok(kiln_world_fill(shown->world, slab(-depth, 0), KILN_WATER));
        assert_near(fast_over_reference(shown), 1, 0.1);
    }
    assert_ok(kiln_world_fill(shown->world, slab(-1, 0), KILN_ICE));
    assert_near(fast_over_reference(shown), 1, 0.15);

    assert_ok(kiln_world_fill(shown->world, slab(-65, 0), KILN_STONE));
    kiln_vec3 open = mean_light(shown, 16, 2, false);
    assert_ok(kiln_world_fill(shown->world, slab(40, 42), kiln_cell_paint(KILN_GLASS, 0x40E040)));
    kiln_vec3 stained = vec3_divide(mean_light(shown, 16, 2, false), open);
    assert_true(stained.x < 0.15 && stained.y > 0.6 && stained.y < 0.8);
    assert_near(fast_over_reference(shown), 1, 0.05);
    scene_close(shown);
}

static double fast_over_long_reference(scene *shown) {
    return mean_light(shown, 16, 8, false).y / mean_light(shown, 16, 128, true).y;
}

/// By day, about half of the cache's rays in a room go on to the sun, and the rest must stand for all at
/// lamps.
TEST(a_hidden_lamps_light_bounces_alike_in_both_renderers_by_day_and_under_water) {
    scene *shown = furnace_open();
    assert_ok(kiln_sky_set(shown->engine, &(kiln_sky){.hour = 10}));
    assert_ok(kiln_world_fill(shown->world, (kiln_box){{-41, -1, -41}, {41, 45, 41}}, KILN_SAND));
    assert_ok(kiln_world_fill(shown->world, (kiln_box){{-40, 0, -40}, {40, 44, 40}}, KILN_AIR));
    assert_ok(kiln_world_fill(shown->world, (kiln_box){{8, 0, -40}, {9, 26, 40}}, KILN_SAND));
    assert_ok(kiln_world_fill(shown->world, (kiln_box){{22, 2, -3}, {28, 8, 3}}, green_lamp(shown)));
    look_down(shown, 0);
    shown->engine->camera.fov = 0.3;
    assert_near(fast_over_long_reference(shown), 1, 0.1);

    // A block of dyed water, which rays enter from the side. It scatters nothing, as straight rays cannot.
    kiln_material_desc dyed = *kiln_material_get(shown->engine, KILN_WATER);
    dyed.color = dyed.color2 = (kiln_color){1, 0.03F, 1};
    dyed.transparency = 1;
    assert_ok(kiln_material_define(shown->engine, &dyed, &(kiln_material){0}));
    assert_ok(kiln_world_fill(shown->world, (kiln_box){{-40, 0, -40}, {40, 44, 40}}, KILN_AIR));
    assert_ok(kiln_world_fill(shown->world, (kiln_box){{8, 0, -40}, {40, 44, 40}}, KILN_WATER));
    assert_ok(kiln_world_fill(shown->world, (kiln_box){{28, 18, -3}, {34, 24, 3}}, green_lamp(shown)));
    assert_near(fast_over_long_reference(shown), 1, 0.1);
    scene_close(shown);
}

/// Every ray from this ceiling meets a floor that faces the sun, though the sun never reaches it.
TEST(a_lamp_in_the_floor_lights_a_wide_ceiling_by_day) {
    scene *shown = furnace_open();
    assert_ok(kiln_sky_set(shown->engine, &(kiln_sky){.hour = 10}));
    assert_ok(kiln_world_fill(shown->world, (kiln_box){{-241, -1, -241}, {241, 13, 241}}, KILN_SAND));
    assert_ok(kiln_world_fill(shown->world, (kiln_box){{-240, 0, -240}, {240, 12, 240}}, KILN_AIR));
    assert_ok(kiln_world_fill(shown->world, (kiln_box){{4, -1, -3}, {10, 0, 3}}, green_lamp(shown)));
    assert_ok(kiln_camera_set(shown->engine, &(kiln_camera){{0, 0.1, 0}, 0, PI / 2, 1}));
    double expected = mean_light(shown, 16, 128, true).y;
    for (kiln_quality quality = KILN_QUALITY_LOW; quality <= KILN_QUALITY_HIGH; quality++) {
        shown->engine->view.quality = quality;
        assert_near(mean_light(shown, 16, 8, false).y / expected, 1, 0.15);
    }

    // Under a small canopy the floor is sunlit, and red comes only from there and the sky.
    assert_ok(kiln_world_fill(shown->world, (kiln_box){{-241, 0, -241}, {241, 13, 241}}, KILN_AIR));
    assert_ok(kiln_world_fill(shown->world, (kiln_box){{-8, 12, -8}, {8, 13, 8}}, KILN_SAND));
    assert_near(mean_light(shown, 16, 8, false).x / mean_light(shown, 16, 128, true).x, 1, 0.08);
    scene_close(shown);
}

TEST(nothing_glows_in_a_long_sealed_hall_and_no_pixel_is_nan) {
    scene *shown = furnace_open();
    shown->engine->view.levels = 4;
    assert_ok(kiln_sky_set(shown->engine, &(kiln_sky){.hour = 12, .clouds = 0.5}));
    assert_ok(kiln_world_fill(shown->world, (kiln_box){{-49, -33, -700}, {49, 33, 41}}, KILN_SNOW));
    assert_ok(kiln_world_fill(shown->world, (kiln_box){{-48, -32, -699}, {48, 32, 40}}, KILN_AIR));
    const kiln_material bodies[] = {KILN_WATER, KILN_GLASS, KILN_ICE, KILN_STEAM};
    for (int i = 0; i < 4; i++)
        assert_ok(kiln_world_fill(shown->world, (kiln_box){{24 * i - 48, -32, -40}, {24 * i - 24, -4, 0}},
                                  bodies[i]));
    // In the air, under water, in glass, and in the wall.
    const kiln_vec3 eyes[] = {{0, 0.5, 2}, {-2.2, -1, -1}, {-1, -1, -1}, {3.03, 0, 0}};
    for (int i = 0; i < 8; i++) {
        scene_look(shown, eyes[i / 2], 0, -0.2);
        kiln_vec3 light = mean_light(shown, 16, 2, i % 2);
        assert_near(light.x + light.y + light.z, 0, 1e-6);
    }
    scene_close(shown);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(glass_reflects_by_fresnels_equations),
        cmocka_unit_test(coloured_glass_absorbs_by_beer_and_lambert_along_the_bent_ray),
        cmocka_unit_test(water_bends_rays_by_snells_law_and_mirrors_them_from_below),
        cmocka_unit_test(a_lakes_bed_and_a_floor_behind_a_window_are_lit_alike_in_both_renderers),
        cmocka_unit_test(a_hidden_lamps_light_bounces_alike_in_both_renderers_by_day_and_under_water),
        cmocka_unit_test(a_lamp_in_the_floor_lights_a_wide_ceiling_by_day),
        cmocka_unit_test(nothing_glows_in_a_long_sealed_hall_and_no_pixel_is_nan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
