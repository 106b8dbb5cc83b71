#ifndef KILN_SCENE_ENTITIES_H
#define KILN_SCENE_ENTITIES_H

#include "base/affine.h"
#include "base/array.h"
#include "kiln/entity.h"

typedef struct entity {
    kiln_entity id; ///< Its slot, from 1, and above that how often the slot has been used.
    bool exists;
    uint32_t next_free; ///< A slot, from 1.
    uint64_t serial;    ///< Rises with each spawn.
    char *name;
    kiln_transform transform;
    affine to_world;
    kiln_model_component model; ///< Holds a reference.
    affine drawn_at;            ///< The model's placement in the latest frame.
    bool was_drawn;
} entity;

/// Zero is none.
typedef struct entities {
    ARRAY(entity) slots;
    uint32_t first_free;
    uint64_t spawned;
} entities;

void entities_destroy(entities *all);

/// From the model's cells to metres.
affine entity_model_pose(const entity *placed);

#endif
