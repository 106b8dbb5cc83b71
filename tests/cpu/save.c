#include "support/mirror.h"

#include "journal/journal.h"
#include "kiln/heat.h"
#include "kiln/save.h"
#include "sim/state.h"

#include <unistd.h>

static kiln_world *open_save(kiln_engine *engine, const char *path, size_t memory_limit) {
    kiln_world *world;
    kiln_world_desc desc = {.terrain.kind = KILN_TERRAIN_FLAT, .save = path, .memory_limit = memory_limit};
    assert_ok(kiln_world_open(engine, &desc, &world));
    return world;
}

static kiln_material define(kiln_engine *engine, const char *name, float density) {
    kiln_material_desc desc = *kiln_material_get(engine, KILN_WOOD);
    snprintf(desc.name, sizeof desc.name, "%s", name);
    desc.density = density;
    kiln_material material;
    assert_ok(kiln_material_define(engine, &desc, &material));
    return material;
}

static kiln_save_info describe(const char *path) {
    kiln_save_info info;
    assert_ok(kiln_save_describe(path, &info));
    return info;
}

TEST(random_edits_match_an_array_through_saves_and_spills) {
    const char *path = scratch_path("Tüv camp?mode=memory#.kiln");
    kiln_engine *engine = test_engine();
    kiln_world *world = open_save(engine, path, 0);
    test_random random = {1};
    mirror plain = mirror_of(world, (kiln_box){{-70, -9, -5}, {10, 66, 67}});
    for (int round = 0; round < 120; round++) {
        mirror_edit(&plain, world, &random);
        int choice = random_int(&random, 0, 9);
        if (choice == 0) {
            assert_ok(kiln_world_save(world));
        } else if (choice <= 2) {
            assert_ok(kiln_world_autosave(world));
        } else if (choice == 3) {
            uint64_t hash = hash_of(world);
            assert_ok(kiln_world_close(world));
            world = open_save(engine, path, random_int(&random, 0, 2) * 150000);
            assert_int_equal(hash_of(world), hash);
        }
        assert_mirrors(&plain, world);
    }
    free(plain.cells);
    kiln_engine_destroy(engine);
}

TEST(materials_go_by_name_and_come_with_their_definitions) {
    const char *path = scratch_path("materials.kiln");
    kiln_engine *engine = test_engine();
    define(engine, "unused", 1);
    kiln_material thatch = define(engine, "thatch", 120), slate = define(engine, "slate", 2800);
    kiln_material_desc original = *kiln_material_get(engine, thatch);
    kiln_world *world = open_save(engine, path, 0);
    assert_ok(kiln_world_fill(world, (kiln_box){.max = {64, 64, 65}}, thatch));
    assert_ok(kiln_world_set(world, (kiln_ivec3){-1, 0, 0}, kiln_cell_paint(slate, 0x123456)));
    uint64_t hash = hash_of(world);
    kiln_engine_destroy(engine);

    for (int visit = 0; visit < 2; visit++) {
        engine = test_engine();
        kiln_material tile = visit == 0 ? define(engine, "tile", 7) : KILN_AIR;
        slate = define(engine, "slate", 3000);
        world = open_save(engine, path, 0);
        assert_ok(kiln_material_find(engine, "thatch", &thatch));
        assert_ok(kiln_material_find(engine, "tile", &tile));
        assert_fails(kiln_material_find(engine, "unused", &tile), KILN_ERROR_ARGUMENT, "unused");
        assert_fails(kiln_material_find(engine, "thach", &tile), KILN_ERROR_ARGUMENT, "mean 'thatch'");
        assert_true(kiln_material_get(engine, slate)->density == 3000);
        assert_memory_equal(&kiln_material_get(engine, thatch)->color, &original.color,
                            sizeof original - offsetof(kiln_material_desc, color));
        assert_int_equal(cell_at(world, 0, 0, 0), thatch);
        assert_int_equal(cell_at(world, 0, 0, 64), thatch);
        assert_int_equal(cell_at(world, -1, 0, 0), kiln_cell_paint(slate, 0x123456));
        assert_int_equal(cell_at(world, -2, 0, 0), visit == 0 ? KILN_AIR : tile);
        assert_int_equal(hash_of(world), hash);
        assert_ok(kiln_world_set(world, (kiln_ivec3){-2, 0, 0}, tile));
        hash = hash_of(world);
        kiln_engine_destroy(engine);
    }
}

