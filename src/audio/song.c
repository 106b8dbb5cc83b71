#include "audio/song.h"

#include "audio/bars.h"
#include "audio/reader.h"
#include "base/maths.h"
#include "base/status.h"

#include <stdlib.h>

enum {
    TEMPO_REACH = 4, ///< A beat's tempo is taken over this many beats either way.
};

/// A beat this near the start is the start, so that the first frame is in the first bar. One this near
/// the end is only the click of the cut.
static const double EDGE_SECONDS = 0.035;
/// Tempos within this ratio count as one.
static const double SAME_TEMPO = 1.02;

typedef struct analysis {
    reader source;
    ear *hearing;
    ARRAY(accent) accents;
    found_beats found;
    double squares;
    float mono[READER_SAMPLES];
} analysis;

static kiln_status hear_samples(song *analysed, analysis *work, const float *samples, size_t count) {
    for (moment heard; ear_hear(work->hearing, &samples, &count, &heard);) {
        TRY(ARRAY_PUSH(analysed->levels, heard.levels));
        TRY(ARRAY_PUSH(work->accents, heard.accent));
    }
    return KILN_OK;
}

static kiln_status hear_block(song *analysed, analysis *work) {
    const reader *source = &work->source;
    kiln_music_info *info = &analysed->info;
    size_t mixed = mix_down(source->order, source->samples, source->channels, source->frames, work->mono, 1);
    if (mixed < source->frames)
        return fail_not_finite(info->frames + mixed);
    double peak = info->peak, squares = 0;
    for (size_t i = 0; i < source->frames * (size_t)source->channels; i++) {
        double size = fabsf(source->samples[i]);
        peak = MAX(peak, size);
        squares += size * size;
    }
    info->peak = peak;
    work->squares += squares;
    info->frames += source->frames;
    info->seconds = (double)info->frames / info->rate;
    if (info->seconds > KILN_MAX_MUSIC_SECONDS)
        return FAIL(KILN_ERROR_LIMIT, "the music is longer than %d hours", KILN_MAX_MUSIC_SECONDS / 3600);
    return hear_samples(analysed, work, work->mono, source->frames);
}

static kiln_status hear_file(song *analysed, analysis *work, const char *path) {
    kiln_music_info *info = &analysed->info;
    TRY(reader_open(&work->source, path, 0));
    info->rate = work->source.rate;
    info->channels = work->source.channels;
    TRY(ear_create(info->rate, false, &work->hearing));
    analysed->moment_rate = ear_moment_rate(work->hearing);
    do {
        TRY(reader_next(&work->source));
        TRY(hear_block(analysed, work));
    } while (work->source.frames > 0);
    if (info->frames == 0)
        return FAIL(KILN_ERROR_FORMAT, "the file holds no samples");
    info->rms = sqrt(work->squares / (double)info->frames / info->channels);
    // The last windows reach past the end.
    while ((double)analysed->levels.count < info->seconds * analysed->moment_rate)
        TRY(hear_samples(analysed, work, (const float[16]){0}, 16));
    return KILN_OK;
}

static kiln_status list_beats(song *analysed, const found_beats *found) {
    for (const found_beat *each = found->items; each < found->items + found->count; each++) {
        double time = ((double)each->moment + ACCENT_LEAD) / analysed->moment_rate;
        if (time >= analysed->info.seconds - EDGE_SECONDS)
            break;
        time = time < EDGE_SECONDS ? 0 : time;
        TRY(ARRAY_PUSH(analysed->beats, time));
        if (each->in_bar == 0)
            TRY(ARRAY_PUSH(analysed->bars, time));
    }
    return KILN_OK;
}

static double tempo_near(const song *analysed, size_t index) {
    size_t span = MIN(2 * TEMPO_REACH, analysed->beats.count - 1);
    size_t first = CLAMP(index, span / 2, analysed->beats.count - 1 - span + span / 2) - span / 2;
    double tempo = 60 * (double)span / (analysed->beats.items[first + span] - analysed->beats.items[first]);
    return CLAMP(tempo, KILN_MIN_TEMPO, KILN_MAX_TEMPO);
}

static double prevailing_tempo(const song *analysed) {
    double best = 0, longest = 0;
    for (int centre = KILN_MIN_TEMPO; centre <= KILN_MAX_TEMPO; centre++) {
        double beats = 0, seconds = 0;
        for (size_t i = 0; i < analysed->beats.count; i++) {
            double tempo = tempo_near(analysed, i);
            if (tempo < centre * SAME_TEMPO && tempo > centre / SAME_TEMPO) {
                beats++;
                seconds += 60 / tempo;
            }
        }
        best = seconds > longest ? 60 * beats / seconds : best;
        longest = MAX(longest, seconds);
    }
    return best;
}

