#include "support/automaton_oracle.h"

#include "kiln/rule_search.h"
#include "scene/automaton.h"
#include "scene/stage.h"

static uint64_t population(kiln_automaton *automaton) {
    uint64_t live;
    assert_ok(kiln_automaton_population(automaton, &live));
    return live;
}

static kiln_rule rule_from(const char *text) {
    kiln_rule rule;
    assert_ok(kiln_rule_parse(text, &rule));
    return rule;
}

static kiln_automaton_desc seeded(int grid, const char *rule, double radius, double fill) {
    return (kiln_automaton_desc){.grid = grid,
                                 .rules = {{.text = rule}},
                                 .salt = 7,
                                 .has_seed_radius = true,
                                 .has_seed_fill = true,
                                 .seed_radius = radius,
                                 .seed_fill = fill};
}

static void finish(kiln_automaton *automaton, oracle plain) {
    assert_matches(automaton, &plain);
    kiln_automaton_destroy(automaton);
    free(plain.cells);
}

TEST(the_roster_gives_the_published_counts) {
    const struct {
        const char *name;
        uint64_t live[3];
    } published[] = {{"445", {151, 5, 5}},
                     {"amoeba", {16338, 25889, 25889}},
                     {"builder", {1096, 217, 48}},
                     {"clouds", {10395, 8802, 8802}},
                     {"coral", {1096, 8994, 9162}},
                     {"crystal", {40, 25664, 25664}},
                     {"pyroclastic", {658, 1781, 2769}},
                     {"slow_decay", {8653, 9436, 9436}}};
    for (size_t i = 0; i < COUNT_OF(published); i++) {
        kiln_automaton *life = new_automaton(
            state, (kiln_automaton_desc){.grid = 32, .rules = {{.text = published[i].name}}, .salt = 7});
        for (int hundreds = 0, k = 0; hundreds <= 4; hundreds++) {
            if (hundreds <= 1 || hundreds == 4)
                assert_int_equal(population(life), published[i].live[k++]);
            assert_ok(kiln_automaton_step(life, hundreds < 4 ? 100 : 0));
        }
        assert_int_equal(kiln_automaton_describe(life).generation, 400);
        kiln_automaton_destroy(life);
    }
}

static kiln_rule random_rule(test_random *random, int states, kiln_neighbourhood neighbourhood) {
    uint32_t counts = neighbourhood == KILN_MOORE ? (1U << 27) - 1 : (1U << 7) - 1;
    return (kiln_rule){random_bits(random) & counts, (random_bits(random) & counts) | 2, states,
                       neighbourhood};
}

/// Switches between two random rules, with reseeds of any size.
static void check_random_life(void **state, uint64_t seed, int grid, bool wrap, int states,
                              step_shape shape) {
    test_random random = {seed};
    kiln_automaton_desc desc =
        seeded(grid, NULL, random_real(&random, 0.8, 2), random_real(&random, 0.1, 0.9));
    desc.wrap = wrap;
    desc.salt = random_bits(&random);
    desc.rules[0].rule = random_rule(&random, states, KILN_MOORE);
    desc.rules[1].rule = random_rule(&random, random_int(&random, 2, 6), KILN_VON_NEUMANN);
    kiln_automaton *life = new_automaton(state, desc);
    if (shape.threads)
        life->cells.fused = shape;
    oracle plain = oracle_seed(&desc);
    for (int round = 0; round < 5; round++) {
        assert_matches(life, &plain);
        float radius = (float)random_real(&random, 0, 1.3);
        int rule = round % 3 == 2, generations = random_int(&random, 4, 7);
        assert_ok(kiln_automaton_set(life, KILN_PARAMETER_RULE, rule));
        assert_ok(kiln_automaton_set(life, KILN_PARAMETER_RESEED_RADIUS, radius));
        assert_ok(kiln_automaton_set(life, KILN_PARAMETER_RESEED, round % 2));
        assert_ok(kiln_automaton_advance(life, generations / 8.0));
        if (round % 2)
            oracle_reseed(&plain, radius);
        oracle_step(&plain, desc.rules[rule].rule, generations);
    }
    finish(life, plain);
}

