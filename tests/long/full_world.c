#include "support/voxel_walk.h"

enum {
    RAYS = 100000,
    LEGS = 12
};

TEST(a_long_flight_through_full_size_levels_stays_exact_and_flat_in_memory) {
    static gpu_ray rays[RAYS];
    scene *shown = scene_open((kiln_engine_desc){.level_size = 1024});
    scene_add_world(shown, (kiln_terrain_desc){.seed = 3}, 8);
    test_random random = {8};
    kiln_vec3 home;
    double yaw;
    kiln_world_spawn_point(shown->world, &home, &yaw);
    uint64_t first_bytes = 0;
    for (int leg = 0; leg <= LEGS; leg++) {
        double angle = 2 * PI * (leg % LEGS) / LEGS;
        scene_look(shown, vec3_add(home, (kiln_vec3){300 * sin(angle), 3, 300 - 300 * cos(angle)}), 0, 0);
        scene_update(shown, true);
        scene_update(shown, true);
        first_bytes = first_bytes ? first_bytes : kiln_engine_stats(shown->engine).voxel_bytes;
        if (leg % 4 != 0)
            continue;
        for (int i = 0; i < RAYS; i++) {
            kiln_vec3 along =
                vec3_add(vec3_scale(random_direction(&random), 0.1), (kiln_vec3){sin(angle), 0, cos(angle)});
            rays[i] = (gpu_ray){to_float3(vec3_scale(random_direction(&random), 100)),
                                to_float3(vec3_normalize(along))};
        }
        verdicts seen = check_world_rays(shown, rays, RAYS, false);
        assert_true(seen.hits > RAYS / 4 && seen.ties < RAYS / 100);
    }
    kiln_stats stats = kiln_engine_stats(shown->engine);
    assert_int_equal(stats.voxel_bytes, first_bytes);
    assert_true(stats.gpu_bytes < 400e6);
    scene_close(shown);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_flight_through_full_size_levels_stays_exact_and_flat_in_memory)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
