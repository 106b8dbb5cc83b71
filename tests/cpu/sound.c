#include "support/test.h"

#include "kiln/engine.h"
#include "kiln/render.h"
#include "kiln/sound.h"

#include <math.h>
#include <sndfile.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    RATE = 48000,
    FADED = 480,
    PATIENCE_MILLISECONDS = 120000
};

static kiln_engine *engine;
static kiln_mixer *mixer;
static int warnings;
static float heard[RATE][2], source[RATE * 6];

static void count_warnings(void *user, kiln_log_level level, const char *message) {
    (void)user, (void)message;
    warnings += level == KILN_LOG_WARNING;
}

static int open_mixer(void **state) {
    (void)state;
    warnings = 0;
    return kiln_engine_create(&(kiln_engine_desc){.threads = 1, .log = count_warnings}, &engine) ||
           kiln_camera_set(engine, &(kiln_camera){.fov = 1}) ||
           kiln_mixer_open(engine, &(kiln_mixer_desc){.offline = true}, &mixer);
}

static int close_mixer(void **state) {
    (void)state;
    kiln_mixer_close(mixer);
    kiln_engine_destroy(engine);
    return 0;
}

static double tone(double hertz, double seconds) {
    return 0.5 * sin(2 * M_PI * hertz * seconds);
}

/// Fills `source` with a tone on one channel, and silence on the rest.
static void make_tone(kiln_sound_info info, int channel, double hertz) {
    memset(source, 0, sizeof source);
    for (size_t i = 0; i < info.frames; i++)
        source[i * info.channels + channel] = (float)tone(hertz, (double)i / info.rate);
}

static kiln_voice play(kiln_sound *sound, const kiln_voice_desc *desc) {
    kiln_voice voice;
    assert_ok(kiln_voice_play(mixer, sound, desc, &voice));
    kiln_sound_release(sound);
    return voice;
}

static kiln_sound *sound_of(kiln_sound_info info) {
    kiln_sound *sound;
    assert_ok(kiln_sound_create(&info, source, &sound));
    return sound;
}

static kiln_sound *steady(float level, size_t frames) {
    for (size_t i = 0; i < frames; i++)
        source[i] = level;
    return sound_of((kiln_sound_info){RATE, 1, frames});
}

static void hear(size_t frames) {
    kiln_mixer_update(mixer);
    assert_ok(kiln_mixer_read(mixer, heard[0], frames));
}

static double loudness(int side, int frames) {
    double sum = 0;
    for (int i = 0; i < frames; i++)
        sum += heard[i][side] * heard[i][side];
    return sqrt(sum / frames);
}

static const char *write_file(const char *name, int format, kiln_sound_info info) {
    const char *path = scratch_path(name);
    SNDFILE *file = sf_open(path, SFM_WRITE,
                            &(SF_INFO){.samplerate = info.rate, .channels = info.channels, .format = format});
    assert_non_null(file);
    assert_int_equal(sf_writef_float(file, source, (sf_count_t)info.frames), info.frames);
    sf_close(file);
    return path;
}

TEST(a_sound_at_the_mixers_rate_comes_out_unchanged_and_ends) {
    kiln_sound_info info = {RATE, 2, 1000};
    make_tone(info, 1, 440);
    kiln_voice voice = play(sound_of(info), NULL);
    hear(999);
    assert_true(kiln_voice_playing(mixer, voice));
    for (int i = 0; i < 999; i++)
        assert_true(heard[i][0] == 0 && heard[i][1] == source[2 * i + 1]);
    hear(10);
    assert_false(kiln_voice_playing(mixer, voice));
    assert_true(heard[0][1] != 0 && heard[1][1] == 0);
}

TEST(any_rate_and_pitch_give_the_right_tone_across_a_loop) {
    const int rates[] = {8000, 22050, 44100, 96000};
    for (int i = 0; i < 4; i++) {
        kiln_sound_info info = {rates[i], 1, (size_t)rates[i] / 50};
        make_tone(info, 0, 200);
        kiln_voice voice =
            play(sound_of(info), &(kiln_voice_desc){.volume = 0.5, .pitch = 0.7 + i, .loop = true});
        hear(6000);
        for (int frame = 16; frame < 6000; frame++)
            assert_near(heard[frame][0], 0.5 * tone(200 * (0.7 + i), (double)frame / RATE), 1e-4);
        kiln_voice_stop(mixer, voice);
        hear(FADED);
    }
}

