#include "support/mirror.h"

#include "world/blocks.h"

static const kiln_box AREA = {{-70, -9, -5}, {10, 66, 67}};

static kiln_hit cast(kiln_world *world, kiln_vec3 origin, kiln_vec3 direction, double distance) {
    kiln_hit hit;
    assert_ok(kiln_world_raycast(world, origin, direction, distance, &hit));
    return hit;
}

static void assert_ivec3(kiln_ivec3 value, int x, int y, int z) {
    assert_int_equal(value.x, x);
    assert_int_equal(value.y, y);
    assert_int_equal(value.z, z);
}

static bool blocks(const kiln_engine *engine, kiln_cell cell) {
    return kiln_material_get(engine, kiln_cell_material(cell))->phase <= KILN_PHASE_POWDER;
}

/// Crosses one face at a time: the nearest, and of equals the one on the lowest axis.
static kiln_hit walk(kiln_engine *engine, kiln_world *world, kiln_vec3 origin, kiln_vec3 direction,
                     double limit) {
    direction = vec3_normalize(direction);
    double from[3] = {origin.x * 16, origin.y * 16, origin.z * 16},
           along[3] = {direction.x, direction.y, direction.z};
    int cell[3] = {floor(from[0]), floor(from[1]), floor(from[2])}, normal[3] = {0};
    for (double t = 0; t <= limit * 16;) {
        if (blocks(engine, cell_at(world, cell[0], cell[1], cell[2])))
            return (kiln_hit){
                true, {cell[0], cell[1], cell[2]}, {normal[0], normal[1], normal[2]}, .distance = t / 16};
        int axis = 0;
        t = INFINITY;
        for (int a = 0; a < 3; a++) {
            double next = along[a] == 0 ? INFINITY : (cell[a] + (along[a] > 0) - from[a]) * (1 / along[a]);
            axis = next < t ? a : axis;
            t = fmin(t, next);
            normal[a] = 0;
        }
        normal[axis] = along[axis] > 0 ? -1 : 1;
        cell[axis] -= normal[axis];
    }
    return (kiln_hit){0};
}

static kiln_vec3 random_vec3(test_random *random, double size, bool whole) {
    kiln_vec3 v = {random_real(random, -size, size), random_real(random, -size, size),
                   random_real(random, -size, size)};
    return whole ? (kiln_vec3){round(v.x), round(v.y), round(v.z)} : v;
}

static void assert_rays_match_walk(kiln_engine *engine, kiln_world *world, kiln_vec3 around, int count) {
    test_random random = {7};
    int hits = 0;
    for (int i = 0; i < count; i++) {
        // Half of the rays run along faces and through edges and corners.
        kiln_vec3 origin =
            vec3_add(around, vec3_scale(random_vec3(&random, 6 << i % 5, i % 2), 0.5 / (1 << i % 5)));
        kiln_vec3 direction = random_vec3(&random, 2.4, i % 2);
        if (vec3_dot(direction, direction) == 0)
            continue;
        double limit = i % 7 < 2 ? random_real(&random, 16, 20) : random_real(&random, 0, 14);
        kiln_hit hit = cast(world, origin, direction, limit),
                 expected = walk(engine, world, origin, direction, limit);
        assert_int_equal(hit.found, expected.found);
        assert_ivec3(hit.cell, expected.cell.x, expected.cell.y, expected.cell.z);
        assert_ivec3(hit.normal, expected.normal.x, expected.normal.y, expected.normal.z);
        assert_near(hit.distance, expected.distance, 0);
        if (!hit.found)
            continue;
        hits++;
        kiln_vec3 miss =
            vec3_sub(vec3_add(origin, vec3_scale(vec3_normalize(direction), hit.distance)), hit.position);
        assert_near(vec3_dot(miss, miss), 0, 1e-18);
        assert_int_equal(hit.value, cell_at(world, hit.cell.x, hit.cell.y, hit.cell.z));
    }
    assert_in_range(hits, count / 10, count - count / 10);
}

static kiln_world *cluttered_world(kiln_engine *engine, mirror *plain) {
    kiln_world *world = test_world(engine, KILN_TERRAIN_FLAT);
    test_random random = {6};
    *plain = mirror_of(world, AREA);
    for (int i = 0; i < 70; i++)
        mirror_edit(plain, world, &random);
    return world;
}

