#include "base/maths.h"
#include "kiln/music.h"
#include "kiln/sound.h"
#include "support/drums.h"
#include "support/program.h"

#include <sys/stat.h>
#include <unistd.h>

enum {
    RATE = 22050,
    SECONDS = 6
};

static const char *const names[] = {"a.wav", "a.flac", "a.ogg", "a.opus", "a.aiff", "a.mp3", "a.m4a"};

static int make_files(void **state) {
    enter_home(state);
    drum_track track = drums_play(&(drum_desc){&drum_patterns[8], RATE, SECONDS, 0.25, .tempo = 120});
    const char *source = write_wav("source.wav", track.samples, track.frames, RATE, 1);
    free(track.samples);
    assert_runs("ffmpeg -v error -i %s a.wav a.flac a.ogg a.opus a.aiff a.mp3 -movflags faststart a.m4a "
                "-q:a 4 -write_xing 0 varying.mp3 -c:a flac flac.oga",
                source);
    return 0;
}

static kiln_status try_music(const char *path) {
    kiln_music *music;
    kiln_status status = kiln_music_open(&(kiln_music_desc){.path = path}, &music);
    kiln_music_close(music);
    return status;
}

static void check_drums(const char *path) {
    kiln_music *music;
    assert_ok(kiln_music_open(&(kiln_music_desc){.path = path}, &music));
    kiln_music_info info = kiln_music_describe(music);
    assert_near(info.seconds, SECONDS, 0.1);
    assert_near(info.tempo, 120, 1);
    // With no header, an MP3 file cannot say how late its encoder starts.
    assert_near(info.beats[2], 1.25, strstr(path, "varying") ? 0.07 : 0.02);
    kiln_music_close(music);
}

TEST(every_format_gives_the_same_music_and_loads_as_a_sound) {
    for (size_t i = 0; i < COUNT_OF(names); i++)
        check_drums(names[i]);
    check_drums("varying.mp3");
    check_drums("flac.oga");
    kiln_sound *sound;
    assert_ok(kiln_sound_load("a.mp3", &sound));
    assert_int_equal(kiln_sound_describe(sound).frames, SECONDS * RATE);
    kiln_sound_release(sound);
}

TEST(odd_names_are_only_names) {
    const char *const odd[] = {"-i.mp3", "concat:a.mp3|a.mp3", "pipe:0", "Tüv $(x) 'a' %d.MP3", "-"};
    for (size_t i = 0; i < COUNT_OF(odd); i++) {
        assert_int_equal(link(strcmp(odd[i], "-") ? "a.mp3" : "a.wav", odd[i]), 0);
        check_drums(odd[i]);
        unlink(odd[i]);
    }
}

TEST(a_cut_file_is_refused_in_every_format) {
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct stat about;
        assert_int_equal(stat(names[i], &about), 0);
        assert_runs("head -c %ld %s > cut", (long)about.st_size * 2 / 3, names[i]);
        if (try_music("cut") == KILN_OK)
            fail_msg("%s was taken when cut", names[i]);
        assert_fails(try_music("cut"), KILN_ERROR_FORMAT, "cut: the file is damaged or cut short");
    }
}

TEST(other_bad_files_are_refused_with_their_cause) {
    assert_runs("echo words > text.mp3; : > empty.wav; mkdir folder.ogg; head -c 30 a.wav > header.wav; "
                "cp a.flac holed.flac; dd if=/dev/zero of=holed.flac bs=4k seek=6 count=2 conv=notrunc; "
                "ffmpeg -v error -f lavfi -i color=d=0.1:s=16x16 mute.mp4");
    assert_fails(try_music("absent.mp3"), KILN_ERROR_IO, "absent.mp3: cannot open");
    assert_fails(try_music("text.mp3"), KILN_ERROR_FORMAT, "is not sound");
    assert_fails(try_music("empty.wav"), KILN_ERROR_FORMAT, "empty");
    assert_fails(try_music("folder.ogg"), KILN_ERROR_IO, "not a regular file");
    assert_fails(try_music("header.wav"), KILN_ERROR_FORMAT, "damaged");
    assert_fails(try_music("holed.flac"), KILN_ERROR_FORMAT, "damaged");
    assert_fails(try_music("mute.mp4"), KILN_ERROR_FORMAT, "no sound");
    assert_fails(try_music(write_wav("nan.wav", (float[]){0, NAN}, 2, RATE, 1)), KILN_ERROR_FORMAT,
                 "frame 1");
    assert_fails(try_music(write_wav("slow.wav", (float[]){0}, 1, 100, 1)), KILN_ERROR_LIMIT, "rate");
}

TEST(only_other_formats_need_ffmpeg) {
    char *path = strdup(getenv("PATH"));
    setenv("PATH", "/nowhere", 1);
    kiln_status flac = try_music("a.flac"), mp3 = try_music("a.mp3");
    setenv("PATH", path, 1);
    free(path);
    assert_int_equal(flac, KILN_OK);
    assert_fails(mp3, KILN_ERROR_IO, "a.mp3: this needs the ffmpeg program");
}

static bool read_numbers(char *text, double *numbers, int count) {
    for (int i = 0; i < count; i++) {
        const char *start = text;
        numbers[i] = strtod(start, &text);
        if (text == start)
            return false;
    }
    return true;
}

TEST(real_files_match_their_published_facts) {
    FILE *table = fopen(corpus_path("audio/expected.tsv"), "r");
    int checked = 0;
    for (char line[1024]; fgets(line, sizeof line, table);) {
        char name[256] = "audio/";
        int start = 0;
        double row[7];
        if (sscanf(line, "%200s %*s%n", name + strlen(name), &start) != 1 ||
            !read_numbers(line + start, row, 7))
            continue;
        int rate = (int)row[0], channels = (int)row[1];
        double frames = row[2], peak = row[4], rms = row[5], tempo = row[6];
        kiln_music *music;
        assert_ok(kiln_music_open(&(kiln_music_desc){.path = corpus_path(name)}, &music));
        kiln_music_info info = kiln_music_describe(music);
        assert_int_equal(info.rate, rate);
        assert_int_equal(info.channels, channels);
        assert_near((double)info.frames, frames, 1024);
        assert_near(info.peak, peak, 1e-3);
        assert_near(info.rms, rms, 1e-3);
        if (!strstr(line, "too short")) {
            assert_near(info.tempo, tempo, 0.02 * tempo);
            assert_near((double)info.beat_count, info.seconds * tempo / 60, 3);
        }
        kiln_music_close(music);
        checked++;
    }
    fclose(table);
    assert_int_equal(checked, 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_gives_the_same_music_and_loads_as_a_sound),
        cmocka_unit_test(odd_names_are_only_names),
        cmocka_unit_test(a_cut_file_is_refused_in_every_format),
        cmocka_unit_test(other_bad_files_are_refused_with_their_cause),
        cmocka_unit_test(only_other_formats_need_ffmpeg),
        cmocka_unit_test(real_files_match_their_published_facts),
    };
    return cmocka_run_group_tests(tests, make_files, NULL);
}
