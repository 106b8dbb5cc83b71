#include "support/mirror.h"
#include "support/voxel_walk.h"

enum {
    BATCH = 200000,
    LEVELS = 5
};

typedef gpu_ray ray_maker(test_random *random);

/// Spread evenly among the levels, with some outside them all.
static kiln_vec3 any_point(test_random *random) {
    double reach = ldexp(160, random_int(random, 0, LEVELS - 1));
    return (kiln_vec3){random_real(random, -reach, reach), random_real(random, -0.1 * reach, 0.6 * reach),
                       random_real(random, -reach, reach)};
}

static kiln_vec3 rounded(kiln_vec3 point, double step) {
    return (kiln_vec3){round(point.x / step) * step, round(point.y / step) * step,
                       round(point.z / step) * step};
}

static gpu_ray any_ray(test_random *random) {
    return (gpu_ray){to_float3(any_point(random)), to_float3(random_direction(random))};
}

static gpu_ray inward_ray(test_random *random) {
    kiln_vec3 origin = any_point(random), target = vec3_scale(random_direction(random), 100);
    return (gpu_ray){to_float3(origin), to_float3(vec3_normalize(vec3_sub(target, origin)))};
}

/// Often on a face or an edge of the cells, and with zeros of both signs.
static gpu_ray axis_ray(test_random *random) {
    float along[3] = {random_int(random, 0, 1) ? 0.0F : -0.0F, -0.0F,
                      random_int(random, 0, 1) ? 0.0F : -0.0F};
    along[random_int(random, 0, 2)] = random_int(random, 0, 1) ? 1 : -1;
    return (gpu_ray){to_float3(rounded(any_point(random), random_int(random, 0, 1) ? 0.5 : 8)),
                     {along[0], along[1], along[2]}};
}

static gpu_ray nearly_axis_ray(test_random *random) {
    gpu_ray ray = axis_ray(random);
    kiln_vec3 along = {ray.direction.x, ray.direction.y, ray.direction.z};
    kiln_vec3 stray = vec3_scale(random_direction(random), pow(10, random_real(random, -9, -1)));
    return (gpu_ray){to_float3(any_point(random)), to_float3(vec3_normalize(vec3_add(along, stray)))};
}

/// From one corner of a cell through others.
static gpu_ray corner_ray(test_random *random) {
    kiln_vec3 along = {random_int(random, -2, 2), random_int(random, -2, -1), random_int(random, -2, 2)};
    return (gpu_ray){to_float3(rounded(any_point(random), ldexp(1, random_int(random, 0, 6)))),
                     to_float3(vec3_normalize(along))};
}

static verdicts check_batch(scene *shown, ray_maker *make, size_t count, bool opaque_only) {
    static gpu_ray rays[BATCH];
    test_random random = {count + opaque_only};
    for (size_t i = 0; i < count; i++)
        rays[i] = make(&random);
    return check_world_rays(shown, rays, count, opaque_only);
}

TEST(a_million_rays_agree_with_the_walk) {
    scene *shown = scene_open((kiln_engine_desc){0});
    scene_add_world(shown, (kiln_terrain_desc){.seed = 1, .tree_density = 4}, LEVELS);
    kiln_vec3 feet;
    double yaw;
    kiln_world_spawn_point(shown->world, &feet, &yaw);
    scene_look(shown, rounded(feet, 1), 0, 0);
    kiln_ivec3 at = {(int)feet.x * 16, (int)feet.y * 16, (int)feet.z * 16};
    test_random random = {5};
    mirror plain = mirror_of(
        shown->world, (kiln_box){{at.x + 20, at.y - 20, at.z - 40}, {at.x + 150, at.y + 40, at.z + 20}});
    for (int i = 0; i < 40; i++)
        mirror_edit(&plain, shown->world, &random);
    free(plain.cells);
    scene_update(shown, true);

    verdicts any = check_batch(shown, any_ray, BATCH, false);
    for (int level = 0; level < LEVELS; level++)
        assert_true(any.by_level[level] > 1000);
    assert_true(any.inside > 1000 && any.hits < BATCH - 1000);
    assert_true(any.ties < BATCH / 500);
    assert_true(check_batch(shown, inward_ray, BATCH, false).ties < BATCH / 500);
    assert_true(check_batch(shown, any_ray, BATCH / 2, true).ties < BATCH / 500);
    assert_true(check_batch(shown, nearly_axis_ray, BATCH / 2, false).ties < BATCH / 500);
    // Nothing is rounded along an axis, so there is no excuse.
    assert_int_equal(check_batch(shown, axis_ray, BATCH, false).ties, 0);
    assert_true(check_batch(shown, corner_ray, BATCH, false).hits > BATCH / 2);
    scene_close(shown);
}

