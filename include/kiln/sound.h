/// Sounds, and a mixer that plays them around the camera.
#ifndef KILN_SOUND_H
#define KILN_SOUND_H

#include "kiln/base.h"

/// Samples in memory. Counted: a voice keeps its sound alive. Needs no engine and no sound card.
typedef struct kiln_sound kiln_sound;

enum {
    KILN_MAX_SOUND_FRAMES = 1 << 27, ///< 46 minutes at 48 kHz.
    KILN_MAX_SOUND_CHANNELS = 64,
    KILN_MAX_SOUND_RATE = 768000,
    KILN_MAX_VOICES = 128,
};

/// Reads a WAV, FLAC or Ogg file, or any other that the ffmpeg program reads. More than two channels are
/// mixed down to two. A file that is damaged or cut short is refused.
KILN_API kiln_status kiln_sound_load(const char *path, kiln_sound **sound);

typedef struct kiln_sound_info {
    int rate; ///< Frames a second.
    int channels;
    size_t frames;
} kiln_sound_info;

/// Copies `frames × channels` interleaved samples, whose full scale is -1 to 1.
KILN_API kiln_status kiln_sound_create(const kiln_sound_info *info, const float *samples, kiln_sound **sound);

/// Gives up the caller's reference.
KILN_API void kiln_sound_release(kiln_sound *sound);

/// The rate, channels and frames that it came with.
KILN_API kiln_sound_info kiln_sound_describe(const kiln_sound *sound);

typedef struct kiln_mixer kiln_mixer;

typedef struct kiln_mixer_desc {
    /// Opens no sound card: the host takes the output, and so moves time on, with kiln_mixer_read().
    bool offline;
    int rate; ///< Of the output; 0 for 48,000.
} kiln_mixer_desc;

/// `desc` may be NULL. The sound card is opened for the first voice. With none, the mixer logs one warning
/// and plays silently. Close the mixer before its engine.
KILN_API kiln_status kiln_mixer_open(kiln_engine *engine, const kiln_mixer_desc *desc, kiln_mixer **mixer);
KILN_API void kiln_mixer_close(kiln_mixer *mixer);

/// Moves the listener to the engine's camera and lets go of sounds that have ended. Call it once a frame.
KILN_API void kiln_mixer_update(kiln_mixer *mixer);

/// Scales every voice: 0 to 16, and 1 at first.
KILN_API kiln_status kiln_mixer_set_volume(kiln_mixer *mixer, double volume);

/// Mixes the next `frames` frames of an offline mixer, as left and right pairs.
KILN_API kiln_status kiln_mixer_read(kiln_mixer *mixer, float *samples, size_t frames);

/// One playing of a sound. 0 is no voice, and an id is never reused.
typedef uint64_t kiln_voice;

typedef struct kiln_voice_desc {
    double volume; ///< 0 to 16.
    double pitch;  ///< The speed of playing, 1/16 to 16.
    bool loop;
    bool positional; ///< Heard from `position`, with its channels as one.
    kiln_vec3 position;
    double range; ///< At full volume up to this distance; beyond it, at `range` over the distance.
} kiln_voice_desc;

/// Volume and pitch 1, played once, not positional, with a range of 4 m.
KILN_API kiln_voice_desc kiln_voice_defaults(void);

/// `desc` and `voice` may be NULL. With KILN_MAX_VOICES playing, the quietest makes way.
KILN_API kiln_status kiln_voice_play(kiln_mixer *mixer, kiln_sound *sound, const kiln_voice_desc *desc,
                                     kiln_voice *voice);

/// Changes take a few milliseconds, so that they do not click. A voice that has ended is left alone.
KILN_API kiln_status kiln_voice_set(kiln_mixer *mixer, kiln_voice voice, const kiln_voice_desc *desc);
KILN_API void kiln_voice_stop(kiln_mixer *mixer, kiln_voice voice);
KILN_API bool kiln_voice_playing(kiln_mixer *mixer, kiln_voice voice);

#endif