/// Opens and closes the save in a new engine, which first defines `name` unless `density` is 0.
static float density_with(const char *path, const char *name, float density) {
    kiln_engine *engine = test_engine();
    kiln_material material = density > 0 ? define(engine, name, density) : KILN_AIR;
    bool is_new = access(path, F_OK) != 0;
    kiln_world *world = open_save(engine, path, 0);
    if (is_new && material >= KILN_BUILTIN_MATERIALS)
        assert_ok(kiln_world_set(world, (kiln_ivec3){0}, material));
    assert_ok(kiln_material_find(engine, name, &material));
    density = kiln_material_get(engine, material)->density;
    kiln_engine_destroy(engine);
    return density;
}

TEST(a_save_follows_changes_to_its_materials_and_to_built_in_ones) {
    const char *const names[] = {"thatch", "wood"};
    for (int i = 0; i < 2; i++) {
        const char *path = scratch_path(names[i]);
        assert_true(density_with(path, names[i], 11) == 11 && density_with(path, names[i], 0) == 11);
        assert_true(density_with(path, names[i], 22) == 22 && density_with(path, names[i], 0) == 22);
    }
    float usual = builtin_materials[KILN_WOOD].density;
    assert_true(density_with(scratch_path("wood"), "wood", usual) == usual);
    assert_true(density_with(scratch_path("wood"), "wood", 0) == usual);
}

TEST(the_player_and_a_games_data_come_back) {
    const char *path = scratch_path("data.kiln");
    kiln_engine *engine = test_engine();
    kiln_world *world = open_save(engine, path, 0);
    kiln_player player;
    assert_false(kiln_world_get_player(world, &player));
    assert_ok(kiln_world_set_player(world, &(kiln_player){{6e6 + 0.1, 2, 3}, 0.5, -0.25, true}));
    assert_ok(kiln_world_set_data(world, "terrain", "a\0b", 3));
    assert_ok(kiln_world_set_data(world, "gone", "x", 1));
    assert_ok(kiln_world_save(world));
    assert_ok(kiln_world_set_data(world, "gone", NULL, 0));
    assert_ok(kiln_world_set_data(world, "empty", "", 0));
    assert_fails(kiln_world_set_data(world, "", "x", 1), KILN_ERROR_ARGUMENT, "1 to 255");
    assert_fails(kiln_world_set_data(world, "big", "x", 1 << 30), KILN_ERROR_LIMIT, "split");
    assert_fails(kiln_world_set_player(world, &(kiln_player){.yaw = NAN}), KILN_ERROR_ARGUMENT, "yaw");
    assert_ok(kiln_world_close(world));

    world = open_save(engine, path, 0);
    size_t size;
    assert_true(kiln_world_get_player(world, &player));
    assert_true(player.feet.x == 6e6 + 0.1 && player.yaw == 0.5 && player.pitch == -0.25 && player.flying);
    assert_memory_equal(kiln_world_get_data(world, "terrain", &size), "a\0b", 4);
    assert_int_equal(size, 3);
    assert_null(kiln_world_get_data(world, "gone", &size));
    assert_string_equal(kiln_world_data_key(world, 0), "empty");
    assert_string_equal(kiln_world_data_key(world, 1), "terrain");
    assert_null(kiln_world_data_key(world, 2));
    kiln_engine_destroy(engine);
}

static kiln_cell pillars(void *user, kiln_ivec3 at) {
    (void)user;
    return at.x % 16 == 0 ? KILN_BRICK : KILN_AIR;
}

