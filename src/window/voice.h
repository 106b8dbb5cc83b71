/// One sound being played: resampling, placing between the ears and fading. It knows no device and no clock.
#ifndef KILN_WINDOW_VOICE_H
#define KILN_WINDOW_VOICE_H

#include "kiln/render.h"
#include "kiln/sound.h"

/// Who hears the voices.
typedef struct listener {
    kiln_camera camera;
    double volume;
    int rate;
} listener;

typedef struct voice_state {
    kiln_voice id;
    kiln_sound *sound;
    kiln_voice_desc desc;
    double cursor, step; ///< In the sound's frames.
    bool wrapped;        ///< A loop has come round, so the end of the sound lies before its start.
    float gains[2], targets[2];
    int fade_frames; ///< Until the gains reach their targets.
    bool stopping, ended;
} voice_state;

voice_state voice_start(kiln_voice id, kiln_sound *sound, const kiln_voice_desc *desc, const listener *ears);

/// Starts a fade to the gains that follow from `desc`, `stopping` and the listener.
void voice_retarget(voice_state *playing, const listener *ears);

/// Adds the next frames to left and right pairs.
void voice_mix(voice_state *playing, float *samples, size_t frames);

/// Lets frames pass unheard.
void voice_skip(voice_state *playing, double frames);

#endif
