#include "app/sandbox/player.h"

static const double WALK_SPEED = 4.3, RUN_SPEED = 8, FLY_SPEED = 10, FAST_FLY_SPEED = 60;

/// The time that flight takes to get most of the way to the wanted speed.
static const double FLIGHT_EASE_SECONDS = 0.1;

/// Keeps the body, and all that a brush can reach, inside the range of cells.
static const double WORLD_EDGE = (double)KILN_CELL_LIMIT / KILN_CELLS_PER_METRE - 1024;

player player_start(const client *host, const kiln_world *world) {
    const settings *set = &host->settings;
    kiln_player saved;
    bool resumed = kiln_world_get_player(world, &saved);
    player person = {
        .body = kiln_character_default(saved.feet),
        .camera = {.yaw = saved.yaw, .pitch = saved.pitch, .fov = kiln_camera_get(host->engine).fov},
        .flying = resumed ? saved.flying : set->terrain == KILN_TERRAIN_EMPTY};
    if (setting_given(set, &set->pos)) {
        // The same variables must give the same view, whatever was saved, and the view must stay put.
        person.body.feet = along(set->pos, (kiln_vec3){0, -1, 0}, person.body.eye_height);
        person.camera.yaw = person.camera.pitch = 0;
        person.flying = true;
    }
    if (setting_given(set, &set->walk))
        person.flying = !set->walk;
    camera_apply_angles(set, &person.camera);
    return person;
}

/// Of at most unit length, so that diagonals are no faster.
static kiln_vec3 wanted_direction(const client *host, const player *person) {
    kiln_camera heading = person->camera;
    if (!person->flying && !person->body.swimming)
        heading.pitch = 0;
    double ahead = host->settings.autowalk ? 1 : control_axis(host->input, "back", "forward");
    kiln_vec3 direction = along((kiln_vec3){0}, kiln_camera_forward(&heading), ahead);
    direction = along(direction, camera_right(&heading), control_axis(host->input, "left", "right"));
    if (person->flying || person->body.swimming)
        direction.y += control_axis(host->input, "down", "up");
    return along((kiln_vec3){0}, direction, 1 / fmax(sqrt(dot(direction, direction)), 1));
}

/// Exact for any step, so the path does not depend on the frame rate.
static void fly(kiln_character *body, kiln_vec3 wanted, double seconds) {
    kiln_vec3 excess = along(body->velocity, wanted, -1);
    double left = exp(-seconds / FLIGHT_EASE_SECONDS);
    body->feet = along(along(body->feet, wanted, seconds), excess, FLIGHT_EASE_SECONDS * (1 - left));
    body->velocity = along(wanted, excess, left < 1 && dot(excess, excess) < 1e-6 ? 0 : left);
}

bool player_update(client *host, kiln_world *world, player *person, double seconds) {
    kiln_character *body = &person->body;
    if (control_flipped(host->input, "fly")) {
        person->flying = !person->flying;
        *body = kiln_character_default(body->feet);
        client_notify(host, "%s", person->flying ? "Flying" : "Walking");
    }
    camera_steer(host, &person->camera, captured_mouse(host), seconds);
    bool boost = kiln_input_action(host->input, "boost").down;
    double speed = person->flying ? (boost ? FAST_FLY_SPEED : FLY_SPEED) : (boost ? RUN_SPEED : WALK_SPEED);
    kiln_character_input wish = {.velocity = along((kiln_vec3){0}, wanted_direction(host, person), speed),
                                 .jump = kiln_input_action(host->input, "up").down};
    body->feet = (kiln_vec3){clamp(body->feet.x, -WORLD_EDGE, WORLD_EDGE),
                             clamp(body->feet.y, -WORLD_EDGE, WORLD_EDGE),
                             clamp(body->feet.z, -WORLD_EDGE, WORLD_EDGE)};
    if (person->flying)
        fly(body, wish.velocity, seconds);
    else if (seconds > 0)
        CHECK(kiln_character_step(world, body, &wish, seconds));
    person->camera.position = kiln_character_eye(body);
    return succeeded(kiln_camera_set(host->engine, &person->camera));
}

kiln_player player_record(const player *person) {
    return (kiln_player){person->body.feet, person->camera.yaw, person->camera.pitch, person->flying};
}