TEST(a_saves_own_terrain_wins_and_a_hosts_must_match) {
    kiln_engine *engine = test_engine();
    kiln_world *world;
    kiln_world_desc desc = {.terrain = {.seed = 77, .without = KILN_TERRAIN_TREES},
                            .save = scratch_path("hills.kiln")};
    assert_ok(kiln_world_open(engine, &desc, &world));
    uint64_t hash = hash_of(world);
    assert_ok(kiln_world_close(world));
    assert_int_equal(hash_of(open_save(engine, desc.save, 0)), hash);
    assert_string_equal(describe(desc.save).generator, "hills");
    assert_int_equal(describe(desc.save).seed, 77);

    desc = (kiln_world_desc){.terrain = {.kind = KILN_TERRAIN_CUSTOM,
                                         .generator = {.name = "pillars", .version = 2, .cell = pillars}},
                             .save = scratch_path("host.kiln")};
    assert_ok(kiln_world_open(engine, &desc, &world));
    assert_ok(kiln_world_close(world));
    assert_fails(kiln_world_open(engine, &(kiln_world_desc){.save = desc.save}, &world), KILN_ERROR_ARGUMENT,
                 "host.kiln: the terrain comes from generator \"pillars\"");
    desc.terrain.generator.version = 3;
    assert_fails(kiln_world_open(engine, &desc, &world), KILN_ERROR_ARGUMENT, "version 2");
    desc.terrain.generator.version = 2;
    assert_ok(kiln_world_open(engine, &desc, &world));
    assert_int_equal(cell_at(world, 16, 0, 0), KILN_BRICK);
    kiln_engine_destroy(engine);
}

TEST(distant_edits_show_without_their_detail) {
    const char *path = scratch_path("tower.kiln");
    kiln_engine *engine = test_engine();
    kiln_world *world = open_save(engine, path, 0);
    assert_ok(kiln_world_fill(world, (kiln_box){{3200, 0, 5}, {3201, 600, 6}}, KILN_BRICK));
    assert_ok(kiln_world_close(world));
    sqlite3 *file;
    assert_int_equal(sqlite3_open(path, &file), SQLITE_OK);
    assert_int_equal(sqlite3_exec(file, "DELETE FROM chunks WHERE level = 0 AND y = 8", NULL, NULL, NULL),
                     SQLITE_OK);
    sqlite3_close(file);

    world = open_save(engine, path, 0);
    chunk column[2];
    assert_ok(world_view_column(world->cells, (chunk_key){3200 >> 9, 0, 0, 3}, 2, column));
    assert_int_equal(chunk_get(column[1], 3200 >> 3, 520 >> 3, 0), KILN_BRICK);
    assert_int_equal(kiln_world_get_stats(world).edited_chunks, 0);
    chunk_release(column[0]);
    chunk_release(column[1]);
    kiln_engine_destroy(engine);
}

TEST(a_long_journey_stays_in_bounded_memory) {
    enum {
        LIMIT = 1 << 20,
        STOPS = 500
    };
    kiln_engine *engine = test_engine();
    for (int saved = 0; saved < 2; saved++) {
        kiln_world *world = open_save(engine, saved ? scratch_path("journey.kiln") : NULL, LIMIT);
        for (int i = 0; i < STOPS; i++) {
            kiln_world_begin_undo(world);
            assert_ok(
                kiln_world_fill_sphere(world, (kiln_vec3){i * 10, 0, 1}, 0.3, kiln_cell_paint(KILN_WOOD, i)));
            kiln_world_end_undo(world);
            assert_in_range(kiln_world_get_stats(world).edit_bytes, 1, LIMIT + LIMIT / 8);
        }
        for (int i = 0; i < STOPS; i++)
            assert_int_equal(cell_at(world, i * 160, 0, 16), kiln_cell_paint(KILN_WOOD, i));
        assert_in_range(kiln_world_get_stats(world).cache_bytes, 1, LIMIT / 2);
        for (int i = 0; i < STOPS - 1; i++)
            assert_ok(kiln_world_undo(world));
        assert_int_equal(cell_at(world, 160 * 300, 0, 16), KILN_AIR);
        assert_int_equal(cell_at(world, 0, 0, 16), kiln_cell_paint(KILN_WOOD, 0));
        assert_ok(kiln_world_close(world));
    }
    assert_int_equal(describe(scratch_path("journey.kiln")).chunks, 4);
    kiln_engine_destroy(engine);
}

