#include "support/mirror.h"

#include "world/blocks.h"

kiln_engine *test_engine(void) {
    kiln_engine *engine;
    assert_ok(kiln_engine_create(&(kiln_engine_desc){.threads = 2}, &engine));
    return engine;
}

kiln_world *test_world(kiln_engine *engine, kiln_terrain_kind kind) {
    kiln_world *world;
    assert_ok(kiln_world_open(engine, &(kiln_world_desc){.terrain = {.kind = kind, .seed = 1}}, &world));
    return world;
}

kiln_cell cell_at(kiln_world *world, int x, int y, int z) {
    kiln_cell cell;
    assert_ok(kiln_world_get(world, (kiln_ivec3){x, y, z}, &cell));
    return cell;
}

uint64_t count_of(kiln_world *world, kiln_box box, kiln_material material) {
    uint64_t count;
    assert_ok(kiln_world_count(world, box, material, &count));
    return count;
}

uint64_t hash_of(kiln_world *world) {
    uint64_t hash;
    assert_ok(kiln_world_hash(world, &hash));
    return hash;
}

static mirror blank(kiln_box box) {
    size_t count = (size_t)box_places(box);
    return (mirror){box, calloc(count, sizeof(kiln_cell)), count};
}

mirror mirror_of(kiln_world *world, kiln_box box) {
    mirror plain = blank(box);
    assert_ok(kiln_world_read(world, box, plain.cells, plain.count));
    return plain;
}

mirror mirror_copy(const mirror *original) {
    mirror copy = blank(original->box);
    memcpy(copy.cells, original->cells, copy.count * sizeof *copy.cells);
    return copy;
}

kiln_cell *mirror_at(const mirror *plain, int x, int y, int z) {
    kiln_box box = plain->box;
    return &plain->cells[((z - box.min.z) * (box.max.y - box.min.y) + y - box.min.y) *
                             (box.max.x - box.min.x) +
                         x - box.min.x];
}

kiln_box mirror_random_box(const mirror *plain, test_random *random, int longest) {
    kiln_box all = plain->box, box;
    box.min = (kiln_ivec3){random_int(random, all.min.x, all.max.x - 1),
                           random_int(random, all.min.y, all.max.y - 1),
                           random_int(random, all.min.z, all.max.z - 1)};
    box.max =
        (kiln_ivec3){box.min.x + random_int(random, 1, longest), box.min.y + random_int(random, 1, longest),
                     box.min.z + random_int(random, 1, longest)};
    return box_intersect(box, all);
}

static kiln_cell random_cell(test_random *random) {
    kiln_material material = (kiln_material)random_int(random, 0, KILN_BUILTIN_MATERIALS - 1);
    int kind = random_int(random, 0, 3);
    return kind == 0 ? KILN_AIR : kind == 1 ? kiln_cell_paint(material, random_bits(random)) : material;
}

static void scatter(mirror *plain, kiln_world *world, test_random *random) {
    mirror near = {.box = mirror_random_box(plain, random, 12)};
    for (int i = random_int(random, 1, 60); i > 0; i--) {
        kiln_ivec3 at = mirror_random_box(&near, random, 1).min;
        assert_ok(kiln_world_set(world, at, *mirror_at(plain, at.x, at.y, at.z) = random_cell(random)));
    }
}

static void fill(mirror *plain, kiln_world *world, test_random *random) {
    kiln_box box = random_int(random, 0, 40) ? mirror_random_box(plain, random, 50) : plain->box;
    kiln_cell cell = random_cell(random);
    assert_ok(kiln_world_fill(world, box, cell));
    for (kiln_ivec3 at = box.min; at.z < box.max.z; box_advance(box, &at))
        *mirror_at(plain, at.x, at.y, at.z) = cell;
}

static void fill_sphere(mirror *plain, kiln_world *world, test_random *random) {
    kiln_box box = mirror_random_box(plain, random, 60);
    // Quarters of a cell, so that many centres lie exactly on the surface.
    double radius =
        MIN(MIN(box.max.x - box.min.x, box.max.y - box.min.y), box.max.z - box.min.z) / 2.0 - 0.25;
    kiln_vec3 centre = {(box.min.x + box.max.x) / 2.0 + 0.25, (box.min.y + box.max.y) / 2.0,
                        (box.min.z + box.max.z) / 2.0};
    kiln_cell cell = random_cell(random);
    assert_ok(kiln_world_fill_sphere(world, vec3_scale(centre, 1.0 / 16), radius / 16, cell));
    for (kiln_ivec3 at = box.min; at.z < box.max.z; box_advance(box, &at)) {
        kiln_vec3 offset = vec3_sub((kiln_vec3){at.x + 0.5, at.y + 0.5, at.z + 0.5}, centre);
        if (vec3_dot(offset, offset) <= radius * radius)
            *mirror_at(plain, at.x, at.y, at.z) = cell;
    }
}

static void write_or_place(mirror *plain, kiln_world *world, test_random *random, bool place) {
    mirror patch = blank(mirror_random_box(plain, random, 24));
    kiln_box box = patch.box;
    for (kiln_ivec3 at = box.min; at.z < box.max.z; box_advance(box, &at)) {
        kiln_cell cell = *mirror_at(&patch, at.x, at.y, at.z) = random_cell(random);
        if (!place || cell != KILN_AIR)
            *mirror_at(plain, at.x, at.y, at.z) = cell;
    }
    if (place) {
        kiln_model *model;
        kiln_ivec3 size = {box.max.x - box.min.x, box.max.y - box.min.y, box.max.z - box.min.z};
        assert_ok(kiln_model_create(size, patch.cells, &model));
        assert_ok(kiln_world_place(world, model, &(kiln_place_desc){.at = box.min}));
        kiln_model_release(model);
    } else {
        assert_ok(kiln_world_write(world, box, patch.cells, patch.count));
    }
    free(patch.cells);
}

void mirror_edit(mirror *plain, kiln_world *world, test_random *random) {
    int kind = random_int(random, 0, 4);
    if (kind == 0)
        scatter(plain, world, random);
    else if (kind == 1)
        fill(plain, world, random);
    else if (kind == 2)
        fill_sphere(plain, world, random);
    else
        write_or_place(plain, world, random, kind == 3);
}

void assert_mirrors(const mirror *plain, kiln_world *world) {
    mirror read = mirror_of(world, plain->box);
    assert_true(memcmp(read.cells, plain->cells, plain->count * sizeof *read.cells) == 0);
    free(read.cells);
}
