#include "support/desktop.h"

#include "support/grids.h"

#include <cJSON.h>
#include <math.h>
#include <signal.h>
#include <tinyexr.h>
#include <unistd.h>

#define RENDER "kiln render --size 64x48 --set samples=1 "
#define FROM_THE_FRONT " --set yaw=0 --set pitch=0 --set fov=0.05"

enum {
    SIDE = 24
};

/// A CT scan in Hounsfield units: a ball of flesh 20 mm across, around a bone of half that. Slices are twice
/// as thick as pixels are wide.
static void write_ct(void) {
    static int16_t samples[SIDE / 2][SIDE][SIDE];
    for (int i = 0; i < SIDE * SIDE * SIDE / 2; i++) {
        int x = i % SIDE, y = i / SIDE % SIDE, z = i / SIDE / SIDE;
        double radius = hypot(hypot(x - 11.5, y - 11.5), 2 * z - 11);
        samples[z][y][x] = (int16_t)(radius > 10 ? -1000 : radius > 5 ? 40 : 900);
    }
    FILE *file = fopen("ct.raw", "wb");
    assert_true(file && fwrite(samples, sizeof samples, 1, file) == 1 && fclose(file) == 0);
    write_text("ct.nhdr",
               "NRRD0004\ntype: short\nendian: little\nencoding: raw\ndimension: 3\nsizes: 24 24 12\n"
               "space: LPS\nspace directions: (1,0,0) (0,1,0) (0,0,2)\ndata file: ct.raw\n");
}

/// A column of bricks that is `height` tall, and a hot brick at its foot if that is named.
static void write_plume(const char *path, int height, const char *heat) {
    kiln_grid *grids[2];
    for (int i = 0; i < 2; i++) {
        grid_header header = grid_plain_header(i && heat ? heat : "density", GRID_F32, 1);
        assert_ok(grid_create(&header, &grids[i]));
        assert_ok(grid_add_tile(grids[i], (kiln_box){.max = {1, i ? 1 : height, 1}}, true, &(float){0.7F}));
        assert_ok(grid_finish(grids[i]));
    }
    assert_ok(kiln_volume_file_save(path, (const kiln_grid *const *)grids, heat ? 2 : 1));
    kiln_grid_destroy(grids[0]);
    kiln_grid_destroy(grids[1]);
}

static int set_up(void **state) {
    int status = start_desktop(state);
    write_ct();
    write_plume("fire.vdb", 3, "temperature");
    for (int frame = 0; frame < 3; frame++) {
        char name[32];
        snprintf(name, sizeof name, "plume.%d.zvol", frame + 9);
        write_plume(name, 2 * frame, NULL);
    }
    return status;
}

/// What covers more than half of a pixel, in an EXR.
typedef struct shape {
    int width, height, bottom;
    double area, red, blue;
} shape;

static shape shape_in(const char *path) {
    float *pixels;
    int width, height, left = INT32_MAX, right = -1, top = INT32_MAX;
    const char *error;
    shape found = {0};
    assert_int_equal(LoadEXR(&pixels, &width, &height, path, &error), TINYEXR_SUCCESS);
    assert_true(pixels[3] == 0);
    for (int i = 0; i < width * height; i++) {
        const float *pixel = pixels + 4 * (size_t)i;
        if (pixel[3] <= 0.5)
            continue;
        left = left < i % width ? left : i % width;
        right = right > i % width ? right : i % width;
        top = top < i / width ? top : i / width;
        found = (shape){right - left + 1, i / width - top + 1,  i / width,
                        found.area + 1,   found.red + pixel[0], found.blue + pixel[2]};
    }
    free(pixels);
    return found;
}

static shape shape_of(const char *arguments) {
    assert_runs(RENDER "%s -o still.exr", arguments);
    return shape_in("still.exr");
}

