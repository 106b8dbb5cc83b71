#include "support/vox_builder.h"

#include "voxel/model.h"

static void assert_refused(vox_builder *file, kiln_status status, const char *text) {
    kiln_model *model;
    assert_fails(build_load(file, &model), status, text);
    assert_non_null(strstr(kiln_error(), "Tüv camp.VOX: "));
    assert_null(model);
}

static vox_builder small_scene(void) {
    vox_builder file = {0};
    build_model(&file, (kiln_ivec3){9, 9, 9}, (uint8_t[]){0, 0, 0, 1, 8, 8, 8, 2, 3, 4, 5, 3}, 3);
    build_dot(&file, 7);
    build_transform(&file, 0, "", 1, -1, "");
    build_group(&file, 1, 2, 2, 2);
    build_transform(&file, 2, "_loop=1", 3, 0, "_r=52,_t=1 2 3|_f=2,_t=70 0 0");
    build_shape(&file, 3, 0);
    build_transform(&file, 4, "_hidden=0", 5, 0, "_t=-9 0 0");
    build_shape(&file, 5, 1);
    build_material(&file, 2, "_type=_glass");
    return file;
}

TEST(every_truncation_is_refused) {
    vox_builder file = small_scene();
    kiln_model *model;
    for (size_t size = 0; size < file.size; size++)
        assert_fails(load_vox_bytes(file.bytes, size, &model), KILN_ERROR_FORMAT,
                     size < 4 ? "not a MagicaVoxel file" : "cut short");
    assert_ok(build_load(&file, &model));
    kiln_model_release(model);
}

static void check_frames(kiln_model *model) {
    for (int frame = 0; frame < kiln_model_describe(model).frames && frame < 3; frame++) {
        const model_grid *grid;
        kiln_status status = model_frame(model, frame, &grid);
        assert_true(status == KILN_OK ? model_grid_count(grid) <= 6 : status == KILN_ERROR_LIMIT);
    }
}

TEST(mutations_load_or_are_refused) {
    enum {
        ROUNDS = 3000
    };
    vox_builder file = small_scene();
    test_random random = {1};
    uint8_t mutant[1024];
    int loaded = 0;
    for (int round = 0; round < ROUNDS; round++) {
        memcpy(mutant, file.bytes, file.size);
        for (int changes = random_int(&random, 1, 3); changes > 0; changes--) {
            const uint8_t values[] = {0, 1, 2, 0x7F, 0x80, 0xFF, '-', '9', (uint8_t)random_bits(&random)};
            mutant[random_int(&random, 0, (int)file.size - 1)] = values[random_int(&random, 0, 8)];
        }
        kiln_model *model;
        kiln_status status = load_vox_bytes(mutant, file.size, &model);
        assert_true(status == KILN_OK || status == KILN_ERROR_FORMAT || status == KILN_ERROR_LIMIT);
        if (model) {
            check_frames(model);
            loaded++;
        }
        kiln_model_release(model);
    }
    assert_in_range(loaded, ROUNDS / 20, ROUNDS / 2);
    free(file.bytes);
}

TEST(wrong_files_are_named) {
    kiln_model *model;
    assert_fails(kiln_model_load(scratch_path("absent.vox"), &model), KILN_ERROR_IO, "absent.vox");
    assert_fails(kiln_model_load(scratch_path(""), &model), KILN_ERROR_IO, "not a regular file");
    assert_fails(load_vox_bytes("\x89PNG\r\n\x1A\n", 8, &model), KILN_ERROR_FORMAT, "not a MagicaVoxel file");
    vox_builder file = small_scene();
    file.bytes[4] = 250;
    assert_refused(&file, KILN_ERROR_FORMAT, "version 250 is too new");
    build_material(&file, 1, "");
    assert_refused(&file, KILN_ERROR_FORMAT, "holds no model");
    build_model(&file, (kiln_ivec3){2, 2, 2}, (uint8_t[]){0, 2, 0, 1}, 1);
    assert_refused(&file, KILN_ERROR_FORMAT, "outside its model");
}

