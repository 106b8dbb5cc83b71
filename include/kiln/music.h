/// Music as numbers that drive a picture: levels, a spectrum, beats and bars, from a file or a live input.
#ifndef KILN_MUSIC_H
#define KILN_MUSIC_H

#include "kiln/base.h"

/// A source of signals, with a clock. Needs no engine and no GPU.
typedef struct kiln_music kiln_music;

enum {
    KILN_SPECTRUM_BANDS = 64,
    KILN_BEATS_PER_BAR = 4,
    KILN_MIN_TEMPO = 60,
    KILN_MAX_TEMPO = 200,
    KILN_MAX_LATENCY = 2, ///< Seconds, either way.
    KILN_MIN_MUSIC_RATE = 4000,
    KILN_MAX_MUSIC_SECONDS = 12 * 60 * 60,
};

/// With neither `path` nor `input` there is no sound, and beats run at 120 a minute.
typedef struct kiln_music_desc {
    /// A WAV, FLAC or Ogg file, or any other that the ffmpeg program reads. All of it is analysed on opening.
    const char *path;
    /// A device to listen to: "default", a name from kiln_music_inputs(), or a part that only one name has.
    const char *input;
    bool loop;        ///< The file repeats. Time, beats and bars count on.
    kiln_log_fn *log; ///< Hears of a missing or lost sound card. May be NULL.
    void *log_user;
} kiln_music_desc;

/// `desc` may be NULL. The clock starts at 0: running for an input, and otherwise paused.
KILN_API kiln_status kiln_music_open(const kiln_music_desc *desc, kiln_music **music);
KILN_API void kiln_music_close(kiln_music *music);

/// What a file holds. All zero for other sources. The pointers last as long as the music.
typedef struct kiln_music_info {
    double seconds;
    int rate, channels;
    size_t frames;
    double peak, rms;    ///< Over all channels; full scale is 1.
    double tempo;        ///< The one that holds for longest; 0 if the file has no pulse.
    const double *beats; ///< In seconds, rising.
    size_t beat_count;
    const double *bars; ///< The beats that start a bar.
    size_t bar_count;
} kiln_music_info;

KILN_API kiln_music_info kiln_music_describe(const kiln_music *music);

/// One frame's signals, named as in a preset. All are finite.
typedef struct kiln_signals {
    double time;
    /// 20 to 250, 250 to 4,000 and 4,000 to 18,000 Hz, each over its own running peak: 0 to 1.
    double bass, mid, treb;
    double onset; ///< The rise in the spectrum, scaled likewise.
    /// Before that scaling. A full-scale sine in a band gives it 1.
    double bass_raw, mid_raw, treb_raw, onset_raw;
    double beat;       ///< 1 if a beat falls after `previous` and no later than `time`, else 0.
    double beat_index; ///< The number of beats after time 0.
    double time_since_beat;
    double bar;                          ///< The phase within the beat, from 0 up to 1.
    double tempo;                        ///< Beats a minute; 0 until known, and meanwhile beats run at 120.
    double beat_in_bar;                  ///< 0 to 3.
    double bar_index;                    ///< From 0. In a file, bar 0 includes a lead-in of less than a bar.
    double bar_phase;                    ///< From 0 up to 1.
    float spectrum[KILN_SPECTRUM_BANDS]; ///< 35 Hz to 18 kHz in equal ratios, under one running peak: 0 to 1.
} kiln_signals;

/// The signals for a frame at `time` that follows one at `previous`, which matters only to `beat`. Give the
/// first frame any `previous` below its time by a frame's length. For a file or no sound this is a pure
/// function of the two times, so frames may come at any rate and in any order. For an input, give times
/// from kiln_music_time(). Never blocks for long and never allocates.
KILN_API kiln_signals kiln_music_signals(kiln_music *music, double previous, double time);

/// Runs the clock, and plays a file on the sound card. With no card it logs one warning and runs silently.
KILN_API kiln_status kiln_music_play(kiln_music *music);

/// Stops the clock. An input cannot be paused, and is left alone.
KILN_API void kiln_music_pause(kiln_music *music);

KILN_API bool kiln_music_playing(const kiln_music *music);

/// Sets the clock, to 0 or more. Fails for an input.
KILN_API kiln_status kiln_music_seek(kiln_music *music, double time);

/// The time to draw: that of the sound now leaving the card, smoothed. It goes back only on a seek, and it
/// runs on past the end of a file.
KILN_API double kiln_music_time(kiln_music *music);

/// Scales what is played, and not the signals: 0 to 16, and 1 at first.
KILN_API kiln_status kiln_music_set_volume(kiln_music *music, double volume);

/// Makes the signals later by -2 to 2 seconds: above 0 when the sound reaches the audience after the picture.
/// Below 0, an input's beats are predicted, and its levels are the newest there are.
KILN_API kiln_status kiln_music_set_latency(kiln_music *music, double seconds);

/// Marks a beat at `time`. From the second tap of a run, taps set the tempo and the beats in place of the
/// tracker, and the run's first tap starts a bar. A gap of two seconds ends a run.
KILN_API void kiln_music_tap(kiln_music *music, double time);

/// Gives the beats back to the tracker.
KILN_API void kiln_music_clear_taps(kiln_music *music);

typedef void kiln_input_name_fn(void *user, const char *name);

/// Names each device that can be listened to, monitors of outputs included. With no sound system, none.
KILN_API void kiln_music_inputs(kiln_input_name_fn *each, void *user);

#endif
