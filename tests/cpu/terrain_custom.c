#include "support/terrain_probe.h"

#include "base/maths.h"
#include "kiln/engine.h"
#include "kiln/world.h"

enum {
    BARE = KILN_TERRAIN_ALL_FEATURES,
    BALL_RADIUS = 100,
    MAP_WIDTH = 33,
    MAP_DEPTH = 17
};

static void assert_refused(kiln_terrain_desc desc, const char *text) {
    terrain *made = NULL;
    assert_fails(terrain_create(&desc, &made), KILN_ERROR_ARGUMENT, text);
    assert_null(made);
}

static kiln_terrain_desc custom(kiln_generator host) {
    host.name = host.name ? host.name : "test";
    return (kiln_terrain_desc){.kind = KILN_TERRAIN_CUSTOM, .without = BARE, .generator = host};
}

/// Of whatever `user` points to, or else painted by position.
static kiln_cell ball_cell(void *user, kiln_ivec3 at) {
    if (hypot(hypot(at.x, at.y), at.z) >= BALL_RADIUS)
        return KILN_AIR;
    return user ? *(kiln_cell *)user
                : kiln_cell_paint(KILN_BRICK, (uint32_t)(at.x * 7 + at.y * 3 + at.z) & 15);
}

static bool ball_chunk(void *user, const kiln_chunk *wanted) {
    int size = 1 << wanted->level;
    for (int i = 0; i < KILN_CHUNK_SIDE * KILN_CHUNK_SIDE * KILN_CHUNK_SIDE; i++) {
        kiln_ivec3 at = {wanted->origin.x + i % 64 * size + size / 2,
                         wanted->origin.y + i / 64 % 64 * size + size / 2,
                         wanted->origin.z + i / 4096 * size + size / 2};
        kiln_cell cell = ball_cell(user, at);
        if (cell != KILN_AIR)
            wanted->cells[i] = cell;
    }
    return true;
}

static bool failing_chunk(void *user __attribute__((unused)), const kiln_chunk *wanted) {
    wanted->cells[0] = KILN_STONE;
    return wanted->origin.y < KILN_CHUNK_SIDE;
}

static void slab_bounds(void *user __attribute__((unused)), kiln_box *box) {
    box->min.y = -10;
    box->max.y = 20;
}

static double tilted_height(void *user, double x, double z) {
    return user ? *(double *)user : 30 + x / 4 - z / 8;
}

TEST(cell_and_chunk_functions_give_their_cells_at_every_level) {
    probe *by_cell = probe_open(custom((kiln_generator){.cell = ball_cell}));
    probe *by_chunk = probe_open(custom((kiln_generator){.chunk = ball_chunk}));
    test_random random = {1};
    for (int level = 0; level < WORLD_LEVELS; level += level < 1 ? 1 : 3) {
        int size = 1 << level, reach = MIN(63, 128 >> level), solid = 0;
        for (int i = 0; i < 2000; i++) {
            int x = random_int(&random, -reach, -1), y = random_int(&random, 0, reach),
                z = random_int(&random, 0, reach);
            kiln_cell expected =
                ball_cell(NULL, (kiln_ivec3){x * size + size / 2, y * size + size / 2, z * size + size / 2});
            assert_int_equal(probe_cell(by_cell, level, x, y, z), expected);
            assert_int_equal(probe_cell(by_chunk, level, x, y, z), expected);
            solid += expected != KILN_AIR;
        }
        assert_true(solid > 0 || size > BALL_RADIUS);
    }
    assert_int_equal(probe_cell(by_cell, 7, INT32_MAX, 0, INT32_MIN), KILN_AIR);
    probe_close(by_cell);
    probe_close(by_chunk);
}

TEST(bounds_put_air_above_and_bedrock_below) {
    kiln_cell wood = KILN_WOOD;
    for (int dense = 0; dense < 2; dense++) {
        probe *reader = probe_open(custom((kiln_generator){.user = &wood,
                                                           .cell = dense ? NULL : ball_cell,
                                                           .chunk = dense ? ball_chunk : NULL,
                                                           .bounds = slab_bounds,
                                                           .bedrock = KILN_METAL}));
        for (int y = -200; y < 200; y++)
            assert_int_equal(probe_cell(reader, 0, 1, y, 1), y < -10  ? KILN_METAL
                                                             : y < 20 ? KILN_WOOD
                                                                      : KILN_AIR);
        probe_close(reader);
    }
}

