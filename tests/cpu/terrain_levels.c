#include "support/terrain_probe.h"

#include "base/maths.h"

enum {
    SKY = 1024 * KILN_CELLS_PER_METRE,
    ONLY_WATER = KILN_TERRAIN_ALL_FEATURES & ~KILN_TERRAIN_WATER
};

static kiln_ivec3 spawn_cell(const probe *reader) {
    kiln_vec3 feet;
    double yaw;
    terrain_spawn_point(reader->generator, &feet, &yaw);
    return (kiln_ivec3){(int32_t)(feet.x * 16), (int32_t)(feet.y * 16), (int32_t)(feet.z * 16)};
}

/// On a cliff, a small step sideways is a large one up. Gives the vertical distance from a height to those of
/// level 0 within `reach` of a place.
static int32_t miss_nearby(probe *reader, kiln_ivec3 at, int reach) {
    int32_t lowest = INT32_MAX, highest = INT32_MIN;
    for (int i = 0; i < 9; i++) {
        int32_t top = probe_top(reader, 0, at.x + (i % 3 - 1) * reach, at.y + 16 * reach + 64,
                                at.z + (i / 3 - 1) * reach);
        lowest = MIN(lowest, top);
        highest = MAX(highest, top);
    }
    return abs(at.y - CLAMP(at.y, lowest, highest));
}

TEST(every_level_has_the_heights_of_level_0) {
    enum {
        PLACES = 40
    };
    probe *reader = probe_open((kiln_terrain_desc){.seed = 1, .without = ONLY_WATER});
    test_random random = {1};
    for (int level = 1; level < WORLD_LEVELS; level++) {
        int size = 1 << level, within_a_cell = 0;
        double bias = 0;
        for (int i = 0; i < PLACES; i++) {
            int32_t x = random_int(&random, -1000000, 1000000), z = random_int(&random, -1000000, 1000000);
            int32_t coarse = probe_top(reader, level, x, SKY >> level, z) * size;
            int32_t fine =
                probe_top(reader, 0, x * size + size / 2, coarse + 8 * size + 64, z * size + size / 2);
            within_a_cell += abs(coarse - fine) <= size;
            bias += (double)(coarse - fine) / size / PLACES;
            if (abs(coarse - fine) > size)
                assert_in_range(miss_nearby(reader,
                                            (kiln_ivec3){x * size + size / 2, coarse, z * size + size / 2},
                                            2 * size),
                                0, size);
        }
        assert_true(within_a_cell >= PLACES * 9 / 10);
        assert_near(bias, 0, 0.25);
    }
    probe_close(reader);
}

/// With nothing hollow under the surface, a step between two levels shows ground, and never a crack.
TEST(ground_is_solid_to_its_top_and_water_rises_to_zero) {
    probe *reader = probe_open((kiln_terrain_desc){.seed = 1, .without = ONLY_WATER});
    kiln_ivec3 spawn = spawn_cell(reader);
    test_random random = {2};
    for (int level = 0; level < WORLD_LEVELS; level++) {
        int lakes = 0;
        for (int i = 0; i < 24; i++) {
            int32_t x = (spawn.x + random_int(&random, -5000, 5000)) >> level,
                    z = (spawn.z + random_int(&random, -5000, 5000)) >> level;
            int32_t top = probe_top(reader, level, x, (SKY / 4) >> level, z);
            lakes += top < 0;
            for (int32_t y = top - 70; y <= MAX(top, 0); y++) {
                kiln_cell cell = probe_cell(reader, level, x, y, z);
                assert_int_equal(cell == KILN_WATER, y >= top && y < 0);
                assert_int_equal(cell == KILN_AIR, y >= top && y >= 0);
            }
        }
        assert_true(lakes > 0);
    }
    probe_close(reader);
}

TEST(every_level_has_the_same_shores) {
    probe *reader = probe_open((kiln_terrain_desc){.seed = 1, .without = ONLY_WATER});
    kiln_ivec3 spawn = spawn_cell(reader);
    int wet = 0, differ[WORLD_LEVELS] = {0};
    for (int i = 0; i < 196; i++) {
        int32_t x = ((spawn.x - 4000 + i % 14 * 512) & -128) + 64,
                z = ((spawn.z - 6000 + i / 14 * 512) & -128) + 64;
        bool lake = probe_cell(reader, 0, x, -1, z) == KILN_WATER;
        wet += lake;
        for (int level = 5; level < WORLD_LEVELS; level += 2)
            differ[level] += lake != (probe_cell(reader, level, x >> level, -1, z >> level) == KILN_WATER);
    }
    assert_in_range(wet, 30, 170);
    for (int level = 5; level < WORLD_LEVELS; level += 2)
        assert_in_range(differ[level], 0, wet / 20);
    probe_close(reader);
}

static bool is_foliage(kiln_cell cell) {
    return cell == KILN_LEAVES || cell == KILN_NEEDLES || cell == KILN_AUTUMN_LEAVES ||
           cell == KILN_BIRCH_LEAVES;
}

