#include "audio/sound.h"

#include "base/maths.h"
#include "base/status.h"

#include <stdlib.h>

/// Float files may run past full scale. The bound keeps any sum of voices finite.
static const float LOUDEST_SAMPLE = 64;

kiln_status sound_start(int rate, int channels, kiln_sound **sound) {
    *sound = NULL;
    if (rate < 1 || rate > KILN_MAX_SOUND_RATE)
        return FAIL(KILN_ERROR_ARGUMENT, "the rate is %d; use 1 to %d frames a second", rate,
                    KILN_MAX_SOUND_RATE);
    if (channels < 1 || channels > KILN_MAX_SOUND_CHANNELS)
        return FAIL(KILN_ERROR_ARGUMENT, "there are %d channels; use 1 to %d", channels,
                    KILN_MAX_SOUND_CHANNELS);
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

kiln_status sound_append(kiln_sound *sound, speaker_order order, const float *samples, size_t frames) {
    if (frames > KILN_MAX_SOUND_FRAMES - sound->info.frames)
        return FAIL(KILN_ERROR_LIMIT, "the sound is longer than %d frames", KILN_MAX_SOUND_FRAMES);
    size_t from = (size_t)sound->info.channels, to = (size_t)sound->channels;
    TRY(ARRAY_RESERVE(sound->samples, sound->samples.count + frames * to));
    float *added = sound->samples.items + sound->samples.count;
    for (size_t side = 0; side < to; side++) {
        float weights[KILN_MAX_SOUND_CHANNELS] = {0};
        find_weights(sound->info.channels, order, (int)side, weights);
        for (size_t frame = 0; frame < frames; frame++) {
            float sum = 0;
            for (size_t i = 0; i < from; i++)
                sum += samples[frame * from + i] * weights[i];
            if (!isfinite(sum))
                return FAIL(KILN_ERROR_ARGUMENT, "a sample of frame %zu is not a finite number",
                            sound->info.frames + frame);
            added[frame * to + side] = CLAMP(sum, -LOUDEST_SAMPLE, LOUDEST_SAMPLE);
        }
    }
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
