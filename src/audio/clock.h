/// A smooth clock that follows a sound card, which reports its position only now and then. With no reports
/// it runs by the steady clock that every call is given as `now`.
#ifndef KILN_AUDIO_CLOCK_H
#define KILN_AUDIO_CLOCK_H

#include <stdbool.h>

/// Zero is stopped at time 0.
typedef struct sound_clock {
    bool running;
    double time, read_at;
    double reported, reported_at;
} sound_clock;

void clock_set(sound_clock *clock, double time, bool running, double now);

/// The sound for `time` is at the loudspeaker or microphone now.
void clock_report(sound_clock *clock, double time, double now);

/// Never less than the last reading since it was set.
double clock_read(sound_clock *clock, double now);

#endif