TEST(random_rules_match_the_oracle_on_awkward_grids) {
    check_random_life(state, 1, 17, true, 3, (step_shape){0});
    check_random_life(state, 2, 33, true, 65, (step_shape){0});
    check_random_life(state, 3, 45, false, 10, (step_shape){0});
    check_random_life(state, 4, 64, true, 2, (step_shape){0});
}

TEST(fused_generations_match_the_oracle) {
    check_random_life(state, 5, 37, true, 7, (step_shape){STEP_TWO, 16, 12});
    // Three bands just fit, with the rows that the first and the last keep by the faces.
    check_random_life(state, 6, 40, false, 7, (step_shape){STEP_TWO, 16, 12});
}

TEST(birth_on_nothing_and_255_states_match_the_oracle) {
    kiln_automaton_desc desc = seeded(19, "1,5-9,26/0,3,4/255/M", 0.7, 0.3);
    kiln_automaton *life = new_automaton(state, desc);
    oracle plain = oracle_seed(&desc);
    const int runs[] = {1, 70, 120, 63, 1, 1, 1, 300};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        assert_matches(life, &plain);
        assert_ok(kiln_automaton_step(life, runs[i]));
        oracle_step(&plain, rule_from(desc.rules[0].text), runs[i]);
    }
    finish(life, plain);
}

TEST(a_long_run_has_exact_ages_and_clears_leftover_states) {
    kiln_automaton_desc desc = seeded(21, "4-7/6-8/40/M", 0.9, 0.3);
    desc.rules[1].text = "coral";
    desc.rules[2].text = "4-9/5,6/2/M";
    kiln_automaton *life = new_automaton(state, desc);
    oracle plain = oracle_seed(&desc);
    for (int rule = 0; rule < 3; rule++) {
        int generations = rule == 0 ? 9 : 131;
        assert_ok(kiln_automaton_set(life, KILN_PARAMETER_RULE, rule));
        assert_ok(kiln_automaton_step(life, generations));
        oracle_step(&plain, rule_from(desc.rules[rule].text), generations);
        assert_matches(life, &plain);
        assert_true(population(life) > 100);
    }
    finish(life, plain);
}

TEST(the_state_is_the_same_at_any_frame_rate) {
    kiln_automaton_desc desc = seeded(32, "pyroclastic", 0.5, 0.3);
    oracle plain = oracle_seed(&desc);
    oracle_step(&plain, rule_from("pyroclastic"), 26);
    kiln_automaton *life = new_automaton(state, desc);
    set_parameters(life, "step_rate=13");
    const int rates[] = {30, 60, 144, 1};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        assert_ok(kiln_automaton_reset(life));
        for (int frame = 0; frame < 2 * rates[i]; frame++)
            assert_ok(kiln_automaton_advance(life, 1.0 / rates[i]));
        assert_int_equal(kiln_automaton_describe(life).generation, 26);
        assert_matches(life, &plain);
    }
    finish(life, plain);
}

TEST(reseed_fires_only_as_it_rises) {
    kiln_automaton_desc desc = seeded(32, "coral", 0, 0.5);
    kiln_automaton *life = new_automaton(state, desc);
    oracle plain = oracle_seed(&desc);
    const double levels[] = {0.49, 0.5, 1, 0.6, NAN, 7, 0.4, 0.4, INFINITY};
    const bool fires[] = {false, true, false, false, false, true, false, false, true};
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        assert_ok(kiln_automaton_set(life, KILN_PARAMETER_RESEED, levels[i]));
        assert_ok(kiln_automaton_advance(life, 0));
        if (fires[i])
            oracle_reseed(&plain, 0.25F);
        assert_matches(life, &plain);
    }
    finish(life, plain);
}

TEST(the_recent_population_is_three_frames_old) {
    kiln_automaton *life = new_automaton(state, seeded(32, "coral", 0.5, 0.5));
    uint64_t live[12] = {1096, 1096, 1096};
    for (int frame = 0; frame < 9; frame++) {
        assert_ok(kiln_automaton_advance(life, 0.125));
        live[frame + 3] = population(life);
        assert_int_not_equal(live[frame + 3], live[frame + 2]);
    }
    // With no exact counts between them, the frames are not sent one by one.
    assert_ok(kiln_automaton_reset(life));
    for (int frame = 0; frame < 12; frame++) {
        double fraction;
        assert_ok(kiln_automaton_recent_population(life, &fraction));
        assert_near(fraction * 32768, (double)live[frame], 0);
        assert_ok(kiln_automaton_advance(life, 0.125));
    }
    kiln_automaton_destroy(life);
}

