#include "support/program.h"

TEST(the_roster_is_listed_and_wrong_usage_refused) {
    assert_non_null(strstr(assert_runs("kiln rules")->out, "5-8/6,7,9,12/4/M"));
    assert_exits(2, "add --search", "kiln rules --count 5");
    assert_exits(2, "--keep cannot be '0'", "kiln rules --search --keep 0");
    write_text("taken", "");
    assert_exits(1, "cannot make this folder", "kiln rules --search -o taken");
}

TEST(a_search_writes_a_sheet_and_presets_that_play) {
    assert_exits(0, "of 40 rules", "kiln rules --search --count 40 --keep 1 --seed 1 -o 'new rules'");
    bitmap sheet = read_png("new rules/sheet-1.png");
    int lit = 0, white = 0;
    for (int i = 0; i < sheet.width * sheet.height; i++) {
        const uint8_t *pixel = sheet.pixels + 4 * i;
        lit += pixel[0] + pixel[1] + pixel[2] > 60;
        white += i < 20 * sheet.width && pixel[0] > 200 && pixel[2] > 200;
    }
    assert_true(lit > 5000 && white > 50);
    free(sheet.pixels);
    assert_null(strstr(assert_runs("kiln info 'new rules'/rule-1-*.toml")->err, "warning"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_roster_is_listed_and_wrong_usage_refused),
        cmocka_unit_test(a_search_writes_a_sheet_and_presets_that_play),
    };
    return cmocka_run_group_tests(tests, enter_home, NULL);
}
