#include "base/status.h"
#include "journal/checks.h"
#include "scene/engine.h"
#include "scene/entity_shape.h"

#include <stdlib.h>

static const double LONGEST_PUSH = 2, PUSH_STEP = 1.0 / 32;
/// The character controller rounds positions to a millionth of a metre, which must not undo a push.
static const double PUSH_MARGIN = 1e-5;

kiln_status kiln_entity_raycast(const kiln_engine *engine, kiln_vec3 origin, kiln_vec3 direction,
                                double max_distance, kiln_entity ignored, kiln_entity_hit *hit) {
    *hit = (kiln_entity_hit){0};
    TRY(check_ray(origin, &direction, max_distance));
    kiln_entity_hit nearest = {.distance = max_distance};
    for (size_t i = 0; i < engine->entities.slots.count; i++)
        if (engine->entities.slots.items[i].id != ignored)
            shape_raycast(&engine->entities.slots.items[i], engine->materials.blocks, origin, direction,
                          &nearest);
    if (nearest.entity != 0)
        *hit = nearest;
    return KILN_OK;
}

kiln_status kiln_entity_overlaps(const kiln_engine *engine, kiln_entity id, kiln_aabb box, bool *overlaps) {
    entity *found;
    TRY(entity_look_up(engine, id, &found));
    TRY(check_aabb(box));
    *overlaps = shape_overlaps(found, engine->materials.blocks, box);
    return KILN_OK;
}

/// What one step of a character can meet, besides the world.
typedef struct obstacles {
    ARRAY(const entity *) near;
    const bool *blocks;
    kiln_obstacle_fn *own; ///< The host's.
    void *own_user;
} obstacles;

static bool meets_obstacle(void *user, kiln_aabb box) {
    const obstacles *around = user;
    for (size_t i = 0; i < around->near.count; i++)
        if (shape_overlaps(around->near.items[i], around->blocks, box))
            return true;
    return around->own && around->own(around->own_user, box);
}

static double longest_side(kiln_vec3 v) {
    return MAX(MAX(fabs(v.x), fabs(v.y)), fabs(v.z));
}

static kiln_status gather(const kiln_engine *engine, const kiln_character *body, kiln_character_input input,
                          double seconds, kiln_entity ignored, obstacles *around) {
    const double swimming = 4;
    double speed = longest_side(body->velocity) + longest_side(input.velocity) + swimming +
                   sqrt(2 * body->gravity * body->jump_height) + body->gravity * seconds;
    // Stairs can add height faster than any speed does.
    double across = speed * seconds + LONGEST_PUSH + body->height + 1;
    kiln_vec3 reach = {across, across + (across * KILN_CELLS_PER_METRE) * body->step_height, across};
    kiln_aabb box = kiln_character_box(body);
    box = (kiln_aabb){vec3_sub(box.min, reach), vec3_add(box.max, reach)};
    for (size_t i = 0; i < engine->entities.slots.count; i++) {
        const entity *each = &engine->entities.slots.items[i];
        if (each->model.solid && each->id != ignored && aabbs_overlap(each->bounds, box))
            TRY(ARRAY_PUSH(around->near, each));
    }
    return KILN_OK;
}

static bool is_clear_at(obstacles *around, kiln_aabb box, kiln_vec3 way, double distance) {
    kiln_vec3 shift = vec3_scale(way, distance);
    return !meets_obstacle(around, (kiln_aabb){vec3_add(box.min, shift), vec3_add(box.max, shift)});
}

/// How far along `way` the box is first clear, if that is within `room`; otherwise infinity.
static double way_out(obstacles *around, kiln_aabb box, kiln_vec3 way, double room) {
    for (int step = 0; step * PUSH_STEP < room; step++) {
        double blocked = step * PUSH_STEP, clear = MIN(blocked + PUSH_STEP, room);
        if (!is_clear_at(around, box, way, clear))
            continue;
        while (clear - blocked > PUSH_MARGIN) {
            double middle = (blocked + clear) / 2;
            *(is_clear_at(around, box, way, middle) ? &clear : &blocked) = middle;
        }
        return MIN(clear + PUSH_MARGIN, room);
    }
    return INFINITY;
}

static kiln_status push_out(kiln_world *cells, obstacles *around, kiln_character *body) {
    static const kiln_vec3 ways[] = {{0, 1, 0}, {1, 0, 0},  {-1, 0, 0}, {0, 0, 1},   {0, 0, -1},
                                     {1, 0, 1}, {1, 0, -1}, {-1, 0, 1}, {-1, 0, -1}, {0, -1, 0}};
    kiln_aabb box = kiln_character_box(body);
    double shortest = INFINITY;
    kiln_vec3 feet = body->feet;
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        kiln_vec3 way = vec3_normalize(ways[i]);
        double room = MIN(shortest, LONGEST_PUSH);
        kiln_hit wall;
        TRY(kiln_world_sweep(cells, box, vec3_scale(way, room), &wall));
        double distance = way_out(around, box, way, wall.found ? wall.distance : room);
        if (distance < shortest) {
            shortest = distance;
            feet = vec3_add(body->feet, vec3_scale(way, distance));
        }
    }
    body->feet = feet;
    return KILN_OK;
}

static void forget_overlapping(obstacles *around, kiln_aabb box) {
    size_t kept = 0;
    for (size_t i = 0; i < around->near.count; i++)
        if (!shape_overlaps(around->near.items[i], around->blocks, box))
            around->near.items[kept++] = around->near.items[i];
    around->near.count = kept;
}

static kiln_status step_among(kiln_world *cells, obstacles *around, kiln_character *body,
                              const kiln_character_input *input, double seconds) {
    if (meets_obstacle(around, kiln_character_box(body))) {
        TRY(push_out(cells, around, body));
        forget_overlapping(around, kiln_character_box(body));
    }
    body->obstacle = meets_obstacle;
    body->obstacle_user = around;
    TRY(kiln_character_step(cells, body, input, seconds));
    body->obstacle = around->own;
    body->obstacle_user = around->own_user;
    return KILN_OK;
}

kiln_status kiln_entity_step_character(const kiln_engine *engine, kiln_world *cells,
                                       kiln_character *character, const kiln_character_input *input,
                                       double seconds, kiln_entity ignored) {
    kiln_character_input wanted = input ? *input : (kiln_character_input){0};
    TRY(check_character(character, wanted, seconds));
    kiln_character body = *character;
    obstacles around = {
        .blocks = engine->materials.blocks, .own = body.obstacle, .own_user = body.obstacle_user};
    kiln_status status = gather(engine, &body, wanted, MIN(seconds, 10), ignored, &around);
    if (status == KILN_OK)
        status = step_among(cells, &around, &body, &wanted, seconds);
    if (status == KILN_OK)
        *character = body;
    free(around.near.items);
    return status;
}