TEST(power_falls_with_the_square_of_distance_from_any_side) {
    kiln_voice_desc desc = {.volume = 1, .pitch = 1, .loop = true, .positional = true, .range = 2};
    kiln_voice voice = play(steady(0.5F, 64), &desc);
    test_random random = {2};
    for (int trial = 0; trial < 100; trial++) {
        kiln_camera camera = {{-6455808, 2408, 1920960}, random_real(&random, -4, 4), 0.3, 1};
        double bearing = random_real(&random, -M_PI, M_PI), distance = random_real(&random, 0.5, 50);
        desc.position = camera.position;
        desc.position.x -= sin(camera.yaw + bearing) * distance;
        desc.position.z -= cos(camera.yaw + bearing) * distance;
        assert_ok(kiln_camera_set(engine, &camera));
        assert_ok(kiln_voice_set(mixer, voice, &desc));
        hear(FADED);
        const float *last = heard[FADED - 1];
        assert_near(hypotf(last[0], last[1]), 0.5 * fmin(1, 2 / distance), 1e-5);
        assert_true((last[0] > last[1]) == (bearing > 0));
    }
}

TEST(changes_and_stops_do_not_click) {
    kiln_voice_desc desc = {.volume = 1, .pitch = 1, .loop = true};
    kiln_voice voice = play(steady(0.8F, 64), &desc);
    hear(100);
    kiln_voice_stop(mixer, voice);
    assert_false(kiln_voice_playing(mixer, voice));
    hear(FADED);
    for (int i = 0; i < FADED; i++)
        assert_near(heard[i][0], i ? heard[i - 1][0] : 0.8, 0.004);
    assert_near(heard[FADED - 1][0], 0, 0);
    assert_ok(kiln_voice_set(mixer, voice, &desc));
    assert_false(kiln_voice_playing(mixer, voice));
}

TEST(voices_add_up_and_the_quietest_makes_way) {
    kiln_voice_desc desc = {.pitch = 1, .loop = true};
    kiln_voice voices[KILN_MAX_VOICES + 1];
    for (int i = 0; i <= KILN_MAX_VOICES; i++) {
        desc.volume = i == 40 ? 0.5 : 1;
        voices[i] = play(steady(1.0F / 256, 8), &desc);
    }
    for (int i = 0; i <= KILN_MAX_VOICES; i++)
        assert_int_equal(kiln_voice_playing(mixer, voices[i]), i != 40);
    hear(1);
    assert_near(heard[0][0], 0.5, 0);
    assert_ok(kiln_mixer_set_volume(mixer, 4));
    hear(FADED);
    assert_near(heard[FADED - 1][0], 1, 0);
}

