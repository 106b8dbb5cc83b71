#include "support/scene.h"

#include "base/maths.h"
#include "base/platform.h"
#include "formats/volume/grid.h"
#include "gpu/glsl.h"
#include "volume/page_boxes.h"
#include "volume/volume.h"

#include <float.h>

enum {
    SAMPLES = 4096
};

static const char PROBE[] =
    "#include \"volume/pages.glsl\"\n"
    "layout(local_size_x = 64) in;\n"
    "PARAMETERS(gpu_pages);\n"
    "layout(set = 1, binding = 0) uniform sampler3D dense;\n"
    "layout(set = 1, binding = 1) uniform sampler3D pool;\n"
    "layout(set = 1, binding = 2) buffer Points { vec4 points[]; };\n"
    "void main() {\n"
    "    uint i = gl_GlobalInvocationID.x;\n"
    "    ivec3 page = clamp(ivec3(points[i].xyz) / pass.brick, ivec3(0), pass.grid - 1);\n"
    "    uint entry = page_entry(pass, page);\n"
    "    points[i] = vec4(page_sample(pass, dense, pool, points[i].xyz).r,\n"
    "                     page_kind(entry), page_distance(entry), 0);\n"
    "}\n";

static scene *shown;
static gpu_shader probe = {.path = "probe"};

static kiln_status read_include(void *user, const char *name, const char *includer, glsl_file *file) {
    (void)user, (void)includer;
    snprintf(file->path, sizeof file->path, KILN_SOURCE "/shaders/%s", name);
    return file_read(file->path, 1 << 20, (uint8_t **)&file->text, &file->size);
}

static int set_up(void **state) {
    (void)state;
    shown = scene_open((kiln_engine_desc){0});
    spirv code;
    assert_ok(glsl_compile(&(glsl_file){"probe", (char *)PROBE, strlen(PROBE)},
                           &(glsl_options){.include = read_include}, &code));
    probe.code = code.words;
    probe.size = code.size;
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    int errors = scene_destroy(shown);
    free((void *)probe.code);
    return errors;
}

/// Replaces each position with its sample, and the kind and distance of its page.
static gpu_pages sample_on_gpu(kiln_volume id, float points[SAMPLES][4]) {
    volume_store *store = stage_store(shown->engine);
    volume *found;
    volume_view view;
    gpu_buffer buffer;
    const size_t size = sizeof(float[SAMPLES][4]);
    assert_ok(volume_find(store, id, &found));
    assert_ok(volume_prepare(store, found, &view));
    assert_ok(gpu_buffer_create(store->device, size, GPU_MEMORY_DEVICE, "a test", &buffer));
    gpu_upload(store->device, &buffer, 0, points, size);
    const gpu_binding bindings[] = {{0, GPU_BIND_SAMPLED, view.dense, NULL},
                                    {1, GPU_BIND_SAMPLED, view.pool, NULL},
                                    {2, GPU_BIND_STORAGE, NULL, &buffer}};
    assert_ok(
        gpu_run_bound(store->device, &(gpu_kernel){.shader = &probe},
                      &(gpu_dispatch){&view.pages, sizeof view.pages, bindings, 3, {SAMPLES / 64, 1, 1}}));
    assert_ok(gpu_read(store->device, &buffer, points, size));
    gpu_buffer_destroy(store->device, &buffer);
    for (int i = 0; i < SAMPLES; i++)
        assert_true(points[i][1] != PAGE_DENSE || view.has_dense_pages);
    return view.pages;
}

typedef struct field {
    kiln_box box;
    float *values;
} field;

static float *value_at(const field *f, int x, int y, int z) {
    kiln_ivec3 size = f->box.max;
    return &f->values[(CLAMP(z, 0, size.z - 1) * size.y + CLAMP(y, 0, size.y - 1)) * size.x +
                      CLAMP(x, 0, size.x - 1)];
}