TEST(a_step_of_undo_too_big_for_memory_is_dropped) {
    kiln_engine *engine = test_engine();
    kiln_world *world = open_save(engine, NULL, 1 << 20);
    kiln_world_begin_undo(world);
    for (int i = 0; i < 400; i++)
        assert_ok(kiln_world_set(world, (kiln_ivec3){i * 64, 0, 0}, KILN_WOOD));
    kiln_world_end_undo(world);
    assert_in_range(kiln_world_get_stats(world).edit_bytes, 1, 5 << 18);
    assert_ok(kiln_world_undo(world));
    assert_int_equal(count_of(world, (kiln_box){.max = {400 * 64, 1, 1}}, KILN_WOOD), 400);
    kiln_engine_destroy(engine);
}

TEST(an_autosave_is_a_snapshot_that_others_can_read) {
    const char *path = scratch_path("auto.kiln");
    kiln_engine *engine = test_engine();
    kiln_world *world = open_save(engine, path, 0), *copy;
    assert_ok(kiln_world_set(world, (kiln_ivec3){0}, KILN_WOOD));
    assert_ok(kiln_world_set_data(world, "score", "1", 1));
    assert_ok(kiln_world_autosave(world));
    assert_ok(kiln_world_set(world, (kiln_ivec3){0}, KILN_LAMP));
    assert_ok(kiln_world_set_data(world, "score", "2", 1));
    while (kiln_world_get_stats(world).saving)
        usleep(1000);
    assert_ok(kiln_world_open(
        engine, &(kiln_world_desc){.save = path, .read_only = true, .memory_limit = 50000}, &copy));
    assert_ok(kiln_world_close(world));
    assert_int_equal(cell_at(copy, 0, 0, 0), KILN_WOOD);
    assert_string_equal(kiln_world_get_data(copy, "score", NULL), "1");
    for (int i = 0; i < 20; i++)
        assert_ok(kiln_world_set(copy, (kiln_ivec3){i * 64, 1, 0}, KILN_WOOD));
    assert_int_equal(cell_at(copy, 0, 1, 0), KILN_WOOD);
    assert_ok(kiln_world_close(copy));
    assert_int_equal(describe(path).chunks, 1);
    kiln_engine_destroy(engine);
}

static void assert_same_is_awake(kiln_world *first, kiln_world *second) {
    uint8_t *bytes[2];
    size_t sizes[2];
    assert_ok(field_encode(first->sim, &bytes[0], &sizes[0]));
    assert_ok(field_encode(second->sim, &bytes[1], &sizes[1]));
    assert_int_equal(sizes[0], sizes[1]);
    assert_memory_equal(bytes[0], bytes[1], sizes[0]);
    free(bytes[0]);
    free(bytes[1]);
}

