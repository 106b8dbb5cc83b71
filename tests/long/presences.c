#include "support/fog.h"
#include "support/optics.h"

enum {
    GRID = 16
};

static const kiln_box FLOOR = {{-200, -2, -200}, {200, 0, 200}};
static const kiln_vec3 SPOT = {0.03, 0, 0.03};

static scene *open_floor(kiln_sky sky) {
    scene *shown = furnace_open();
    assert_ok(kiln_sky_set(shown->engine, &sky));
    assert_ok(kiln_world_fill(shown->world, FLOOR, define_look(shown, "white", 1, 0, 0)));
    look_down(shown, 1.3);
    return shown;
}

static kiln_transform cube_at(kiln_vec3 position, double side) {
    return (kiln_transform){.position = position, .scale = {side, side, side}};
}

static kiln_volume_look fog_look(double density, float grey) {
    kiln_volume_look look = kiln_volume_look_defaults();
    look.density = density;
    look.color = (kiln_color){grey, grey, grey};
    return look;
}

static kiln_entity add_fog(scene *shown, kiln_transform box, kiln_volume_look look) {
    fog_constant(shown, "fog", (kiln_ivec3){8, 8, 8}, KILN_FORMAT_R16F, 1);
    kiln_entity host = fog_host(shown, box);
    assert_ok(kiln_entity_set_volume(shown->engine, host, &(kiln_volume_component){"fog", look}));
    return host;
}

static void remove_entity(scene *shown, kiln_entity host) {
    assert_ok(kiln_entity_destroy(shown->engine, host));
}

/// Each cell within `filled` is live with the chance `share`.
static kiln_automaton *make_cells(scene *shown, kiln_present present, kiln_box filled, double share) {
    static kiln_automaton_cell cells[GRID * GRID * GRID];
    test_random random = {7};
    for (int i = 0; i < GRID * GRID * GRID; i++)
        cells[i].state = box_contains(filled, (kiln_ivec3){i % GRID, i / GRID % GRID, i / GRID / GRID}) &&
                         random_int(&random, 0, 999) < 1000 * share;
    kiln_automaton *life;
    assert_ok(kiln_automaton_create(shown->engine, &(kiln_automaton_desc){.grid = GRID, .present = present},
                                    &life));
    assert_ok(kiln_automaton_write(life, (kiln_box){.max = {GRID, GRID, GRID}}, cells, COUNT_OF(cells)));
    return life;
}

static const kiln_box WHOLE = {.max = {GRID, GRID, GRID}};

/// Of one colour all through.
static kiln_automaton *make_block(scene *shown, kiln_present present, double density) {
    kiln_automaton *life = make_cells(shown, present, WHOLE, 1);
    assert_ok(kiln_automaton_set(life, KILN_PARAMETER_DENSITY, density));
    assert_ok(kiln_automaton_set(life, KILN_PARAMETER_HUE_SPREAD, 0));
    assert_ok(kiln_automaton_set(life, KILN_PARAMETER_HUE, 0.6));
    assert_ok(kiln_automaton_set(life, KILN_PARAMETER_FOG, 0));
    return life;
}

static kiln_entity add_cells(scene *shown, kiln_automaton *life, kiln_transform box) {
    kiln_entity host = fog_host(shown, box);
    assert_ok(kiln_entity_set_automaton(shown->engine, host, life));
    return host;
}

static kiln_vec3 sun_of(scene *shown) {
    return from_float3(shown->engine->stage->passes.sky.light.sun_direction);
}

/// The sky's light is the same under every box, so the part between clear and opaque is the sun's.
TEST(a_constant_box_lets_through_the_exponential_of_its_depth) {
    scene *shown = open_floor((kiln_sky){.hour = 11});
    for (int reference = 0; reference < 2; reference++) {
        double bare = mean_light(shown, 4, 8, reference).y;
        kiln_transform box = {vec3_step(SPOT, sun_of(shown), 300), .yaw = 0.4, .pitch = 0.2,
                              .scale = {200, 40, 150}};
        kiln_entity host = add_fog(shown, box, fog_look(10, 0));
        double dark = mean_light(shown, 4, 8, reference).y;
        assert_true(dark < 0.4 * bare);
        remove_entity(shown, host);
        host = add_fog(shown, box, fog_look(0.02, 0));
        fog_span span = fog_cross((fog_ray){SPOT, sun_of(shown)}, &box);
        assert_near((mean_light(shown, 4, 8, reference).y - dark) / (bare - dark),
                    exp(-0.02 * (span.to - span.from)), 0.02);
        remove_entity(shown, host);
    }
    scene_close(shown);
}

