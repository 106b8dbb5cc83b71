#include "support/presets.h"

#include "base/maths.h"
#include "base/platform.h"
#include "kiln/kiln.h"

#include <sys/stat.h>

#define VOXEL "[voxel]\ngrid = 16\nrules = ['coral']\nseed_radius = 1\n"
#define FLAT(color) VOXEL "[palette]\nstops = [{ at = 0, color = '#" color "' }]\n[params]\nstep_rate = 0\n"

static kiln_engine *engine;

static const char *write_preset(const char *name, const char *text) {
    const char *path = scratch_path(name);
    assert_ok(file_write(path, text, strlen(text)));
    return path;
}

static kiln_show *open_show(kiln_show_desc desc) {
    kiln_show *show;
    assert_ok(kiln_show_open(engine, &desc, &show));
    assert_ok(kiln_show_update(show, &(kiln_signals){0}, 0));
    return show;
}

static void run(kiln_show *show, double seconds) {
    assert_ok(kiln_show_update(show, &(kiln_signals){0}, seconds));
}

static uint64_t generation(const kiln_show *show) {
    return kiln_automaton_describe(kiln_show_describe(show).automaton).generation;
}

static double parameter(const kiln_show *show, kiln_parameter which) {
    return kiln_automaton_get(kiln_show_describe(show).automaton, which);
}

static kiln_vec3 light(void) {
    kiln_image *image;
    assert_ok(kiln_render(engine, &(kiln_render_desc){.width = 16, .height = 16}, &image));
    kiln_vec3 sum = {0};
    for (const float *pixel = image->linear; pixel < image->linear + (size_t)16 * 16 * 4; pixel += 4)
        sum = vec3_add(sum, (kiln_vec3){pixel[0], pixel[1], pixel[2]});
    kiln_image_destroy(image);
    return sum;
}

static int open_engine(void **state) {
    (void)state;
    mkdir(scratch_path("set"), 0700);
    write_preset("set/1 red.toml", FLAT("ff0000") "exposure = 3");
    write_preset("set/2 green.TOML", "name = 'Meadow'\n" FLAT("00ff00") "[vars]\nown = 1");
    write_preset("set/10 blue.toml", FLAT("0000ff"));
    write_preset("set/notes.txt", "");
    write_preset("set/._1 red.toml", "");
    return kiln_engine_create(NULL, &engine);
}

static int close_engine(void **state) {
    (void)state;
    kiln_engine_destroy(engine);
    return 0;
}

TEST(a_crossfade_keeps_the_sum_of_the_light_even_if_interrupted) {
    kiln_show *show = open_show((kiln_show_desc){.path = scratch_path("set"), .crossfade = 2});
    assert_int_equal(kiln_show_describe(show).count, 3);
    kiln_vec3 red = light();
    assert_true(red.x > 1 && red.y == 0 && red.z == 0);
    kiln_show_restart(show);
    kiln_show_go(show, 1);
    run(show, 0.5);
    assert_near(light().x / red.x, 0.75, 0.005);
    assert_near(light().y / red.x, 0.25, 0.005);
    assert_near(kiln_post_get(engine).exposure, 2.5, 1e-9);
    kiln_show_go(show, -1);
    run(show, 1);
    kiln_vec3 mixed = vec3_scale(light(), 1 / red.x);
    assert_near(mixed.x, 0.375, 0.005);
    assert_near(mixed.y, 0.125, 0.005);
    assert_near(mixed.z, 0.5, 0.005);
    run(show, 1);
    assert_false(kiln_show_describe(show).fading);
    assert_near(light().x + light().y, 0, 0);
    kiln_show_set_blackout(show, true);
    run(show, 1);
    kiln_show *successor = open_show((kiln_show_desc){.path = scratch_path("set")});
    kiln_show_close(show);
    assert_true(kiln_sky_get(engine).hidden && kiln_post_get(engine).limit_flashes);
    kiln_show_close(successor);
    assert_true(kiln_post_get(engine).fade == 0 && !kiln_sky_get(engine).hidden);
    kiln_sky sky = kiln_sky_get(engine);
    sky.hidden = true;
    assert_ok(kiln_sky_set(engine, &sky));
    assert_near(light().z, 0, 0);
}