static kiln_status add_to_grid(song *analysed, beat added) {
    if (analysed->grid.count > 0) {
        beat *last = &analysed->grid.items[analysed->grid.count - 1];
        last->period = added.time - last->time;
    }
    added.number = (double)analysed->grid.count;
    return ARRAY_PUSH(analysed->grid, added);
}

static beat next_beat(beat known) {
    return beat_carry(known, known.time + 1.5 * known.period);
}

/// Counts start at the last beat, and the last bar, at or before time 0.
static void count_from_zero(song *analysed) {
    beat origin = beat_carry(analysed->grid.items[0], 0);
    for (size_t i = 0; i < analysed->grid.count; i++) {
        analysed->grid.items[i].number -= origin.number;
        analysed->grid.items[i].place -= origin.place - beat_in_bar(origin);
    }
}

static kiln_status lay_grid(song *analysed, const found_beats *found) {
    double tempo = tempo_near(analysed, 0), place = found->items[0].in_bar;
    beat each = {analysed->beats.items[0], 60 / tempo, tempo, 0, place};
    for (each = beat_carry(each, each.period * (1 - 1e-6));
         each.time < analysed->beats.items[0] - each.period / 2; each = next_beat(each))
        TRY(add_to_grid(analysed, each));
    for (size_t i = 0; i < analysed->beats.count; i++) {
        int in_bar = found->items[i].in_bar;
        if (i > 0)
            place += in_bar > 0 ? 1 : KILN_BEATS_PER_BAR - found->items[i - 1].in_bar;
        tempo = tempo_near(analysed, i);
        each = (beat){analysed->beats.items[i], 60 / tempo, tempo, 0, place};
        TRY(add_to_grid(analysed, each));
    }
    double restart = analysed->info.seconds + analysed->grid.items[0].time;
    for (each = next_beat(each); analysed->loop && each.time < restart; each = next_beat(each))
        TRY(add_to_grid(analysed, each));
    count_from_zero(analysed);
    if (analysed->loop) {
        // A beat just before the loop comes round is the first of the next lap.
        beat *last = &analysed->grid.items[analysed->grid.count - 1];
        if (restart - last->time < last->period / 2)
            last = &analysed->grid.items[--analysed->grid.count - 1];
        last->period = restart - last->time;
    }
    return KILN_OK;
}

static kiln_status track(song *analysed, analysis *work) {
    TRY(beats_find(work->accents.items, work->accents.count, analysed->moment_rate, &work->found));
    if (work->found.count == 0)
        return KILN_OK;
    TRY(bars_find(work->accents.items, work->accents.count, &work->found));
    TRY(list_beats(analysed, &work->found));
    kiln_music_info *info = &analysed->info;
    info->tempo = prevailing_tempo(analysed);
    info->beats = analysed->beats.items;
    info->beat_count = analysed->beats.count;
    info->bars = analysed->bars.items;
    info->bar_count = analysed->bars.count;
    return lay_grid(analysed, &work->found);
}

kiln_status song_analyse(song *analysed, const char *path, bool loop) {
    *analysed = (song){.loop = loop};
    analysis *work = calloc(1, sizeof *work);
    if (!work)
        return FAIL_MEMORY();
    kiln_status status = hear_file(analysed, work, path);
    if (status == KILN_OK)
        status = track(analysed, work);
    reader_close(&work->source);
    ear_destroy(work->hearing);
    free(work->accents.items);
    free(work->found.items);
    free(work);
    return blame_file(path, status);
}

void song_free(song *analysed) {
    free(analysed->levels.items);
    free(analysed->grid.items);
    free(analysed->beats.items);
    free(analysed->bars.items);
}

void song_levels(const song *analysed, double time, kiln_signals *signals) {
    time = analysed->loop ? fmod(time, analysed->info.seconds) : time;
    levels_sample(analysed->levels.items, analysed->levels.count, time * analysed->moment_rate, signals);
}

beat song_beat(const song *analysed, double time) {
    if (analysed->grid.count == 0)
        return beat_carry(IDLE_BEAT, time);
    const beat *first = analysed->grid.items, *last = first + analysed->grid.count - 1, *found = first;
    double laps = analysed->loop ? MAX(floor((time - first->time) / analysed->info.seconds), 0) : 0;
    double lapped = laps * analysed->info.seconds;
    for (const beat *high = last; found < high;) {
        const beat *middle = high - (high - found) / 2;
        if (middle->time <= time - lapped)
            found = middle;
        else
            high = middle - 1;
    }
    bool outside = time < first->time || (found == last && !analysed->loop);
    beat latest = outside ? beat_carry(*found, time) : *found;
    // Each lap starts in the same part of a bar.
    double bars = ceil((last->place + 1 - first->place) / KILN_BEATS_PER_BAR);
    latest.time += lapped;
    latest.number += laps * (double)analysed->grid.count;
    latest.place += laps * bars * KILN_BEATS_PER_BAR;
    return latest;
}