TEST(ground_inside_an_automaton_is_shaded_only_by_the_cells_above_it) {
    scene *shown = open_floor((kiln_sky){.hour = 12});
    double bare = mean_light(shown, 4, 2, false).y;
    const kiln_box layers[] = {{{0, 2, 0}, {GRID, 7, GRID}}, {{0, 10, 0}, {GRID, 11, GRID}}};
    for (int above = 0; above < 2; above++) {
        kiln_entity host =
            add_cells(shown, make_cells(shown, KILN_PRESENT_SOLID, layers[above], 1), cube_at(SPOT, 12));
        double share = mean_light(shown, 4, 2, false).y / bare;
        assert_true(above ? share < 0.35 : share > 0.98);
        remove_entity(shown, host);
    }
    scene_close(shown);
}

/// A box of radiance L gives off L times the mean area that it shows: a quarter of its surface if it is
/// opaque, and its optical volume if it is thin.
TEST(a_glowing_box_lights_the_ground_by_the_inverse_square) {
    scene *shown = open_floor((kiln_sky){.studio = 1e-9});
    const double densities[] = {0.01, 500}, areas[] = {0.01 * 0.125, 1.5 * 0.25};
    for (int i = 0; i < 4; i++) {
        double height = i < 2 ? 3 : 6;
        kiln_volume_look look = fog_look(densities[i % 2], 1);
        look.color.b = 0.25F;
        look.emission = 10 / areas[i % 2];
        kiln_entity host = add_fog(shown, cube_at((kiln_vec3){SPOT.x, height, SPOT.z}, 0.5), look);
        kiln_vec3 light = mean_light(shown, 8, 8, i % 3 == 0);
        assert_near(light.x * PI * height * height / 10, 1, 0.07);
        assert_near(light.z / light.x, 0.25, 0.01);
        remove_entity(shown, host);
    }
    assert_true(mean_light(shown, 4, 1, false).x < 1e-6);
    scene_close(shown);
}

TEST(a_glowing_automaton_lights_the_ground_as_brightly_as_it_looks) {
    scene *shown = open_floor((kiln_sky){.studio = 1e-9});
    kiln_automaton *life = make_block(shown, KILN_PRESENT_GLOW, 0);
    add_cells(shown, life, cube_at((kiln_vec3){SPOT.x, 4, SPOT.z}, 0.5));
    kiln_vec3 ground = mean_light(shown, 8, 8, true);
    assert_ok(kiln_camera_set(shown->engine, &(kiln_camera){{SPOT.x, 4, 5}, 0, 0, 0.01}));
    kiln_vec3 seen = vec3_scale(mean_light(shown, 4, 1, false), 0.25 / (PI * 16));
    assert_true(vec3_length(seen) > 1e-4);
    assert_true(vec3_length(vec3_sub(ground, seen)) < 0.07 * vec3_length(seen));
    scene_close(shown);
}

TEST(a_window_gets_its_glow_without_waiting_and_loses_it_at_once) {
    scene *shown = open_floor((kiln_sky){.hour = 0});
    kiln_entity host = add_fog(shown, cube_at((kiln_vec3){0, 3, 0}, 1), fog_look(1, 1));
    assert_int_equal(scene_update(shown, false)->lamps.count, 0);
    assert_ok(stage_submit(shown->engine, draw_live(shown->engine, 8, 8)));
    assert_ok(gpu_finish(shown->engine->stage->device));
    assert_true(scene_update(shown, false)->lamps.count > 0);
    remove_entity(shown, host);
    assert_int_equal(scene_update(shown, false)->lamps.count, 0);
    scene_close(shown);
}

