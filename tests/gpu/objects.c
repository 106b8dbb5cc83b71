#include "support/voxel_walk.h"

enum {
    MODELS = 4,
    OBJECTS = 60,
    RAYS = 60000
};

typedef struct placed {
    kiln_entity entity;
    kiln_model_component component;
    kiln_transform transform;
} placed;

static kiln_model *random_model(test_random *random, kiln_ivec3 size, int one_in) {
    size_t count = (size_t)size.x * (size_t)size.y * (size_t)size.z;
    kiln_cell *cells = malloc(count * sizeof *cells);
    assert_non_null(cells);
    for (size_t i = 0; i < count; i++)
        cells[i] =
            random_int(random, 1, one_in) == 1 ? kiln_cell_paint(KILN_STONE, random_bits(random)) : KILN_AIR;
    kiln_model *model;
    assert_ok(kiln_model_create(size, cells, &model));
    free(cells);
    return model;
}

static void turn(double *a, double *b, double angle) {
    double first = *a * cos(angle) - *b * sin(angle);
    *b = *a * sin(angle) + *b * cos(angle);
    *a = first;
}

/// Undoes an entity's yaw, pitch, roll and scale, one after another.
static void to_model(const kiln_transform *transform, kiln_vec3 v, double local[3]) {
    turn(&v.z, &v.x, -transform->yaw);
    turn(&v.y, &v.z, -transform->pitch);
    turn(&v.x, &v.y, -transform->roll);
    local[0] = v.x / transform->scale.x;
    local[1] = v.y / transform->scale.y;
    local[2] = v.z / transform->scale.z;
}

static kiln_cell read_model(void *context, const stretch *through, const int cell[3]) {
    (void)through;
    return kiln_model_get(context, (kiln_ivec3){cell[0], cell[1], cell[2]});
}

static stretch stretch_through(const placed *shown, kiln_vec3 eye, const gpu_ray *ray) {
    kiln_ivec3 size = kiln_model_describe(shown->component.model).size;
    stretch through = {.end = INFINITY,
                       .high = {size.x, size.y, size.z},
                       .level = -1,
                       .entity = (uint32_t)shown->entity,
                       .read = read_model,
                       .context = shown->component.model};
    kiln_vec3 from = vec3_add(vec3_scale(vec3_sub(eye, shown->transform.position), 16),
                              (kiln_vec3){ray->origin.x, ray->origin.y, ray->origin.z});
    to_model(&shown->transform, from, through.origin);
    to_model(&shown->transform, (kiln_vec3){ray->direction.x, ray->direction.y, ray->direction.z},
             through.direction);
    through.origin[0] += shown->component.pivot.x;
    through.origin[1] += shown->component.pivot.y;
    through.origin[2] += shown->component.pivot.z;
    if (!stretch_clip(&through))
        through.start = INFINITY;
    return through;
}

static placed place(scene *shown, kiln_model *model, kiln_transform transform) {
    placed made = {.component = {.model = model, .pivot = {3, 1.5, -2}}, .transform = transform};
    assert_ok(kiln_entity_spawn(shown->engine, NULL, &made.entity));
    assert_ok(kiln_entity_set_model(shown->engine, made.entity, &made.component));
    assert_ok(kiln_entity_set_transform(shown->engine, made.entity, &transform));
    return made;
}

TEST(turned_and_mirrored_models_agree_with_the_walk) {
    static gpu_ray rays[RAYS];
    static probe_hit hits[RAYS];
    scene *shown = scene_open((kiln_engine_desc){0});
    const kiln_vec3 eye = {-6455808.3, 2408.1, 1920960.7};
    scene_look(shown, eye, 0, 0);
    test_random random = {9};
    kiln_model *models[MODELS] = {random_model(&random, (kiln_ivec3){1, 1, 1}, 1),
                                  random_model(&random, (kiln_ivec3){13, 30, 7}, 6),
                                  random_model(&random, (kiln_ivec3){64, 64, 64}, 200),
                                  random_model(&random, (kiln_ivec3){200, 70, 130}, 3000)};
    placed all[OBJECTS];
    for (int i = 0; i < OBJECTS; i++) {
        kiln_vec3 scale = {random_real(&random, 0.5, 2), random_real(&random, 0.5, 2), i % 3 ? 1 : -1};
        double spin = i % 5 ? 4 : 0;
        all[i] = place(shown, models[i % MODELS],
                       (kiln_transform){
                           vec3_add(eye, vec3_scale(random_direction(&random), random_real(&random, 0, 12))),
                           random_real(&random, -spin, spin), random_real(&random, -spin, spin),
                           random_real(&random, -spin, spin), scale});
    }
    for (int i = 0; i < RAYS; i++)
        rays[i] = (gpu_ray){to_float3(vec3_scale(random_direction(&random), random_real(&random, 0, 250))),
                            i % 8 ? to_float3(random_direction(&random)) : (float3){0, -1, 0}};
    const gpu_scene *voxels = scene_update(shown, true);
    assert_ok(probe_rays(shown->engine->stage->device, voxels, rays, RAYS, false, hits));

    int counts[3] = {0}, hit_count = 0;
    for (int i = 0; i < RAYS; i++) {
        stretch stretches[OBJECTS];
        for (int k = 0; k < OBJECTS; k++)
            stretches[k] = stretch_through(&all[k], eye, &rays[i]);
        counts[judge_hit(stretches, OBJECTS, &hits[i])]++;
        hit_count += hits[i].distance >= 0;
        float3 normal = hits[i].normal, along = rays[i].direction;
        assert_true(normal.x * along.x + normal.y * along.y + normal.z * along.z <= 0);
    }
    assert_int_equal(counts[VERDICT_WRONG], 0);
    assert_true(counts[VERDICT_TIE] < RAYS / 200 && hit_count > RAYS / 5);
    for (int i = 0; i < MODELS; i++)
        kiln_model_release(models[i]);
    scene_close(shown);
}

