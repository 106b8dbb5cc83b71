#include "support/hearth.h"

#include "journal/journal.h"
#include "sim/heat/few_links.h"
#include "sim/heat/plan.h"

static const kiln_box AROUND = {{-64, -16, -64}, {64, 128, 64}};

static kiln_material fixed_like(kiln_engine *engine, kiln_material like, const char *name,
                                float conductivity) {
    kiln_material_desc desc = material_like(engine, like, name);
    desc.fixed = true;
    desc.conductivity = conductivity;
    return material_define(engine, &desc);
}

/// A world that loses no heat, with a box that none leaves.
static kiln_world *flask(kiln_engine *engine, kiln_box inside) {
    kiln_world *made = test_world(engine, KILN_TERRAIN_EMPTY);
    assert_ok(kiln_world_set_climate(made, &(kiln_climate){20, 0}));
    kiln_box outside = {{inside.min.x - 2, inside.min.y - 2, inside.min.z - 2},
                        {inside.max.x + 2, inside.max.y + 2, inside.max.z + 2}};
    assert_ok(kiln_world_fill(made, outside, fixed_like(engine, KILN_BRICK, "lagging", 1e-6F)));
    return made;
}

static int64_t heat_in(kiln_world *from, kiln_box box) {
    int64_t sum = 0;
    for (kiln_ivec3 at = box.min; at.z < box.max.z; box_advance(box, &at)) {
        int64_t temperature = (int64_t)(temperature_of(from, at.x, at.y, at.z) * DEGREE);
        sum += temperature * from->sim->heat->rules->of[cell_at(from, at.x, at.y, at.z)].capacity;
    }
    return sum;
}

TEST(few_links_are_those_of_the_table) {
    if (!has_64_lanes())
        skip();
    static uint32_t all[256 * 256];
    test_random random = {1};
    for (uint32_t i = 0; i < COUNT_OF(all); i++)
        all[i] = i;
    for (int kinds = 1; kinds <= FEW_MATERIALS + 2; kinds++) {
        few_links few = {.all = all};
        kiln_material sides[2][BRICK_CELLS];
        uint32_t links[BRICK_CELLS];
        // More materials appear as the cells go on.
        for (int i = 0; i < 2 * BRICK_CELLS; i++)
            sides[i % 2][i / 2] = (kiln_material)(27 * random_int(&random, 0, MIN(i / 80, kinds - 1)));
        bool fits = few_links_look_up(&few, sides[0], sides[1], BRICK_CELLS, links);
        assert_int_equal(fits, kinds <= FEW_MATERIALS);
        for (int i = 0; i < BRICK_CELLS && fits; i++)
            assert_int_equal(links[i], pair_index(sides[0][i], sides[1][i]));
    }
}

TEST(conduction_conserves_heat_exactly_and_never_overshoots) {
    for (uint64_t seed = 1; seed <= 3; seed++) {
        test_random random = {seed};
        kiln_engine *engine = test_engine();
        mirror scene = {.box = {{-9, -9, -9}, {9, 9, 9}}};
        kiln_world *mixed = flask(engine, scene.box);
        const kiln_material choices[] = {KILN_AIR,
                                         KILN_AIR,
                                         fixed_like(engine, KILN_METAL, "copper", 10000),
                                         fixed_like(engine, KILN_WOOD, "oak", 0.2F),
                                         fixed_like(engine, KILN_LEAVES, "foil", 300),
                                         fixed_like(engine, KILN_STONE, "rock", 2.5F)};
        for (int i = 0; i < 60; i++)
            assert_ok(kiln_world_fill(mixed, mirror_random_box(&scene, &random, 12), choices[i % 6]));
        for (int i = 0; i < 30; i++)
            assert_ok(kiln_world_set_temperature(mixed, mirror_random_box(&scene, &random, 9),
                                                 random_real(&random, -200, 240)));
        const kiln_box all = {{-11, -11, -11}, {11, 11, 11}};
        int64_t before = heat_in(mixed, all);
        uint64_t hash = hash_of(mixed);
        run_for(mixed, 2);
        assert_int_equal(heat_in(mixed, all), before);
        assert_int_not_equal(hash_of(mixed), hash);
        for (kiln_ivec3 at = all.min; at.z < all.max.z; box_advance(all, &at))
            assert_near(temperature_of(mixed, at.x, at.y, at.z), 20, 221);
        kiln_engine_destroy(engine);
    }
}

