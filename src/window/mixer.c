#include "audio/sound.h"
#include "base/maths.h"
#include "base/platform.h"
#include "base/status.h"
#include "scene/engine.h"
#include "window/sound_card.h"
#include "window/voice.h"

#include <stdlib.h>
#include <string.h>

enum {
    USUAL_RATE = 48000,
    LOWEST_RATE = 8000,
    MAX_PITCH = 16
};

typedef enum mixer_output {
    OUTPUT_OFFLINE,
    OUTPUT_UNOPENED,
    OUTPUT_DEVICE,
    OUTPUT_SILENT
} mixer_output;

struct kiln_mixer {
    kiln_engine *engine;
    mixer_output output;
    sound_card device;
    double silent_until; ///< The time up to which silent voices have been moved on.
    listener ears;
    kiln_voice last_id;
    mutex lock; ///< Guards the voices against the device's thread, which never allocates or frees.
    voice_state voices[KILN_MAX_VOICES];
    int voice_count;
};

kiln_status kiln_mixer_open(kiln_engine *engine, const kiln_mixer_desc *desc, kiln_mixer **mixer) {
    int rate = desc && desc->rate ? desc->rate : USUAL_RATE;
    *mixer = NULL;
    if (rate < LOWEST_RATE || rate > KILN_MAX_SOUND_RATE)
        return FAIL(KILN_ERROR_ARGUMENT, "the mixer's rate is %d; use %d to %d", rate, LOWEST_RATE,
                    KILN_MAX_SOUND_RATE);
    *mixer = calloc(1, sizeof **mixer);
    if (!*mixer)
        return FAIL_MEMORY();
    (*mixer)->engine = engine;
    (*mixer)->output = desc && desc->offline ? OUTPUT_OFFLINE : OUTPUT_UNOPENED;
    (*mixer)->ears = (listener){kiln_camera_get(engine), 1, rate};
    mutex_init(&(*mixer)->lock);
    return KILN_OK;
}

void kiln_mixer_close(kiln_mixer *mixer) {
    if (!mixer)
        return;
    sound_card_close(mixer->device);
    for (int i = 0; i < mixer->voice_count; i++)
        kiln_sound_release(mixer->voices[i].sound);
    mutex_destroy(&mixer->lock);
    free(mixer);
}

static void mix(kiln_mixer *mixer, float *samples, size_t frames) {
    memset(samples, 0, 2 * frames * sizeof *samples);
    mutex_lock(&mixer->lock);
    for (int i = 0; i < mixer->voice_count; i++)
        voice_mix(&mixer->voices[i], samples, frames);
    mutex_unlock(&mixer->lock);
    for (size_t i = 0; i < 2 * frames; i++)
        samples[i] = CLAMP(samples[i], -1, 1);
}

static void feed_device(void *user, uint8_t *stream, int bytes) {
    mix(user, (float *)(void *)stream, (size_t)bytes / (2 * sizeof(float)));
}

kiln_status kiln_mixer_read(kiln_mixer *mixer, float *samples, size_t frames) {
    if (mixer->output != OUTPUT_OFFLINE)
        return FAIL(KILN_ERROR_ARGUMENT, "this mixer plays on the sound card; open it as offline to read it");
    mix(mixer, samples, frames);
    return KILN_OK;
}

static void open_device(kiln_mixer *mixer) {
    bool opened = sound_card_play(mixer->ears.rate, feed_device, mixer, &mixer->device) == KILN_OK;
    mixer->output = opened ? OUTPUT_DEVICE : OUTPUT_SILENT;
    if (opened)
        return;
    log_message(&mixer->engine->log, KILN_LOG_WARNING,
                "there is no sound card to play on, so sounds are silent: %s", kiln_error());
    mixer->silent_until = platform_seconds();
}

static void remove_voice(kiln_mixer *mixer, int index) {
    kiln_sound_release(mixer->voices[index].sound);
    mixer->voices[index] = mixer->voices[--mixer->voice_count];
}

/// Takes the lock, and brings the list of voices up to the present.
static void lock_voices(kiln_mixer *mixer) {
    mutex_lock(&mixer->lock);
    if (mixer->output == OUTPUT_SILENT) {
        double now = platform_seconds();
        for (int i = 0; i < mixer->voice_count; i++)
            voice_skip(&mixer->voices[i], (now - mixer->silent_until) * mixer->ears.rate);
        mixer->silent_until = now;
    }
    for (int i = mixer->voice_count - 1; i >= 0; i--)
        if (mixer->voices[i].ended)
            remove_voice(mixer, i);
}