/// Small blobs, many of them against the faces of bricks, and a voxel in the first and last corners.
static field random_field(test_random *random, int blobs) {
    field f = {{.max = {random_int(random, 30, 70), random_int(random, 9, 40), random_int(random, 9, 40)}},
               NULL};
    f.values = calloc(box_cells(f.box), sizeof(float));
    f.values[0] = f.values[box_cells(f.box) - 1] = 1;
    for (int i = 0; i < blobs; i++) {
        kiln_ivec3 at = box_cell(f.box, random_bits(random) % box_cells(f.box));
        if (i % 2)
            at = (kiln_ivec3){at.x & ~7, at.y | 7, at.z & ~7};
        for (int j = 0; j < (i % 2 ? 1 : 27); j++)
            *value_at(&f, at.x + j % 3, at.y + j / 3 % 3, at.z + j / 9) =
                (float)random_int(random, 128, 256) / 256;
    }
    return f;
}

static double trilinear(const field *f, const float point[3]) {
    double sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        int at[3];
        double weight = 1;
        for (int axis = 0; axis < 3; axis++) {
            at[axis] = (int)floor(point[axis] - 0.5) + (corner >> axis & 1);
            weight *= 1 - fabs(point[axis] - 0.5 - at[axis]);
        }
        sum += weight * *value_at(f, at[0], at[1], at[2]);
    }
    return sum;
}

/// In pages, to the nearest where a sample may be other than zero.
static int true_distance(const field *f, const kiln_ivec3 *filled, size_t count, int side,
                         const float point[3]) {
    const int size[] = {f->box.max.x, f->box.max.y, f->box.max.z};
    int nearest = PAGE_MAX_DISTANCE;
    for (size_t i = 0; i < count; i++) {
        int at[] = {filled[i].x, filled[i].y, filled[i].z}, distance = 0;
        for (int axis = 0; axis < 3; axis++) {
            int page = MIN((int)point[axis], size[axis] - 1) / side;
            distance = MAX(distance, MAX(MAX(at[axis] - 1, 0) / side - page, page - (at[axis] + 1) / side));
        }
        nearest = MIN(nearest, distance);
    }
    return nearest;
}

/// Returns how many samples that were not zero came from a fringe.
static int assert_samples_match(kiln_volume id, const field *f, test_random *random) {
    static float points[SAMPLES][4], results[SAMPLES][4];
    static kiln_ivec3 filled[SAMPLES];
    size_t count = 0;
    for (size_t i = 0; i < box_cells(f->box); i++)
        if (f->values[i] != 0)
            filled[count++] = box_cell(f->box, i);
    for (int i = 0; i < SAMPLES; i++) {
        kiln_ivec3 near = i % 4 ? filled[random_int(random, 0, (int)count - 1)]
                                : box_cell(f->box, (size_t)random_int(random, 0, (int)box_cells(f->box) - 1));
        const int at[] = {near.x, near.y, near.z}, size[] = {f->box.max.x, f->box.max.y, f->box.max.z};
        for (int axis = 0; axis < 3; axis++)
            points[i][axis] =
                fminf(fmaxf((float)(at[axis] + random_int(random, -8, 24) / 16.0), 0), (float)size[axis]);
    }
    gpu_pages pages = sample_on_gpu(id, memcpy(results, points, sizeof points));
    int fringes = 0;
    for (int i = 0; i < SAMPLES; i++) {
        assert_near(results[i][0], trilinear(f, points[i]), 0.012);
        fringes += results[i][1] == PAGE_FRINGE && results[i][0] > 0;
        if (i % 4 == 0)
            assert_int_equal(results[i][1] == PAGE_EMPTY ? (int)results[i][2] : 0,
                             true_distance(f, filled, count, pages.brick, points[i]));
    }
    return fringes;
}

static kiln_volume make_volume(const field *f) {
    kiln_volume id;
    assert_ok(kiln_volume_create(shown->engine, &(kiln_volume_desc){"v", f->box.max, KILN_FORMAT_R16F}, &id));
    assert_ok(kiln_volume_write_floats(shown->engine, id, f->values, box_cells(f->box)));
    return id;
}