/// Two long bars that are put end to end follow the error function, with ten minutes to the second.
TEST(a_bar_follows_the_heat_equation_on_each_axis) {
    skip_if_sanitized();
    for (int axis = 0; axis < 3; axis++) {
        kiln_ivec3 along = {axis == 0, axis == 1, axis == 2};
        kiln_box bar = {{-30 * along.x, -30 * along.y, -30 * along.z},
                        {1 + 29 * along.x, 1 + 29 * along.y, 1 + 29 * along.z}};
        kiln_engine *engine = test_engine();
        kiln_world *lagged = flask(engine, bar);
        const kiln_material_desc *metal = kiln_material_get(engine, KILN_METAL);
        assert_ok(kiln_world_fill(lagged, bar, KILN_METAL));
        assert_ok(kiln_world_set_temperature(lagged, (kiln_box){.max = bar.max}, 520));
        run_for(lagged, 5);
        double reach = 2 * sqrtf(metal->conductivity / (metal->density * metal->heat_capacity) * 5 * 600);
        for (int i = -20; i < 20; i++)
            assert_near(temperature_of(lagged, i * along.x, i * along.y, i * along.z),
                        270 + 250 * erf((i + 0.5) / KILN_CELLS_PER_METRE / reach), 3);
        kiln_engine_destroy(engine);
    }
}

TEST(metal_carries_heat_faster_than_wood_and_all_of_it_fades) {
    skip_if_sanitized();
    kiln_engine *engine = test_engine();
    kiln_world *bars = test_world(engine, KILN_TERRAIN_FLAT);
    assert_ok(kiln_world_fill(bars, (kiln_box){{0, 0, 0}, {24, 2, 2}}, KILN_METAL));
    assert_ok(kiln_world_fill(bars, (kiln_box){{0, 0, 12}, {24, 2, 14}}, KILN_WOOD));
    run_to_rest(bars, 1);
    uint64_t cold = hash_of(bars);
    assert_ok(kiln_world_set_temperature(bars, (kiln_box){{0, 0, 0}, {4, 2, 14}}, 250));
    run_for(bars, 5);
    assert_true(temperature_of(bars, 8, 1, 0) > 35);
    assert_near(temperature_of(bars, 8, 1, 12), 20, 2);
    run_to_rest(bars, 120);
    assert_int_equal(hash_of(bars), cold);
    kiln_engine_destroy(engine);
}

TEST(warm_air_rises) {
    kiln_engine *engine = test_engine();
    kiln_world *open = test_world(engine, KILN_TERRAIN_EMPTY);
    assert_ok(kiln_world_set_temperature(open, (kiln_box){{-2, -2, -2}, {3, 3, 3}}, 600));
    run_for(open, 0.5);
    assert_true(temperature_of(open, 0, 8, 0) > 45);
    assert_true(temperature_of(open, 0, -8, 0) < 21 && temperature_of(open, 8, 0, 0) < 21);
    run_to_rest(open, 5);
    kiln_engine_destroy(engine);
}

TEST(a_temperature_that_is_set_brings_its_phase) {
    kiln_engine *engine = test_engine();
    kiln_world *pond = test_world(engine, KILN_TERRAIN_FLAT);
    const kiln_box box = {{-3, 0, -3}, {3, 2, 3}};
    assert_ok(kiln_world_fill(pond, box, kiln_cell_paint(KILN_ICE, 0x4080C0)));
    assert_near(temperature_of(pond, 0, 0, 0), -10, 0);
    const struct {
        double celsius;
        kiln_material material;
    } stages[] = {{30, KILN_WATER}, {-5, KILN_ICE}, {150, KILN_STEAM}, {40, KILN_WATER}};
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        assert_ok(kiln_world_set_temperature(pond, box, stages[i].celsius));
        assert_int_equal(cell_at(pond, -3, 1, 2), stages[i].material);
        assert_near(temperature_of(pond, -3, 1, 2), stages[i].celsius, 0);
    }
    assert_int_equal(kiln_world_booked(pond, KILN_WATER), 72);
    assert_int_equal(kiln_world_booked(pond, KILN_ICE), -72);
    assert_fails(kiln_world_set_temperature(pond, box, -300), KILN_ERROR_ARGUMENT, "temperature");
    assert_fails(kiln_world_set_temperature(pond, box, NAN), KILN_ERROR_ARGUMENT, "temperature");
    assert_fails(kiln_world_set_temperature(pond, (kiln_box){.max = {600, 600, 600}}, 5), KILN_ERROR_LIMIT,
                 "smaller");
    assert_fails(kiln_world_set_climate(pond, &(kiln_climate){20, -1}), KILN_ERROR_ARGUMENT, "cooling");
    kiln_engine_destroy(engine);
}

