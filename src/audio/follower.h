/// Follows live sound: its levels, and its beats from what has been heard so far. It knows no device.
#ifndef KILN_AUDIO_FOLLOWER_H
#define KILN_AUDIO_FOLLOWER_H

#include "audio/metronome.h"

typedef struct follower follower;

kiln_status follower_create(int rate, follower **created);
void follower_destroy(follower *live);

/// Takes finite samples of one channel. Time 0 is the first of them.
void follower_hear(follower *live, const float *samples, size_t count);

/// The newest levels stand for a short while after them. The last few seconds are remembered.
void follower_levels(const follower *live, double time, kiln_signals *signals);

/// Predicts as far as it must. What is heard later never changes the count at a time already asked for.
beat follower_beat(follower *live, double time);

#endif