TEST(bars_step_through_the_list_and_overrides_come_along) {
    kiln_show *show = open_show((kiln_show_desc){
        .path = scratch_path("set"), .bars = 2, .settings = (const char *[]){"own=2", NULL}});
    assert_ok(kiln_show_override(show, "hue", "bar_index / 10", 0));
    for (int bar = 0; bar < 8; bar++) {
        assert_ok(kiln_show_update(show, &(kiln_signals){.bar_index = bar}, 1));
        assert_int_equal(kiln_show_describe(show).index, bar / 2 % 3);
        assert_near(parameter(show, KILN_PARAMETER_HUE), bar / 10.0, 1e-6);
    }
    assert_ok(kiln_show_release(show, "hue"));
    kiln_show_set_blackout(show, true);
    run(show, 0.1);
    assert_near(parameter(show, KILN_PARAMETER_HUE), 0, 0);
    assert_near(kiln_post_get(engine).fade, 0.5, 1e-9);
    int index;
    assert_true(kiln_show_find(show, "meadow", &index) == KILN_OK && index == 1);
    assert_true(kiln_show_find(show, "10 blue", &index) == KILN_OK && index == 2);
    assert_fails(kiln_show_find(show, "medow", &index), KILN_ERROR_ARGUMENT, "did you mean 'Meadow'?");
    kiln_show_close(show);
    kiln_show_desc misspelt = {.path = scratch_path("set"), .settings = (const char *[]){"zooom=2", NULL}};
    assert_fails(kiln_show_open(engine, &misspelt, &show), KILN_ERROR_ARGUMENT, "did you mean 'zoom'?");
}

TEST(a_live_show_has_the_next_preset_built_before_its_turn) {
    kiln_show *show = open_show((kiln_show_desc){.path = scratch_path("set"), .crossfade = 1, .live = true});
    light();
    uint64_t bytes = kiln_engine_stats(engine).gpu_bytes;
    kiln_show_go(show, 1);
    run(show, 0.1);
    assert_true(kiln_engine_stats(engine).gpu_bytes <= bytes);
    kiln_show_close(show);
}

TEST(population_is_that_of_three_frames_earlier) {
    kiln_show *show = open_show((kiln_show_desc){
        .path = write_preset("a.toml", VOXEL "[params]\nstep_rate = 1\nyaw = 'population'")});
    uint64_t live[10];
    for (int frame = 0; frame < 10; frame++) {
        assert_ok(kiln_automaton_population(kiln_show_describe(show).automaton, &live[frame]));
        assert_near(parameter(show, KILN_PARAMETER_YAW), (double)live[MAX(frame - 3, 0)] / 4096, 1e-7);
        assert_true(frame == 0 || live[frame] != live[frame - 1]);
        run(show, 1);
    }
    kiln_show_close(show);
}

TEST(warmup_runs_first_and_restart_fires_on_a_rise) {
    kiln_show *show = open_show((kiln_show_desc){
        .path = write_preset("a.toml", VOXEL "warmup = 5\n[params]\nstep_rate = 1\nrestart = '1 - bass'")});
    const double bass[] = {0, 1, 0, 0};
    const uint64_t expected[] = {6, 7, 1, 2};
    for (int i = 0; i < 4; i++) {
        assert_ok(kiln_show_update(show, &(kiln_signals){.bass = bass[i]}, 1));
        assert_int_equal(generation(show), expected[i]);
    }
    kiln_show_restart(show);
    run(show, 0);
    assert_int_equal(generation(show), 5);
    kiln_show_close(show);
}

/// Saves the file, and runs frames of no length until the show has read it.
static kiln_show_info save(kiln_show *show, const char *name, const char *text) {
    kiln_show_info before = kiln_show_describe(show), now = before;
    write_preset(name, text);
    for (int i = 0; i < 1000 && now.reloads == before.reloads && (before.error || !now.error); i++) {
        platform_sleep(0.02);
        run(show, 0);
        now = kiln_show_describe(show);
    }
    return now;
}

TEST(saving_keeps_the_cells_unless_the_structure_changes) {
    kiln_show *show = open_show(
        (kiln_show_desc){.path = write_preset("a.toml", VOXEL "[params]\nyaw = { rate = 2 }"), .live = true});
    assert_ok(kiln_show_override(show, "fog", NULL, 0.5));
    run(show, 1);
    assert_non_null(
        strstr(save(show, "a.toml", VOXEL "[params]\nyaw = 'tim'").error, "a.toml:6: yaw: unknown"));
    run(show, 1);
    assert_null(save(show, "a.toml", FLAT("00ff00") "yaw = { rate = 5 }").error);
    run(show, 1);
    assert_int_equal(generation(show), 16);
    assert_near(parameter(show, KILN_PARAMETER_YAW), 9, 1e-6);
    assert_near(parameter(show, KILN_PARAMETER_FOG), 0.5, 0);
    assert_true(light().x == 0 && light().y > 0);
    assert_int_equal(save(show, "a.toml", VOXEL "wrap = true").reloads, 2);
    assert_int_equal(generation(show), 0);
    assert_true(light().x > 0);
    kiln_show_close(show);
}

