#include "support/vox_builder.h"

#include "formats/vox/write.h"
#include "kiln/engine.h"
#include "kiln/world.h"
#include "voxel/model.h"

#include <glob.h>
#include <math.h>

static kiln_model *round_trip(kiln_model *model, kiln_model_report *report) {
    const char *path = scratch_path("Tüv trip.VOX");
    assert_ok(kiln_model_save(model, NULL, path, report));
    kiln_model *loaded;
    assert_ok(kiln_model_load(path, &loaded));
    return loaded;
}

static kiln_ivec3 position_of(kiln_ivec3 size, int index) {
    return (kiln_ivec3){index % size.x, index / size.x % size.y, index / size.x / size.y};
}

/// A cell of a model that was saved with its origin at its lowest corner.
static kiln_cell saved_cell(const kiln_model *loaded, kiln_ivec3 size, int index) {
    kiln_ivec3 at = position_of(size, index), origin = kiln_model_describe(loaded).origin;
    return kiln_model_get(loaded, (kiln_ivec3){at.x + origin.x, at.y + origin.y, at.z + origin.z});
}

static kiln_model *trip_cells(kiln_ivec3 size, const kiln_cell *cells, kiln_model_report *report) {
    kiln_model *model;
    assert_ok(kiln_model_create(size, cells, &model));
    kiln_model *loaded = round_trip(model, report);
    assert_int_equal(kiln_model_describe(loaded).voxels, kiln_model_describe(model).voxels);
    kiln_model_release(model);
    return loaded;
}

TEST(painted_cells_of_any_extent_come_back_exactly) {
    const kiln_ivec3 sizes[] = {{1, 1, 1},   {3, 4, 5},   {256, 2, 3},   {257, 3, 2},
                                {2, 513, 3}, {3, 2, 700}, {300, 2, 259}, {1, KILN_MAX_MODEL_SIDE, 1}};
    test_random random = {11};
    kiln_cell choices[255];
    for (int i = 0; i < 255; i++)
        choices[i] = kiln_cell_paint(1 + i % (KILN_BUILTIN_MATERIALS - 1), random_bits(&random));
    for (size_t s = 0; s < sizeof sizes / sizeof *sizes; s++) {
        int count = sizes[s].x * sizes[s].y * sizes[s].z;
        kiln_cell *cells = calloc(count, sizeof *cells);
        for (int i = 0; i < count; i++)
            cells[i] = random_int(&random, 0, 2) ? KILN_AIR : choices[random_int(&random, 0, 254)];
        kiln_model_report report;
        kiln_model *loaded = trip_cells(sizes[s], cells, &report);
        assert_int_equal(report.colors, report.entries);
        assert_int_equal(report.largest_error, 0);
        for (int i = 0; i < count; i++)
            assert_int_equal(saved_cell(loaded, sizes[s], i), cells[i]);
        kiln_model_release(loaded);
        free(cells);
    }
}

TEST(an_empty_model_comes_back_empty) {
    kiln_model_report report;
    kiln_model_release(trip_cells((kiln_ivec3){2, 1, 1}, (kiln_cell[2]){0}, &report));
    kiln_model_release(trip_cells((kiln_ivec3){0}, NULL, &report));
    assert_int_equal(report.entries, 0);
}