TEST(every_kind_of_storage_samples_as_the_voxels_do) {
    test_random random = {1};
    const int sides[] = {8, 8, 3, 16};
    int fringes = 0;
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        field f = random_field(&random, 12);
        kiln_volume id = make_volume(&f);
        assert_ok(kiln_volume_build_occupancy(shown->engine, id, sides[i], NULL, 0));
        assert_samples_match(id, &f, &random);
        assert_ok(kiln_volume_build_sparse(shown->engine, id, &(kiln_sparse_desc){sides[i], .capacity = 2}));
        assert_samples_match(id, &f, &random);
        assert_ok(kiln_volume_build_sparse(shown->engine, id, &(kiln_sparse_desc){.brick_size = sides[i]}));
        assert_samples_match(id, &f, &random);
        assert_ok(kiln_volume_release_dense(shown->engine, id));
        fringes += assert_samples_match(id, &f, &random);
        assert_ok(kiln_volume_release_sparse(shown->engine, id));
        assert_samples_match(id, &f, &random);
        free(f.values);
    }
    assert_true(fringes > 100);
}

TEST(skipping_follows_writes_and_a_full_pool_grows_while_it_is_drawn) {
    test_random random = {2};
    field f = random_field(&random, 2);
    kiln_volume id = make_volume(&f);
    assert_samples_match(id, &f, &random);
    *value_at(&f, 20, 3, 3) = 1;
    assert_ok(kiln_volume_write_floats(shown->engine, id, f.values, box_cells(f.box)));
    assert_samples_match(id, &f, &random);

    kiln_sparse_stats before, after;
    assert_ok(kiln_volume_build_sparse(shown->engine, id, NULL));
    assert_ok(kiln_volume_sparse_stats(shown->engine, id, true, &before));
    for (size_t i = 0; i < box_cells(f.box); i += 97)
        f.values[i] = 0.5F;
    assert_ok(kiln_volume_write_floats(shown->engine, id, f.values, box_cells(f.box)));
    assert_ok(kiln_volume_refresh_sparse(shown->engine, id));
    *shown->warning = 0;
    for (int frame = 0; frame < 3; frame++)
        assert_samples_match(id, &f, &random);
    assert_ok(kiln_volume_sparse_stats(shown->engine, id, false, &after));
    assert_true(after.bricks > before.capacity && after.overflow == 0 && !after.pending && !*shown->warning);
    free(f.values);
}

TEST(overflow_is_logged_once_by_a_later_refresh) {
    kiln_volume id;
    const kiln_shape_desc shape = kiln_shape_defaults(KILN_SHAPE_BOX);
    assert_ok(kiln_volume_create_shape(shown->engine, &(kiln_volume_desc){"v", {16, 16, 16}, KILN_FORMAT_R8},
                                       &shape, &id));
    assert_non_null(strstr(shown->said, "released the volume that held the name 'v'"));
    assert_ok(kiln_volume_build_sparse(shown->engine, id, &(kiln_sparse_desc){.capacity = 5}));
    for (int frame = 0; frame < 3; frame++) {
        *shown->warning = 0;
        assert_ok(kiln_volume_refresh_sparse(shown->engine, id));
        assert_int_equal(strstr(shown->warning, "capacity = 8") != NULL, frame == 1);
        assert_ok(gpu_finish(shown->engine->stage->device));
    }
}

static void add_voxel(kiln_grid *grid, kiln_ivec3 at) {
    float texels[GRID_BRICK_VOXELS] = {1};
    assert_ok(grid_add(grid, at, NULL, texels));
}