static void assert_generation_fails(kiln_generator host, int32_t y, const char *text) {
    probe *reader = probe_open(custom(host));
    chunk column[2];
    assert_fails(terrain_generate(reader->generator, (chunk_key){0, y, 0, 0}, 2, column), KILN_ERROR_ARGUMENT,
                 text);
    assert_true(!column[0].mixed && !column[1].mixed);
    probe_close(reader);
}

TEST(what_a_host_gets_wrong_is_reported) {
    kiln_cell wrong[] = {KILN_BUILTIN_MATERIALS, CELL_KEEP, 256, kiln_cell_paint(200, 0xFFFFFF)};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        assert_generation_fails((kiln_generator){.user = &wrong[i], .cell = ball_cell}, 0,
                                "no known material");
        assert_generation_fails(
            (kiln_generator){.cell = ball_cell, .bounds = slab_bounds, .bedrock = wrong[i]}, -9,
            "no known material");
    }
    assert_generation_fails((kiln_generator){.chunk = failing_chunk}, 0,
                            "\"test\" failed for the chunk at (0, 64, 0)");
    double heights[] = {NAN, -INFINITY, KILN_MAX_TERRAIN_HEIGHT + 1};
    for (size_t i = 0; i < COUNT_OF(heights); i++)
        assert_generation_fails((kiln_generator){.user = &heights[i], .height = tilted_height}, 0,
                                "not a number from");
}

TEST(a_world_has_its_hosts_cells_materials_and_spawn_point) {
    kiln_engine *engine;
    assert_ok(kiln_engine_create(&(kiln_engine_desc){.threads = 1}, &engine));
    kiln_material_desc cheese = *kiln_material_get(engine, KILN_STONE);
    strcpy(cheese.name, "cheese");
    kiln_material material;
    assert_ok(kiln_material_define(engine, &cheese, &material));
    kiln_cell filling = material, found;
    kiln_world_desc desc = {
        .terrain = custom((kiln_generator){.user = &filling, .cell = ball_cell, .spawn = {0, 6.25, 0}})};
    kiln_world *world;
    assert_ok(kiln_world_open(engine, &desc, &world));
    assert_ok(kiln_world_get(world, (kiln_ivec3){0, BALL_RADIUS - 1, 0}, &found));
    assert_int_equal(found, material);
    kiln_vec3 feet;
    double yaw;
    kiln_world_spawn_point(world, &feet, &yaw);
    assert_near(feet.y, 6.25, 0);
    kiln_engine_destroy(engine);
}

/// The ground must be the plane of tilted_height(), to the nearest cell, within `reach` cells of the origin.
static void assert_tilted(kiln_terrain_desc desc, int reach) {
    probe *reader = probe_open(desc);
    test_random random = {4};
    for (int i = 0; i < 120; i++) {
        int level = i % 6, x = random_int(&random, -reach, reach) >> level,
            z = random_int(&random, -reach, reach) >> level;
        double metres = (1 << level) / 16.0;
        assert_near(probe_top(reader, level, x, 1000 >> level, z),
                    tilted_height(NULL, (x + 0.5) * metres, (z + 0.5) * metres) / metres, 0.55);
    }
    probe_close(reader);
}

/// The same plane, 128 m by 64 m.
static kiln_terrain_desc tilted_map(uint16_t samples[MAP_DEPTH][MAP_WIDTH]) {
    for (int j = 0; j < MAP_DEPTH; j++)
        for (int i = 0; i < MAP_WIDTH; i++)
            samples[j][i] = (uint16_t)lround((tilted_height(NULL, i * 4 - 64, j * 4 - 32) - 5) / 50 * 65535);
    return (kiln_terrain_desc){.kind = KILN_TERRAIN_HEIGHTMAP,
                               .without = BARE,
                               .heightmap = {MAP_WIDTH, MAP_DEPTH, samples[0], 4, 5, 55, false}};
}

TEST(a_height_function_and_a_heightmap_give_their_heights) {
    uint16_t samples[MAP_DEPTH][MAP_WIDTH];
    assert_tilted(custom((kiln_generator){.height = tilted_height}), 800);
    assert_tilted(tilted_map(samples), 23 * 16);
}