static double number_in_info(const char *arguments, const char *key, int element) {
    cJSON *facts = cJSON_Parse(assert_runs("kiln info --json %s", arguments)->out);
    const cJSON *grid = cJSON_GetArrayItem(cJSON_GetObjectItem(facts, "grids"), 0);
    assert_string_equal(cJSON_GetStringValue(cJSON_GetObjectItem(facts, "kind")), grid ? "volume" : "model");
    const cJSON *fact = cJSON_GetObjectItem(grid ? grid : facts, key);
    double number = cJSON_GetNumberValue(cJSON_IsArray(fact) ? cJSON_GetArrayItem(fact, element) : fact);
    cJSON_Delete(facts);
    return number;
}

TEST(info_gives_the_files_own_axes_and_values_through_every_conversion) {
    assert_runs("kiln convert ct.nhdr a.zvol && kiln convert a.zvol a.vdb && kiln convert a.vdb a.nrrd");
    assert_true(number_in_info("a.nrrd", "size", 2) == 12 && number_in_info("a.nrrd", "voxelSize", 2) == 2);
    assert_true(number_in_info("a.nrrd", "min", 0) == -1000 && number_in_info("a.vdb", "max", 0) == 900);
    assert_true(number_in_info("ct.raw --set dimensions=24x24x12 --set type=int16", "sum", 0) ==
                number_in_info("a.nrrd", "sum", 0));
    assert_true(number_in_info("fire.vdb --set grid=temperature", "activeVoxels", 0) == 512);
    assert_non_null(strstr(assert_runs("kiln info 'plume.#.zvol'")->out, "frames          3"));
}

TEST(a_scan_becomes_a_model_and_a_model_survives_a_volume) {
    assert_runs("kiln convert ct.nhdr bone.vox --set iso=500 && kiln convert ct.nhdr head.vox");
    assert_near(number_in_info("bone.vox", "voxels", 0), 4 * M_PI / 3 * 125, 50);
    assert_near(number_in_info("head.vox", "voxels", 0), 4 * M_PI / 3 * 1000, 150);
    assert_runs(
        "kiln convert head.vox head.vdb && kiln convert head.vdb back.vox && kiln convert back.vox back.vdb");
    for (int i = 0; i < 2; i++) {
        kiln_grid *one = load_grid("head.vdb", i ? "Cd" : NULL),
                  *other = load_grid("back.vdb", i ? "Cd" : NULL);
        other->header.origin = one->header.origin;
        assert_same_grid(one, other);
        kiln_grid_destroy(one);
        kiln_grid_destroy(other);
    }
}

TEST(mistakes_are_named_and_replace_nothing) {
    write_text("kept.vox", "kept");
    assert_exits(1, "--set iso=VALUE", "kiln convert ct.nhdr kept.vox --set iso=5000");
    assert_exits(1, "plume.9.zvol: the grid 'density' is empty", "kiln convert plume.9.zvol kept.vox");
    assert_true(file_holds("kept.vox", "kept"));
    write_text("missed.lua", "kiln.model('ct.nhdr', { ranges = { { from = tonumber(arg[1]) } } })");
    assert_exits(0, "no cell of a volume whose values run from -1000 to 900", "kiln run missed.lua 901");
    assert_null(strstr(assert_runs("kiln run missed.lua 900")->err, "no cell"));
    assert_exits(2, "cannot convert", "kiln convert ct.nhdr a.nii");
    assert_exits(0, "taking only 'density'", "kiln convert fire.vdb fire.nrrd");
    assert_exits(1, "among density, temperature", RENDER "fire.vdb --set grid=fuel -o a.png");
    assert_exits(2, "soft tissue", RENDER "ct.nhdr --set transfer=skin -o a.png");
    assert_exits(2, "no setting called 'levle'", RENDER "ct.nhdr --set levle=3 -o a.png");
    assert_exits(1, "cut.vdb: it ends too soon",
                 "head -c -9 fire.vdb >cut.vdb && " RENDER "cut.vdb -o a.png");
    assert_exits(1, "need Kiln's module", "cp " KILN_PROGRAM " lone && ./lone info fire.vdb");
}