TEST(a_tiny_file_cannot_claim_gigabytes) {
    const struct {
        const char *id;
        int32_t words[6];
        const char *text;
    } chunks[] = {
        {"SIZE", {2000, 2000, 2000}, "2000 voxels across"},
        {"PACK", {INT32_MAX}, "promises 2147483647 models"},
        {"XYZI", {INT32_MAX}, "XYZI chunk at byte 64: it is too short"},
        {"nGRP", {0, 0, INT32_MAX}, "too short"},
        {"nGRP", {0, INT32_MAX}, "too short"},
        {"nGRP", {0, 1, INT32_MAX}, "too short"},
        {"nTRN", {0, 0, 1, -1, 0, INT32_MAX}, "too short"},
        {"nSHP", {0, 0, -1}, "too short"},
        {"RGBA", {0}, "too short"},
    };
    for (size_t i = 0; i < sizeof chunks / sizeof *chunks; i++) {
        vox_builder file = {0};
        build_dot(&file, 1);
        build_begin(&file, chunks[i].id);
        build_bytes(&file, chunks[i].words, sizeof chunks[i].words);
        build_end(&file);
        assert_refused(&file, KILN_ERROR_FORMAT, chunks[i].text);
    }
}

TEST(broken_graphs_are_refused) {
    const struct {
        int id, child, model;
        const char *key;
        kiln_status status;
        const char *text;
    } cases[] = {
        {2, 0, 0, "", KILN_ERROR_FORMAT, "node 0 contains itself"},
        {2, 2, 0, "", KILN_ERROR_FORMAT, "node 2 contains itself"},
        {2, INT32_MAX, 0, "", KILN_ERROR_FORMAT, "node 2147483647, which is missing"},
        {1, 1, 0, "", KILN_ERROR_FORMAT, "missing"},
        {2, 1, 5, "", KILN_ERROR_FORMAT, "model 5, which is missing"},
        {2, 1, 0, "_r=0", KILN_ERROR_FORMAT, "0 is not a rotation"},
        {2, 1, 0, "_t=1 2", KILN_ERROR_FORMAT, "_t does not hold 3 whole numbers"},
        {2, 1, 0, "_t=0 -2147483648 0", KILN_ERROR_LIMIT, "moved by"},
        {2, 1, 0, "_f=2000000000", KILN_ERROR_LIMIT, "frames run from 0 to 65535"},
        {2, 1, 0, "_t=4032 0 0", KILN_ERROR_LIMIT, "spans 4033 x 1 x 1"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        vox_builder file = {0};
        build_dot(&file, 1);
        build_group(&file, 0, 1, 2, 1);
        build_shape(&file, 1, cases[i].model);
        build_transform(&file, cases[i].id, "", cases[i].child, 0, cases[i].key);
        assert_refused(&file, cases[i].status, cases[i].text);
    }
}

/// A chain of groups, each holding the next `copies` times, that ends in model 0.
static void build_chain(vox_builder *file, int length, int copies) {
    for (int id = 0; id < length; id++)
        build_group(file, id, id + 1, copies, 0);
    build_shape(file, length, 0);
}

TEST(exploding_graphs_are_refused) {
    vox_builder file = {0};
    build_dot(&file, 1);
    build_chain(&file, 100, 2);
    assert_refused(&file, KILN_ERROR_LIMIT, "expands to over");
    build_dot(&file, 1);
    build_chain(&file, 20000, 1);
    assert_refused(&file, KILN_ERROR_LIMIT, "nested over 256 deep");
    static uint8_t voxels[64 * 64][4];
    for (int i = 0; i < 64 * 64; i++)
        memcpy(voxels[i], (uint8_t[]){i % 64, i / 64, 0, 1}, 4);
    build_model(&file, (kiln_ivec3){64, 64, 1}, *voxels, 64 * 64);
    build_chain(&file, 17, 2);
    assert_refused(&file, KILN_ERROR_LIMIT, "places 536870912 voxels");
}

TEST(scattered_voxels_cannot_take_gigabytes) {
    vox_builder file = {0};
    build_dot(&file, 1);
    for (int axis = 0; axis < 3; axis++) {
        build_group(&file, 100 * axis, 100 * axis + 1, 60, 1);
        for (int i = 0; i < 60; i++) {
            char key[64];
            snprintf(key, sizeof key, "_t=%d %d %d", (axis == 0) * 64 * i, (axis == 1) * 64 * i,
                     (axis == 2) * 64 * i);
            build_transform(&file, 100 * axis + 1 + i, "", 100 * (axis + 1), 0, key);
        }
    }
    build_shape(&file, 300, 0);
    assert_refused(&file, KILN_ERROR_LIMIT, "MiB");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(mutations_load_or_are_refused),
        cmocka_unit_test(wrong_files_are_named),
        cmocka_unit_test(a_tiny_file_cannot_claim_gigabytes),
        cmocka_unit_test(broken_graphs_are_refused),
        cmocka_unit_test(exploding_graphs_are_refused),
        cmocka_unit_test(scattered_voxels_cannot_take_gigabytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