TEST(only_a_live_show_plays_past_a_broken_preset) {
    mkdir(scratch_path("rough"), 0700);
    write_preset("rough/a.toml", "[voxel");
    write_preset("rough/b.toml", VOXEL);
    kiln_show_desc desc = {.path = scratch_path("rough")};
    kiln_show *show;
    assert_fails(kiln_show_open(engine, &desc, &show), KILN_ERROR_FORMAT, "a.toml:1:");
    desc.live = true;
    show = open_show(desc);
    kiln_show_go(show, 2);
    assert_int_equal(kiln_show_describe(show).index, 1);
    assert_null(save(show, "rough/a.toml", VOXEL).error);
    kiln_show_go(show, 2);
    assert_int_equal(kiln_show_describe(show).index, 0);
    kiln_show_close(show);
}

static void write_set(const char *folder, int count, const char *text) {
    mkdir(scratch_path(folder), 0700);
    for (int i = 0; i < count; i++) {
        char name[64];
        snprintf(name, sizeof name, "%s/%d.toml", folder, i);
        write_preset(name, text);
    }
}

TEST(changes_faster_than_the_fades_keep_the_light_and_bound_the_memory) {
    write_set("many", 24, FLAT("ff0000") "bloom_amount = 1000");
    kiln_show *show = open_show((kiln_show_desc){.path = scratch_path("many"), .crossfade = 7});
    double whole = light().x;
    uint64_t bytes = 0;
    for (int i = 1; i < 24; i++) {
        kiln_show_go(show, i);
        run(show, 0.1);
        assert_near(light().x / whole, 1, 0.005);
        bytes = i == 12 ? kiln_engine_stats(engine).gpu_bytes : bytes;
    }
    assert_true(kiln_engine_stats(engine).gpu_bytes <= bytes);
    kiln_show_close(show);
}

TEST(a_live_show_steps_over_a_preset_that_does_not_fit) {
    write_set("large", 4, VOXEL);
    write_preset("large/0.toml", "[voxel]\ngrid = 1024");
    write_preset("large/2.toml", "[voxel]\ngrid = 1024");
    kiln_engine *small;
    kiln_show *show;
    assert_ok(kiln_engine_create(&(kiln_engine_desc){.gpu_memory_limit = 100 << 20}, &small));
    assert_ok(kiln_show_open(small, &(kiln_show_desc){.path = scratch_path("large"), .live = true}, &show));
    for (int i = 0; i < 3; i++) {
        run(show, 0.1);
        assert_int_equal(kiln_show_describe(show).index, i % 2 ? 3 : 1);
        assert_non_null(strstr(kiln_show_describe(show).error, "memory"));
        kiln_show_go(show, kiln_show_describe(show).index + 1);
    }
    kiln_show_close(show);
    kiln_engine_destroy(small);
}

static void run_until_there_are(kiln_show *show, int count) {
    for (int i = 0; i < 1000 && kiln_show_describe(show).count != count; i++) {
        platform_sleep(0.02);
        run(show, 0);
    }
    assert_int_equal(kiln_show_describe(show).count, count);
}

TEST(a_live_show_follows_its_folder) {
    write_set("watched", 0, "");
    write_preset("watched/10.toml", VOXEL);
    kiln_show *show = open_show((kiln_show_desc){.path = scratch_path("watched/"), .live = true});
    run(show, 1);
    assert_int_equal(save(show, "watched/9.toml", FLAT("00ff00")).count, 2);
    assert_int_equal(kiln_show_describe(show).index, 1);
    assert_int_equal(generation(show), 8);

    assert_non_null(save(show, "watched/11.toml", "[voxel").error);
    remove(scratch_path("watched/11.toml"));
    remove(scratch_path("watched/10.toml"));
    run_until_there_are(show, 2);
    assert_null(kiln_show_describe(show).error);
    assert_int_equal(generation(show), 8);
    kiln_show_go(show, 2);
    run_until_there_are(show, 1);
    assert_true(light().x == 0 && light().y > 0);
    kiln_show_close(show);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crossfade_keeps_the_sum_of_the_light_even_if_interrupted),
        cmocka_unit_test(bars_step_through_the_list_and_overrides_come_along),
        cmocka_unit_test(a_live_show_has_the_next_preset_built_before_its_turn),
        cmocka_unit_test(population_is_that_of_three_frames_earlier),
        cmocka_unit_test(warmup_runs_first_and_restart_fires_on_a_rise),
        cmocka_unit_test(saving_keeps_the_cells_unless_the_structure_changes),
        cmocka_unit_test(only_a_live_show_plays_past_a_broken_preset),
        cmocka_unit_test(changes_faster_than_the_fades_keep_the_light_and_bound_the_memory),
        cmocka_unit_test(a_live_show_steps_over_a_preset_that_does_not_fit),
        cmocka_unit_test(a_live_show_follows_its_folder),
    };
    return cmocka_run_group_tests(tests, open_engine, close_engine);
}