TEST(other_materials_become_the_nearest_kind_in_their_own_colour) {
    const kiln_material_desc table[] = {
        {.name = "air"},
        {.name = "thatch", .color = {1, 0.5F, 0}},
        {.name = "gold", .color = {0.002F, 0.2F, 1}, .metalness = 1},
        {.name = "jelly", .transparency = 0.5F},
        {.name = "neon", .emission = 2},
        {.name = "fog", .phase = KILN_PHASE_GAS, .transparency = 0.9F},
    };
    const kiln_cell expected[] = {kiln_cell_paint(KILN_STONE, 0xFFBC00),
                                  kiln_cell_paint(KILN_METAL, 0x077CFF), kiln_cell_paint(KILN_GLASS, 0),
                                  kiln_cell_paint(KILN_LAMP, 0), kiln_cell_paint(KILN_SMOKE, 0)};
    const char *path = scratch_path("materials.vox");
    kiln_model *model, *loaded;
    kiln_model_report report;
    assert_ok(kiln_model_create((kiln_ivec3){5, 1, 1}, (kiln_cell[]){1, 2, 3, 4, 5}, &model));
    assert_ok(vox_write(model, table, 6, path, &report));
    assert_fails(vox_write(model, table, 5, path, &report), KILN_ERROR_ARGUMENT, "material 5 is not defined");
    assert_fails(kiln_model_save(model, NULL, scratch_path("a.obj"), &report), KILN_ERROR_ARGUMENT,
                 "ends in .vox");
    assert_fails(kiln_model_save(model, NULL, scratch_path("absent/a.vox"), &report), KILN_ERROR_IO,
                 "absent/a.vox");
    assert_ok(kiln_model_load(path, &loaded));
    for (int x = 0; x < 5; x++)
        assert_int_equal(kiln_model_get(loaded, (kiln_ivec3){x, 0, 0}), expected[x]);
    kiln_model_release(model);
    kiln_model_release(loaded);
}

TEST(too_many_colours_are_merged_within_each_material) {
    enum {
        SIDE = 32,
        COUNT = SIDE * SIDE * SIDE
    };
    const kiln_ivec3 size = {SIDE, SIDE, SIDE};
    static kiln_cell cells[COUNT];
    for (int i = 0; i < COUNT; i++) {
        kiln_ivec3 at = position_of(size, i);
        cells[i] = kiln_cell_paint(KILN_STONE, (at.x << 16 | at.y << 8 | at.z) * 8);
    }
    cells[1000] = kiln_cell_paint(KILN_LAMP, kiln_cell_rgb(cells[1000]));
    kiln_model_report report;
    kiln_model *loaded = trip_cells(size, cells, &report);
    int largest = 0;
    double squares = 0;
    for (int i = 0; i < COUNT; i++) {
        kiln_cell cell = saved_cell(loaded, size, i);
        assert_int_equal(kiln_cell_material(cell), kiln_cell_material(cells[i]));
        for (int shift = 0; shift < 24; shift += 8) {
            int error = abs((int)(cell >> shift & 255) - (int)(cells[i] >> shift & 255));
            largest = error > largest ? error : largest;
            squares += error * error;
        }
    }
    assert_int_equal(saved_cell(loaded, size, 1000), cells[1000]);
    assert_int_equal(report.colors, COUNT);
    assert_int_equal(report.entries, 255);
    assert_int_equal(report.largest_error, largest);
    // Equal cubes that filled the space of colours would leave an error of their side over root 12.
    assert_true(sqrt(squares / (3 * COUNT)) < 1.15 * 256 / cbrt(254) / sqrt(12));
    kiln_model_release(loaded);
}

static void keep_warning(void *kept, kiln_log_level level, const char *message) {
    if (level == KILN_LOG_WARNING)
        snprintf(kept, 256, "%s", message);
}

TEST(a_wide_box_of_a_world_is_exported) {
    char warning[256] = "";
    kiln_engine *engine;
    kiln_world *world;
    assert_ok(kiln_engine_create(&(kiln_engine_desc){.threads = 1, .log = keep_warning, .log_user = warning},
                                 &engine));
    assert_ok(kiln_world_open(engine, &(kiln_world_desc){.terrain.kind = KILN_TERRAIN_FLAT}, &world));
    kiln_material_desc gold = *kiln_material_get(engine, KILN_METAL);
    memcpy(gold.name, "gold", sizeof "gold");
    gold.color = (kiln_color){1, 0.5F, 0};
    kiln_material material;
    assert_ok(kiln_material_define(engine, &gold, &material));
    assert_ok(kiln_world_set(world, (kiln_ivec3){299, 1, 0}, material));
    for (int x = 0; x < 300; x++)
        assert_ok(kiln_world_set(world, (kiln_ivec3){x, 0, 0}, kiln_cell_paint(KILN_WOOD, x)));

    const char *path = scratch_path("export.vox");
    kiln_model *box, *loaded;
    assert_ok(kiln_world_copy(world, (kiln_box){{-301, -2, 0}, {300, 2, 3}}, &box));
    assert_fails(kiln_model_save(box, NULL, path, NULL), KILN_ERROR_ARGUMENT, "save with the engine");
    assert_ok(kiln_model_save(box, engine, path, NULL));
    assert_non_null(strstr(warning, "302 colours were merged"));
    assert_ok(kiln_model_load(path, &loaded));
    assert_int_equal(kiln_model_describe(loaded).voxels, 601 * 2 * 3 + 301);
    assert_int_equal(kiln_model_get(loaded, (kiln_ivec3){600, 3, 0}), kiln_cell_paint(KILN_METAL, 0xFFBC00));
    kiln_model_release(box);
    kiln_model_release(loaded);
    kiln_engine_destroy(engine);
}

