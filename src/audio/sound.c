#include "audio/sound.h"

#include "base/maths.h"
#include "base/status.h"

#include <stdlib.h>

/// Float files may run past full scale. The bound keeps any sum of voices finite.
static const float LOUDEST_SAMPLE = 64;
static const double LOUDEST_VOLUME = 16;

kiln_status sound_check_format(int rate, int channels) {
    if (rate < 1 || rate > KILN_MAX_SOUND_RATE)
        return FAIL(KILN_ERROR_ARGUMENT, "the rate is %d; use 1 to %d frames a second", rate,
                    KILN_MAX_SOUND_RATE);
    if (channels < 1 || channels > KILN_MAX_SOUND_CHANNELS)
        return FAIL(KILN_ERROR_ARGUMENT, "there are %d channels; use 1 to %d", channels,
                    KILN_MAX_SOUND_CHANNELS);
    return KILN_OK;
}

kiln_status sound_check_volume(double volume) {
    if (!(volume >= 0 && volume <= LOUDEST_VOLUME))
        return FAIL(KILN_ERROR_ARGUMENT, "the volume is %g; use 0 to %g", volume, LOUDEST_VOLUME);
    return KILN_OK;
}

kiln_status sound_start(int rate, int channels, kiln_sound **sound) {
    *sound = NULL;
    TRY(sound_check_format(rate, channels));
    *sound = malloc(sizeof **sound);
    if (!*sound)
        return FAIL_MEMORY();
    **sound = (kiln_sound){.references = 1, .info = {rate, channels, 0}, .channels = MIN(channels, 2)};
    return KILN_OK;
}

/// What each channel gives to one side, scaled so that a full signal on all of them stays in range.
static void find_weights(int channels, speaker_order order, int side, float *weights) {
    // Capitals are the front pair, small letters other pairs, and C anything in the middle.
    static const char *const layouts[][9] = {
        [SPEAKERS_WAV] = {"", "L", "LR", "LRC", "LRlr", "LRClr", "LRCClr", "LRCCClr", "LRCClrlr"},
        [SPEAKERS_VORBIS] = {"", "L", "LR", "LCR", "LRlr", "LCRlr", "LCRlrC", "LCRlrCC", "LCRlrlrC"},
    };
    float total = 0;
    for (int i = 0; i < channels; i++) {
        int speaker = channels < (int)COUNT_OF(layouts[0]) ? layouts[order][channels][i] : 'C';
        bool shared = speaker == 'C' || speaker == "lr"[side];
        weights[i] = speaker == "LR"[side] ? 1 : shared ? (float)M_SQRT1_2 : 0;
        total += weights[i];
    }
    for (int i = 0; i < channels; i++)
        weights[i] /= total;
}

size_t mix_down(speaker_order order, const float *samples, int from, size_t frames, float *mixed, int to) {
    float weights[2][KILN_MAX_SOUND_CHANNELS] = {0};
    find_weights(from, order, 0, weights[0]);
    find_weights(from, order, from > 1, weights[1]);
    for (int i = 0; i < from && to == 1; i++)
        weights[0][i] = (weights[0][i] + weights[1][i]) / 2;
    for (size_t frame = 0; frame < frames; frame++, samples += from) {
        for (int side = 0; side < to; side++) {
            float sum = 0;
            for (int i = 0; i < from; i++)
                sum += samples[i] * weights[side][i];
            if (!isfinite(sum))
                return frame;
            *mixed++ = CLAMP(sum, -LOUDEST_SAMPLE, LOUDEST_SAMPLE);
        }
    }
    return frames;
}

kiln_status fail_not_finite(size_t frame) {
    return FAIL(KILN_ERROR_ARGUMENT, "a sample of frame %zu is not a finite number", frame);
}

kiln_status sound_append(kiln_sound *sound, speaker_order order, const float *samples, size_t frames) {
    if (frames > KILN_MAX_SOUND_FRAMES - sound->info.frames)
        return FAIL(KILN_ERROR_LIMIT, "the sound is longer than %d frames", KILN_MAX_SOUND_FRAMES);
    size_t to = (size_t)sound->channels;
    TRY(ARRAY_RESERVE(sound->samples, sound->samples.count + frames * to));
    float *added = sound->samples.items + sound->samples.count;
    size_t mixed = mix_down(order, samples, sound->info.channels, frames, added, sound->channels);
    if (mixed < frames)
        return fail_not_finite(sound->info.frames + mixed);
    sound->samples.count += frames * to;
    sound->info.frames += frames;
    return KILN_OK;
}

kiln_status kiln_sound_create(const kiln_sound_info *info, const float *samples, kiln_sound **sound) {
    *sound = NULL;
    if (info->frames == 0 || !samples)
        return FAIL(KILN_ERROR_ARGUMENT, "a sound needs at least one frame of samples");
    TRY(sound_start(info->rate, info->channels, sound));
    kiln_status status = sound_append(*sound, SPEAKERS_WAV, samples, info->frames);
    if (status != KILN_OK) {
        kiln_sound_release(*sound);
        *sound = NULL;
    }
    return status;
}

void sound_retain(kiln_sound *sound) {
    sound->references++;
}

void kiln_sound_release(kiln_sound *sound) {
    if (!sound || --sound->references > 0)
        return;
    free(sound->samples.items);
    free(sound);
}

kiln_sound_info kiln_sound_describe(const kiln_sound *sound) {
    return sound->info;
}
