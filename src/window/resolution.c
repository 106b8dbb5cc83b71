#include "window/resolution.h"

#include "base/maths.h"

static const double ladder[] = {1, 0.8, 2.0 / 3, 0.5, 0.4, 1.0 / 3, 0.25, 0.2, 1.0 / 6, 0.125, 0.1, 1.0 / 12};

enum {
    LAST_STEP = COUNT_OF(ladder) - 1,
    STALE_FRAMES = 3,
    MIN_SAMPLES = 5,
    MIN_PATIENCE = 2,
    MAX_PATIENCE = 512,
    /// A size that has lasted this many rounds was a fair choice, whatever happens next.
    TRIAL_ROUNDS = 16,
};

static const double ROUND_SECONDS = 0.4, HEADROOM = 0.9;

resolution resolution_start(bool cautious) {
    return (resolution){.step = cautious ? LAST_STEP : 0,
                        .count = -STALE_FRAMES,
                        .patience = MIN_PATIENCE,
                        .since_rise = TRIAL_ROUNDS};
}

pixel_size pixel_size_scale(pixel_size size, double scale) {
    return (pixel_size){MAX((int)lround(size.width * scale), 1), MAX((int)lround(size.height * scale), 1)};
}

static double scale_at(int step, pixel_size window) {
    double least = MAX((double)RESOLUTION_MIN_WIDTH / MAX(window.width, 1),
                       (double)RESOLUTION_MIN_HEIGHT / MAX(window.height, 1));
    return MIN(MAX(ladder[step], least), 1);
}

pixel_size resolution_size(const resolution *control, pixel_size window) {
    return pixel_size_scale(window, scale_at(control->step, window));
}

/// Takes all of the cost to grow with the pixels. Part of it never does, so this errs towards small moves.
static double cost_at(const resolution *control, pixel_size window, double cost, int step) {
    double ratio = scale_at(step, window) / scale_at(control->step, window);
    return cost * ratio * ratio;
}

static void move_to(resolution *control, int step) {
    control->step = step;
    control->count = -STALE_FRAMES;
    control->easy_rounds = 0;
}

static void fall(resolution *control, pixel_size window, double cost, double budget) {
    int step = control->step;
    while (step < LAST_STEP && cost_at(control, window, cost, step) > budget)
        step++;
    if (control->since_rise < TRIAL_ROUNDS)
        control->patience = MIN(control->patience * 4, MAX_PATIENCE);
    control->since_rise = TRIAL_ROUNDS;
    move_to(control, step);
}

static void consider_rising(resolution *control, pixel_size window, double cost, double budget) {
    int step = control->step;
    while (step > 0 && scale_at(step, window) == scale_at(control->step, window))
        step--;
    bool easy = step < control->step && cost_at(control, window, cost, step) < budget * HEADROOM;
    control->easy_rounds = easy ? control->easy_rounds + 1 : 0;
    if (control->since_rise < TRIAL_ROUNDS && ++control->since_rise == TRIAL_ROUNDS)
        control->patience = MIN_PATIENCE;
    if (control->easy_rounds >= control->patience) {
        control->since_rise = 0;
        move_to(control, step);
    }
}

static void insert_sorted(double *values, int count, double value) {
    for (; count > 0 && values[count - 1] > value; count--)
        values[count] = values[count - 1];
    values[count] = value;
}

void resolution_observe(resolution *control, pixel_size window, double cost, double budget) {
    if (control->count++ < 0)
        return;
    insert_sorted(control->costs, control->count - 1, cost);
    control->total += cost;
    if (control->count < RESOLUTION_SAMPLES &&
        (control->count < MIN_SAMPLES || control->total < ROUND_SECONDS))
        return;
    // The median ignores a hitch, which a smaller picture would not have prevented.
    double median = control->costs[control->count / 2];
    control->count = 0;
    control->total = 0;
    if (median > budget)
        fall(control, window, median, budget);
    else
        consider_rising(control, window, median, budget);
}