TEST(a_roof_shades_fog_and_solid_cells_and_a_sealed_room_leaves_them_dark) {
    for (int cells = 0; cells < 2; cells++) {
        scene *shown = open_floor((kiln_sky){.hour = 11});
        kiln_volume_look look = fog_look(20, 1);
        look.lit = true, look.emission = 0;
        kiln_transform box = cube_at((kiln_vec3){0, 0.6, 0}, 0.8);
        if (cells)
            add_cells(shown, make_block(shown, KILN_PRESENT_SOLID, 1), box);
        else
            add_fog(shown, box, look);
        assert_ok(kiln_camera_set(shown->engine, &(kiln_camera){{0, 1.8, 0}, 0, -1.5, 0.1}));
        double open = vec3_length(mean_light(shown, 4, 1, false));
        assert_ok(kiln_world_fill(shown->world, (kiln_box){{-40, 32, -40}, {40, 33, 40}}, KILN_STONE));
        double roofed = vec3_length(mean_light(shown, 4, 1, false));
        assert_ok(build_sealed_room(shown->world, (kiln_box){{-30, 0, -30}, {30, 32, 30}}, KILN_STONE));
        assert_true(open > 0.1 && roofed < 0.2 * open && roofed > 0);
        assert_true(vec3_length(mean_light(shown, 4, 1, false)) < 1e-4 * open);
        scene_close(shown);
    }
}

/// A faint black fog sends the automaton through the volume marcher, and changes nothing else, but that
/// two cells that share a step are mixed. That error goes with their density, so thin cells show any other.
TEST(an_automaton_looks_the_same_among_volumes) {
    scene *shown = fog_scene();
    scene_look(shown, (kiln_vec3){0.2, 0.3, 3}, 0, 0);
    kiln_automaton *life = make_cells(shown, KILN_PRESENT_GLOW, (kiln_box){{0, 0, 0}, {GRID, 7, GRID}}, 0.3);
    assert_ok(kiln_automaton_set(life, KILN_PARAMETER_FOG, 0.5));
    add_cells(shown, life, (kiln_transform){.yaw = 0.5, .pitch = 0.3, .scale = {2.5, 2, 1.5}});
    kiln_image *alone = NULL;
    for (int i = 0; i < 4; i++) {
        double density = i < 2 ? 0.1 : 3;
        assert_ok(kiln_automaton_set(life, KILN_PARAMETER_DENSITY, density));
        kiln_image_destroy(alone);
        alone = scene_render(shown, FOG_WIDTH, FOG_HEIGHT, 1);
        kiln_entity host = add_fog(shown, cube_at((kiln_vec3){0, 0, i % 2 ? -9 : 0}, 2), fog_look(1e-6, 0));
        kiln_image *among = scene_render(shown, FOG_WIDTH, FOG_HEIGHT, 1);
        assert_near(fog_difference(alone, among), 0, 0.002 + 0.008 * density);
        kiln_image_destroy(among);
        remove_entity(shown, host);
    }
    kiln_automaton_destroy(life);
    kiln_image *none = scene_render(shown, FOG_WIDTH, FOG_HEIGHT, 1);
    assert_true(fog_difference(alone, none) > 0.5);
    kiln_image_destroy(alone);
    kiln_image_destroy(none);
    scene_close(shown);
}

/// Clear cells add the same light to each metre, which black fog dims by what lies before it.
TEST(fog_dims_an_automaton_by_the_part_that_lies_in_front) {
    scene *shown = fog_scene();
    assert_ok(kiln_camera_set(shown->engine, &(kiln_camera){{0.01, 0.01, 6}, 0, 0, 0.01}));
    for (int solid = 0; solid < 2; solid++) {
        kiln_automaton *life = make_block(shown, solid ? KILN_PRESENT_SOLID : KILN_PRESENT_GLOW, 0);
        add_cells(shown, life, cube_at((kiln_vec3){0, 0, 0}, 2));
        double clear = vec3_length(mean_light(shown, 4, 1, false));
        kiln_entity host = add_fog(shown, cube_at((kiln_vec3){0, 0, 0.7}, 1.4), fog_look(1, 0));
        double within = exp(-0.4) - exp(-1.4), beyond = exp(-1.4), glow = (within + beyond) / 2;
        assert_near(vec3_length(mean_light(shown, 4, 1, false)) / clear, solid ? exp(-0.4) : glow, 0.005);
        remove_entity(shown, host);
        kiln_automaton_destroy(life);
    }
    scene_close(shown);
}

