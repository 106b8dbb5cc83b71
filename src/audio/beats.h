/// Finds the beats of a whole file: first the likeliest course of the tempo, then the best beats along it.
#ifndef KILN_AUDIO_BEATS_H
#define KILN_AUDIO_BEATS_H

#include "audio/pulse.h"
#include "base/array.h"

typedef struct found_beat {
    size_t moment;
    drum_weights weights;
    int in_bar;
} found_beat;

typedef ARRAY(found_beat) found_beats;

/// Finds none if there is no pulse, and leaves `in_bar` at 0. The caller frees the items, even on a failure.
kiln_status beats_find(const accent *accents, size_t count, double rate, found_beats *beats);

#endif