TEST(past_its_edges_a_heightmap_sinks_or_is_mirrored) {
    uint16_t samples[MAP_DEPTH][MAP_WIDTH];
    kiln_terrain_desc desc = tilted_map(samples);
    probe *once = probe_open(desc);
    desc.heightmap.repeat = true;
    probe *repeated = probe_open(desc);
    memset(samples, 0, sizeof samples);
    for (int x = 0; x < 1000; x += 111) {
        int32_t inside = probe_top(once, 0, x, 1000, 7);
        assert_near(inside, tilted_height(NULL, x / 16.0, 0.5) * 16, 1.5);
        assert_near(probe_top(repeated, 0, 2047 - x, 1000, 7), inside, 1);
        assert_near(probe_top(repeated, 0, x - KILN_CELL_LIMIT, 1000, 7 + KILN_CELL_LIMIT), inside, 1);
    }
    assert_near(probe_top(once, 0, 1024 + 16, 1000, 0), 46 * 16, 4);
    assert_int_equal(probe_top(once, 0, 5000, 1000, 0), 5 * 16);
    assert_int_equal(probe_top(once, 0, -KILN_CELL_LIMIT, 1000, KILN_CELL_LIMIT), 5 * 16);
    probe_close(once);
    probe_close(repeated);
}

TEST(the_harshest_heightmaps_stay_within_their_range) {
    const uint16_t spikes[] = {0, 65535, 0, 65535, 0, 65535};
    const int32_t limit = KILN_MAX_TERRAIN_HEIGHT * 16;
    for (int i = 0; i < 8; i++) {
        kiln_heightmap map = {i & 1 ? 3 : 1,
                              i & 1 ? 2 : 1,
                              spikes + 1 - (i & 1),
                              i & 2 ? 1024 : 1.0 / 16,
                              -KILN_MAX_TERRAIN_HEIGHT,
                              KILN_MAX_TERRAIN_HEIGHT,
                              i & 4};
        probe *reader = probe_open((kiln_terrain_desc){.kind = KILN_TERRAIN_HEIGHTMAP, .heightmap = map});
        for (int level = 0; level < WORLD_LEVELS; level += 2) {
            column_digest(reader->generator, (chunk_key){0, -1, 0, level}, 2);
            assert_int_equal(probe_cell(reader, level, 0, (limit + 400) >> level, 0), KILN_AIR);
            assert_int_equal(probe_cell(reader, level, 0, (-limit - 1500) >> level, 0), KILN_STONE);
        }
        kiln_vec3 feet;
        double yaw;
        terrain_spawn_point(reader->generator, &feet, &yaw);
        assert_near(feet.y, 0, KILN_MAX_TERRAIN_HEIGHT);
        probe_close(reader);
    }
}

TEST(a_wrong_desc_is_refused) {
    const uint16_t sample = 0;
    assert_refused((kiln_terrain_desc){.kind = 9}, "kind is 9");
    assert_refused((kiln_terrain_desc){.without = 32}, "without");
    assert_refused((kiln_terrain_desc){.tree_density = -1}, "tree_density is -1; it must be from 0 to 4");
    assert_refused((kiln_terrain_desc){.height_scale = NAN}, "height_scale");
    assert_refused((kiln_terrain_desc){.water_level = 1001}, "water_level");
    assert_refused((kiln_terrain_desc){.heightmap.samples = &sample}, "KILN_TERRAIN_HEIGHTMAP");
    assert_refused((kiln_terrain_desc){.generator.cell = ball_cell}, "KILN_TERRAIN_CUSTOM");
    const struct {
        kiln_heightmap map;
        const char *text;
    } maps[] = {
        {{.width = 1, .depth = 1}, "no samples"},
        {{.width = 0, .depth = 1, .samples = &sample}, "width"},
        {{.width = 1, .depth = KILN_MAX_HEIGHTMAP_SIDE + 1, .samples = &sample}, "depth"},
        {{1, 1, &sample, .metres_per_sample = 0.01}, "metres_per_sample"},
        {{1, 1, &sample, .low = -1e9}, "low"},
        {{1, 1, &sample, .low = 5, .high = 4}, "high"},
    };
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        assert_refused((kiln_terrain_desc){.kind = KILN_TERRAIN_HEIGHTMAP, .heightmap = maps[i].map},
                       maps[i].text);
    char long_name[KILN_MAX_GENERATOR_NAME + 2] = {0};
    memset(long_name, 'a', sizeof long_name - 1);
    assert_refused(custom((kiln_generator){.name = long_name, .cell = ball_cell}), "needs a name");
    assert_refused(custom((kiln_generator){.name = "", .cell = ball_cell}), "needs a name");
    assert_refused(custom((kiln_generator){0}), "exactly one");
    assert_refused(custom((kiln_generator){.cell = ball_cell, .chunk = ball_chunk}), "exactly one");
    assert_refused(custom((kiln_generator){.cell = ball_cell, .spawn.x = NAN}), "spawn point");
}

static uint8_t *encode(kiln_terrain_desc desc, size_t *size) {
    probe *reader = probe_open(desc);
    uint8_t *bytes;
    assert_ok(terrain_encode(reader->generator, &bytes, size));
    probe_close(reader);
    return bytes;
}