static scene *empty_scene(void) {
    scene *shown = scene_open((kiln_engine_desc){0});
    scene_add_world(shown, (kiln_terrain_desc){.kind = KILN_TERRAIN_EMPTY}, 1);
    scene_look(shown, (kiln_vec3){0}, 0, 0);
    return shown;
}

/// Traces from random corners of cells in `from`, through corners and the middles of edges in `through`.
static void aim_at_seams(scene *shown, kiln_box from, kiln_vec3 (*through)(test_random *), probe_hit *hits,
                         size_t count) {
    static gpu_ray rays[BATCH];
    test_random random = {11};
    for (size_t i = 0; i < count; i++) {
        kiln_vec3 origin = {random_int(&random, from.min.x, from.max.x),
                            random_int(&random, from.min.y, from.max.y),
                            random_int(&random, from.min.z, from.max.z)};
        rays[i] = (gpu_ray){to_float3(origin), to_float3(vec3_normalize(vec3_sub(through(&random), origin)))};
    }
    const gpu_scene *voxels = scene_update(shown, true);
    assert_ok(probe_rays(shown->engine->stage->device, voxels, rays, count, false, hits));
}

static kiln_vec3 seam_of_flat_wall(test_random *random) {
    return (kiln_vec3){random_int(random, -140, 140) / 2.0, random_int(random, -70, 70), -20};
}

static kiln_vec3 seam_of_diagonal_wall(test_random *random) {
    int along = random_int(random, -70, 70);
    return (kiln_vec3){along, random_int(random, -140, 140) / 2.0, along};
}

TEST(no_ray_slips_through_a_seam) {
    static probe_hit hits[50000];
    scene *shown = empty_scene();
    const kiln_box wall = {{-100, -100, -21}, {100, 100, -20}};
    assert_ok(kiln_world_fill(shown->world, wall, KILN_STONE));
    aim_at_seams(shown, (kiln_box){{-60, -60, -19}, {60, 60, 60}}, seam_of_flat_wall, hits, COUNT_OF(hits));
    for (size_t i = 0; i < COUNT_OF(hits); i++)
        assert_true(hits[i].distance > 0 && hits[i].cell.z == -21 && hits[i].face.z == 1);

    assert_ok(kiln_world_fill(shown->world, wall, KILN_AIR));
    for (int i = -100; i < 100; i++)
        assert_ok(kiln_world_fill(shown->world, (kiln_box){{i, -100, i}, {i + 1, 100, i + 1}}, KILN_STONE));
    aim_at_seams(shown, (kiln_box){{-60, -60, 3}, {-3, 60, 60}}, seam_of_diagonal_wall, hits, COUNT_OF(hits));
    for (size_t i = 0; i < COUNT_OF(hits); i++)
        assert_true(hits[i].distance > 0 && (hits[i].face.x == -1 || hits[i].face.z == 1));
    scene_close(shown);
}

TEST(cells_below_zero_and_rays_along_an_axis) {
    scene *shown = empty_scene();
    assert_ok(kiln_world_set(shown->world, (kiln_ivec3){0, 0, 0}, KILN_STONE));
    assert_ok(kiln_world_set(shown->world, (kiln_ivec3){-1, -1, -1}, KILN_WOOD));
    scene_update(shown, true);
    probe_hit hit = scene_probe(shown, (kiln_vec3){0.49, 0.49, -1}, (kiln_vec3){-0.0, 0, 2});
    assert_true(hit.distance == 1 && hit.value == KILN_STONE && hit.face.z == -1);
    hit = scene_probe(shown, (kiln_vec3){-0.5, -0.5, -0.5}, (kiln_vec3){1, 2, 3});
    assert_true(hit.distance == 0 && hit.value == KILN_WOOD);
    assert_memory_equal(&hit.cell, (&(int3){-1, -1, -1}), sizeof hit.cell);
    scene_close(shown);
}

static gpu_ray rising_ray(test_random *random) {
    kiln_vec3 along = random_direction(random);
    kiln_vec3 origin = {random_real(random, -128, 128), random_real(random, 100, 128),
                        random_real(random, -128, 128)};
    return (gpu_ray){to_float3(origin), to_float3((kiln_vec3){along.x, fabs(along.y), along.z})};
}

TEST(rays_that_skip_the_coarser_levels_miss_nothing_there) {
    scene *shown = empty_scene();
    shown->engine->view.levels = LEVELS;
    // Tall walls that stand off to the sides, so that a steep ray clears them and a shallow one does not.
    assert_ok(kiln_world_fill(shown->world, (kiln_box){{256, 0, -400}, {260, 512, 400}}, KILN_STONE));
    assert_ok(kiln_world_fill(shown->world, (kiln_box){{-1500, 0, -1290}, {1500, 2040, -1280}}, KILN_STONE));
    const gpu_scene *voxels = scene_update(shown, true);
    assert_near(voxels->levels[0].clear_slope, (512 - 128.0) / (256 - 128), 0.01);
    verdicts seen = check_batch(shown, rising_ray, BATCH / 10, false);
    assert_true(seen.by_level[2] > 1000 && seen.by_level[4] > 1000);
    scene_close(shown);
}

