/// The front end of all analysis: turns one channel of samples into a run of moments, about 90 a second.
#ifndef KILN_AUDIO_EAR_H
#define KILN_AUDIO_EAR_H

#include "kiln/music.h"

typedef enum level_id {
    LEVEL_BASS,
    LEVEL_MID,
    LEVEL_TREBLE,
    LEVEL_ONSET,
    LEVEL_COUNT
} level_id;

enum {
    PITCH_CLASSES = 12
};

/// What presets see. Fractions are in 65,535ths, since a mix has 300,000 moments an hour.
typedef struct levels {
    float raw[LEVEL_COUNT];
    uint16_t scaled[LEVEL_COUNT];
    uint16_t spectrum[KILN_SPECTRUM_BANDS];
} levels;

/// What the trackers see.
typedef struct accent {
    float kick, snare;              ///< How much the spectrum rose, in the bass and above it.
    float loudness;                 ///< In the same unit.
    float sizzle;                   ///< The treble, where a crash lasts longer than a hi-hat.
    uint8_t pitches[PITCH_CLASSES]; ///< Over the strongest of them.
} accent;

typedef struct moment {
    levels levels;
    accent accent;
} moment;

typedef struct ear ear;

/// For a file, all windows share their centre. Live, each ends at the newest sample, so as not to wait.
kiln_status ear_create(int rate, bool live, ear **created);
void ear_destroy(ear *hearing);

/// Moments a second. Moment n is centred on the time n over this.
double ear_moment_rate(const ear *hearing);

/// Takes samples until a moment is complete, and then returns true. Call it until it returns false.
bool ear_hear(ear *hearing, const float **samples, size_t *count, moment *heard);

/// Sets the levels and the spectrum from a run of moments, at a position that may lie between two. Outside
/// the run they are left alone.
void levels_sample(const levels *run, size_t count, double position, kiln_signals *signals);

#endif
