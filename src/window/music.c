#include "kiln/music.h"

#include "audio/clock.h"
#include "audio/follower.h"
#include "audio/song.h"
#include "audio/sound.h"
#include "audio/stream.h"
#include "base/log.h"
#include "base/maths.h"
#include "base/platform.h"
#include "base/status.h"
#include "window/sound_card.h"

#include <stdlib.h>
#include <string.h>

enum {
    INPUT_RATE = 48000,
    /// The buffers between the callback and the loudspeaker.
    CARD_BUFFERS = 2,
};

/// Thirty years, within which counts of beats and frames stay exact.
static const double LATEST_TIME = 1e9;

struct kiln_music {
    logger log;
    char *path;
    song file;
    double latency;
    tapper taps;
    sound_card card;
    bool silent; ///< The card could not be opened or was lost, and that has been said.

    mutex lock; ///< Guards all that follows against the card's thread.
    sound_clock clock;
    follower *live;
    stream *flow;
    uint64_t card_frames; ///< The position of the next frame to or from the card.
    float volume, gain;
};

static void take_input(void *user, uint8_t *bytes, int size) {
    kiln_music *music = user;
    const float *samples = (const float *)(void *)bytes;
    mutex_lock(&music->lock);
    for (size_t left = (size_t)size / (2 * sizeof(float)); left > 0;) {
        float mono[CARD_FRAMES] = {0};
        size_t frames = MIN(left, CARD_FRAMES);
        mix_down(SPEAKERS_WAV, samples, 2, frames, mono, 1);
        follower_hear(music->live, mono, frames);
        music->card_frames += frames;
        samples += 2 * frames;
        left -= frames;
    }
    clock_report(&music->clock, (double)music->card_frames / INPUT_RATE, platform_seconds());
    mutex_unlock(&music->lock);
}

static void fill_output(void *user, uint8_t *bytes, int size) {
    kiln_music *music = user;
    float *samples = (float *)(void *)bytes;
    size_t frames = (size_t)size / (2 * sizeof(float));
    memset(bytes, 0, (size_t)size);
    mutex_lock(&music->lock);
    if (music->flow) {
        double heard = (double)music->card_frames - CARD_BUFFERS * CARD_FRAMES;
        clock_report(&music->clock, heard / music->file.info.rate, platform_seconds());
        music->card_frames += stream_take(music->flow, samples, frames);
    }
    // A change of volume is spread over the buffer, so that it does not click.
    for (size_t i = 0; i < 2 * frames; i++) {
        float gain = music->gain + (music->volume - music->gain) * (float)i / (float)(2 * frames);
        samples[i] = CLAMP(samples[i] * gain, -1, 1);
    }
    music->gain = music->volume;
    mutex_unlock(&music->lock);
}

static kiln_status open_source(kiln_music *music, const kiln_music_desc *desc) {
    if (desc->path && desc->input)
        return FAIL(KILN_ERROR_ARGUMENT, "music comes from a file or from an input; give only one of them");
    if (desc->path) {
        music->path = strdup(desc->path);
        return music->path ? song_analyse(&music->file, desc->path, desc->loop) : FAIL_MEMORY();
    }
    if (!desc->input)
        return KILN_OK;
    TRY(follower_create(INPUT_RATE, &music->live));
    clock_set(&music->clock, 0, true, platform_seconds());
    return sound_card_listen(desc->input, INPUT_RATE, take_input, music, &music->card);
}

kiln_status kiln_music_open(const kiln_music_desc *desc, kiln_music **music) {
    const kiln_music_desc none = {0};
    desc = desc ? desc : &none;
    *music = calloc(1, sizeof **music);
    if (!*music)
        return FAIL_MEMORY();
    (*music)->log = (logger){desc->log, desc->log_user};
    (*music)->volume = (*music)->gain = 1;
    mutex_init(&(*music)->lock);
    kiln_status status = open_source(*music, desc);
    if (status != KILN_OK) {
        kiln_music_close(*music);
        *music = NULL;
    }
    return status;
}

void kiln_music_close(kiln_music *music) {
    if (!music)
        return;
    sound_card_close(music->card);
    stream_close(music->flow);
    follower_destroy(music->live);
    song_free(&music->file);
    mutex_destroy(&music->lock);
    free(music->path);
    free(music);
}

kiln_music_info kiln_music_describe(const kiln_music *music) {
    return music->file.info;
}

static double within_range(double time) {
    return isnan(time) ? 0 : CLAMP(time, -LATEST_TIME, LATEST_TIME);
}

/// Taps are made in the picture's time, by someone who hears the room, so the latency is not for them.
static beat beat_at(kiln_music *music, double time) {
    if (music->taps.leading)
        return metronome_beat(&music->taps.ticking, time);
    time -= music->latency;
    beat latest = music->live ? follower_beat(music->live, time) : song_beat(&music->file, time);
    latest.time += music->latency;
    if (!music->live && !music->path)
        latest.tempo = 60 / latest.period;
    return latest;
}

