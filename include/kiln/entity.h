/// Entities: named transforms that carry components.
#ifndef KILN_ENTITY_H
#define KILN_ENTITY_H

#include "kiln/model.h"

/// 0 is no entity. An id is never reused, and one whose entity is gone gives KILN_ERROR_ARGUMENT.
typedef uint64_t kiln_entity;

/// Scales, then rolls about z, pitches about x and yaws about y, then moves.
typedef struct kiln_transform {
    kiln_vec3 position;
    double yaw, pitch, roll;
    kiln_vec3 scale; ///< Each from 1/1024 to 1024 in size; a negative one mirrors.
} kiln_transform;

/// `name` may be NULL. The entity starts at the origin, unturned, with a scale of 1.
KILN_API kiln_status kiln_entity_spawn(kiln_engine *engine, const char *name, kiln_entity *entity);
KILN_API kiln_status kiln_entity_destroy(kiln_engine *engine, kiln_entity entity);
KILN_API bool kiln_entity_exists(const kiln_engine *engine, kiln_entity entity);

/// The oldest entity of that name, or 0.
KILN_API kiln_entity kiln_entity_find(const kiln_engine *engine, const char *name);

KILN_API kiln_status kiln_entity_set_transform(kiln_engine *engine, kiln_entity entity,
                                               const kiln_transform *transform);
KILN_API kiln_status kiln_entity_get_transform(const kiln_engine *engine, kiln_entity entity,
                                               kiln_transform *transform);

/// A model drawn at full resolution under the entity's transform.
typedef struct kiln_model_component {
    kiln_model *model;
    kiln_vec3 pivot; ///< The point of the model, in its cells, that sits at the entity's position.
    int frame;       ///< From 0.
} kiln_model_component;

/// NULL removes the component.
KILN_API kiln_status kiln_entity_set_model(kiln_engine *engine, kiln_entity entity,
                                           const kiln_model_component *component);

#endif
