#include "lua/bindings.h"

static kiln_input *input_of(lua_State *lua) {
    return script_of(lua)->desc.input;
}

static kiln_action check_action(lua_State *lua, int index) {
    const char *name = check_string(lua, index, "action");
    if (!kiln_input_keys(input_of(lua), name))
        fail(lua, "there is no action called '%s'; declare it with kiln.input.bind", name);
    return kiln_input_action(input_of(lua), name);
}

static int bind(lua_State *lua) {
    const char *action = check_string(lua, 1, "action");
    check_status(lua, kiln_input_bind(input_of(lua), action, check_string(lua, 2, "keys")));
    return 0;
}

static int override(lua_State *lua) {
    const char *action = check_string(lua, 1, "action");
    check_status(lua, kiln_input_override(input_of(lua), action, check_string(lua, 2, "keys")));
    return 0;
}

static int get_keys(lua_State *lua) {
    lua_pushstring(lua, kiln_input_keys(input_of(lua), check_string(lua, 1, "action")));
    return 1;
}

static int list_actions(lua_State *lua) {
    lua_newtable(lua);
    const char *name;
    for (size_t i = 0; (name = kiln_input_action_name(input_of(lua), i)); i++) {
        lua_pushstring(lua, name);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int is_down(lua_State *lua) {
    lua_pushboolean(lua, check_action(lua, 1).down);
    return 1;
}

static int was_pressed(lua_State *lua) {
    lua_pushboolean(lua, check_action(lua, 1).pressed);
    return 1;
}

static int was_released(lua_State *lua) {
    lua_pushboolean(lua, check_action(lua, 1).released);
    return 1;
}

static int count_presses(lua_State *lua) {
    lua_pushinteger(lua, check_action(lua, 1).presses);
    return 1;
}

static int get_value(lua_State *lua) {
    lua_pushnumber(lua, check_action(lua, 1).value);
    return 1;
}

static int get_axis(lua_State *lua) {
    double less = check_action(lua, 1).value;
    lua_pushnumber(lua, check_action(lua, 2).value - less);
    return 1;
}

static int get_pointer(lua_State *lua) {
    kiln_pointer pointer = kiln_input_pointer(input_of(lua));
    lua_pushnumber(lua, pointer.x);
    lua_pushnumber(lua, pointer.y);
    lua_pushnumber(lua, pointer.dx);
    lua_pushnumber(lua, pointer.dy);
    return 4;
}

static int feed(lua_State *lua) {
    const char *key = check_string(lua, 1, "key");
    check_status(lua, kiln_input_feed(input_of(lua), key, check_number(lua, 2, "value")));
    return 0;
}

void bind_input(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"bind", bind},
        {"override", override},
        {"keys", get_keys},
        {"actions", list_actions},
        {"down", is_down},
        {"pressed", was_pressed},
        {"released", was_released},
        {"presses", count_presses},
        {"value", get_value},
        {"axis", get_axis},
        {"pointer", get_pointer},
        {"feed", feed},
        {0},
    };
    add_service(lua, "input", functions);
}