TEST(automata_that_intersect_look_the_same_in_any_order) {
    scene *shown = fog_scene();
    scene_look(shown, (kiln_vec3){0, 0, 3.5}, 0, 0);
    kiln_automaton *lives[4];
    for (int i = 0; i < 4; i++) {
        lives[i] =
            make_cells(shown, i % 2 ? KILN_PRESENT_SOLID : KILN_PRESENT_GLOW, WHOLE, i % 2 ? 0.04 : 0.3);
        assert_ok(kiln_automaton_set(lives[i], KILN_PARAMETER_HUE, 0.23 * i));
    }
    kiln_image *images[2];
    for (int backwards = 0; backwards < 2; backwards++) {
        kiln_entity hosts[4];
        for (int k = 0; k < 4; k++) {
            int i = backwards ? 3 - k : k;
            hosts[k] = add_cells(shown, lives[i],
                                 (kiln_transform){.yaw = 0.4 * i, .pitch = 0.3 * i, .scale = {2, 2, 2}});
        }
        images[backwards] = scene_render(shown, FOG_WIDTH, FOG_HEIGHT, 1);
        for (int k = 0; k < 4; k++)
            remove_entity(shown, hosts[k]);
    }
    assert_true(image_at(images[0], FOG_WIDTH / 2, FOG_HEIGHT / 2)[3] > 0.3);
    assert_near(fog_difference(images[0], images[1]), 0, 2e-3);
    kiln_image_destroy(images[0]);
    kiln_image_destroy(images[1]);
    scene_close(shown);
}

TEST(things_show_through_glass_and_water_but_not_through_stone) {
    scene *shown = open_floor((kiln_sky){.studio = 1e-9});
    assert_ok(kiln_camera_set(shown->engine, &(kiln_camera){{0, 3, 0}, 0, -1.56, 0.02}));
    const kiln_transform box = cube_at((kiln_vec3){0, 0.6, 0}, 0.5);
    const kiln_box pane = {{-30, 20, -30}, {30, 21, 30}}, pond = {{-30, 0, -30}, {30, 16, 30}};
    for (int cells = 0; cells < 2; cells++) {
        kiln_entity host = cells ? add_cells(shown, make_block(shown, KILN_PRESENT_GLOW, 20), box)
                                 : add_fog(shown, box, fog_look(100, 1));
        double bare = vec3_length(mean_light(shown, 4, 1, false));
        const kiln_material covers[] = {KILN_GLASS, KILN_WATER, KILN_STONE};
        for (int i = 0; i < 3; i++) {
            assert_ok(kiln_world_fill(shown->world, i == 1 ? pond : pane, covers[i]));
            double share = vec3_length(mean_light(shown, 4, 1, false)) / bare;
            assert_near(share, i == 2 ? 0 : 0.74, i == 2 ? 0.01 : 0.25);
            assert_ok(kiln_world_fill(shown->world, i == 1 ? pond : pane, KILN_AIR));
        }
        remove_entity(shown, host);
    }
    scene_close(shown);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_constant_box_lets_through_the_exponential_of_its_depth),
        cmocka_unit_test(ground_inside_an_automaton_is_shaded_only_by_the_cells_above_it),
        cmocka_unit_test(a_glowing_box_lights_the_ground_by_the_inverse_square),
        cmocka_unit_test(a_glowing_automaton_lights_the_ground_as_brightly_as_it_looks),
        cmocka_unit_test(a_window_gets_its_glow_without_waiting_and_loses_it_at_once),
        cmocka_unit_test(a_roof_shades_fog_and_solid_cells_and_a_sealed_room_leaves_them_dark),
        cmocka_unit_test(an_automaton_looks_the_same_among_volumes),
        cmocka_unit_test(fog_dims_an_automaton_by_the_part_that_lies_in_front),
        cmocka_unit_test(automata_that_intersect_look_the_same_in_any_order),
        cmocka_unit_test(things_show_through_glass_and_water_but_not_through_stone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
