/// Everything that analysis keeps of a file. The samples are not kept.
#ifndef KILN_AUDIO_SONG_H
#define KILN_AUDIO_SONG_H

#include "audio/ear.h"
#include "audio/metronome.h"
#include "base/array.h"

typedef struct song {
    kiln_music_info info;
    bool loop;
    double moment_rate;
    ARRAY(levels) levels;
    ARRAY(beat) grid; ///< The beats, carried on to both ends of the file. Empty if there is no pulse.
    ARRAY(double) beats, bars;
} song;

/// Free the song even if this fails.
kiln_status song_analyse(song *analysed, const char *path, bool loop);
void song_free(song *analysed);

/// Outside a song that does not loop there is silence, and the nearest tempo carries on.
void song_levels(const song *analysed, double time, kiln_signals *signals);
beat song_beat(const song *analysed, double time);

#endif
