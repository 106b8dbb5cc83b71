#include "lua/bindings.h"

enum {
    PRESET_BYTES = 1 << 20 ///< Roughly, with a parser for each expression.
};

static void release_preset(void *handle) {
    kiln_preset_destroy(handle);
}

static const object_type preset_type = {"preset", release_preset};

void check_preset_settings(lua_State *lua, int index, const char *settings[MAX_SCRIPT_SETTINGS + 1]) {
    if (index && (!lua_istable(lua, index) || lua_rawlen(lua, index) > MAX_SCRIPT_SETTINGS))
        fail(lua, "settings must be a list of up to %d strings, such as { \"grid=96\" }",
             MAX_SCRIPT_SETTINGS);
    size_t count = index ? lua_rawlen(lua, index) : 0;
    luaL_checkstack(lua, MAX_SCRIPT_SETTINGS + LUA_MINSTACK, NULL);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(lua, index, (lua_Integer)i + 1);
        settings[i] = check_string(lua, lua_gettop(lua), "a setting");
    }
    settings[count] = NULL;
}

const char *check_override(lua_State *lua, int index, double *value) {
    bool is_expression = lua_type(lua, index) == LUA_TSTRING;
    *value = is_expression ? 0 : check_number(lua, index, "value");
    return is_expression ? check_string(lua, index, "expression") : NULL;
}

typedef struct preset_options {
    kiln_preset_desc desc;
    int settings;
} preset_options;

static int new_preset(lua_State *lua) {
    static const field fields[] = {FIELD("path", STRING, preset_options, desc.path),
                                   FIELD("text", STRING, preset_options, desc.text),
                                   FIELD("settings", OTHER, preset_options, settings),
                                   {0}};
    preset_options options = {0};
    if (lua_type(lua, 1) == LUA_TSTRING)
        options.desc.path = check_string(lua, 1, "path");
    else
        read_fields(lua, 1, "the preset", fields, &options);
    const char *settings[MAX_SCRIPT_SETTINGS + 1];
    check_preset_settings(lua, options.settings, settings);
    options.desc.settings = settings;
    if (options.desc.path && !options.desc.text)
        options.desc.path = push_readable(lua, options.desc.path);
    object *self = push_object(lua, &preset_type, sizeof *self);
    kiln_preset *made;
    check_status(lua, kiln_preset_load(&options.desc, &made));
    self->handle = made;
    object_charge(lua, self, PRESET_BYTES);
    return 1;
}

static kiln_preset *check_preset(lua_State *lua) {
    return check_handle(lua, 1, &preset_type);
}

/// Any push may run a finaliser that destroys the preset, so it is fetched afresh after each.
static kiln_preset_info info_now(lua_State *lua) {
    return kiln_preset_describe(check_preset(lua));
}

static int describe(lua_State *lua) {
    lua_newtable(lua);
    lua_pushstring(lua, info_now(lua).name);
    lua_setfield(lua, -2, "name");
    lua_pushstring(lua, info_now(lua).description);
    lua_setfield(lua, -2, "description");
    lua_pushinteger(lua, info_now(lua).automaton->grid);
    lua_setfield(lua, -2, "grid");
    lua_pushinteger(lua, info_now(lua).warmup);
    lua_setfield(lua, -2, "warmup");
    lua_newtable(lua);
    for (size_t i = 0; i < info_now(lua).warning_count; i++) {
        lua_pushstring(lua, info_now(lua).warnings[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    lua_setfield(lua, -2, "warnings");
    return 1;
}

static int evaluate(lua_State *lua) {
    kiln_signals signals = check_signals(lua, 2);
    double seconds = optional_number(lua, 3, "seconds", 0), values[KILN_PARAMETERS];
    kiln_preset_evaluate(check_preset(lua), &signals, optional_number(lua, 4, "population", 0), seconds,
                         values);
    lua_createtable(lua, 0, KILN_PARAMETERS);
    for (kiln_parameter parameter = 0; parameter < KILN_PARAMETERS; parameter++) {
        lua_pushnumber(lua, values[parameter]);
        lua_setfield(lua, -2, kiln_parameter_describe(parameter)->name);
    }
    return 1;
}

static int drive(lua_State *lua) {
    kiln_signals signals = check_signals(lua, 3);
    double seconds = check_number(lua, 4, "seconds");
    kiln_preset *preset = check_preset(lua);
    check_status(lua, kiln_preset_drive(preset, check_handle(lua, 2, &automaton_type), &signals, seconds));
    return 0;
}

static int override(lua_State *lua) {
    double value;
    const char *name = check_string(lua, 2, "name"), *expression = check_override(lua, 3, &value);
    check_status(lua, kiln_preset_override(check_preset(lua), name, expression, value));
    return 0;
}

static int release(lua_State *lua) {
    const char *name = lua_isnoneornil(lua, 2) ? NULL : check_string(lua, 2, "name");
    check_status(lua, kiln_preset_release(check_preset(lua), name));
    return 0;
}

static int reset(lua_State *lua) {
    kiln_preset_reset(check_preset(lua));
    return 0;
}

static int list_shipped(lua_State *lua) {
    lua_newtable(lua);
    for (int i = 0; kiln_preset_shipped(i); i++) {
        lua_pushstring(lua, kiln_preset_shipped(i)->name);
        lua_rawseti(lua, -2, i + 1);
    }
    return 1;
}

void bind_preset(lua_State *lua) {
    static const luaL_Reg methods[] = {{"info", describe},
                                       {"evaluate", evaluate},
                                       {"override", override},
                                       {"release", release},
                                       {"reset", reset},
                                       {"drive", drive},
                                       {0}};
    add_methods(lua, &preset_type, methods);
    luaL_setfuncs(lua, (const luaL_Reg[]){{"preset", new_preset}, {"presets", list_shipped}, {0}}, 0);
}