/// Calorimetry: the metal's heat first brings the ice to its melting point, and the rest melts some of it.
TEST(melting_takes_its_latent_heat) {
    skip_if_sanitized();
    kiln_engine *engine = test_engine();
    const kiln_box box = {.max = {16, 16, 16}};
    kiln_world *lagged = flask(engine, box);
    kiln_material_desc ice = material_like(engine, KILN_ICE, "held_ice");
    ice.melts.into = fixed_like(engine, KILN_WATER, "held_water", 0.6F);
    ice.fixed = true;
    assert_ok(kiln_world_fill(lagged, box, material_define(engine, &ice)));
    kiln_material steel = fixed_like(engine, KILN_METAL, "steel", 50);
    for (int y = 0; y < 16; y += 2) {
        assert_ok(kiln_world_fill(lagged, (kiln_box){{0, y, 0}, {16, y + 1, 16}}, steel));
        assert_ok(kiln_world_set_temperature(lagged, (kiln_box){{0, y, 0}, {16, y + 1, 16}}, 30));
    }
    run_for(lagged, 10);
    double spare = 7850.0 * 470 * 30 - 917.0 * 2100 * 10;
    assert_near(count_of(lagged, box, ice.melts.into) / 2048.0, spare / (917 * 334e3), 0.04);
    kiln_engine_destroy(engine);
}

TEST(ice_melts_in_the_open_and_water_freezes_in_a_frost) {
    skip_if_sanitized();
    kiln_engine *engine = test_engine();
    kiln_world *yard = test_world(engine, KILN_TERRAIN_FLAT);
    fill_vessel(yard, (kiln_box){{0, -4, 0}, {6, 1, 6}}, KILN_METAL, KILN_ICE);
    run_to_rest(yard, 400);
    assert_int_equal(count_of(yard, AROUND, KILN_WATER), 48);
    assert_ok(kiln_world_set_climate(yard, &(kiln_climate){-30, 1}));
    assert_ok(kiln_world_wake(yard, (kiln_box){{0, -4, 0}, {6, 1, 6}}));
    run_to_rest(yard, 400);
    assert_int_equal(count_of(yard, AROUND, KILN_ICE), 48);
    assert_near(temperature_of(yard, 2, -2, 2), -30, 0);
    kiln_engine_destroy(engine);
}

TEST(water_boils_on_a_hot_plate_and_steam_condenses) {
    skip_if_sanitized();
    kiln_engine *engine = test_engine();
    kiln_world *kitchen = test_world(engine, KILN_TERRAIN_FLAT);
    fill_vessel(kitchen, (kiln_box){.max = {8, 16, 8}}, KILN_METAL, KILN_AIR);
    assert_ok(kiln_world_fill(kitchen, (kiln_box){{1, 1, 1}, {7, 2, 7}}, KILN_WATER));
    assert_ok(kiln_world_set_temperature(kitchen, (kiln_box){{0, -2, 0}, {8, 1, 8}}, 1200));
    run_for(kitchen, 2);
    assert_true(count_of(kitchen, AROUND, KILN_STEAM) > 5);

    fill_vessel(kitchen, (kiln_box){{24, 0, 0}, {32, 8, 8}}, KILN_METAL, KILN_STEAM);
    run_for(kitchen, 10);
    assert_true(count_of(kitchen, (kiln_box){{24, 0, 0}, {32, 8, 8}}, KILN_WATER) > 20);
    kiln_engine_destroy(engine);
}

