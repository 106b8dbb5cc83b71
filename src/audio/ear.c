#include "audio/ear.h"

#include "base/maths.h"
#include "base/status.h"

#include <kiss_fftr.h>
#include <stdlib.h>
#include <string.h>

enum {
    SHORT_HOPS = 4,
    LONG_HOPS = 16,
    /// The long window serves only low bands, so it is taken from a copy with this many samples a hop.
    SLOW_HOP = 32,
    SLOW_SIZE = SLOW_HOP * LONG_HOPS,
    FILTER_SPAN = 8, ///< In slow samples.
    /// An onset lasts this long, so that it cannot fall between two frames.
    ONSET_HOPS = 4,
    BANDS = KILN_SPECTRUM_BANDS,
};

static const double LOWEST_HZ = 35, HIGHEST_HZ = 18000, LONG_WINDOW_HZ = 246, KICK_HZ = 160, SNARE_HZ = 200;
static const double LEVEL_EDGES_HZ[] = {20, 250, 4000, 18000};
static const double LOWEST_PITCH_HZ = 55, HIGHEST_PITCH_HZ = 700;
static const double PEAK_FALL_SECONDS = 2.5;
/// Peaks fall no lower, so that hiss 70 dB down is not scaled up to full.
static const float QUIETEST_PEAK = 3e-4F;
/// Hi-hats mark the steps between beats, so they count for little towards a snare.
static const float TREBLE_WEIGHT = 0.1F;
/// Pitches are not scaled up from less than this share of the spectrum's peak.
static const float FAINTEST_PITCH = 0.5F;

typedef struct transform {
    int size;
    double bin_hz;
    kiss_fftr_cfg plan;
    float *window;
    float *power; ///< Summed over its bins, a sine gives its amplitude squared.
} transform;

struct ear {
    int rate, hop, filled;
    int short_delay;  ///< The samples between the short window's end and the newest.
    int hops_to_skip; ///< Until the short window is centred on time 0.
    float *recent;    ///< LONG_HOPS hops, the last of which is being filled.
    float *filter, *windowed;
    kiss_fft_cpx *bins;
    float slow[SLOW_SIZE];
    transform brief, lasting;
    double edges_hz[BANDS + 1];
    int8_t pitch_of_bin[SLOW_SIZE / 2];
    float previous[BANDS], onsets[ONSET_HOPS];
    float peaks[LEVEL_COUNT], spectrum_peak, fall;
};

static bool transform_init(transform *made, int size, double rate) {
    *made = (transform){size, rate / size, kiss_fftr_alloc(size, false, NULL, NULL),
                        calloc((size_t)size, sizeof(float)), calloc((size_t)size / 2, sizeof(float))};
    double gain = 4 / (size * sqrt(1.5));
    for (int i = 0; made->window && i < size; i++)
        made->window[i] = (float)(gain * (1 - cos(2 * PI * i / size)) / 2);
    return made->plan && made->window && made->power;
}

static void transform_free(transform *made) {
    kiss_fftr_free(made->plan);
    free(made->window);
    free(made->power);
}

static void transform_run(const ear *hearing, const transform *used, const float *samples) {
    for (int i = 0; i < used->size; i++)
        hearing->windowed[i] = samples[i] * used->window[i];
    kiss_fftr(used->plan, hearing->windowed, hearing->bins);
    for (int i = 0; i < used->size / 2; i++)
        used->power[i] = hearing->bins[i].r * hearing->bins[i].r + hearing->bins[i].i * hearing->bins[i].i;
}

/// A bin at an edge counts by the share of it that is inside.
static float power_between(const transform *used, double low_hz, double high_hz) {
    int bins = used->size / 2;
    float low = (float)(low_hz / used->bin_hz + 0.5), high = (float)(high_hz / used->bin_hz + 0.5);
    high = MIN(high, (float)bins);
    if (low >= high)
        return 0;
    int first = (int)low, last = MIN((int)high, bins - 1);
    if (first == last)
        return used->power[first] * (high - low);
    float sum = used->power[first] * ((float)(first + 1) - low) + used->power[last] * (high - (float)last);
    for (int i = first + 1; i < last; i++)
        sum += used->power[i];
    return sum;
}

/// A windowed sinc that passes up to half the slow rate.
static void design_filter(float *filter, int step) {
    int taps = FILTER_SPAN * step;
    for (int i = 0; i < taps; i++) {
        double x = PI * (i + 0.5 - taps / 2.0) / step;
        filter[i] = (float)(sin(x) / x * (1 + cos(2 * x / FILTER_SPAN)) / (2 * step));
    }
}

