#include "support/test.h"

#include "kiln/model.h"

#include <math.h>

TEST(a_model_holds_the_cells_it_was_made_from) {
    test_random random = {7};
    for (int round = 0; round < 12; round++) {
        kiln_ivec3 size = {random_int(&random, 1, 140), random_int(&random, 1, 70),
                           random_int(&random, 1, 20)};
        int count = size.x * size.y * size.z;
        kiln_cell *cells = calloc(count, sizeof *cells);
        uint64_t voxels = 0;
        for (int i = 0; i < count; i++) {
            kiln_cell choices[] = {KILN_WOOD, KILN_AIR, kiln_cell_paint(KILN_GLASS, random_bits(&random))};
            cells[i] = choices[random_int(&random, 0, round % 3)];
            voxels += cells[i] != KILN_AIR;
        }
        kiln_model *model;
        assert_ok(kiln_model_create(size, cells, &model));
        kiln_model_info info = kiln_model_describe(model);
        assert_memory_equal(&info.size, &size, sizeof size);
        assert_int_equal(info.voxels, voxels);
        assert_int_equal(info.frames, 1);
        for (int i = 0; i < count; i++)
            assert_int_equal(
                kiln_model_get(model, (kiln_ivec3){i % size.x, i / size.x % size.y, i / size.x / size.y}),
                cells[i]);
        assert_int_equal(kiln_model_get(model, (kiln_ivec3){size.x, 0, 0}), KILN_AIR);
        assert_int_equal(kiln_model_get(model, (kiln_ivec3){0, INT32_MIN, 0}), KILN_AIR);
        kiln_model_release(model);
        free(cells);
    }
}

TEST(the_reach_is_that_of_the_furthest_corner_of_any_voxel) {
    test_random random = {3};
    static kiln_cell cells[70 * 66 * 20];
    const kiln_ivec3 size = {70, 66, 20};
    for (int round = 0; round < 20; round++) {
        kiln_vec3 way = {random_int(&random, -4, 4), random_int(&random, -4, 4), random_int(&random, -4, 4)};
        double expected = -INFINITY, reach;
        for (int i = 0; i < size.x * size.y * size.z; i++) {
            int x = i % size.x, y = i / size.x % size.y, z = i / size.x / size.y;
            bool in_slab = round % 2 && x >= 8 && x < 40 && y < 24 && z >= 8 && z < 16;
            cells[i] = in_slab || random_int(&random, 0, 40000) < round ? KILN_STONE : KILN_AIR;
            for (int k = 0; cells[i] != KILN_AIR && k < 8; k++)
                expected =
                    fmax(expected, way.x * (x + k % 2) + way.y * (y + k / 2 % 2) + way.z * (z + (k >> 2)));
        }
        kiln_model *model;
        assert_ok(kiln_model_create(size, cells, &model));
        assert_ok(kiln_model_reach(model, 0, way, &reach));
        assert_true(reach == expected);
        assert_fails(kiln_model_reach(model, 1, way, &reach), KILN_ERROR_ARGUMENT, "frames 0 to 0");
        assert_fails(kiln_model_reach(model, 0, (kiln_vec3){NAN, 0, 0}, &reach), KILN_ERROR_ARGUMENT,
                     "finite");
        kiln_model_release(model);
    }
}

TEST(wrong_arguments_are_refused) {
    kiln_model *model;
    const kiln_ivec3 two = {2, 1, 1};
    kiln_cell cells[2] = {KILN_STONE, 255};
    assert_fails(kiln_model_create(two, cells, &model), KILN_ERROR_ARGUMENT, "cell 1 is 0xFF");
    assert_fails(kiln_model_create(two, NULL, &model), KILN_ERROR_ARGUMENT, "NULL");
    assert_fails(kiln_model_create((kiln_ivec3){1, -1, 1}, cells, &model), KILN_ERROR_ARGUMENT, "negative");
    assert_fails(kiln_model_create((kiln_ivec3){1, 1, 4033}, cells, &model), KILN_ERROR_LIMIT, "4032");
    assert_null(model);
    assert_ok(kiln_model_create((kiln_ivec3){1, 1, 1}, cells, &model));
    kiln_palette palette;
    assert_fails(kiln_model_palette(model, &palette), KILN_ERROR_ARGUMENT, "no palette");
    kiln_model_release(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_holds_the_cells_it_was_made_from),
        cmocka_unit_test(the_reach_is_that_of_the_furthest_corner_of_any_voxel),
        cmocka_unit_test(wrong_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