TEST(rays_match_a_walk_of_single_cells) {
    kiln_engine *engine = test_engine();
    mirror plain;
    kiln_world *world = cluttered_world(engine, &plain);
    assert_rays_match_walk(engine, world, (kiln_vec3){-2, 2, 2}, 30000);
    free(plain.cells);

    world = test_world(engine, KILN_TERRAIN_HILLS);
    kiln_vec3 feet;
    double yaw;
    kiln_world_spawn_point(world, &feet, &yaw);
    assert_ok(kiln_world_fill_sphere(world, feet, 1.3, KILN_AIR));
    assert_rays_match_walk(engine, world, (kiln_vec3){round(feet.x), round(feet.y) + 2, round(feet.z)}, 6000);
    kiln_engine_destroy(engine);
}

TEST(no_ray_slips_through_a_seam) {
    kiln_engine *engine = test_engine();
    kiln_world *world = test_world(engine, KILN_TERRAIN_EMPTY);
    assert_ok(kiln_world_fill(world, (kiln_box){{-80, -80, -65}, {80, 80, -64}}, KILN_STONE));
    for (int i = -70; i < 70; i++)
        assert_ok(kiln_world_fill(world, (kiln_box){{i, -80, 200 + i}, {i + 1, 80, 201 + i}}, KILN_STONE));
    for (int x = -64; x <= 64; x++) {
        for (int y = -64; y <= 64; y += 4) {
            kiln_hit hit = cast(world, (kiln_vec3){0}, (kiln_vec3){x, y, -64}, 100);
            assert_ivec3(hit.normal, 0, 0, 1);
            assert_near(hit.position.z, -4, 0);
            assert_true(cast(world, (kiln_vec3){2, 0, 10.5}, (kiln_vec3){x - 32, y, x + 32}, 100).found);
        }
    }
    kiln_engine_destroy(engine);
}

TEST(axis_parallel_rays_and_negative_cells) {
    kiln_engine *engine = test_engine();
    kiln_world *world = test_world(engine, KILN_TERRAIN_EMPTY);
    assert_ok(kiln_world_set(world, (kiln_ivec3){0}, KILN_STONE));
    assert_ok(kiln_world_set(world, (kiln_ivec3){-1, -1, -1}, KILN_WOOD));
    assert_ok(kiln_world_set(world, (kiln_ivec3){0, 0, -1}, KILN_WATER));
    kiln_hit hit = cast(world, (kiln_vec3){0.49 / 16, 0.49 / 16, -1}, (kiln_vec3){-0.0, 0, 2}, 1);
    assert_ivec3(hit.normal, 0, 0, -1);
    assert_near(hit.distance, 1, 0);
    hit = cast(world, (kiln_vec3){-0.5 / 16, -0.5 / 16, -0.5 / 16}, (kiln_vec3){1e-320, -0.0, 0}, 0);
    assert_ivec3(hit.cell, -1, -1, -1);
    assert_ivec3(hit.normal, 0, 0, 0);
    assert_near(hit.distance, 0, 0);
    assert_true(cast(world, (kiln_vec3){0, 5, 0}, (kiln_vec3){1e-30, -1e308, 0}, 10).found);
    assert_fails(kiln_world_raycast(world, hit.position, (kiln_vec3){0}, 1, &hit), KILN_ERROR_ARGUMENT,
                 "direction");
    assert_fails(kiln_world_raycast(world, hit.position, (kiln_vec3){1, 0, 0}, NAN, &hit),
                 KILN_ERROR_ARGUMENT, "distance");
    kiln_engine_destroy(engine);
}

