#include "support/test.h"

#include "window/resolution.h"

#include <math.h>

/// A device whose frames cost a fixed time and a time for each pixel, give or take some noise.
typedef struct machine {
    pixel_size window;
    double fixed, per_megapixel, noise, budget;
    /// Sizes at least this tall cost three times what their pixels suggest, as when a cache overflows.
    int cliff_height;
} machine;

static double cost_of(const machine *device, pixel_size size) {
    double cost = device->fixed + device->per_megapixel * size.width * size.height / 1e6;
    return device->cliff_height && size.height >= device->cliff_height ? 3 * cost : cost;
}

/// Returns how often the size changed. Costs are reported two frames late, as a GPU's are.
static int run(resolution *control, const machine *device, int frames) {
    test_random random = {7};
    pixel_size history[3];
    history[0] = history[1] = history[2] = resolution_size(control, device->window);
    int changes = 0;
    for (int i = 0; i < frames; i++) {
        double cost = cost_of(device, history[2]) * (1 + random_real(&random, -device->noise, device->noise));
        resolution_observe(control, device->window, i % 97 == 0 ? 0.5 : cost, device->budget);
        history[2] = history[1];
        history[1] = history[0];
        history[0] = resolution_size(control, device->window);
        changes += history[0].height != history[1].height;
    }
    return changes;
}

TEST(a_fast_gpu_keeps_the_full_size_through_hitches) {
    machine device = {{3840, 2160}, 0.0002, 0.001, 0.1, 0.014, 0};
    resolution control = resolution_start(false);
    assert_int_equal(run(&control, &device, 5000), 0);
    assert_int_equal(resolution_size(&control, device.window).width, 3840);
}

TEST(any_machine_settles_near_the_largest_size_that_fits) {
    test_random random = {3};
    for (int trial = 0; trial < 300; trial++) {
        double budget = trial % 2 ? 1.0 / 15 : 0.014;
        machine device = {{random_int(&random, 400, 3840), random_int(&random, 300, 2160)},
                          budget * random_real(&random, 0, 0.4),
                          budget * exp(random_real(&random, -2, 3)),
                          0.08,
                          budget,
                          0};
        resolution control = resolution_start(trial % 2);
        run(&control, &device, 2000);
        assert_in_range(run(&control, &device, 4000), 0, 1);
        pixel_size size = resolution_size(&control, device.window);
        assert_true(size.width >= 320 && size.height >= 180);
        assert_true(size.width == 320 || size.height == 180 || cost_of(&device, size) <= budget * 1.02);
        assert_true(size.width == device.window.width || cost_of(&device, size) > budget * 0.45);
    }
}

TEST(a_hopeless_machine_stops_at_the_floor) {
    machine device = {{1280, 720}, 0.5, 10, 0, 1.0 / 15, 0};
    resolution control = resolution_start(false);
    assert_int_equal(run(&control, &device, 200), 1);
    pixel_size size = resolution_size(&control, device.window);
    assert_true(size.width == 320 && size.height == 180);
    assert_int_equal(resolution_size(&control, (pixel_size){200, 100}).width, 200);
    assert_int_equal(resolution_size(&control, (pixel_size){0, 0}).width, 1);
}

TEST(it_follows_the_load_down_and_back_up) {
    machine light = {{1920, 1080}, 0.001, 0.003, 0.05, 0.014, 0}, heavy = light;
    heavy.per_megapixel = 0.04;
    resolution control = resolution_start(false);
    run(&control, &heavy, 60);
    assert_true(cost_of(&heavy, resolution_size(&control, heavy.window)) <= heavy.budget);
    run(&control, &light, 400);
    assert_int_equal(resolution_size(&control, light.window).height, 1080);
}

TEST(a_size_that_keeps_failing_is_tried_ever_less_often) {
    machine device = {{1920, 1080}, 0, 0.003, 0, 0.014, 1080};
    resolution control = resolution_start(false);
    assert_in_range(run(&control, &device, 10000), 3, 10);
    assert_in_range(run(&control, &device, 10000), 0, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fast_gpu_keeps_the_full_size_through_hitches),
        cmocka_unit_test(any_machine_settles_near_the_largest_size_that_fits),
        cmocka_unit_test(a_hopeless_machine_stops_at_the_floor),
        cmocka_unit_test(it_follows_the_load_down_and_back_up),
        cmocka_unit_test(a_size_that_keeps_failing_is_tried_ever_less_often),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
