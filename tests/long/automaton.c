#include "support/automaton_oracle.h"

#include "kiln/render.h"
#include "scene/automaton.h"

/// With a reseed, and a run that is long enough to leave ages out.
static void check_long_life(void **state, int grid, bool wrap, const char *text, const step_shape *shape) {
    const kiln_automaton_desc desc = {.grid = grid,
                                      .rules = {{.text = text}},
                                      .salt = 11,
                                      .wrap = wrap,
                                      .has_seed_radius = true,
                                      .has_seed_fill = true,
                                      .seed_radius = 1.3,
                                      .seed_fill = 0.2};
    kiln_rule rule;
    assert_ok(kiln_rule_parse(text, &rule));
    kiln_automaton *life = new_automaton(state, desc);
    if (shape)
        life->cells.fused = *shape;
    oracle plain = oracle_seed(&desc);
    assert_ok(kiln_automaton_step(life, 6));
    oracle_step(&plain, rule, 6);
    assert_matches(life, &plain);
    set_parameters(life, "reseed=1 reseed_radius=0.75");
    oracle_reseed(&plain, 0.75F);
    int generations = shape ? 131 : 9;
    assert_ok(kiln_automaton_step(life, generations));
    oracle_step(&plain, rule, generations);
    assert_matches(life, &plain);
    kiln_automaton_destroy(life);
    free(plain.cells);
}

TEST(every_fused_kernel_matches_the_oracle) {
    check_long_life(state, 70, true, "pyroclastic", &(step_shape){STEP_FOUR, 24, 12});
    check_long_life(state, 41, false, "0,2,3/1,3/3/VN", &(step_shape){STEP_FOUR, 12, 12});
    check_long_life(state, 50, false, "3-9/0,5,6/255/M", &(step_shape){STEP_TWO, 32, 12});
}

TEST(large_awkward_grids_match_the_oracle) {
    check_long_life(state, 261, true, "pyroclastic", NULL);
}

TEST(the_largest_grid_is_drawn_to_its_far_corner) {
    const int last = KILN_MAX_GRID - 1;
    kiln_automaton *life =
        new_automaton(state, (kiln_automaton_desc){.grid = KILN_MAX_GRID,
                                                   .rules = {{.text = "0-26//2/M"}},
                                                   .has_seed_radius = true,
                                                   .palette = {.stops = {{0, 0xFFFFFF}}, .stop_count = 1}});
    static kiln_automaton_cell column[KILN_MAX_GRID];
    for (int z = 0; z < KILN_MAX_GRID; z += 2)
        column[z].state = 1;
    assert_ok(kiln_automaton_write(life, (kiln_box){{last, last, 0}, {last + 1, last + 1, last + 1}}, column,
                                   KILN_MAX_GRID));
    assert_ok(kiln_automaton_step(life, 1));
    kiln_entity carrier;
    assert_ok(kiln_entity_spawn(*state, NULL, &carrier));
    assert_ok(kiln_entity_set_automaton(*state, carrier, life));
    const double corner = 0.5 - 0.5 / KILN_MAX_GRID;
    assert_ok(kiln_camera_set(*state, &(kiln_camera){.position = {corner, corner, 2}, .fov = 1}));
    kiln_image *image;
    assert_ok(kiln_render(*state, &(kiln_render_desc){.width = 1, .height = 1}, &image));
    // Half the column is live, which is a length of 1.
    assert_near(image->linear[3], 1 - exp(-1), 0.001);
    assert_near(image->linear[0], 2 * (1 - exp(-1)), 0.004);
    kiln_image_destroy(image);
    kiln_automaton_destroy(life);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_fused_kernel_matches_the_oracle),
        cmocka_unit_test(large_awkward_grids_match_the_oracle),
        cmocka_unit_test(the_largest_grid_is_drawn_to_its_far_corner),
    };
    return cmocka_run_group_tests(tests, open_automaton_engine, close_automaton_engine);
}