TEST(a_grid_goes_straight_into_bricks_wherever_it_lies) {
    test_random random = {3};
    const grid_header header = grid_plain_header("density", GRID_F32, 1);
    for (int round = 0; round < 4; round++) {
        field f = random_field(&random, 12);
        const kiln_ivec3 shift = {round * 3, round * 5, round}, size = f.box.max;
        kiln_grid *grid;
        assert_ok(grid_create(&header, &grid));
        const kiln_box bricks = {{-2, -2, -2}, {9, 5, 5}};
        for (size_t i = 0; i < box_cells(bricks); i++) {
            float texels[GRID_BRICK_VOXELS];
            for (size_t j = 0; j < GRID_BRICK_VOXELS; j++) {
                kiln_ivec3 at = box_cell(grid_brick_box(box_cell(bricks, i)), j);
                at = (kiln_ivec3){at.x + shift.x, at.y + shift.y, at.z + shift.z};
                texels[j] = box_contains((kiln_box){.max = size}, at) ? *value_at(&f, at.x, at.y, at.z) : 0;
            }
            assert_ok(grid_add(grid, box_cell(bricks, i), NULL, texels));
        }
        assert_ok(grid_finish(grid));
        kiln_volume id;
        assert_ok(kiln_volume_from_grid(shown->engine, "v", grid, KILN_STORAGE_SPARSE, &id));
        assert_true(assert_samples_match(id, &f, &random) > 0);
        kiln_grid_destroy(grid);
        free(f.values);
    }
}

TEST(a_grid_may_be_empty_or_far_larger_than_memory) {
    const grid_header header = grid_plain_header("density", GRID_F32, 1);
    kiln_grid *grid, *back;
    kiln_volume id;
    float nothing = 1;
    assert_ok(grid_create(&header, &grid));
    assert_ok(grid_finish(grid));
    assert_ok(kiln_volume_from_grid(shown->engine, "v", grid, KILN_STORAGE_DEFAULT, &id));
    assert_ok(kiln_volume_readback(shown->engine, id, &nothing, sizeof nothing));
    assert_true(nothing == 0);
    kiln_grid_destroy(grid);

    assert_ok(grid_create(&header, &grid));
    add_voxel(grid, (kiln_ivec3){-2000, 0, 0});
    add_voxel(grid, (kiln_ivec3){2000, 3, 3});
    assert_ok(grid_finish(grid));
    assert_ok(kiln_volume_from_grid(shown->engine, "v", grid, KILN_STORAGE_DEFAULT, &id));
    assert_fails(kiln_volume_release_sparse(shown->engine, id), KILN_ERROR_LIMIT, "32001 x 25 x 25");
    assert_ok(kiln_volume_to_grid(shown->engine, id, &back));
    assert_int_equal(kiln_grid_describe(back).active_voxels, 2);
    assert_near(kiln_grid_transform(back).position.x, kiln_grid_transform(grid).position.x, 1e-9);
    kiln_grid_destroy(back);
    kiln_grid_destroy(grid);
}

TEST(large_payloads_arrive_whole_and_reads_keep_their_moment) {
    const kiln_volume_desc desc = {"v", {257, 255, 300}, KILN_FORMAT_R16};
    const size_t size = (size_t)257 * 255 * 300 * 2;
    uint8_t *bytes = malloc(size), *back = malloc(size);
    test_random random = {4};
    for (size_t i = 0; i < size; i++)
        bytes[i] = i < 65521 ? (uint8_t)random_bits(&random) : bytes[i - 65521];
    kiln_volume id;
    kiln_read blank;
    assert_ok(kiln_volume_create(shown->engine, &desc, &id));
    assert_ok(kiln_volume_read(shown->engine, id, &blank));
    assert_ok(kiln_volume_write_bytes(shown->engine, id, bytes, size));
    assert_ok(kiln_volume_readback(shown->engine, id, back, size));
    assert_true(memcmp(bytes, back, size) == 0);
    kiln_volume_destroy(shown->engine, id);

    bool arrived;
    const void *zeroes;
    size_t count;
    assert_ok(kiln_read_poll(shown->engine, blank, &arrived));
    assert_ok(kiln_read_wait(shown->engine, blank, &zeroes, &count));
    assert_true(arrived && count == size && memcmp(zeroes, memset(back, 0, size), size) == 0);
    kiln_read_release(shown->engine, blank);
    assert_fails(kiln_read_poll(shown->engine, blank, &arrived), KILN_ERROR_ARGUMENT, "released");
    free(bytes);
    free(back);
}