TEST(far_from_the_origin_rays_pick_the_same_cells) {
    kiln_engine *engine = test_engine();
    kiln_world *world = test_world(engine, KILN_TERRAIN_EMPTY);
    kiln_vec3 far = {-6455808, 2408, 1920960};
    assert_ok(kiln_world_fill_sphere(world, (kiln_vec3){0}, 2, KILN_STONE));
    assert_ok(kiln_world_fill_sphere(world, far, 2, KILN_STONE));
    test_random random = {4};
    for (int i = 0; i < 3000; i++) {
        kiln_vec3 origin = vec3_scale(random_vec3(&random, 9 << 10, true), 1.0 / (1 << 10));
        kiln_vec3 direction = vec3_sub(random_vec3(&random, 1, false), origin);
        kiln_hit near = cast(world, origin, direction, 30),
                 hit = cast(world, vec3_add(origin, far), direction, 30);
        assert_true(near.found);
        assert_ivec3(hit.cell, near.cell.x + far.x * 16, near.cell.y + far.y * 16, near.cell.z + far.z * 16);
        assert_near(hit.distance, near.distance, 0);
    }
    kiln_engine_destroy(engine);
}

TEST(endless_rays_end_and_find_what_is_far_away) {
    kiln_engine *engine = test_engine();
    kiln_world *world = test_world(engine, KILN_TERRAIN_FLAT);
    assert_false(cast(world, (kiln_vec3){0, 1, 0}, (kiln_vec3){1, 0, 1}, INFINITY).found);
    assert_near(cast(world, (kiln_vec3){0, 6e7, 0}, (kiln_vec3){0, -1, 0}, 1e300).distance, 6e7, 0);
    assert_ok(kiln_world_set(world, (kiln_ivec3){-16000000, 16, 0}, KILN_WOOD));
    assert_ok(kiln_world_set(world, (kiln_ivec3){16000000, 16, 0}, KILN_WOOD));
    assert_near(cast(world, (kiln_vec3){0, 1, 0}, (kiln_vec3){1, 0, 0}, INFINITY).distance, 1e6, 0);
    assert_false(cast(world, (kiln_vec3){0, 2, 0}, (kiln_vec3){-1, 0, 0}, INFINITY).found);
    assert_in_range(kiln_world_get_stats(world).cache_bytes, 0, 1 << 20);
    world = test_world(engine, KILN_TERRAIN_HILLS);
    assert_true(cast(world, (kiln_vec3){0, 1e6, 0}, (kiln_vec3){0, -1, 0}, INFINITY).found);
    assert_false(cast(world, (kiln_vec3){0, 3000, 0}, (kiln_vec3){1, 0, 0}, INFINITY).found);
    kiln_engine_destroy(engine);
}

TEST(rays_see_edits_made_where_they_have_passed) {
    kiln_engine *engine = test_engine();
    kiln_world *world;
    kiln_world_desc desc = {.terrain.kind = KILN_TERRAIN_EMPTY, .memory_limit = 300000};
    assert_ok(kiln_world_open(engine, &desc, &world));
    assert_ok(kiln_world_set(world, (kiln_ivec3){-1, 0, 0}, KILN_WOOD));
    // Each wall is nearer than the last, and the older ones leave memory.
    for (int x = 3000; x > 0; x -= 23) {
        assert_ok(kiln_world_set(world, (kiln_ivec3){x, 5, 5}, KILN_WOOD));
        for (int again = 0; again < 2; again++)
            assert_int_equal(cast(world, (kiln_vec3){0, 0.33, 0.33}, (kiln_vec3){1, 0, 0}, 999).cell.x, x);
        assert_int_equal(cast(world, (kiln_vec3){999, 0.33, 0.33}, (kiln_vec3){-1, 0, 0}, 999).cell.x, 3000);
    }
    kiln_engine_destroy(engine);
}

TEST(a_redefined_material_changes_what_blocks) {
    kiln_engine *engine = test_engine();
    kiln_world *world = test_world(engine, KILN_TERRAIN_FLAT);
    assert_ok(kiln_world_set(world, (kiln_ivec3){0, 15, 0}, KILN_WATER));
    assert_near(cast(world, (kiln_vec3){0, 2, 0}, (kiln_vec3){0, -1, 0}, 9).distance, 2, 0);
    kiln_material_desc frozen = *kiln_material_get(engine, KILN_WATER);
    frozen.phase = KILN_PHASE_SOLID;
    assert_ok(kiln_material_define(engine, &frozen, NULL));
    assert_near(cast(world, (kiln_vec3){0, 2, 0}, (kiln_vec3){0, -1, 0}, 9).distance, 1, 0);
    kiln_engine_destroy(engine);
}