TEST(each_format_decodes_and_keeps_its_sides) {
    const struct {
        const char *name;
        int format, rate, channels, channel;
        bool left, right;
    } files[] = {
        {"mono.WAV", SF_FORMAT_WAV | SF_FORMAT_PCM_U8, 11025, 1, 0, true, true},
        {"Tüv right.flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_24, 96000, 2, 1, false, true},
        {"left.ogg", SF_FORMAT_OGG | SF_FORMAT_VORBIS, 44100, 2, 0, true, false},
        {"centre.wav", SF_FORMAT_WAV | SF_FORMAT_FLOAT, 48000, 6, 2, true, true},
        {"surround right.ogg", SF_FORMAT_OGG | SF_FORMAT_OPUS, 48000, 6, 2, false, true},
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        kiln_sound_info info = {files[i].rate, files[i].channels, (size_t)files[i].rate / 5};
        make_tone(info, files[i].channel, 440);
        kiln_sound *sound;
        assert_ok(kiln_sound_load(write_file(files[i].name, files[i].format, info), &sound));
        kiln_sound_info read = kiln_sound_describe(sound);
        assert_true(read.rate == info.rate && read.channels == info.channels && read.frames == info.frames);
        play(sound, NULL);
        hear(RATE / 5 + 8);
        assert_int_equal(loudness(0, RATE / 5) > 0.05, files[i].left);
        assert_int_equal(loudness(1, RATE / 5) > 0.05, files[i].right);
    }
}

TEST(a_cut_file_is_refused) {
    kiln_sound_info info = {RATE, 1, RATE};
    make_tone(info, 0, 441.3);
    const char *path = write_file("cut.flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_16, info);
    struct stat about;
    assert_true(stat(path, &about) == 0 && truncate(path, about.st_size / 2) == 0);
    kiln_sound *sound;
    assert_fails(kiln_sound_load(path, &sound), KILN_ERROR_FORMAT, "cut short");
    assert_int_equal(truncate(path, 20), 0);
    assert_fails(kiln_sound_load(path, &sound), KILN_ERROR_FORMAT, "cut.flac");
}

TEST(wrong_sounds_and_voices_are_refused) {
    kiln_sound *sound;
    assert_fails(kiln_sound_load(scratch_path("absent.wav"), &sound), KILN_ERROR_IO, "absent.wav");
    assert_fails(kiln_sound_load(KILN_SOURCE "/LICENSE", &sound), KILN_ERROR_FORMAT, "is not sound");
    assert_fails(kiln_sound_create(&(kiln_sound_info){0, 1, 1}, source, &sound), KILN_ERROR_ARGUMENT, "rate");
    assert_fails(kiln_sound_create(&(kiln_sound_info){RATE, 1, SIZE_MAX}, source, &sound), KILN_ERROR_LIMIT,
                 "long");
    source[3] = NAN;
    assert_fails(kiln_sound_create(&(kiln_sound_info){RATE, 1, 8}, source, &sound), KILN_ERROR_ARGUMENT,
                 "frame 3");
    sound = steady(0, 8);
    assert_fails(kiln_voice_play(mixer, sound, &(kiln_voice_desc){.volume = 1}, NULL), KILN_ERROR_ARGUMENT,
                 "pitch");
    assert_fails(kiln_mixer_set_volume(mixer, -1), KILN_ERROR_ARGUMENT, "volume");
    kiln_sound_release(sound);
}

/// Plays a twentieth of a second, twice, on one of SDL's drivers.
static void play_on_driver(const char *driver) {
    setenv("SDL_AUDIODRIVER", driver, 1);
    kiln_mixer_close(mixer);
    assert_ok(kiln_mixer_open(engine, NULL, &mixer));
    for (int i = 0; i < 2; i++) {
        kiln_voice voice = play(steady(0.25F, RATE / 20), NULL);
        for (int waited = 0; kiln_voice_playing(mixer, voice); waited++, usleep(1000))
            assert_true(waited < PATIENCE_MILLISECONDS);
    }
    assert_fails(kiln_mixer_read(mixer, heard[0], 1), KILN_ERROR_ARGUMENT, "offline");
    kiln_mixer_close(mixer);
    mixer = NULL;
}

TEST(every_sample_reaches_the_device) {
    const char *path = scratch_path("played.raw");
    setenv("SDL_DISKAUDIOFILE", path, 1);
    play_on_driver("disk");
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    int sounding = 0;
    for (float sample; fread(&sample, sizeof sample, 1, file) == 1; sounding += sample != 0)
        assert_true(sample == 0 || sample == 0.25F);
    fclose(file);
    assert_int_equal(sounding, 2 * 2 * RATE / 20);
    assert_int_equal(warnings, 0);
}

TEST(with_no_sound_card_voices_still_end_after_one_warning) {
    play_on_driver("absent");
    assert_int_equal(warnings, 1);
}

#define WITH_MIXER(test) cmocka_unit_test_setup_teardown(test, open_mixer, close_mixer)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_MIXER(a_sound_at_the_mixers_rate_comes_out_unchanged_and_ends),
        WITH_MIXER(any_rate_and_pitch_give_the_right_tone_across_a_loop),
        WITH_MIXER(power_falls_with_the_square_of_distance_from_any_side),
        WITH_MIXER(changes_and_stops_do_not_click),
        WITH_MIXER(voices_add_up_and_the_quietest_makes_way),
        WITH_MIXER(each_format_decodes_and_keeps_its_sides),
        WITH_MIXER(a_cut_file_is_refused),
        WITH_MIXER(wrong_sounds_and_voices_are_refused),
        WITH_MIXER(every_sample_reaches_the_device),
        WITH_MIXER(with_no_sound_card_voices_still_end_after_one_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