TEST(a_number_that_is_not_finite_is_named_wherever_it_lies) {
    static float values[100 * 100 * 100];
    kiln_volume id;
    assert_ok(
        kiln_volume_create(shown->engine, &(kiln_volume_desc){"v", {100, 100, 100}, KILN_FORMAT_R16F}, &id));
    const size_t places[] = {0, (256 << 10) - 1, 256 << 10, COUNT_OF(values) - 1};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        char cause[32];
        snprintf(cause, sizeof cause, "number %zu of", places[i] + 1);
        values[places[i]] = i % 2 ? NAN : -INFINITY;
        assert_fails(kiln_volume_write_floats(shown->engine, id, values, COUNT_OF(values)),
                     KILN_ERROR_ARGUMENT, cause);
        values[places[i]] = -FLT_MAX;
    }
    kiln_volume_destroy(shown->engine, id);
}

TEST(every_16_bit_value_survives_a_pool) {
    static uint16_t words[1 << 16], back[1 << 16];
    for (kiln_format format = KILN_FORMAT_R16; format <= KILN_FORMAT_R16F; format++) {
        for (int i = 0; i < 1 << 16; i++)
            words[i] = format == KILN_FORMAT_R16F && (i & 0x7C00) == 0x7C00 ? 0 : (uint16_t)i;
        kiln_volume id;
        assert_ok(kiln_volume_create(shown->engine, &(kiln_volume_desc){"words", {64, 32, 32}, format}, &id));
        assert_ok(kiln_volume_write_bytes(shown->engine, id, words, sizeof words));
        assert_ok(kiln_volume_build_sparse(shown->engine, id, &(kiln_sparse_desc){.threshold = -1e6}));
        assert_ok(kiln_volume_release_dense(shown->engine, id));
        assert_ok(kiln_volume_readback(shown->engine, id, back, sizeof back));
        assert_true(memcmp(words, back, sizeof words) == 0);
    }
}

TEST(memory_comes_back_and_a_pool_that_cannot_grow_loses_nothing) {
    scene *small = scene_open((kiln_engine_desc){.gpu_memory_limit = 20 << 20});
    kiln_engine *engine = small->engine;
    kiln_volume id;
    kiln_shape_desc shape = kiln_shape_defaults(KILN_SHAPE_BOX);
    for (int i = 0; i < 4; i++) {
        kiln_volume_destroy(engine, kiln_volume_get(engine, "v"));
        assert_ok(kiln_volume_create_shape(
            engine, &(kiln_volume_desc){"v", {96, 96, 96}, KILN_FORMAT_RGBA32F}, &shape, &id));
    }
    kiln_sparse_stats stats;
    assert_ok(kiln_volume_build_sparse(engine, id, NULL));
    assert_ok(kiln_volume_sparse_stats(engine, id, true, &stats));
    assert_true(stats.overflow == 1000 && strstr(small->warning, "could not grow"));
    assert_fails(kiln_volume_release_dense(engine, id), KILN_ERROR_LIMIT, "would lose");
    assert_fails(kiln_volume_write_floats(engine, id, (float[]){NAN}, 1), KILN_ERROR_ARGUMENT,
                 "has 1 numbers");
    scene_close(small);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_storage_samples_as_the_voxels_do),
        cmocka_unit_test(skipping_follows_writes_and_a_full_pool_grows_while_it_is_drawn),
        cmocka_unit_test(overflow_is_logged_once_by_a_later_refresh),
        cmocka_unit_test(a_grid_goes_straight_into_bricks_wherever_it_lies),
        cmocka_unit_test(a_grid_may_be_empty_or_far_larger_than_memory),
        cmocka_unit_test(large_payloads_arrive_whole_and_reads_keep_their_moment),
        cmocka_unit_test(a_number_that_is_not_finite_is_named_wherever_it_lies),
        cmocka_unit_test(every_16_bit_value_survives_a_pool),
        cmocka_unit_test(memory_comes_back_and_a_pool_that_cannot_grow_loses_nothing),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
