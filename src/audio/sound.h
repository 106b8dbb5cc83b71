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

kiln_status sound_check_format(int rate, int channels);
kiln_status sound_check_volume(double volume);

/// Mixes frames of `from` channels to one or two. Returns how many came before one that is not finite.
size_t mix_down(speaker_order order, const float *samples, int from, size_t frames, float *mixed, int to);

kiln_status fail_not_finite(size_t frame);

/// Makes a sound with no frames yet.
kiln_status sound_start(int rate, int channels, kiln_sound **sound);

kiln_status sound_append(kiln_sound *sound, speaker_order order, const float *samples, size_t frames);

void sound_retain(kiln_sound *sound);

#endif
