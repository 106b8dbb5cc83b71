#include "support/program.h"

#include <cJSON.h>
#include <stdlib.h>

static double number_in(const cJSON *object, const char *name) {
    const cJSON *found = cJSON_GetObjectItemCaseSensitive(object, name);
    assert_true(cJSON_IsNumber(found));
    return found->valuedouble;
}

TEST(results_come_as_json_and_a_bare_heightfield_is_small) {
    cJSON *report = cJSON_Parse(assert_runs("kiln bench world.memory --json")->out);
    assert_true(strlen(cJSON_GetStringValue(cJSON_GetObjectItem(report, "device"))) > 0);
    const cJSON *results = cJSON_GetObjectItem(report, "results"), *memory = cJSON_GetArrayItem(results, 0);
    assert_int_equal(cJSON_GetArraySize(results), 1);
    assert_string_equal(cJSON_GetStringValue(cJSON_GetObjectItem(memory, "name")), "world.memory");
    assert_string_equal(cJSON_GetStringValue(cJSON_GetObjectItem(memory, "unit")), "MB");
    assert_true(number_in(memory, "value") >= number_in(memory, "inUse") && number_in(memory, "value") < 30);
    cJSON_Delete(report);
}

TEST(the_survey_comes_as_a_table) {
    const char *table = assert_runs("kiln bench survey.entity.move survey.start.script --markdown")->out;
    assert_non_null(
        strstr(table, "| Benchmark | Case | Result | tiny | usual | large | growth | peakMB |\n| --- |"));
    assert_non_null(strstr(table, "\n| `survey.entity.move` | 1000 entities; its sines | "));
}

TEST(a_table_shows_in_bold_what_is_far_over_its_floor) {
    const char *row = assert_runs("kiln bench survey.world.patch survey.entity.move --markdown")->out;
    for (int i = 0; i < 2; i++) {
        row = strstr(row, " ms | ");
        assert_non_null(row);
        row += strlen(" ms | ");
        size_t stars = strspn(row, "*");
        char *end;
        double ratio = strtod(row + stars, &end);
        assert_true(stars == 2 ? ratio >= 3 : ratio <= 3);
        assert_memory_equal(end, "×", strlen("×"));
    }
}

TEST(a_wrong_name_or_scene_is_refused) {
    assert_exits(2, "no benchmark called \"trac\"", "kiln bench trac");
    assert_exits(2, "not both", "kiln bench edit.sphere --json --markdown");
    const outcome *run =
        assert_exits(1, "missing.vox", "kiln bench survey.entity.move trace --scene missing.vox");
    assert_string_equal(run->out, "");
}

TEST(benchmarks_that_get_no_gpu_leave_the_others_their_figures) {
    const outcome *run = assert_exits(
        1, "no GPU is called", "kiln bench --device absent --json world.memory volume.open edit.sphere");
    assert_non_null(strstr(run->out, "\"edit.sphere\""));
}

TEST(the_survey_names_the_rows_that_it_lacks_and_goes_on) {
    const outcome *run = assert_exits(1, "survey.gpu.floats: no GPU is called",
                                      "kiln bench --device absent survey.gpu.floats survey.window");
    assert_non_null(strstr(run->err, "survey.window.frame is left out"));
    assert_non_null(strstr(run->out, "survey.window.text"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_come_as_json_and_a_bare_heightfield_is_small),
        cmocka_unit_test(the_survey_comes_as_a_table),
        cmocka_unit_test(a_table_shows_in_bold_what_is_far_over_its_floor),
        cmocka_unit_test(a_wrong_name_or_scene_is_refused),
        cmocka_unit_test(benchmarks_that_get_no_gpu_leave_the_others_their_figures),
        cmocka_unit_test(the_survey_names_the_rows_that_it_lacks_and_goes_on),
    };
    return cmocka_run_group_tests(tests, enter_home, NULL);
}
