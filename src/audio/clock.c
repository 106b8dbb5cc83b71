#include "audio/clock.h"

#include "base/maths.h"

/// Reports jitter by a buffer or two, which is spread over this long. A greater error is made up at once.
static const double SETTLE_SECONDS = 0.5, GREATEST_JITTER = 0.1;

void clock_set(sound_clock *clock, double time, bool running, double now) {
    *clock = (sound_clock){running, time, now, time, now};
}

void clock_report(sound_clock *clock, double time, double now) {
    clock->reported = time;
    clock->reported_at = now;
}

double clock_read(sound_clock *clock, double now) {
    if (!clock->running)
        return clock->time;
    double passed = now - clock->read_at, expected = clock->time + passed;
    double error = clock->reported + (now - clock->reported_at) - expected;
    expected += fabs(error) > GREATEST_JITTER ? error : error * MIN(passed / SETTLE_SECONDS, 1);
    clock->time = MAX(clock->time, expected);
    clock->read_at = now;
    return clock->time;
}
