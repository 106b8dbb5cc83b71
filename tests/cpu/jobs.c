#include "support/test.h"

#include "base/jobs.h"
#include "base/platform.h"
#include "base/status.h"

#include <stdatomic.h>

static kiln_status count_visit(void *context, size_t index) {
    ((atomic_int *)context)[index]++;
    return index == 777 ? FAIL(KILN_ERROR_IO, "item %zu", index) : KILN_OK;
}

TEST(a_loop_visits_each_item_once_and_reports_a_failure) {
    for (int threads = 1; threads <= 7; threads += 3) {
        jobs *pool;
        assert_ok(jobs_create(threads, &pool));
        for (size_t count = 0; count < 700; count += 1 + count / 4) {
            atomic_int visits[1000] = {0};
            assert_ok(jobs_for_each(pool, count, count_visit, visits));
            for (size_t i = 0; i < 1000; i++)
                assert_int_equal(visits[i], i < count);
        }
        assert_fails(jobs_for_each(pool, 1000, count_visit, (atomic_int[1000]){0}), KILN_ERROR_IO,
                     "item 777");
        jobs_destroy(pool);
    }
}

typedef struct turn {
    job work;
    atomic_int place;
} turn;

static atomic_int places_taken;
static atomic_bool held;

static void take_place(job *work) {
    ((turn *)work)->place = ++places_taken;
    while (held)
        platform_sleep(0.001);
}

TEST(jobs_run_by_priority_and_can_be_taken_back) {
    jobs *pool;
    assert_ok(jobs_create(1, &pool));
    static const int priorities[] = {9, 5, 2, 5, 0};
    turn turns[5] = {0};
    held = true;
    for (int i = 0; i < 5; i++) {
        turns[i].work.run = take_place;
        jobs_submit(pool, &turns[i].work, priorities[i]);
        while (turns[0].place == 0)
            platform_sleep(0.001);
    }
    assert_false(jobs_cancel(pool, &turns[0].work));
    assert_true(jobs_cancel(pool, &turns[4].work));
    held = false;
    while (turns[3].place == 0)
        platform_sleep(0.001);
    jobs_destroy(pool);
    assert_true(turns[2].place == 2 && turns[1].place == 3 && turns[3].place == 4 && turns[4].place == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loop_visits_each_item_once_and_reports_a_failure),
        cmocka_unit_test(jobs_run_by_priority_and_can_be_taken_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