TEST(a_decoded_terrain_is_the_one_encoded) {
    uint16_t samples[MAP_DEPTH][MAP_WIDTH];
    kiln_terrain_desc descs[] = {
        {.seed = 0xFEDCBA98,
         .without = KILN_TERRAIN_ROCKS,
         .tree_density = 2.7,
         .height_scale = 0.1,
         .water_level = -3.3},
        {.kind = KILN_TERRAIN_FLAT},
        tilted_map(samples),
        custom((kiln_generator){.name = "slope", .version = 7, .height = tilted_height}),
    };
    const char *names[] = {"hills", "flat", "heightmap", "slope"};
    descs[2].heightmap.repeat = true;
    descs[2].without = descs[3].without = 0;
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        size_t size;
        uint8_t *bytes = encode(descs[i], &size);
        terrain *decoded;
        kiln_terrain_desc offered = descs[3];
        offered.seed = 99;
        assert_ok(terrain_decode(bytes, size, &offered, &decoded));
        terrain_identity identity = terrain_identify(decoded);
        assert_string_equal(identity.name, names[i]);
        assert_int_equal(identity.seed, descs[i].seed);
        assert_int_equal(identity.version, i == 3 ? 7 : 1);
        probe *original = probe_open(descs[i]);
        chunk_key bottom = {-1, -2, 0, 5};
        assert_int_equal(column_digest(decoded, bottom, 4), column_digest(original->generator, bottom, 4));
        probe_close(original);
        terrain_destroy(decoded);
        free(bytes);
    }
}

TEST(a_hosts_terrain_needs_the_same_generator_again) {
    kiln_terrain_desc desc = custom((kiln_generator){.name = "ball", .version = 2, .cell = ball_cell});
    size_t size;
    uint8_t *bytes = encode(desc, &size);
    terrain *decoded;
    assert_fails(terrain_decode(bytes, size, NULL, &decoded), KILN_ERROR_ARGUMENT, "\"ball\", version 2");
    desc.generator.version = 3;
    assert_fails(terrain_decode(bytes, size, &desc, &decoded), KILN_ERROR_ARGUMENT,
                 "not from \"ball\", version 3");
    desc = custom((kiln_generator){.name = "cube", .version = 2, .cell = ball_cell});
    assert_fails(terrain_decode(bytes, size, &desc, &decoded), KILN_ERROR_ARGUMENT, "not from \"cube\"");
    free(bytes);
}

TEST(a_damaged_or_newer_encoding_is_refused) {
    uint16_t samples[MAP_DEPTH][MAP_WIDTH];
    size_t size;
    uint8_t *bytes = encode(tilted_map(samples), &size);
    terrain *decoded;
    for (size_t cut = 0; cut < size; cut++)
        assert_fails(terrain_decode(bytes, cut, NULL, &decoded), KILN_ERROR_FORMAT, "damaged");
    int refused = 0;
    for (size_t i = 0; i < 56; i++) {
        bytes[i] ^= 0xC0;
        kiln_status status = terrain_decode(bytes, size, NULL, &decoded);
        if (status == KILN_OK) {
            column_digest(decoded, (chunk_key){0, 0, 0, 4}, 1);
            terrain_destroy(decoded);
        }
        assert_true(status == KILN_OK || status == KILN_ERROR_FORMAT);
        refused += status != KILN_OK;
        bytes[i] ^= 0xC0;
    }
    assert_true(refused >= 24);
    bytes[0]++;
    assert_fails(terrain_decode(bytes, size, NULL, &decoded), KILN_ERROR_FORMAT, "of version 2");
    free(bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cell_and_chunk_functions_give_their_cells_at_every_level),
        cmocka_unit_test(bounds_put_air_above_and_bedrock_below),
        cmocka_unit_test(what_a_host_gets_wrong_is_reported),
        cmocka_unit_test(a_world_has_its_hosts_cells_materials_and_spawn_point),
        cmocka_unit_test(a_height_function_and_a_heightmap_give_their_heights),
        cmocka_unit_test(past_its_edges_a_heightmap_sinks_or_is_mirrored),
        cmocka_unit_test(the_harshest_heightmaps_stay_within_their_range),
        cmocka_unit_test(a_wrong_desc_is_refused),
        cmocka_unit_test(a_decoded_terrain_is_the_one_encoded),
        cmocka_unit_test(a_hosts_terrain_needs_the_same_generator_again),
        cmocka_unit_test(a_damaged_or_newer_encoding_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