static void lay_out_bands(ear *hearing) {
    for (int i = 0; i <= BANDS; i++)
        hearing->edges_hz[i] = LOWEST_HZ * pow(HIGHEST_HZ / LOWEST_HZ, (double)i / BANDS);
    for (int i = 0; i < SLOW_SIZE / 2; i++) {
        double hz = i * hearing->lasting.bin_hz;
        bool pitched = hz >= LOWEST_PITCH_HZ && hz <= HIGHEST_PITCH_HZ;
        hearing->pitch_of_bin[i] =
            (int8_t)(pitched ? lround(PITCH_CLASSES * log2(hz / LOWEST_PITCH_HZ)) % PITCH_CLASSES : -1);
    }
}

kiln_status ear_create(int rate, bool live, ear **created) {
    *created = NULL;
    if (rate < KILN_MIN_MUSIC_RATE)
        return FAIL(KILN_ERROR_LIMIT, "the rate is %d; music needs %d frames a second or more", rate,
                    KILN_MIN_MUSIC_RATE);
    ear *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY();
    // 512 at 44.1 and 48 kHz, and about as long at other rates.
    int hop = 1 << lround(log2(rate / 90.0)), step = hop / SLOW_HOP, size = MAX(SHORT_HOPS * hop, SLOW_SIZE);
    made->rate = rate;
    made->hop = hop;
    made->short_delay = live ? 0 : (LONG_HOPS - SHORT_HOPS) / 2 * hop;
    made->hops_to_skip = (live ? SHORT_HOPS : LONG_HOPS) / 2 - 1;
    made->fall = (float)exp(-hop / (rate * PEAK_FALL_SECONDS));
    made->recent = calloc((size_t)hop * LONG_HOPS, sizeof(float));
    made->filter = calloc((size_t)step * FILTER_SPAN, sizeof(float));
    made->windowed = calloc((size_t)size, sizeof(float));
    made->bins = calloc((size_t)size / 2 + 1, sizeof *made->bins);
    if (!made->recent || !made->filter || !made->windowed || !made->bins ||
        !transform_init(&made->brief, SHORT_HOPS * hop, rate) ||
        !transform_init(&made->lasting, SLOW_SIZE, (double)rate / step)) {
        ear_destroy(made);
        return FAIL_MEMORY();
    }
    design_filter(made->filter, step);
    lay_out_bands(made);
    *created = made;
    return KILN_OK;
}

void ear_destroy(ear *hearing) {
    if (!hearing)
        return;
    transform_free(&hearing->brief);
    transform_free(&hearing->lasting);
    free(hearing->recent);
    free(hearing->filter);
    free(hearing->windowed);
    free(hearing->bins);
    free(hearing);
}

double ear_moment_rate(const ear *hearing) {
    return (double)hearing->rate / hearing->hop;
}

static void slow_down_hop(ear *hearing) {
    int step = hearing->hop / SLOW_HOP, taps = FILTER_SPAN * step;
    memmove(hearing->slow, hearing->slow + SLOW_HOP, (SLOW_SIZE - SLOW_HOP) * sizeof(float));
    const float *samples = &hearing->recent[(LONG_HOPS - 1) * hearing->hop + step - taps];
    for (int i = 0; i < SLOW_HOP; i++, samples += step) {
        // Separate sums let the compiler use vectors.
        float sums[FILTER_SPAN] = {0}, sum = 0;
        for (int tap = 0; tap < taps; tap += FILTER_SPAN)
            for (int lane = 0; lane < FILTER_SPAN; lane++)
                sums[lane] += samples[tap + lane] * hearing->filter[tap + lane];
        for (int lane = 0; lane < FILTER_SPAN; lane++)
            sum += sums[lane];
        hearing->slow[SLOW_SIZE - SLOW_HOP + i] = sum;
    }
}

static float follow_peak(const ear *hearing, float *peak, float value) {
    *peak = MAX(MAX(*peak * hearing->fall, value), QUIETEST_PEAK);
    return *peak;
}

static uint16_t fraction(float value, float whole) {
    return (uint16_t)(value / whole * UINT16_MAX);
}