TEST(boxes_of_cells_are_written_and_read) {
    kiln_automaton_desc desc = seeded(45, "4-7/6-8/200/M", 2, 0.3);
    kiln_automaton *life = new_automaton(state, desc);
    oracle plain = oracle_seed(&desc);
    test_random random = {9};
    const kiln_box box = {{29, 3, 40}, {36, 8, 45}};
    kiln_automaton_cell cells[7 * 5 * 5], back[COUNT_OF(cells)];
    for (int i = 0; i < (int)COUNT_OF(cells); i++) {
        cells[i] = i % 2 ? (kiln_automaton_cell){1, random_int(&random, 0, KILN_MAX_AGE)}
                         : (kiln_automaton_cell){random_int(&random, 0, 199), 0};
        plain.cells[((40 + i / 35) * 45 + 3 + i / 7 % 5) * 45 + 29 + i % 7] = cells[i];
    }
    assert_ok(kiln_automaton_write(life, box, cells, COUNT_OF(cells)));
    assert_ok(kiln_automaton_read(life, box, back, COUNT_OF(back)));
    assert_memory_equal(cells, back, sizeof cells);

    assert_fails(kiln_automaton_read(life, box, back, 174), KILN_ERROR_ARGUMENT, "175 cells");
    assert_fails(kiln_automaton_read(life, (kiln_box){{0, 0, 0}, {1, 1, 46}}, back, 175), KILN_ERROR_ARGUMENT,
                 "not within");
    cells[174].state = 200;
    assert_fails(kiln_automaton_write(life, box, cells, 175), KILN_ERROR_ARGUMENT, "states 0 to 199");
    cells[174] = (kiln_automaton_cell){1, 49};
    assert_fails(kiln_automaton_write(life, box, cells, 175), KILN_ERROR_ARGUMENT, "age is 49");
    assert_ok(kiln_automaton_step(life, 2));
    oracle_step(&plain, rule_from(desc.rules[0].text), 2);
    finish(life, plain);
}

TEST(parameters_are_clamped_and_bad_calls_refused) {
    kiln_automaton *life = new_automaton(
        state, (kiln_automaton_desc){.grid = 32, .rules = {{.text = "coral"}, {.text = "445"}}});
    set_parameters(life, "rule=5 step_rate=1e9 trail=-1 pitch=2 density=20 hue=nan");
    assert_near(kiln_automaton_get(life, KILN_PARAMETER_RULE), 1, 0);
    assert_near(kiln_automaton_get(life, KILN_PARAMETER_STEP_RATE), 120, 0);
    assert_near(kiln_automaton_get(life, KILN_PARAMETER_TRAIL), 0, 0);
    assert_near(kiln_automaton_get(life, KILN_PARAMETER_PITCH), 1.55, 0);
    assert_near(kiln_automaton_get(life, KILN_PARAMETER_DENSITY), 20, 0);
    assert_near(kiln_automaton_get(life, KILN_PARAMETER_HUE), 0, 0);
    assert_fails(kiln_automaton_set_named(life, "hew", 1), KILN_ERROR_ARGUMENT, "\"hew\"");
    assert_fails(kiln_automaton_step(life, -1), KILN_ERROR_ARGUMENT, "generations is -1");
    assert_fails(kiln_automaton_advance(life, NAN), KILN_ERROR_ARGUMENT, "finite");
    assert_fails(kiln_automaton_advance(life, 1e9), KILN_ERROR_LIMIT, "owes");
    assert_fails(kiln_automaton_show(life, 2), KILN_ERROR_ARGUMENT, "opacity");
    assert_int_equal(kiln_automaton_describe(life).generation, 0);
    kiln_automaton_destroy(life);
}

