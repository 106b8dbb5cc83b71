#include "audio/metronome.h"

#include "base/maths.h"

#include <string.h>

static const double LONGEST_TAP_GAP = 2;
/// Closer taps are a bouncing key.
static const double SHORTEST_TAP_GAP = 0.1;
/// So that a beat which falls on a frame is not lost to the next by rounding.
static const double SLACK_BEATS = 1e-9;

beat beat_carry(beat known, double time) {
    double beats = floor((time - known.time) / known.period + SLACK_BEATS);
    known.time += beats * known.period;
    known.number += beats;
    known.place += beats;
    return known;
}

static int place_in_bar(double place) {
    return (int)(place - KILN_BEATS_PER_BAR * floor(place / KILN_BEATS_PER_BAR));
}

int beat_in_bar(beat known) {
    return place_in_bar(known.place);
}

beat metronome_beat(const metronome *ticking, double time) {
    if (time <= ticking->since)
        return beat_carry(ticking->before, time);
    beat found = beat_carry(ticking->after, time);
    // A beat that has been moved later was already counted.
    return found.number < ticking->before.number ? ticking->after : found;
}

metronome metronome_reset(beat latest, double since, double anchor, double period, int in_bar) {
    // The new beat nearest to the present takes over the number of the old one nearest to it.
    double shift = round((since - anchor) / period);
    beat after = {anchor + shift * period, period, 60 / period, latest.number, latest.place};
    double ahead = after.time - latest.time > latest.period / 2 ? 1 : 0;
    after.number += ahead;
    after.place += ahead;
    int old = beat_in_bar(after), new = place_in_bar(in_bar + shift);
    after.place += new - old + (new == 0 && old > 0 ? KILN_BEATS_PER_BAR : 0);
    latest.period = MAX(latest.period, (since - latest.time) * (1 + 1e-6));
    return (metronome){since, latest, after};
}

void tapper_tap(tapper *taps, double time, beat latest) {
    double gap = time - taps->times[0];
    if (taps->count > 0 && gap >= 0 && gap < SHORTEST_TAP_GAP)
        return;
    taps->count = gap < 0 || gap >= LONGEST_TAP_GAP ? 1 : taps->count + 1;
    memmove(taps->times + 1, taps->times, sizeof taps->times - sizeof *taps->times);
    taps->times[0] = time;
    if (taps->count < 2)
        return;
    // The slope of the line of best fit.
    int used = MIN(taps->count, (int)COUNT_OF(taps->times));
    double moment = 0, spread = 0;
    for (int i = 0; i < used; i++) {
        double offset = (used - 1) / 2.0 - i;
        moment += offset * (taps->times[i] - time);
        spread += offset * offset;
    }
    double period = CLAMP(moment / spread, 60.0 / KILN_MAX_TEMPO, 60.0 / KILN_MIN_TEMPO);
    taps->ticking = metronome_reset(latest, time, time, period, (taps->count - 1) % KILN_BEATS_PER_BAR);
    taps->leading = true;
}
