#include "support/test.h"

#include "kiln/model.h"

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
        cmocka_unit_test(wrong_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