TEST(objects_and_the_world_hide_each_other_and_report_motion) {
    scene *shown = scene_open((kiln_engine_desc){0});
    scene_add_world(shown, (kiln_terrain_desc){.kind = KILN_TERRAIN_FLAT}, 2);
    scene_look(shown, (kiln_vec3){0, 4, 0}, 0, 0);
    scene_update(shown, true);
    uint64_t world_bytes = kiln_engine_stats(shown->engine).voxel_bytes;
    kiln_model *cube = random_model(&(test_random){1}, (kiln_ivec3){16, 16, 16}, 1);
    placed box = place(shown, cube, (kiln_transform){.position = {0, -3, -0.5}, .scale = {1, 1, 1}});
    kiln_model_release(cube);
    const kiln_vec3 origin = {0}, down = {0, -1, 0};
    scene_update(shown, false);
    probe_hit hit = scene_probe(shown, origin, down);
    assert_true(hit.level == 0 && hit.distance == 64);

    box.transform.position.y = 1;
    assert_ok(kiln_entity_set_transform(shown->engine, box.entity, &box.transform));
    // The camera's own motion is no part of the object's.
    scene_look(shown, (kiln_vec3){0.1, 4, 0}, 0, 0);
    scene_update(shown, false);
    hit = scene_probe(shown, origin, down);
    assert_int_equal(hit.entity, (uint32_t)box.entity);
    assert_near(hit.distance, 48 - 14.5, 1e-3);
    assert_near(hit.motion.x, 0, 1e-4);
    assert_near(hit.motion.y, 64, 1e-4);
    assert_near(hit.normal.y, 1, 1e-6);
    scene_update(shown, false);
    assert_near(scene_probe(shown, origin, down).motion.y, 0, 1e-6);

    assert_ok(kiln_entity_destroy(shown->engine, box.entity));
    for (int frame = 0; frame < 130; frame++)
        scene_update(shown, false);
    assert_int_equal(scene_probe(shown, origin, down).level, 0);
    assert_int_equal(kiln_engine_stats(shown->engine).voxel_bytes, world_bytes);
    scene_close(shown);
}

TEST(the_longest_model_is_hit_from_both_ends) {
    scene *shown = scene_open((kiln_engine_desc){0});
    scene_look(shown, (kiln_vec3){0}, 0, 0);
    static kiln_cell cells[KILN_MAX_MODEL_SIDE];
    cells[0] = KILN_WOOD;
    cells[KILN_MAX_MODEL_SIDE - 1] = KILN_METAL;
    kiln_model *rod;
    assert_ok(kiln_model_create((kiln_ivec3){KILN_MAX_MODEL_SIDE, 1, 1}, cells, &rod));
    place(shown, rod, (kiln_transform){.position = {3 / 16.0, 1 / 16.0, -2.5 / 16}, .scale = {1, 1, 1}});
    kiln_model_release(rod);
    scene_update(shown, true);
    assert_true(scene_probe(shown, (kiln_vec3){2, 0, 0}, (kiln_vec3){1, 0, 0}).distance ==
                KILN_MAX_MODEL_SIDE - 3);
    assert_true(scene_probe(shown, (kiln_vec3){4000, 0, 0}, (kiln_vec3){-1, 0, 0}).distance == 3999);
    assert_int_equal(scene_probe(shown, (kiln_vec3){5000, 0, 0}, (kiln_vec3){-1, 0, 0}).value, KILN_METAL);
    scene_close(shown);
}

TEST(frames_that_only_move_share_one_copy) {
    kiln_model_component slider = {0};
    assert_ok(kiln_model_load(corpus_path("vox/animation.vox"), &slider.model));
    scene *shown = scene_open((kiln_engine_desc){0});
    kiln_entity mover;
    assert_ok(kiln_entity_spawn(shown->engine, NULL, &mover));
    uint64_t bytes = 0;
    for (; slider.frame < kiln_model_describe(slider.model).frames; slider.frame++) {
        assert_ok(kiln_entity_set_model(shown->engine, mover, &slider));
        scene_update(shown, false);
        bytes = bytes ? bytes : kiln_engine_stats(shown->engine).voxel_bytes;
    }
    assert_true(slider.frame > 10 && bytes > 0);
    assert_int_equal(kiln_engine_stats(shown->engine).voxel_bytes, bytes);
    kiln_model_release(slider.model);
    scene_close(shown);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(turned_and_mirrored_models_agree_with_the_walk),
        cmocka_unit_test(objects_and_the_world_hide_each_other_and_report_motion),
        cmocka_unit_test(frames_that_only_move_share_one_copy),
        cmocka_unit_test(the_longest_model_is_hit_from_both_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