/// What is seen from above at a place given in cells of level 0.
static kiln_cell seen_from_above(probe *reader, int level, kiln_ivec3 at) {
    int32_t top = probe_top(reader, level, at.x >> level, (at.y >> level) + 2, at.z >> level);
    return probe_cell(reader, level, at.x >> level, top - 1, at.z >> level);
}

TEST(each_level_shows_the_same_trees_as_the_one_before) {
    enum {
        GRID = 24
    };
    static const int least_alike[WORLD_LEVELS] = {0, 90, 90, 85, 80, 70, 65, 55};
    probe *reader =
        probe_open((kiln_terrain_desc){.seed = 1, .tree_density = 2, .without = KILN_TERRAIN_PLANTS});
    kiln_ivec3 spawn = spawn_cell(reader);
    for (int level = 1; level < WORLD_LEVELS; level++) {
        int step = MAX(9, 4 << level), fine_count = 0, coarse_count = 0, alike = 0;
        for (int i = 0; i < GRID * GRID; i++) {
            kiln_ivec3 at = {spawn.x + i % GRID * step + i / GRID, spawn.y + (500 << level),
                             spawn.z + i / GRID * step + i % GRID % 8 * step / 8};
            kiln_cell fine = seen_from_above(reader, level - 1, at),
                      coarse = seen_from_above(reader, level, at);
            fine_count += is_foliage(fine);
            coarse_count += is_foliage(coarse);
            alike += is_foliage(fine) && fine == coarse;
        }
        assert_true(fine_count > GRID * GRID / 5);
        assert_near((double)coarse_count / fine_count, 1, level == 6 ? 0.25 : 0.1);
        assert_in_range(alike * 100 / fine_count, least_alike[level], 100);
    }
    probe_close(reader);
}

typedef struct census {
    int bricks[256]; ///< That hold each material.
    int mixed;
} census;

static void count_slot(census *found, brick_slot slot) {
    found->mixed += slot.mixed != NULL;
    for (int i = 0; slot.mixed && i < slot.mixed->palette_count; i++)
        found->bricks[kiln_cell_material(brick_palette(slot.mixed)[i])]++;
}

/// Of 4 by 4 columns, `step` apart, around a place.
static census take_census(kiln_terrain_desc desc, kiln_ivec3 at, int level, int step) {
    probe *reader = probe_open(desc);
    census found = {0};
    int shift = CHUNK_SHIFT + level;
    for (int i = 0; i < 16; i++) {
        chunk column[16];
        chunk_key bottom = {(at.x >> shift) + (i % 4 - 2) * step, (at.y >> shift) - 8,
                            (at.z >> shift) + (i / 4 - 2) * step, level};
        assert_ok(terrain_generate(reader->generator, bottom, 16, column));
        for (int j = 0; j < 16; j++) {
            for (int k = 0; k < CHUNK_BRICKS; k++)
                count_slot(&found, chunk_slot(column[j], k));
            chunk_release(column[j]);
        }
    }
    probe_close(reader);
    return found;
}

TEST(features_can_be_left_out_and_trees_thinned) {
    static const struct {
        kiln_terrain_feature feature;
        kiln_material sign;
    } signs[] = {
        {KILN_TERRAIN_TREES, KILN_WOOD}, {KILN_TERRAIN_PLANTS, KILN_PLANT}, {KILN_TERRAIN_WATER, KILN_WATER}};
    probe *reader = probe_open((kiln_terrain_desc){.seed = 1});
    kiln_ivec3 spawn = spawn_cell(reader);
    probe_close(reader);
    census whole = take_census((kiln_terrain_desc){.seed = 1}, spawn, 2, 9);
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        census less = take_census((kiln_terrain_desc){.seed = 1, .without = signs[i].feature}, spawn, 2, 9);
        assert_true(whole.bricks[signs[i].sign] > 0);
        assert_int_equal(less.bricks[signs[i].sign], 0);
    }
    census thin = take_census((kiln_terrain_desc){.seed = 1, .tree_density = 0.3}, spawn, 2, 9);
    census dense = take_census((kiln_terrain_desc){.seed = 1, .tree_density = 4}, spawn, 2, 9);
    assert_true(thin.bricks[KILN_WOOD] < whole.bricks[KILN_WOOD] / 2);
    assert_true(dense.bricks[KILN_WOOD] > whole.bricks[KILN_WOOD] * 3 / 2);

    // A surface passes through one brick of each column, and a second where it crosses between two.
    for (int level = 0; level < 4; level++) {
        census bare = take_census((kiln_terrain_desc){.seed = 1, .without = KILN_TERRAIN_ALL_FEATURES}, spawn,
                                  level, 4);
        assert_near(bare.mixed / (16.0 * 64), 1.25, 0.35);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_level_has_the_heights_of_level_0),
        cmocka_unit_test(ground_is_solid_to_its_top_and_water_rises_to_zero),
        cmocka_unit_test(every_level_has_the_same_shores),
        cmocka_unit_test(each_level_shows_the_same_trees_as_the_one_before),
        cmocka_unit_test(features_can_be_left_out_and_trees_thinned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