TEST(a_save_amends_what_is_awake_and_loses_none_of_it) {
    const char *path = scratch_path("awake.kiln");
    kiln_engine *engine = test_engine();
    kiln_world *world = open_save(engine, path, 0), *copy;
    for (int i = 0; i < 400; i++)
        assert_ok(kiln_world_set(world, (kiln_ivec3){i % 20 * 64 + 30, 30, i / 20 * 64 + 30}, KILN_SAND));
    test_random random = {12};
    int amended = 0;
    for (int round = 0; round < 60; round++) {
        kiln_ivec3 at = {random_int(&random, -100, 1300), random_int(&random, 0, 63),
                         random_int(&random, 0, 1300)};
        assert_ok(kiln_world_set(world, at, KILN_WOOD));
        if (round % 3 == 0)
            assert_ok(kiln_world_set(world, (kiln_ivec3){round, 30, 30}, KILN_WATER));
        if (round % 5 == 0)
            assert_ok(kiln_world_wake(world, (kiln_box){{at.z, 0, at.x}, {at.z + 70, 9, at.x + 9}}));
        if (round % 7 == 0)
            assert_ok(kiln_world_set_anchor(world, 0, &(kiln_vec3){round, 0, 0}));
        if (round == 48)
            assert_ok(kiln_world_ignite(world, at, NULL));
        if (round == 55)
            assert_ok(kiln_world_step(world, 1));
        assert_ok(kiln_world_save(world));
        amended += records_find(&world->kept.records, "woken") != NULL;
        assert_ok(kiln_world_open(engine, &(kiln_world_desc){.save = path, .read_only = true}, &copy));
        assert_same_is_awake(world, copy);
        assert_ok(kiln_world_close(copy));
    }
    assert_in_range(amended, 40, 53);
    kiln_engine_destroy(engine);
}

/// The contents of the fixture.
static void build_village(kiln_engine *engine, kiln_world *world) {
    kiln_material thatch = define(engine, "thatch", 120);
    assert_ok(kiln_world_fill(world, (kiln_box){{-64, -64, -64}, {3, 1, 0}}, thatch));
    assert_ok(kiln_world_fill_sphere(world, (kiln_vec3){-6455808, 0, 1920960}, 1, KILN_AIR));
    // Bricks with indices of 1, 2, 4, 8 and 16 bits.
    for (int i = 0; i < 5 * 512; i++)
        assert_ok(kiln_world_set(world, (kiln_ivec3){64 + i % 8, i / 8 % 8, i / 64},
                                 kiln_cell_paint(KILN_BRICK, i % (int[]){2, 3, 9, 99, 400}[i / 512])));
    assert_ok(kiln_world_set_player(world, &(kiln_player){.feet = {1, 2, 3}, .yaw = 0.5}));
    assert_ok(kiln_world_set_data(world, "score", "42", 2));
}

TEST(a_save_of_version_1_opens) {
    const char *path = KILN_SOURCE "/tests/fixtures/version1.kiln";
    kiln_engine *engine = test_engine();
    kiln_world *saved, *expected = test_world(engine, KILN_TERRAIN_FLAT);
    assert_ok(kiln_world_open(engine, &(kiln_world_desc){.save = path, .read_only = true}, &saved));
    build_village(engine, expected);
    assert_int_equal(hash_of(saved), hash_of(expected));
    assert_string_equal(kiln_world_get_data(saved, "score", NULL), "42");
    kiln_save_info info = describe(path);
    assert_true(info.version == 1 && info.chunks == 13 && info.materials == 2 && info.data_keys == 1);
    assert_true(info.has_player && info.player.feet.z == 3 && info.bounds.max.x == 128);
    kiln_engine_destroy(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_edits_match_an_array_through_saves_and_spills),
        cmocka_unit_test(materials_go_by_name_and_come_with_their_definitions),
        cmocka_unit_test(a_save_follows_changes_to_its_materials_and_to_built_in_ones),
        cmocka_unit_test(the_player_and_a_games_data_come_back),
        cmocka_unit_test(a_saves_own_terrain_wins_and_a_hosts_must_match),
        cmocka_unit_test(distant_edits_show_without_their_detail),
        cmocka_unit_test(a_long_journey_stays_in_bounded_memory),
        cmocka_unit_test(a_step_of_undo_too_big_for_memory_is_dropped),
        cmocka_unit_test(an_autosave_is_a_snapshot_that_others_can_read),
        cmocka_unit_test(a_save_amends_what_is_awake_and_loses_none_of_it),
        cmocka_unit_test(a_save_of_version_1_opens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
