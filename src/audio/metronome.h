/// Where a time falls among the beats, and a steady beat that can be reset without missing or repeating one.
#ifndef KILN_AUDIO_METRONOME_H
#define KILN_AUDIO_METRONOME_H

#include "kiln/music.h"

/// The latest beat at some time. Counts are whole numbers.
typedef struct beat {
    double time, period; ///< The next comes a period later.
    double tempo;        ///< Steadier than the period; 0 if unknown.
    double number;
    double place; ///< Four times its bar's number, plus its beat in the bar.
} beat;

/// What runs when there is nothing to follow.
static const beat IDLE_BEAT = {.period = 0.5};

/// The latest beat at `time` if the period never changes. `known` may be before or after it.
beat beat_carry(beat known, double time);

int beat_in_bar(beat known);

typedef struct metronome {
    double since;
    beat before; ///< The latest beat at `since`, which holds up to then.
    beat after;
} metronome;

beat metronome_beat(const metronome *ticking, double time);

/// A metronome that has `latest` up to the time `since`, and after it beats in step with `anchor`, whose
/// place in the bar is `in_bar`. Beats and bars count on from `latest`.
metronome metronome_reset(beat latest, double since, double anchor, double period, int in_bar);

/// Zero is no taps.
typedef struct tapper {
    double times[8]; ///< The newest first.
    int count;       ///< In this run.
    bool leading;    ///< The metronome has been set.
    metronome ticking;
} tapper;

/// `latest` is the beat at `time` by whichever source leads.
void tapper_tap(tapper *taps, double time, beat latest);

#endif
