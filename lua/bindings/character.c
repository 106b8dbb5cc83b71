#include "lua/bindings.h"

static const object_type character_type = {"character", NULL};

typedef struct character_object {
    object base;
    kiln_character body;
} character_object;

static const field settable_fields[] = {
    FIELD("position", VEC3, kiln_character, feet),
    FIELD("velocity", VEC3, kiln_character, velocity),
    FIELD("width", NUMBER, kiln_character, width),
    FIELD("height", NUMBER, kiln_character, height),
    FIELD("eyeHeight", NUMBER, kiln_character, eye_height),
    FIELD("stepHeight", NUMBER, kiln_character, step_height),
    FIELD("jumpHeight", NUMBER, kiln_character, jump_height),
    FIELD("gravity", NUMBER, kiln_character, gravity),
    FIELD("acceleration", NUMBER, kiln_character, acceleration),
    {0},
};

static const field result_fields[] = {
    FIELD("onGround", BOOL, kiln_character, on_ground),
    FIELD("swimming", BOOL, kiln_character, swimming),
    FIELD("submerged", NUMBER, kiln_character, submerged),
    {0},
};

static kiln_character *check_character(lua_State *lua) {
    return check_handle(lua, 1, &character_type);
}

static void apply_options(lua_State *lua, int index, kiln_character *body) {
    kiln_character changed = *body;
    read_fields(lua, index, "the character", settable_fields, &changed);
    check_status(lua, kiln_character_check(&changed));
    // A character that is thrown upwards must not be held to the ground.
    changed.on_ground &= changed.velocity.y <= 0;
    *body = changed;
}

static int new_character(lua_State *lua) {
    lua_settop(lua, 1);
    character_object *self = push_object(lua, &character_type, sizeof *self);
    self->body = kiln_character_default((kiln_vec3){0});
    self->base.handle = &self->body;
    apply_options(lua, 1, &self->body);
    return 1;
}

static int set(lua_State *lua) {
    apply_options(lua, 2, check_character(lua));
    lua_settop(lua, 1);
    return 1;
}

static int get(lua_State *lua) {
    const kiln_character *body = check_character(lua);
    push_fields(lua, settable_fields, body);
    add_fields(lua, result_fields, body);
    return 1;
}

typedef struct step_options {
    kiln_character_input input;
    int ignore;
} step_options;

static int step(lua_State *lua) {
    static const field fields[] = {FIELD("velocity", VEC3, step_options, input.velocity),
                                   FIELD("jump", BOOL, step_options, input.jump),
                                   FIELD("ignore", OTHER, step_options, ignore),
                                   {0}};
    kiln_character *body = check_character(lua);
    kiln_world *world = check_world(lua, 2);
    double seconds = check_number(lua, 3, "seconds");
    step_options options = {0};
    read_fields(lua, 4, "the step", fields, &options);
    kiln_entity ignored = options.ignore ? check_entity(lua, options.ignore) : 0;
    check_status(lua,
                 kiln_entity_step_character(engine_of(lua), world, body, &options.input, seconds, ignored));
    push_vec3(lua, body->feet);
    return 1;
}

static int get_eye(lua_State *lua) {
    push_vec3(lua, kiln_character_eye(check_character(lua)));
    return 1;
}

static int get_box(lua_State *lua) {
    kiln_aabb box = kiln_character_box(check_character(lua));
    push_vec3(lua, box.min);
    push_vec3(lua, box.max);
    return 2;
}

void bind_character(lua_State *lua) {
    static const luaL_Reg methods[] = {{"set", set},     {"get", get},     {"step", step},
                                       {"eye", get_eye}, {"box", get_box}, {0}};
    add_methods(lua, &character_type, methods);
    lua_pushcfunction(lua, new_character);
    lua_setfield(lua, -2, "character");
}
