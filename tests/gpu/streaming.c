#include "base/platform.h"
#include "support/voxel_walk.h"

#include <stdatomic.h>

static verdicts check_surroundings(scene *shown, test_random *random, size_t count) {
    static gpu_ray rays[4000];
    for (size_t i = 0; i < count; i++)
        rays[i] = (gpu_ray){to_float3(vec3_scale(random_direction(random), random_real(random, 0, 300))),
                            to_float3(random_direction(random))};
    return check_world_rays(shown, rays, count, false);
}

TEST(a_wild_flight_with_edits_never_shows_wrong_cells) {
    scene *shown = scene_open((kiln_engine_desc){0});
    scene_add_world(shown, (kiln_terrain_desc){.seed = 2}, 4);
    test_random random = {1};
    kiln_vec3 eye;
    double yaw;
    kiln_world_spawn_point(shown->world, &eye, &yaw);
    double ground = eye.y;
    size_t hits = 0;
    for (int frame = 0; frame < 80; frame++) {
        eye = vec3_add(
            eye, vec3_scale(random_direction(&random), frame % 20 == 19 ? 50 : random_real(&random, 0, 5)));
        eye.y = CLAMP(eye.y, ground - 6, ground + 6);
        scene_look(shown, eye, 0, 0);
        for (int edit = 0; edit < 2; edit++) {
            kiln_vec3 place =
                vec3_add(eye, vec3_scale(random_direction(&random), random_real(&random, 0, 20)));
            assert_ok(kiln_world_fill_sphere(shown->world, place, random_real(&random, 0.1, 3),
                                             edit ? KILN_AIR : KILN_BRICK));
        }
        shown->engine->view.levels = frame % 30 > 25 ? 2 : 4;
        scene_update(shown, false);
        hits += check_surroundings(shown, &random, 1500).hits;
    }
    assert_true(hits > 30000);
    scene_close(shown);
}

/// A generator whose finest level waits at a gate, as a slow one would. Its steps differ from chunk to chunk.
static bool generate_steps(void *user, const kiln_chunk *made) {
    const atomic_bool *closed = user;
    while (made->level == 0 && *closed)
        platform_sleep(0.001);
    int top = -20 - (made->origin.x >> 6 & 7);
    for (int i = 0; i < 64 * 64 * 64; i++)
        made->cells[i] = made->origin.y + ((i >> 6 & 63) << made->level) < top ? KILN_STONE : KILN_AIR;
    return true;
}

static void narrow_to_steps(void *user, kiln_box *box) {
    (void)user;
    box->min.y = MAX(box->min.y, -64);
    box->max.y = MIN(box->max.y, 0);
}

static int level_below(scene *shown) {
    return scene_probe(shown, (kiln_vec3){0}, (kiln_vec3){0, -1, 0}).level;
}

TEST(a_level_moves_only_when_its_shell_is_complete) {
    static atomic_bool closed;
    // More threads than the finest level has columns, so that the gate holds back no other level.
    scene *shown = scene_open((kiln_engine_desc){.threads = 20});
    kiln_generator steps = {"steps", .user = &closed, .chunk = generate_steps, .bounds = narrow_to_steps,
                            .bedrock = KILN_STONE};
    scene_add_world(shown, (kiln_terrain_desc){KILN_TERRAIN_CUSTOM, .generator = steps}, 3);
    scene_look(shown, (kiln_vec3){0}, 0, 0);
    const gpu_scene *voxels = scene_update(shown, true);
    assert_int_equal(level_below(shown), 0);

    closed = true;
    scene_look(shown, (kiln_vec3){4, 0, 0}, 0, 0);
    while (scene_update(shown, false), kiln_engine_stats(shown->engine).levels_ready < 2)
        platform_sleep(0.001);
    int corner_while_closed = voxels->levels[0].corner.x;
    // An edit in the shell that the workers are still making.
    assert_ok(kiln_world_set(shown->world, (kiln_ivec3){150, 0, 0}, KILN_LAMP));
    scene_update(shown, false);
    closed = false;
    assert_int_equal(corner_while_closed, -128);
    while (scene_update(shown, false), kiln_engine_stats(shown->engine).levels_ready < 3)
        platform_sleep(0.001);
    assert_int_equal(voxels->levels[0].corner.x, -64);
    probe_hit lamp = scene_probe(shown, (kiln_vec3){0, 0.5, 0.5}, (kiln_vec3){1, 0, 0});
    assert_true(lamp.value == KILN_LAMP && lamp.level == 0);

    closed = true;
    scene_look(shown, (kiln_vec3){-5000, 0, 70000}, 0, 0);
    scene_update(shown, false);
    int first_level = level_below(shown);
    closed = false;
    assert_in_range(first_level, 1, 2);
    check_surroundings(shown, &(test_random){2}, 4000);
    scene_update(shown, true);
    assert_int_equal(level_below(shown), 0);
    scene_close(shown);
}