TEST(a_model_past_the_limit_is_refused) {
    model_grid grid;
    assert_ok(model_grid_init(&grid, (kiln_ivec3){1024, 1024, 320}));
    for (size_t i = 0; i < model_grid_chunk_count(&grid); i++)
        grid.cells[i].uniform = KILN_STONE;
    kiln_model *model;
    assert_ok(model_from_grid(&grid, &model));
    assert_fails(kiln_model_save(model, NULL, scratch_path("huge.vox"), NULL), KILN_ERROR_LIMIT, "in parts");
    kiln_model_release(model);
}

static void assert_same_grid(const model_grid *a, const model_grid *b) {
    assert_memory_equal(a, b, offsetof(model_grid, chunks));
    for (size_t c = 0; c < model_grid_chunk_count(a); c++) {
        for (int i = 0; i < CHUNK_BRICKS; i++) {
            brick_slot first = chunk_slot(a->cells[c], i), second = chunk_slot(b->cells[c], i);
            if (!first.mixed && !second.mixed && first.uniform == second.uniform)
                continue;
            kiln_cell cells[2][BRICK_CELLS];
            slot_unpack(first, cells[0]);
            slot_unpack(second, cells[1]);
            assert_int_equal(memcmp(cells[0], cells[1], sizeof *cells), 0);
        }
    }
}

/// Releases the model.
static void check_exact_trip(kiln_model *model) {
    kiln_model *loaded = round_trip(model, NULL);
    kiln_model_info before = kiln_model_describe(model), after = kiln_model_describe(loaded);
    assert_int_equal(after.frames, before.frames);
    assert_memory_equal(&after.origin, &before.origin, sizeof before.origin);
    assert_memory_equal(model_palette(loaded), model_palette(model), sizeof(kiln_palette));
    for (int frame = 0; frame < before.frames; frame++) {
        const model_grid *grids[2];
        assert_ok(model_frame(model, frame, &grids[0]));
        assert_ok(model_frame(loaded, frame, &grids[1]));
        assert_same_grid(grids[0], grids[1]);
    }
    kiln_model_release(model);
    kiln_model_release(loaded);
}

TEST(an_animation_that_grows_past_one_object_comes_back_exactly) {
    vox_builder file = {0};
    build_dot(&file, 1);
    build_dot(&file, 9);
    build_group(&file, 0, 1, 2, 1);
    build_shape(&file, 1, 0);
    build_transform(&file, 2, "", 3, 0, "_t=1 0 0|_f=4,_t=601 -300 7|_f=5,_t=1 0 0");
    build_shape(&file, 3, 1);
    kiln_model *model;
    assert_ok(build_load(&file, &model));
    check_exact_trip(model);
}

TEST(every_corpus_file_comes_back_exactly) {
    glob_t found;
    assert_int_equal(glob(corpus_path("vox/*.vox"), 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        kiln_model *model;
        assert_ok(kiln_model_load(found.gl_pathv[i], &model));
        check_exact_trip(model);
    }
    globfree(&found);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(painted_cells_of_any_extent_come_back_exactly),
        cmocka_unit_test(an_empty_model_comes_back_empty),
        cmocka_unit_test(other_materials_become_the_nearest_kind_in_their_own_colour),
        cmocka_unit_test(too_many_colours_are_merged_within_each_material),
        cmocka_unit_test(a_wide_box_of_a_world_is_exported),
        cmocka_unit_test(a_model_past_the_limit_is_refused),
        cmocka_unit_test(an_animation_that_grows_past_one_object_comes_back_exactly),
        cmocka_unit_test(every_corpus_file_comes_back_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
