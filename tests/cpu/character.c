#include "support/mirror.h"

#include "base/maths.h"
#include "kiln/character.h"

static kiln_engine *engine;
static kiln_world *world;

static int set_up(void **state) {
    (void)state;
    engine = test_engine();
    world = test_world(engine, KILN_TERRAIN_FLAT);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    kiln_engine_destroy(engine);
    return 0;
}

static bool is_embedded(const kiln_character *body) {
    bool overlaps;
    assert_ok(kiln_world_overlaps(world, kiln_character_box(body), &overlaps));
    return overlaps;
}

static void run(kiln_character *body, kiln_character_input input, int frames) {
    for (int i = 0; i < frames; i++) {
        assert_ok(kiln_character_step(world, body, &input, 1.0 / 60));
        assert_false(is_embedded(body));
    }
}

static const kiln_character_input STILL = {0}, EAST = {.velocity.x = 4}, JUMP = {.jump = true};

/// Across the character's way, from `x` to `end`, in cells.
static void build(int x, int end, int bottom, int top, kiln_cell cell) {
    assert_ok(kiln_world_fill(world, (kiln_box){{x, bottom, -64}, {end, top, 64}}, cell));
}

TEST(falls_and_jumps_by_the_closed_form) {
    kiln_character body = kiln_character_default((kiln_vec3){0, 20, 0});
    run(&body, JUMP, 60);
    assert_near(body.feet.y, 20 - body.gravity / 2, 1e-4);
    assert_false(body.on_ground);
    run(&body, STILL, 30);
    assert_true(body.on_ground);
    assert_near(body.feet.y, 0, 0);
    for (int rate = 24; rate < 500; rate *= 3) {
        double highest = 0;
        for (int i = 0; i < rate; i++) {
            assert_ok(kiln_character_step(world, &body, i == 0 ? &JUMP : NULL, 1.0 / rate));
            highest = fmax(highest, body.feet.y);
        }
        assert_near(highest, body.jump_height, 0.005);
    }
}

TEST(climbs_ledges_but_not_walls_or_cliffs) {
    build(16, 200, 0, 8, KILN_STONE);
    build(64, 200, 8, 17, KILN_STONE);
    kiln_character body = kiln_character_default((kiln_vec3){0});
    double eye = kiln_character_eye(&body).y;
    for (int i = 0; i < 90; i++) {
        run(&body, EAST, 1);
        assert_near(kiln_character_eye(&body).y, eye, 0.15);
        eye = kiln_character_eye(&body).y;
    }
    assert_near(body.feet.x, 3.75, 0);
    assert_near(body.feet.y, 0.5, 0);
    assert_near(eye, 0.5 + body.eye_height, 1e-3);
    for (int i = 0; i < 20; i++)
        build(64 + i, 200, 17, 17 + 4 * i, KILN_STONE);
    build(64, 65, 8, 17, KILN_AIR);
    build(64, 65, 8, 12, KILN_STONE);
    run(&body, (kiln_character_input){.velocity = {4, 0, 1}}, 60);
    assert_near(body.feet.y, 0.5, 0);
    assert_near(body.feet.z, 1, 0.1);
}

TEST(follows_a_slope_up_and_down_without_leaving_it) {
    for (int i = 0; i < 160; i++)
        build(16 + i, 17 + i, 0, i, KILN_STONE);
    kiln_character body = kiln_character_default((kiln_vec3){0});
    for (int i = 0; i < 260; i++) {
        run(&body, (kiln_character_input){.velocity.x = i < 120 ? 4 : -4}, 1);
        assert_true(body.on_ground);
        if (i == 119)
            assert_near(body.feet.y, 7, 0.2);
    }
    assert_near(body.feet.y, 0, 0);
}

TEST(passes_through_nothing_at_any_speed) {
    build(1600, 1601, 0, 4000, KILN_GLASS);
    assert_ok(kiln_world_fill(world, (kiln_box){{-64, 47, 500}, {64, 48, 600}}, KILN_GLASS));
    for (int i = 0; i < 5; i++) {
        double seconds = 0.3 * pow(100, i);
        kiln_character body = kiln_character_default((kiln_vec3){0});
        body.velocity.x = 1e30;
        assert_ok(kiln_character_step(world, &body, &(kiln_character_input){.velocity.x = 1e30}, seconds));
        assert_near(body.feet.x, 99.75, 0);
        body = kiln_character_default((kiln_vec3){0, 50, 34});
        body.velocity.y = -1e30;
        assert_ok(kiln_character_step(world, &body, NULL, seconds));
        assert_near(body.feet.y, 3, 0);
    }
}