TEST(a_tier_limits_only_a_window_and_says_so) {
    kiln_automaton_desc desc = {.grid = 65, .tier = KILN_TIER_FLOOR};
    kiln_automaton *filmed = new_automaton(state, desc);
    stage *shown = ((kiln_engine *)*state)->stage;
    shown->displays++;
    assert_ok(kiln_automaton_advance(filmed, 2));
    assert_string_equal(take_warning(), "");
    kiln_automaton_info info = kiln_automaton_describe(filmed);
    assert_true(info.grid == 65 && info.generation == 16 && info.dropped_generations == 0);

    kiln_automaton *live = new_automaton(state, desc);
    assert_non_null(strstr(take_warning(), "grid of 65 is past the cap of the \"floor\" tier"));
    assert_ok(kiln_automaton_advance(live, 2.5));
    assert_non_null(strstr(take_warning(), "dropped"));
    info = kiln_automaton_describe(live);
    assert_true(info.grid == 64 && info.requested_grid == 65 && info.generation == 8 &&
                info.dropped_generations == 12);
    kiln_automaton *fitted = new_automaton(state, (kiln_automaton_desc){.grid = 16, .tier = KILN_TIER_AUTO});
    assert_int_equal(kiln_automaton_describe(fitted).tier == KILN_TIER_FLOOR,
                     gpu_describe(shown->device)->software);
    shown->displays--;
    kiln_automaton_destroy(fitted);
    kiln_automaton_destroy(filmed);
    kiln_automaton_destroy(live);
}

TEST(a_grid_too_large_for_memory_leaves_nothing_behind) {
    kiln_engine *engine;
    assert_ok(kiln_engine_create(&(kiln_engine_desc){.gpu_memory_limit = 150 << 20}, &engine));
    kiln_automaton *life;
    assert_ok(kiln_engine_device(engine, &(kiln_device_info){0}));
    uint64_t bytes = kiln_engine_stats(engine).gpu_bytes;
    assert_fails(kiln_automaton_create(engine, &(kiln_automaton_desc){.grid = 512}, &life), KILN_ERROR_MEMORY,
                 "an automaton");
    assert_null(life);
    assert_int_equal(kiln_engine_stats(engine).gpu_bytes, bytes);
    kiln_engine_destroy(engine);
}

TEST(trials_follow_the_oracle_and_meet_their_fates) {
    const char *rules[KILN_FATES] = {[KILN_FATE_DIES] = "20/20/3/M",
                                     [KILN_FATE_FREEZES] = "crystal",
                                     [KILN_FATE_NOISE] = "2-4/4-6/2/M",
                                     [KILN_FATE_THRIVES] = "8-14/6-11/9/M"};
    kiln_rule_trial trials[KILN_FATES];
    kiln_rule_verdict verdicts[KILN_FATES];
    for (int i = 0; i < KILN_FATES; i++)
        trials[i] = (kiln_rule_trial){rule_from(rules[i]), 7, 0.8, 0.3};
    assert_ok(kiln_rule_try(*state, trials, KILN_FATES, verdicts));
    for (int i = 0; i < KILN_FATES; i++) {
        kiln_automaton_desc desc = seeded(KILN_TRIAL_GRID, NULL, 0.8, 0.3);
        desc.wrap = true;
        oracle plain = oracle_seed(&desc);
        oracle_step(&plain, trials[i].rule, KILN_TRIAL_GENERATIONS);
        int live = 0;
        for (int k = 0; k < 32768; k++)
            live += plain.cells[k].state == 1;
        free(plain.cells);
        assert_near(verdicts[i].live * 32768, live, 0);
        assert_int_equal(verdicts[i].fate, i);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_roster_gives_the_published_counts),
        cmocka_unit_test(random_rules_match_the_oracle_on_awkward_grids),
        cmocka_unit_test(fused_generations_match_the_oracle),
        cmocka_unit_test(birth_on_nothing_and_255_states_match_the_oracle),
        cmocka_unit_test(a_long_run_has_exact_ages_and_clears_leftover_states),
        cmocka_unit_test(the_state_is_the_same_at_any_frame_rate),
        cmocka_unit_test(reseed_fires_only_as_it_rises),
        cmocka_unit_test(the_recent_population_is_three_frames_old),
        cmocka_unit_test(boxes_of_cells_are_written_and_read),
        cmocka_unit_test(parameters_are_clamped_and_bad_calls_refused),
        cmocka_unit_test(a_tier_limits_only_a_window_and_says_so),
        cmocka_unit_test(a_grid_too_large_for_memory_leaves_nothing_behind),
        cmocka_unit_test(trials_follow_the_oracle_and_meet_their_fates),
    };
    return cmocka_run_group_tests(tests, open_automaton_engine, close_automaton_engine);
}