/// The part of `motion` at which a box, in cells, first overlaps a cell; above 1 if it never does.
static double time_of_impact(kiln_aabb box, kiln_vec3 motion, kiln_ivec3 cell) {
    double low[3] = {cell.x - box.max.x, cell.y - box.max.y, cell.z - box.max.z};
    double high[3] = {cell.x + 1 - box.min.x, cell.y + 1 - box.min.y, cell.z + 1 - box.min.z};
    double along[3] = {motion.x, motion.y, motion.z}, enter = 0, leave = 1;
    for (int a = 0; a < 3; a++) {
        enter = fmax(enter, fmin(low[a] / along[a], high[a] / along[a]));
        leave = fmin(leave, fmax(low[a] / along[a], high[a] / along[a]));
    }
    return enter < leave ? enter : 2;
}

TEST(sweeps_match_a_test_of_every_cell) {
    kiln_engine *engine = test_engine();
    mirror plain;
    kiln_world *world = cluttered_world(engine, &plain);
    test_random random = {5};
    int outcomes[3] = {0};
    for (int i = 0; i < 400; i++) {
        kiln_vec3 at = vec3_add((kiln_vec3){-30, 28, 30}, random_vec3(&random, 20, false));
        kiln_aabb box = {at,
                         vec3_add(at, vec3_add((kiln_vec3){2.1, 2.1, 2.1}, random_vec3(&random, 2, false)))};
        kiln_vec3 motion = random_vec3(&random, 10, false);
        kiln_box near = {{at.x - 12, at.y - 12, at.z - 12}, {at.x + 16, at.y + 16, at.z + 16}};
        double first = 2;
        for (kiln_ivec3 p = near.min; p.z < near.max.z; box_advance(near, &p))
            if (blocks(engine, *mirror_at(&plain, p.x, p.y, p.z)))
                first = fmin(first, time_of_impact(box, motion, p));
        kiln_aabb metres = {vec3_scale(box.min, 1.0 / 16), vec3_scale(box.max, 1.0 / 16)};
        kiln_hit hit;
        bool overlaps;
        assert_ok(kiln_world_sweep(world, metres, vec3_scale(motion, 1.0 / 16), &hit));
        assert_ok(kiln_world_overlaps(world, metres, &overlaps));
        assert_int_equal(hit.found, first <= 1);
        assert_int_equal(overlaps, first == 0);
        outcomes[hit.found + overlaps]++;
        if (!hit.found || overlaps)
            continue;
        assert_near(hit.distance * 16, first * sqrt(vec3_dot(motion, motion)), 1e-9);
        assert_true(hit.normal.x * motion.x + hit.normal.y * motion.y + hit.normal.z * motion.z < 0);
        kiln_aabb stopped = {hit.position, vec3_add(hit.position, vec3_sub(metres.max, metres.min))};
        assert_ok(kiln_world_overlaps(world, stopped, &overlaps));
        assert_false(overlaps);
    }
    for (int i = 0; i < 3; i++)
        assert_in_range(outcomes[i], 20, 400);
    kiln_hit hit;
    assert_fails(kiln_world_sweep(world, (kiln_aabb){0}, (kiln_vec3){5000, 0, 0}, &hit), KILN_ERROR_LIMIT,
                 "4096 m");
    assert_ok(kiln_world_sweep(world, (kiln_aabb){{9, 0, 9}, {10, 1, 10}}, (kiln_vec3){5, 0, 5}, &hit));
    assert_false(hit.found);
    free(plain.cells);
    kiln_engine_destroy(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_match_a_walk_of_single_cells),
        cmocka_unit_test(no_ray_slips_through_a_seam),
        cmocka_unit_test(axis_parallel_rays_and_negative_cells),
        cmocka_unit_test(far_from_the_origin_rays_pick_the_same_cells),
        cmocka_unit_test(endless_rays_end_and_find_what_is_far_away),
        cmocka_unit_test(rays_see_edits_made_where_they_have_passed),
        cmocka_unit_test(a_redefined_material_changes_what_blocks),
        cmocka_unit_test(sweeps_match_a_test_of_every_cell),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