static void measure_bands(ear *hearing, moment *heard) {
    float bands[BANDS], strongest = 0, rise = 0;
    for (int i = 0; i < BANDS; i++) {
        double low = hearing->edges_hz[i], high = hearing->edges_hz[i + 1];
        float band = sqrtf(power_between(&hearing->brief, low, high));
        float change = MAX(band - hearing->previous[i], 0);
        hearing->previous[i] = band;
        rise += change;
        heard->accent.loudness += band;
        if (high < KICK_HZ)
            heard->accent.kick += change;
        else if (low > SNARE_HZ)
            heard->accent.snare += low < LEVEL_EDGES_HZ[LEVEL_TREBLE] ? change : change * TREBLE_WEIGHT;
        bands[i] = low < LONG_WINDOW_HZ ? sqrtf(power_between(&hearing->lasting, low, high)) : band;
        strongest = MAX(strongest, bands[i]);
    }
    float peak = follow_peak(hearing, &hearing->spectrum_peak, strongest);
    for (int i = 0; i < BANDS; i++)
        heard->levels.spectrum[i] = fraction(bands[i], peak);
    memmove(hearing->onsets + 1, hearing->onsets, (ONSET_HOPS - 1) * sizeof(float));
    hearing->onsets[0] = rise;
}

static void measure_levels(ear *hearing, moment *heard) {
    float *raw = heard->levels.raw;
    for (int i = LEVEL_BASS; i <= LEVEL_TREBLE; i++)
        raw[i] = sqrtf(power_between(&hearing->brief, LEVEL_EDGES_HZ[i], LEVEL_EDGES_HZ[i + 1]));
    for (int i = 0; i < ONSET_HOPS; i++)
        raw[LEVEL_ONSET] = MAX(raw[LEVEL_ONSET], hearing->onsets[i]);
    for (int i = 0; i < LEVEL_COUNT; i++)
        heard->levels.scaled[i] = fraction(raw[i], follow_peak(hearing, &hearing->peaks[i], raw[i]));
    heard->accent.sizzle = raw[LEVEL_TREBLE];
}

static void measure_pitches(const ear *hearing, accent *heard) {
    const float *power = hearing->lasting.power;
    float classes[PITCH_CLASSES] = {0}, strongest = hearing->spectrum_peak * FAINTEST_PITCH;
    for (int i = 1; i < SLOW_SIZE / 2 - 1; i++)
        if (hearing->pitch_of_bin[i] >= 0 && power[i] > power[i - 1] && power[i] >= power[i + 1])
            classes[hearing->pitch_of_bin[i]] += sqrtf(power[i]);
    for (int i = 0; i < PITCH_CLASSES; i++)
        strongest = MAX(strongest, classes[i]);
    for (int i = 0; i < PITCH_CLASSES; i++)
        heard->pitches[i] = (uint8_t)(classes[i] / strongest * UINT8_MAX);
}

static void measure(ear *hearing, moment *heard) {
    int start = (LONG_HOPS - SHORT_HOPS) * hearing->hop - hearing->short_delay;
    transform_run(hearing, &hearing->brief, hearing->recent + start);
    transform_run(hearing, &hearing->lasting, hearing->slow);
    *heard = (moment){0};
    measure_bands(hearing, heard);
    measure_levels(hearing, heard);
    measure_pitches(hearing, &heard->accent);
}

bool ear_hear(ear *hearing, const float **samples, size_t *count, moment *heard) {
    size_t kept = (LONG_HOPS - 1) * (size_t)hearing->hop;
    while (*count > 0) {
        size_t taken = MIN(*count, (size_t)(hearing->hop - hearing->filled));
        memcpy(hearing->recent + kept + hearing->filled, *samples, taken * sizeof(float));
        *samples += taken;
        *count -= taken;
        hearing->filled = (hearing->filled + (int)taken) % hearing->hop;
        if (hearing->filled > 0)
            break;
        slow_down_hop(hearing);
        bool due = hearing->hops_to_skip == 0;
        if (due)
            measure(hearing, heard);
        else
            hearing->hops_to_skip--;
        memmove(hearing->recent, hearing->recent + hearing->hop, kept * sizeof(float));
        if (due)
            return true;
    }
    return false;
}

static double blend(double from, double to, double share) {
    return from + (to - from) * share;
}

void levels_sample(const levels *run, size_t count, double position, kiln_signals *signals) {
    if (!(position >= 0 && position < (double)count))
        return;
    size_t index = (size_t)position;
    const levels *from = &run[index], *to = &run[MIN(index + 1, count - 1)];
    double share = position - (double)index;
    double *scaled[] = {&signals->bass, &signals->mid, &signals->treb, &signals->onset};
    double *raw[] = {&signals->bass_raw, &signals->mid_raw, &signals->treb_raw, &signals->onset_raw};
    for (int i = 0; i < LEVEL_COUNT; i++) {
        *scaled[i] = blend(from->scaled[i], to->scaled[i], share) / UINT16_MAX;
        *raw[i] = blend(from->raw[i], to->raw[i], share);
    }
    for (int i = 0; i < BANDS; i++)
        signals->spectrum[i] = (float)(blend(from->spectrum[i], to->spectrum[i], share) / UINT16_MAX);
}
