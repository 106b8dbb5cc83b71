#include "support/test.h"

#include "clipmap/ranges.h"

enum {
    SPAN = 4096,
    LIVE = 64
};

TEST(ranges_match_a_plain_map_of_the_span) {
    static bool used[SPAN];
    ranges all = {0};
    range live[LIVE] = {0};
    test_random random = {1};
    for (int step = 0; step < 20000; step++) {
        range *each = &live[random_int(&random, 0, LIVE - 1)];
        if (each->size > 0) {
            ranges_give_back(&all, *each);
            memset(used + each->start, 0, each->size);
            each->size = 0;
            continue;
        }
        uint32_t size = (uint32_t)random_int(&random, 1, 30), end = 0;
        for (uint32_t run = 0; run < size; end++)
            run = used[end] ? 0 : run + 1;
        assert_ok(ranges_take(&all, size, each));
        assert_int_equal(each->start, end - size);
        memset(used + each->start, 1, size);
    }
    for (int i = 0; i < LIVE; i++)
        if (live[i].size > 0)
            ranges_give_back(&all, live[i]);
    assert_true(all.end == 0 && all.taken == 0 && all.gaps.count == 0);
    assert_fails(ranges_take(&all, UINT32_MAX, live), KILN_ERROR_MEMORY, "out of GPU memory");
    ranges_destroy(&all);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(ranges_match_a_plain_map_of_the_span)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