TEST(a_scan_is_framed_in_true_proportions_and_its_values_are_the_files) {
    shape bone = shape_of("ct.nhdr" FROM_THE_FRONT), skin = shape_of("ct.nhdr --set iso=-480" FROM_THE_FRONT);
    assert_near(skin.height, 42, 3);
    assert_near(skin.width, skin.height, 2);
    assert_near(bone.area / skin.area, 0.27, 0.07);
    shape flesh = shape_of("ct.nhdr --set level=-100 --set window=3000" FROM_THE_FRONT);
    assert_near(flesh.area / skin.area, 1, 0.12);
    shape half = shape_of("ct.nhdr --set iso=-480 --set section=y" FROM_THE_FRONT);
    assert_near(half.area / skin.area, 0.5, 0.05);
    assert_int_equal(half.bottom, skin.bottom);
}

TEST(a_tilted_scan_is_drawn_and_made_a_model_in_its_true_shape) {
    // Each slice lies 2 mm further left than the last, so the ball is √2 times as wide as it is tall.
    assert_runs("sed 's/(0,0,2)/(2,0,2)/' ct.nhdr >tilted.nhdr && kiln convert tilted.nhdr tilted.vox");
    shape skin = shape_of("tilted.nhdr --set iso=-480" FROM_THE_FRONT);
    assert_near((double)skin.width / skin.height, M_SQRT2, 0.15);
    assert_near(number_in_info("tilted.vox", "size", 0), 20 * M_SQRT2, 2);
    write_text("tilted.lua",
               "assert(kiln.volume.load('tilted.nhdr').width >= 46)\n"
               "assert(kiln.volume.load('tilted.nhdr', { straighten = false }).width == 24)\n"
               "local model = kiln.world{ terrain = 'empty' }:stamp('tilted.nhdr', { at = { 0, 0, 0 } })\n"
               "assert(model:info().size[1] >= 46)");
    assert_runs("kiln run tilted.lua");
}

TEST(a_grid_in_a_frustum_does_not_keep_the_others_from_being_used) {
    assert_exits(0, "'frustum' is no volume",
                 "kiln convert " KILN_SOURCE "/tests/fixtures/unusual.vdb usual.zvol");
    const char *listed = assert_runs("kiln info " KILN_SOURCE "/tests/fixtures/unusual.vdb")->out;
    assert_true(strstr(listed, "frustum") && strstr(listed, "activeVoxels"));
}

TEST(smoke_glows_by_its_temperature_unless_told_not_to) {
    shape fire = shape_of("fire.vdb"), smoke = shape_of("fire.vdb --set transfer=smoke");
    assert_true(fire.red > 2 * fire.blue && smoke.red < 1.5 * smoke.blue && smoke.area > 200);
    assert_true(shape_of("fire.vdb --set transfer=smoke --set density=0.01").area == 0);
}

TEST(fog_looks_the_same_whatever_its_sign_its_scale_or_a_wild_voxel) {
    const float scales[] = {1, -1, 1e-24F, 1, 1e24F};
    shape plain = {0};
    for (int way = 0; way < 5; way++) {
        grid_header header = grid_plain_header("density", GRID_F32, 1);
        float values[GRID_BRICK_VOXELS];
        kiln_grid *grid;
        assert_ok(grid_create(&header, &grid));
        for (int brick = 0; brick < 4; brick++) {
            for (int i = 0; i < GRID_BRICK_VOXELS; i++)
                values[i] = way == 3 && brick == 1 && i == 100 ? 1e12F : scales[way] * (float)(1 + i % 5);
            assert_ok(grid_add(grid, (kiln_ivec3){0, brick, 0}, NULL, values));
        }
        assert_ok(grid_finish(grid));
        save_grid("odd.zvol", grid);
        kiln_grid_destroy(grid);
        shape seen = shape_of("odd.zvol");
        plain = way == 0 ? seen : plain;
        assert_true(seen.area > 200);
        assert_near(seen.area / plain.area, 1, 0.1);
        assert_near(seen.red / plain.red, 1, 0.1);
    }
}