TEST(lava_cools_to_stone_and_at_once_in_water) {
    skip_if_sanitized();
    kiln_engine *engine = test_engine();
    kiln_world *pit = test_world(engine, KILN_TERRAIN_FLAT);
    const kiln_box dry = {{0, -3, 0}, {4, 0, 4}}, wet = {{24, -2, 0}, {28, -1, 4}};
    assert_ok(kiln_world_fill(pit, dry, KILN_LAVA));
    assert_ok(kiln_world_fill(pit, wet, KILN_LAVA));
    assert_ok(kiln_world_fill(pit, (kiln_box){{24, -1, 0}, {28, 0, 4}}, KILN_WATER));
    run_for(pit, 0.5);
    assert_true(count_of(pit, wet, KILN_STONE) > 12);
    assert_int_equal(count_of(pit, dry, KILN_LAVA), 48);
    run_for(pit, 40);
    assert_int_equal(count_of(pit, dry, KILN_STONE), 48);
    kiln_engine_destroy(engine);
}

/// Sheets of two materials meet at a face between bricks, at one inside a brick, and on each axis.
TEST(pairs_react_one_for_one_at_their_rate) {
    for (int trial = 0; trial < 6; trial++) {
        kiln_engine *engine = test_engine();
        kiln_world *bench = test_world(engine, KILN_TERRAIN_EMPTY);
        kiln_material acid = fixed_like(engine, KILN_BRICK, "acid", 1),
                      base = fixed_like(engine, KILN_BRICK, "base", 1),
                      salt = fixed_like(engine, KILN_BRICK, "salt", 1);
        assert_ok(
            kiln_reaction_define(engine, &(kiln_reaction){{base, acid}, {salt, KILN_AIR}, .rate = 0.5F}));
        int axis = trial / 2, at = trial % 2 * 3;
        for (int side = 0; side < 2; side++) {
            int low[3] = {0}, high[3] = {32, 32, 32};
            high[axis] = (low[axis] = at - side) + 1;
            assert_ok(kiln_world_fill(bench,
                                      (kiln_box){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}},
                                      side ? acid : base));
        }
        run_for(bench, 2);
        int64_t made = (int64_t)count_of(bench, AROUND, salt);
        assert_near((double)made / 1024, 1 - exp(-1), 0.06);
        assert_int_equal(count_of(bench, AROUND, acid), 1024 - made);
        assert_int_equal(count_of(bench, AROUND, base), 1024 - made);
        assert_int_equal(kiln_world_booked(bench, salt), made);
        assert_int_equal(kiln_world_booked(bench, acid), -made);
        kiln_engine_destroy(engine);
    }
}

TEST(a_reaction_waits_for_its_temperature_and_gives_its_heat) {
    kiln_engine *engine = test_engine();
    kiln_world *bench = test_world(engine, KILN_TERRAIN_FLAT);
    assert_ok(kiln_reaction_define(
        engine,
        &(kiln_reaction){{KILN_METAL, KILN_AIR}, {KILN_BRICK, KILN_AIR}, 60, .above = 100, .heat = 500}));
    assert_ok(kiln_world_set(bench, (kiln_ivec3){0}, KILN_METAL));
    run_to_rest(bench, 1);
    assert_int_equal(cell_at(bench, 0, 0, 0), KILN_METAL);
    assert_ok(kiln_world_set_temperature(bench, (kiln_box){.max = {1, 1, 1}}, 150));
    run_for(bench, 0.2);
    assert_int_equal(cell_at(bench, 0, 0, 0), KILN_BRICK);
    assert_near(temperature_of(bench, 0, 0, 0), 620, 40);
    kiln_engine_destroy(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(few_links_are_those_of_the_table),
        cmocka_unit_test(conduction_conserves_heat_exactly_and_never_overshoots),
        cmocka_unit_test(a_bar_follows_the_heat_equation_on_each_axis),
        cmocka_unit_test(metal_carries_heat_faster_than_wood_and_all_of_it_fades),
        cmocka_unit_test(warm_air_rises),
        cmocka_unit_test(a_temperature_that_is_set_brings_its_phase),
        cmocka_unit_test(melting_takes_its_latent_heat),
        cmocka_unit_test(ice_melts_in_the_open_and_water_freezes_in_a_frost),
        cmocka_unit_test(water_boils_on_a_hot_plate_and_steam_condenses),
        cmocka_unit_test(lava_cools_to_stone_and_at_once_in_water),
        cmocka_unit_test(pairs_react_one_for_one_at_their_rate),
        cmocka_unit_test(a_reaction_waits_for_its_temperature_and_gives_its_heat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