TEST(wades_floats_dives_and_climbs_ashore) {
    build(-200, 0, -8, 0, KILN_WATER);
    build(0, 100, -80, 0, KILN_WATER);
    build(100, 400, 0, 3, KILN_SAND);
    kiln_character body = kiln_character_default((kiln_vec3){-10, 0, 0});
    run(&body, EAST, 60);
    assert_true(body.on_ground && !body.swimming && body.velocity.x > 2 && body.velocity.x < 3.5);
    body = kiln_character_default((kiln_vec3){2, 3, 0});
    run(&body, STILL, 400);
    assert_true(body.swimming);
    assert_near(body.submerged, 0.75, 0.01);
    assert_true(kiln_character_eye(&body).y > 0.2);
    run(&body, (kiln_character_input){.velocity.y = -3}, 200);
    assert_near(body.feet.y, -5, 0);
    run(&body, JUMP, 100);
    assert_true(body.feet.y > -2);
    run(&body, EAST, 300);
    assert_near(body.feet.y, 3.0 / 16, 0);
}

TEST(gets_out_of_what_it_is_inside) {
    kiln_character body = kiln_character_default((kiln_vec3){0, -30, 0});
    for (int i = 0; i < 30; i++)
        assert_ok(kiln_character_step(world, &body, NULL, 1.0 / 60));
    assert_near(body.feet.y, 0, 0);
    build(2, 40, 0, 100, KILN_BRICK);
    run(&body, STILL, 1);
    assert_near(body.feet.x, -0.125, 0);
    assert_near(body.feet.y, 0, 0);
}

static bool door(void *user, kiln_aabb box) {
    const kiln_aabb *shut = user;
    return box.max.x > shut->min.x && box.min.x < shut->max.x && box.min.y < shut->max.y;
}

TEST(obstacles_block_and_carry_like_cells) {
    kiln_aabb shut = {{2.03, 0, 0}, {2.04, 3, 0}};
    kiln_character body = kiln_character_default((kiln_vec3){0});
    body.obstacle = door;
    body.obstacle_user = &shut;
    run(&body, (kiln_character_input){.velocity.x = 300}, 60);
    assert_near(body.feet.x, 1.78, 2e-6);
    shut.max = (kiln_vec3){100, 0.3, 0};
    run(&body, EAST, 30);
    assert_true(body.on_ground && body.feet.x > 3);
    assert_near(body.feet.y, 0.3, 2e-6);
}

TEST(behaves_the_same_6000_km_out) {
    const kiln_vec3 far = {6000000, 0, -6000000};
    test_random random = {1};
    for (int i = 0; i < 150; i++) {
        kiln_vec3 at = {random_int(&random, -64, 64) / 8.0, 0, random_int(&random, -64, 64) / 8.0};
        double radius = random_real(&random, 0.2, 1.2);
        kiln_cell cell = i % 5 ? KILN_STONE : KILN_WATER;
        assert_ok(kiln_world_fill_sphere(world, at, radius, cell));
        assert_ok(kiln_world_fill_sphere(world, vec3_add(at, far), radius, cell));
    }
    kiln_character near = kiln_character_default((kiln_vec3){0, 3, 0}), away = near;
    away.feet = vec3_add(near.feet, far);
    for (int i = 0; i < 100; i++) {
        kiln_character_input input = {{random_real(&random, -6, 6), 0, random_real(&random, -6, 6)},
                                      i % 7 == 0};
        run(&near, input, 15);
        run(&away, input, 15);
        kiln_vec3 apart = vec3_sub(away.feet, near.feet);
        assert_memory_equal(&apart, &far, sizeof far);
    }
}

TEST(a_wrong_character_is_refused_and_left_alone) {
    kiln_character body = kiln_character_default((kiln_vec3){0, 5, 0});
    assert_fails(kiln_character_step(world, &body, NULL, -1), KILN_ERROR_ARGUMENT, "time step");
    assert_fails(kiln_character_step(world, &body, &(kiln_character_input){.velocity.z = NAN}, 1),
                 KILN_ERROR_ARGUMENT, "wanted velocity");
    body.width = 0;
    assert_fails(kiln_character_step(world, &body, NULL, 1), KILN_ERROR_ARGUMENT, "width is 0");
    assert_near(body.feet.y, 5, 0);
}

#define IN_A_WORLD(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_WORLD(falls_and_jumps_by_the_closed_form),
        IN_A_WORLD(climbs_ledges_but_not_walls_or_cliffs),
        IN_A_WORLD(follows_a_slope_up_and_down_without_leaving_it),
        IN_A_WORLD(passes_through_nothing_at_any_speed),
        IN_A_WORLD(wades_floats_dives_and_climbs_ashore),
        IN_A_WORLD(gets_out_of_what_it_is_inside),
        IN_A_WORLD(obstacles_block_and_carry_like_cells),
        IN_A_WORLD(behaves_the_same_6000_km_out),
        IN_A_WORLD(a_wrong_character_is_refused_and_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
