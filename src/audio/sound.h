#ifndef KILN_AUDIO_SOUND_H
#define KILN_AUDIO_SOUND_H

#include "base/array.h"
#include "kiln/sound.h"

#include <stdatomic.h>

struct kiln_sound {
    atomic_int references;
    kiln_sound_info info;
    int channels; ///< Of `samples`: one or two.
    ARRAY(float) samples;
};

/// The order of the speakers in a frame of more than two channels.
typedef enum speaker_order {
    SPEAKERS_WAV,
    SPEAKERS_VORBIS
} speaker_order;

/// Makes a sound with no frames yet.
kiln_status sound_start(int rate, int channels, kiln_sound **sound);

kiln_status sound_append(kiln_sound *sound, speaker_order order, const float *samples, size_t frames);

void sound_retain(kiln_sound *sound);

#endif
