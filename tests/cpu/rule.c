#include "support/test.h"

#include "base/maths.h"
#include "base/platform.h"
#include "kiln/automaton.h"
#include "kiln/rule_search.h"

static void assert_parses(const char *text, kiln_rule expected) {
    kiln_rule rule;
    assert_ok(kiln_rule_parse(text, &rule));
    assert_memory_equal(&rule, &expected, sizeof rule);
}

TEST(each_notation_is_read) {
    assert_parses("coral", (kiln_rule){0x1E0, 0x12C0, 4, KILN_MOORE});
    assert_parses("Crystal", (kiln_rule){0x7F, 0xA, 2, KILN_VON_NEUMANN});
    assert_parses(" 0, 25 - 26 / 4 / 255 / m ", (kiln_rule){0x6000001, 0x10, 255, KILN_MOORE});
    assert_parses("//2/N", (kiln_rule){0, 0, 2, KILN_VON_NEUMANN});
    assert_parses("3D5..7/6", (kiln_rule){0xE0, 0x40, 2, KILN_MOORE});
    assert_parses("3d0..6/1,3f", (kiln_rule){0x7F, 0xA, 2, KILN_VON_NEUMANN});
}

TEST(a_wrong_rule_is_refused_with_its_cause) {
    const char *cases[][2] = {{"corral", "choose from 445, amoeba"},
                              {"", "no rule called"},
                              {"4/4", "ends before \"/\" and the number of states"},
                              {"4/4/5", "ends before \"/\" and the neighbourhood"},
                              {"4/4/5/X", "M or VN, at \"X\""},
                              {"4/4/5/M/", "expected the end"},
                              {"4/4/1/M", "states is 1"},
                              {"4/4/0/M", "states is 0"},
                              {"4/4/256/M", "states is 256"},
                              {"27/4/5/M", "survive has the count 27"},
                              {"4/99999999999999999999/5/M", "birth has the count"},
                              {"4/7/5/VN", "only 6 neighbours"},
                              {"7-5/4/5/M", "runs backwards"},
                              {"4,/4/5/M", "expected a count"},
                              {"4-/4/5/M", "the end of a range"},
                              {"-4/4/5/M", "at \"-4"},
                              {"3D4/4H", "Golly's neighbourhoods"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fails(kiln_rule_parse(cases[i][0], &(kiln_rule){0}), KILN_ERROR_ARGUMENT, cases[i][1]);
}

TEST(rules_survive_being_written_out) {
    char text[KILN_RULE_TEXT_SIZE];
    kiln_rule rule;
    for (int i = 0; kiln_rule_roster(i); i++) {
        assert_ok(kiln_rule_parse(kiln_rule_roster(i)->name, &rule));
        kiln_rule_format(&rule, text);
        assert_string_equal(text, kiln_rule_roster(i)->text);
    }
    test_random random = {1};
    for (uint32_t i = 0; i < 4000; i++) {
        // The first has the longest text that there is.
        rule = (kiln_rule){i ? random_bits(&random) >> 5 : 0x6DB6DB6, 0x6DB6DB6, 255, KILN_MOORE};
        if (i % 2)
            rule = kiln_rule_random_trial(3, i).rule;
        kiln_rule_format(&rule, text);
        assert_parses(text, rule);
    }
}

TEST(damaged_text_is_refused_or_gives_a_valid_rule) {
    test_random random = {2};
    const char letters[] = "0123456789/,-. MVNFD3\xFF";
    for (int i = 0; i < 20000; i++) {
        char text[] = "9-26/5-7,12,13,15/5/M";
        for (int k = random_int(&random, 1, 3); k > 0; k--)
            text[random_int(&random, 0, sizeof text - 2)] =
                letters[random_int(&random, 0, sizeof letters - 1)];
        kiln_rule rule;
        if (kiln_rule_parse(text, &rule) == KILN_OK)
            assert_ok(kiln_rule_check(&rule));
    }
}

#define assert_refused(text, ...) \
    assert_fails(kiln_automaton_check(&(kiln_automaton_desc){__VA_ARGS__}), KILN_ERROR_ARGUMENT, text)

TEST(a_desc_is_checked_with_no_gpu) {
    assert_ok(kiln_automaton_check(&(kiln_automaton_desc){0}));
    assert_ok(kiln_automaton_check(&(kiln_automaton_desc){.grid = 1024, .rules = {{.rule.birth = 1}}}));
    assert_refused("grid is 15; use 16 to 1024", .grid = 15);
    assert_refused("grid is 1025", .grid = 1025);
    assert_refused("\"4/4\"", .rules = {{.text = "coral"}, {.text = "4/4"}});
    assert_refused("birth has the count 31", .rules = {{.rule.birth = 1U << 31}});
    assert_refused("seed_radius", .has_seed_radius = true, .seed_radius = NAN);
    assert_refused("seed_fill is 1.5", .has_seed_fill = true, .seed_fill = 1.5);
    assert_refused("shells is 17", .shells = 17);
    assert_refused("present", .present = 2);
    assert_refused("tier", .tier = KILN_TIERS);
    assert_refused("march_scale", .march_scale = 2);
    assert_refused("march_cap", .march_cap = -1);
    assert_refused("spectrum, ember, ice, mono, aurora", .palette_b.name = "mud");
    assert_refused("not both", .palette = {.name = "ice", .stop_count = 1});
    assert_refused("stop 2 is at 0.2", .palette = {.stops = {{0.5, 0}, {0.2, 0}}, .stop_count = 2});
    assert_refused("33 stops", .palette.stop_count = 33);
}

static void write_row(const kiln_parameter_info *info, char *row, size_t size) {
    static const char *const scopes[] = {"", "solid", "orbit", "post", "inert"};
    // The table's wide clamps only keep arithmetic finite.
    char clamp[64] = "";
    if (info->min > -100)
        snprintf(clamp, sizeof clamp, info->max < 1000 ? "%g to %g" : "from %g", info->min, info->max);
    snprintf(row, size, "| `%s` | %g | %g to %g | %s | %s | %s |\n", info->name, info->initial, info->low,
             info->high, clamp, scopes[info->scope], info->summary);
}

TEST(the_manual_lists_the_parameters_as_the_table_has_them) {
    char table[16384] = "--- |\n", *page;
    for (kiln_parameter i = 0, found; i < KILN_PARAMETERS; i++) {
        const kiln_parameter_info *info = kiln_parameter_describe(i);
        assert_ok(kiln_parameter_find(info->name, &found));
        assert_int_equal(found, i);
        assert_true(info->min <= info->low && info->low <= info->initial && info->initial <= info->high &&
                    info->high <= info->max);
        write_row(info, table + strlen(table), sizeof table - strlen(table) - 1);
    }
    table[strlen(table)] = '\n';
    assert_ok(file_read(KILN_SOURCE "/docs/automaton.md", 1 << 20, (uint8_t **)&page, &(size_t){0}));
    if (!strstr(page, table)) {
        fputs(table, stderr);
        fail_msg("docs/automaton.md should hold the rows above");
    }
    free(page);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_notation_is_read),
        cmocka_unit_test(a_wrong_rule_is_refused_with_its_cause),
        cmocka_unit_test(rules_survive_being_written_out),
        cmocka_unit_test(damaged_text_is_refused_or_gives_a_valid_rule),
        cmocka_unit_test(a_desc_is_checked_with_no_gpu),
        cmocka_unit_test(the_manual_lists_the_parameters_as_the_table_has_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