void kiln_mixer_update(kiln_mixer *mixer) {
    mixer->ears.camera = kiln_camera_get(mixer->engine);
    lock_voices(mixer);
    for (int i = 0; i < mixer->voice_count; i++)
        voice_retarget(&mixer->voices[i], &mixer->ears);
    mutex_unlock(&mixer->lock);
}

kiln_status kiln_mixer_set_volume(kiln_mixer *mixer, double volume) {
    TRY(sound_check_volume(volume));
    mixer->ears.volume = volume;
    kiln_mixer_update(mixer);
    return KILN_OK;
}

kiln_voice_desc kiln_voice_defaults(void) {
    return (kiln_voice_desc){.volume = 1, .pitch = 1, .range = 4};
}

static kiln_status check_voice(const kiln_voice_desc *desc) {
    TRY(sound_check_volume(desc->volume));
    if (!(desc->pitch >= 1.0 / MAX_PITCH && desc->pitch <= MAX_PITCH))
        return FAIL(KILN_ERROR_ARGUMENT, "the pitch is %g; use 1/%d to %d", desc->pitch, MAX_PITCH,
                    MAX_PITCH);
    if (desc->positional && !position_is_valid(desc->position))
        return FAIL(KILN_ERROR_ARGUMENT, "the sound's position is outside the world");
    if (desc->positional && !(desc->range > 0 && isfinite(desc->range)))
        return FAIL(KILN_ERROR_ARGUMENT, "the range is %g; use a distance above 0", desc->range);
    return KILN_OK;
}

static int quietest_voice(const kiln_mixer *mixer) {
    int quietest = 0;
    for (int i = 1; i < mixer->voice_count; i++) {
        const voice_state *best = &mixer->voices[quietest], *other = &mixer->voices[i];
        float margin = best->targets[0] + best->targets[1] - (other->targets[0] + other->targets[1]);
        // Among equals the oldest goes, but a loop would be missed for longer than any other.
        bool older = other->desc.loop == best->desc.loop ? other->id < best->id : best->desc.loop;
        if (margin > 0 || (margin == 0 && older))
            quietest = i;
    }
    return quietest;
}

kiln_status kiln_voice_play(kiln_mixer *mixer, kiln_sound *sound, const kiln_voice_desc *desc,
                            kiln_voice *voice) {
    const kiln_voice_desc defaults = kiln_voice_defaults();
    desc = desc ? desc : &defaults;
    if (!sound)
        return FAIL(KILN_ERROR_ARGUMENT, "the sound is NULL");
    TRY(check_voice(desc));
    if (mixer->output == OUTPUT_UNOPENED)
        open_device(mixer);
    sound_retain(sound);
    mixer->ears.camera = kiln_camera_get(mixer->engine);
    lock_voices(mixer);
    if (mixer->voice_count == KILN_MAX_VOICES)
        remove_voice(mixer, quietest_voice(mixer));
    mixer->voices[mixer->voice_count++] = voice_start(++mixer->last_id, sound, desc, &mixer->ears);
    mutex_unlock(&mixer->lock);
    if (voice)
        *voice = mixer->last_id;
    return KILN_OK;
}

static voice_state *find_voice(kiln_mixer *mixer, kiln_voice id) {
    for (int i = 0; i < mixer->voice_count; i++)
        if (mixer->voices[i].id == id && !mixer->voices[i].stopping)
            return &mixer->voices[i];
    return NULL;
}

/// A NULL `desc` stops the voice.
static void change_voice(kiln_mixer *mixer, kiln_voice id, const kiln_voice_desc *desc) {
    lock_voices(mixer);
    voice_state *found = find_voice(mixer, id);
    if (found) {
        found->stopping = !desc;
        found->desc = desc ? *desc : found->desc;
        voice_retarget(found, &mixer->ears);
    }
    mutex_unlock(&mixer->lock);
}

kiln_status kiln_voice_set(kiln_mixer *mixer, kiln_voice voice, const kiln_voice_desc *desc) {
    TRY(check_voice(desc));
    change_voice(mixer, voice, desc);
    return KILN_OK;
}

void kiln_voice_stop(kiln_mixer *mixer, kiln_voice voice) {
    change_voice(mixer, voice, NULL);
}

bool kiln_voice_playing(kiln_mixer *mixer, kiln_voice voice) {
    lock_voices(mixer);
    bool playing = find_voice(mixer, voice) != NULL;
    mutex_unlock(&mixer->lock);
    return playing;
}