/// A song's first downbeat comes a moment after 0. Were that to count, every phrase would end a bar early.
static int lead_in_bars(const song *file) {
    return file->info.bar_count > 0 && song_beat(file, file->info.bars[0]).place == KILN_BEATS_PER_BAR;
}

kiln_signals kiln_music_signals(kiln_music *music, double previous, double time) {
    time = within_range(time);
    kiln_signals signals = {.time = time};
    mutex_lock(&music->lock);
    beat earlier = beat_at(music, within_range(previous)), latest = beat_at(music, time);
    if (music->live)
        follower_levels(music->live, time - music->latency, &signals);
    else
        song_levels(&music->file, time - music->latency, &signals);
    mutex_unlock(&music->lock);
    signals.beat = latest.number > earlier.number;
    signals.beat_index = MAX(latest.number, 0);
    signals.time_since_beat = MAX(time - latest.time, 0);
    signals.bar = MIN(signals.time_since_beat / latest.period, 1 - 1e-9);
    signals.tempo = latest.tempo;
    signals.beat_in_bar = beat_in_bar(latest);
    signals.bar_index = MAX(floor(latest.place / KILN_BEATS_PER_BAR) - lead_in_bars(&music->file), 0);
    signals.bar_phase = (signals.beat_in_bar + signals.bar) / KILN_BEATS_PER_BAR;
    return signals;
}

/// Sets the clock, with the sound from there on if it runs.
static kiln_status restart(kiln_music *music, double time, bool running) {
    uint64_t frame = (uint64_t)llround(time * music->file.info.rate);
    stream *flow = NULL, *old = music->flow;
    if (running && music->card)
        TRY(stream_open(music->path, &music->file.info, music->file.loop, frame, &flow));
    mutex_lock(&music->lock);
    music->flow = flow;
    music->card_frames = frame;
    clock_set(&music->clock, time, running, platform_seconds());
    mutex_unlock(&music->lock);
    stream_close(old);
    return KILN_OK;
}

kiln_status kiln_music_play(kiln_music *music) {
    if (kiln_music_playing(music))
        return KILN_OK;
    if (music->path && !music->card && !music->silent &&
        sound_card_play(music->file.info.rate, fill_output, music, &music->card) != KILN_OK) {
        music->silent = true;
        log_message(&music->log, KILN_LOG_WARNING,
                    "there is no sound card to play on, so the music is silent: %s", kiln_error());
    }
    return restart(music, kiln_music_time(music), true);
}

void kiln_music_pause(kiln_music *music) {
    if (!music->live)
        restart(music, kiln_music_time(music), false);
}

bool kiln_music_playing(const kiln_music *music) {
    return music->clock.running;
}

kiln_status kiln_music_seek(kiln_music *music, double time) {
    if (music->live)
        return FAIL(KILN_ERROR_ARGUMENT, "cannot seek in a live input");
    if (!(time >= 0 && time <= LATEST_TIME))
        return FAIL(KILN_ERROR_ARGUMENT, "cannot seek to %g seconds; use 0 to %g", time, LATEST_TIME);
    return restart(music, time, kiln_music_playing(music));
}

double kiln_music_time(kiln_music *music) {
    if (music->card && !music->silent && sound_card_lost(music->card)) {
        music->silent = true;
        log_message(&music->log, KILN_LOG_WARNING, "the sound device was lost; time and the beat run on");
    }
    if (music->flow && stream_check(music->flow) != KILN_OK)
        log_message(&music->log, KILN_LOG_WARNING, "the music has stopped: %s", kiln_error());
    mutex_lock(&music->lock);
    double time = clock_read(&music->clock, platform_seconds());
    mutex_unlock(&music->lock);
    return time;
}

kiln_status kiln_music_set_volume(kiln_music *music, double volume) {
    TRY(sound_check_volume(volume));
    mutex_lock(&music->lock);
    music->volume = (float)volume;
    music->gain = music->flow ? music->gain : music->volume;
    mutex_unlock(&music->lock);
    return KILN_OK;
}

kiln_status kiln_music_set_latency(kiln_music *music, double seconds) {
    if (!(fabs(seconds) <= KILN_MAX_LATENCY))
        return FAIL(KILN_ERROR_ARGUMENT, "the latency is %g; use -%d to %d seconds", seconds,
                    KILN_MAX_LATENCY, KILN_MAX_LATENCY);
    music->latency = seconds;
    return KILN_OK;
}

void kiln_music_tap(kiln_music *music, double time) {
    time = within_range(time);
    mutex_lock(&music->lock);
    tapper_tap(&music->taps, time, beat_at(music, time));
    mutex_unlock(&music->lock);
}

void kiln_music_clear_taps(kiln_music *music) {
    music->taps = (tapper){0};
}