TEST(every_size_of_palette_reads_back) {
    scene *shown = empty_scene();
    static const int sizes[] = {1, 2, 3, 4, 5, 16, 17, 256, 257, 512};
    test_random random = {3};
    for (int i = 0; i < (int)COUNT_OF(sizes); i++) {
        for (int sparse = 0; sparse < 2; sparse++) {
            kiln_cell cells[512];
            for (int k = 0; k < 512; k++) {
                int entry = k * 37 % 512 % sizes[i];
                bool hollow = sparse && (random_int(&random, 0, 2) == 0 || (k & 0x24) == 4);
                cells[k] = hollow
                               ? KILN_AIR
                               : kiln_cell_paint(entry % 3 == 1 ? KILN_GLASS : KILN_METAL, (uint32_t)entry);
            }
            kiln_box box = {{8 * i, 8 * sparse, 0}, {8 * i + 8, 8 * sparse + 8, 8}};
            assert_ok(kiln_world_write(shown->world, box, cells, 512));
        }
    }
    scene_update(shown, true);
    static gpu_ray rays[80 * 16 * 8];
    for (int i = 0; i < (int)COUNT_OF(rays); i++) {
        kiln_ivec3 cell = {i % 80, i / 80 % 16, i / 1280};
        rays[i] = (gpu_ray){{(float)cell.x + 0.5F, (float)cell.y + 0.5F, (float)cell.z + 0.5F}, {0, 0, 1}};
    }
    assert_int_equal(check_world_rays(shown, rays, COUNT_OF(rays), false).ties, 0);
    assert_int_equal(check_world_rays(shown, rays, COUNT_OF(rays), true).ties, 0);
    scene_close(shown);
}

static gpu_ray ray_among_specks(test_random *random) {
    kiln_vec3 origin = {random_real(random, -20, 20), random_real(random, -20, 20),
                        random_real(random, -20, 20)};
    return (gpu_ray){to_float3(origin), to_float3(random_direction(random))};
}

TEST(boxes_inside_bricks_follow_edits) {
    scene *shown = empty_scene();
    static const kiln_cell kinds[] = {KILN_STONE, KILN_GLASS, KILN_AIR};
    test_random random = {7};
    for (int edits = 100; edits < 100000; edits *= 5) {
        for (int i = 0; i < edits; i++) {
            kiln_ivec3 cell = {random_int(&random, -20, 19), random_int(&random, -20, 19),
                               random_int(&random, -20, 19)};
            assert_ok(kiln_world_set(shown->world, cell, kinds[i % 3]));
        }
        scene_update(shown, true);
        for (int opaque_only = 0; opaque_only < 2; opaque_only++) {
            verdicts seen = check_batch(shown, ray_among_specks, BATCH / 10, opaque_only);
            assert_true(seen.hits > 100 && seen.ties < BATCH / 5000);
        }
    }
    scene_close(shown);
}

TEST(a_ray_crosses_the_empty_part_of_a_brick_in_one_step) {
    scene *shown = empty_scene();
    // A corridor through four bricks, of 4 × 2 cells. The last step of each ray is the one that hits.
    assert_ok(kiln_world_fill(shown->world, (kiln_box){{0, 0, 0}, {40, 8, 8}}, KILN_STONE));
    assert_ok(kiln_world_fill(shown->world, (kiln_box){{0, 1, 2}, {32, 5, 4}}, KILN_AIR));
    scene_update(shown, true);
    probe_hit along = scene_probe(shown, (kiln_vec3){0.5, 1.5, 2.5}, (kiln_vec3){31.5, 3, 1});
    assert_true(along.cell.x == 32 && along.steps == 4 + 1);
    probe_hit down = scene_probe(shown, (kiln_vec3){0.5, 4.5, 2.5}, (kiln_vec3){7, -4, 1});
    assert_true(down.cell.y == 0 && down.steps == 1 + 1);
    scene_close(shown);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_million_rays_agree_with_the_walk),
        cmocka_unit_test(no_ray_slips_through_a_seam),
        cmocka_unit_test(cells_below_zero_and_rays_along_an_axis),
        cmocka_unit_test(rays_that_skip_the_coarser_levels_miss_nothing_there),
        cmocka_unit_test(every_size_of_palette_reads_back),
        cmocka_unit_test(boxes_inside_bricks_follow_edits),
        cmocka_unit_test(a_ray_crosses_the_empty_part_of_a_brick_in_one_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
