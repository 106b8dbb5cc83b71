#include "scene/entities.h"

#include "base/status.h"
#include "scene/engine.h"
#include "voxel/model.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_ENTITIES = 1 << 20
};
static const double MAX_SCALE = 1024;

static void clear(entity *gone) {
    free(gone->name);
    kiln_model_release(gone->model.model);
    *gone = (entity){.id = gone->id};
}

void entities_destroy(entities *all) {
    for (size_t i = 0; i < all->slots.count; i++)
        clear(&all->slots.items[i]);
    free(all->slots.items);
}

bool kiln_entity_exists(const kiln_engine *engine, kiln_entity id) {
    size_t index = (uint32_t)id - 1U;
    const entities *all = &engine->entities;
    return index < all->slots.count && all->slots.items[index].exists && all->slots.items[index].id == id;
}

static kiln_status look_up(const kiln_engine *engine, kiln_entity id, entity **found) {
    if (!kiln_entity_exists(engine, id))
        return FAIL(KILN_ERROR_ARGUMENT, "the entity has been destroyed, or never existed");
    *found = &engine->entities.slots.items[(uint32_t)id - 1U];
    return KILN_OK;
}

static void move(entity *moved, const kiln_transform *transform) {
    moved->transform = *transform;
    moved->to_world = affine_from_angles(transform->yaw, transform->pitch, transform->roll, transform->scale);
    moved->to_world.offset = transform->position;
}

kiln_status kiln_entity_spawn(kiln_engine *engine, const char *name, kiln_entity *id) {
    entities *all = &engine->entities;
    if (all->first_free == 0) {
        if (all->slots.count == MAX_ENTITIES)
            return FAIL(KILN_ERROR_LIMIT, "there are %d entities, which is the limit", MAX_ENTITIES);
        kiln_entity fresh = all->slots.count + 1;
        TRY(ARRAY_PUSH(all->slots, (entity){.id = fresh}));
        all->first_free = (uint32_t)fresh;
    }
    entity *made = &all->slots.items[all->first_free - 1];
    made->name = name ? strdup(name) : NULL;
    if (name && !made->name)
        return FAIL_MEMORY();
    all->first_free = made->next_free;
    made->exists = true;
    made->serial = all->spawned++;
    move(made, &(kiln_transform){.scale = {1, 1, 1}});
    *id = made->id;
    return KILN_OK;
}

kiln_status kiln_entity_destroy(kiln_engine *engine, kiln_entity id) {
    entity *gone;
    TRY(look_up(engine, id, &gone));
    clear(gone);
    gone->id += (uint64_t)1 << 32;
    gone->next_free = engine->entities.first_free;
    engine->entities.first_free = (uint32_t)id;
    return KILN_OK;
}

kiln_entity kiln_entity_find(const kiln_engine *engine, const char *name) {
    const entity *oldest = NULL;
    for (size_t i = 0; i < engine->entities.slots.count; i++) {
        const entity *each = &engine->entities.slots.items[i];
        if (each->name && strcmp(each->name, name) == 0 && (!oldest || each->serial < oldest->serial))
            oldest = each;
    }
    return oldest ? oldest->id : 0;
}

static bool is_scale(double factor) {
    return fabs(factor) >= 1 / MAX_SCALE && fabs(factor) <= MAX_SCALE;
}

kiln_status kiln_entity_set_transform(kiln_engine *engine, kiln_entity id, const kiln_transform *transform) {
    entity *moved;
    TRY(look_up(engine, id, &moved));
    if (!position_is_valid(transform->position))
        return FAIL(KILN_ERROR_ARGUMENT, "the entity's position must be within %d m of the origin",
                    KILN_CELL_LIMIT / KILN_CELLS_PER_METRE);
    if (!isfinite(transform->yaw + transform->pitch + transform->roll))
        return FAIL(KILN_ERROR_ARGUMENT, "the entity's rotation must be finite");
    kiln_vec3 scale = transform->scale;
    if (!is_scale(scale.x) || !is_scale(scale.y) || !is_scale(scale.z))
        return FAIL(KILN_ERROR_ARGUMENT,
                    "the entity's scale is %g, %g, %g; each runs from 1/%g to %g in size", scale.x, scale.y,
                    scale.z, MAX_SCALE, MAX_SCALE);
    move(moved, transform);
    return KILN_OK;
}

kiln_status kiln_entity_get_transform(const kiln_engine *engine, kiln_entity id, kiln_transform *transform) {
    entity *found;
    TRY(look_up(engine, id, &found));
    *transform = found->transform;
    return KILN_OK;
}

static kiln_status check_model(const kiln_model_component *component) {
    if (!component->model)
        return FAIL(KILN_ERROR_ARGUMENT, "the component has no model");
    int frames = kiln_model_describe(component->model).frames;
    if (component->frame < 0 || component->frame >= frames)
        return FAIL(KILN_ERROR_ARGUMENT, "frame is %d; the model has frames 0 to %d", component->frame,
                    frames - 1);
    if (!position_is_valid(component->pivot))
        return FAIL(KILN_ERROR_ARGUMENT, "the pivot must be finite, and near the model");
    return KILN_OK;
}

kiln_status kiln_entity_set_model(kiln_engine *engine, kiln_entity id,
                                  const kiln_model_component *component) {
    entity *found;
    TRY(look_up(engine, id, &found));
    if (component) {
        TRY(check_model(component));
        model_retain(component->model);
    }
    found->was_drawn &= component && component->model == found->model.model;
    kiln_model_release(found->model.model);
    found->model = component ? *component : (kiln_model_component){0};
    return KILN_OK;
}

affine entity_model_pose(const entity *placed) {
    const affine *whole = &placed->to_world;
    const double cell = 1.0 / KILN_CELLS_PER_METRE;
    return (affine){vec3_scale(whole->x, cell), vec3_scale(whole->y, cell), vec3_scale(whole->z, cell),
                    affine_apply(whole, vec3_scale(placed->model.pivot, -cell))};
}