TEST(a_sequence_plays_once_at_one_scale) {
    assert_runs(RENDER "'plume.##.zvol'" FROM_THE_FRONT " -o 'grow.#.exr'");
    shape empty = shape_in("grow.0.exr"), low = shape_in("grow.1.exr"), high = shape_in("grow.2.exr");
    assert_int_not_equal(access("grow.3.exr", F_OK), 0);
    assert_true(empty.area == 0 && low.bottom == high.bottom && low.width == high.width);
    assert_near(high.height, 2 * low.height, 2);
    assert_int_equal(shape_of("'plume.##.zvol' --frames 1-1" FROM_THE_FRONT).height, low.height);
    assert_exits(0, "nothing to see", RENDER "plume.9.zvol -o empty.png");
}

TEST(a_video_of_one_file_goes_round_it) {
    assert_runs(RENDER "fire.vdb --set transfer=smoke --set spacing=3,1,1" FROM_THE_FRONT
                       " --seconds 1 --fps 4 -o 'turn.#.exr'");
    int front = shape_in("turn.0.exr").width;
    assert_near(shape_in("turn.1.exr").width, front / 3.0, 2);
    assert_near(shape_in("turn.2.exr").width, front, 1);
}

/// The HUD is off, so that only the volume can change the picture.
TEST(keys_change_what_the_window_shows) {
    pid_t viewer = start_process("exec kiln plume.11.zvol --size 160x120 --set hud=off 2>viewer.log");
    const int left = (DESKTOP_WIDTH - 160) / 2, top = (DESKTOP_HEIGHT - 120) / 2;
    assert_runs("xdotool mousemove %d %d", DESKTOP_WIDTH / 2, DESKTOP_HEIGHT / 2);
    WAIT_UNTIL(desktop_lit(left, top, 160, 40) > 0.05);
    assert_runs("xdotool key comma");
    WAIT_UNTIL(desktop_lit(left, top, 160, 30) == 0);
    assert_runs("xdotool key period");
    WAIT_UNTIL(desktop_lit(left, top, 160, 30) > 0.03);
    bitmap smoke = desktop_grab(left, top, 160, 40);
    assert_runs("xdotool key t");
    WAIT_UNTIL(desktop_change(smoke, left, top) > 0.03);
    assert_runs("xdotool key shift+t key x key x");
    WAIT_UNTIL(desktop_lit(left, top, 160, 30) == 0);
    free(smoke.pixels);
    assert_int_equal(finish_process(viewer, SIGTERM), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(info_gives_the_files_own_axes_and_values_through_every_conversion),
        cmocka_unit_test(a_scan_becomes_a_model_and_a_model_survives_a_volume),
        cmocka_unit_test(mistakes_are_named_and_replace_nothing),
        cmocka_unit_test(a_scan_is_framed_in_true_proportions_and_its_values_are_the_files),
        cmocka_unit_test(a_tilted_scan_is_drawn_and_made_a_model_in_its_true_shape),
        cmocka_unit_test(a_grid_in_a_frustum_does_not_keep_the_others_from_being_used),
        cmocka_unit_test(smoke_glows_by_its_temperature_unless_told_not_to),
        cmocka_unit_test(fog_looks_the_same_whatever_its_sign_its_scale_or_a_wild_voxel),
        cmocka_unit_test(a_sequence_plays_once_at_one_scale),
        cmocka_unit_test(a_video_of_one_file_goes_round_it),
        cmocka_unit_test(keys_change_what_the_window_shows),
    };
    return cmocka_run_group_tests(tests, set_up, stop_desktop);
}