TEST(a_thin_tower_shows_at_every_level_and_after_coming_back) {
    scene *shown = scene_open((kiln_engine_desc){0});
    scene_add_world(shown, (kiln_terrain_desc){.kind = KILN_TERRAIN_FLAT}, 8);
    const kiln_cell red = kiln_cell_paint(KILN_BRICK, 0xC02010);
    for (int level = 7; level >= 0; level--) {
        double away = ldexp(6, level);
        scene_look(shown, (kiln_vec3){away, 10, 0.03}, 0, 0);
        scene_update(shown, true);
        if (level == 7) {
            assert_true(scene_probe(shown, (kiln_vec3){0}, (kiln_vec3){-1, 0, 0}).distance < 0);
            assert_ok(kiln_world_fill(shown->world, (kiln_box){{0, 0, 0}, {1, 320, 1}}, red));
            scene_update(shown, false);
        }
        probe_hit hit = scene_probe(shown, (kiln_vec3){0}, (kiln_vec3){-1, 0, 0});
        assert_int_equal(hit.level, level);
        assert_int_equal(hit.value, red);
        assert_near(hit.distance, away * 16 - (1 << level), 0.01);
    }
    uint64_t bytes = kiln_engine_stats(shown->engine).voxel_bytes;
    const kiln_camera home = kiln_camera_get(shown->engine);
    scene_look(shown, (kiln_vec3){90000, 1200, -4000}, 0, 0);
    scene_update(shown, true);
    scene_look(shown, home.position, 0, 0);
    scene_update(shown, true);
    scene_update(shown, true);
    assert_int_equal(scene_probe(shown, (kiln_vec3){0}, (kiln_vec3){-1, 0, 0}).value, red);
    assert_int_equal(kiln_engine_stats(shown->engine).voxel_bytes, bytes);
    scene_close(shown);
}

TEST(a_new_opaque_material_sends_no_voxels_again) {
    scene *shown = scene_open((kiln_engine_desc){0});
    scene_add_world(shown, (kiln_terrain_desc){.kind = KILN_TERRAIN_FLAT}, 2);
    scene_update(shown, true);
    kiln_material_desc slate = shown->engine->materials.entries[KILN_STONE];
    strcpy(slate.name, "slate");
    assert_ok(kiln_material_define(shown->engine, &slate, NULL));
    scene_update(shown, false);
    assert_int_equal(kiln_engine_stats(shown->engine).uploaded_bytes, 0);
    scene_close(shown);
}

static bool fail_to_generate(void *user, const kiln_chunk *made) {
    (void)user, (void)made;
    return false;
}

TEST(a_workers_failure_reaches_the_caller) {
    scene *shown = scene_open((kiln_engine_desc){0});
    scene_add_world(
        shown, (kiln_terrain_desc){KILN_TERRAIN_CUSTOM, .generator = {"broken", .chunk = fail_to_generate}},
        2);
    kiln_image *image;
    assert_int_not_equal(kiln_render(shown->engine, &(kiln_render_desc){.width = 8, .height = 8}, &image),
                         KILN_OK);
    assert_non_null(strstr(kiln_error(), "broken"));
    scene_close(shown);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wild_flight_with_edits_never_shows_wrong_cells),
        cmocka_unit_test(a_level_moves_only_when_its_shell_is_complete),
        cmocka_unit_test(a_thin_tower_shows_at_every_level_and_after_coming_back),
        cmocka_unit_test(a_new_opaque_material_sends_no_voxels_again),
        cmocka_unit_test(a_workers_failure_reaches_the_caller),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
