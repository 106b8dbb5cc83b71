#include "lua/arguments.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

void push_location(lua_State *lua, lua_State *thread) {
    enum {
        DEEPEST = 32
    };
    lua_Debug call;
    for (int level = 0; level < DEEPEST && lua_getstack(thread, level, &call); level++) {
        lua_getinfo(thread, "Sl", &call);
        if (call.currentline > 0 && strcmp(call.source, RUNTIME_SOURCE) != 0) {
            lua_pushfstring(lua, "%s:%d: ", *call.source == '@' ? call.source + 1 : call.short_src,
                            call.currentline);
            return;
        }
    }
    lua_pushliteral(lua, "");
}

void fail(lua_State *lua, const char *format, ...) {
    char text[MAX_ERROR];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    push_location(lua, lua);
    lua_pushstring(lua, text);
    lua_concat(lua, 2);
    lua_error(lua);
    __builtin_unreachable();
}

static const char *describe_value(lua_State *lua, int index) {
    switch (lua_type(lua, index)) {
    case LUA_TNONE:
    case LUA_TNIL:
        return "nil";
    case LUA_TNUMBER:
    case LUA_TBOOLEAN:
        return luaL_tolstring(lua, index, NULL);
    case LUA_TSTRING:
        return lua_rawlen(lua, index) < 80 ? lua_pushfstring(lua, "\"%s\"", lua_tostring(lua, index))
                                           : "a long string";
    case LUA_TTABLE:
        lua_pushnil(lua);
        if (lua_rawlen(lua, index) == 0 && lua_next(lua, index) && lua_type(lua, -2) == LUA_TSTRING)
            return lua_pushfstring(lua, "a table with names such as '%s ='", lua_tostring(lua, -2));
        return lua_pushfstring(lua, "a table of length %I", (lua_Integer)lua_rawlen(lua, index));
    default:
        return lua_pushfstring(lua, "a %s",
                               luaL_getmetafield(lua, index, "__name") == LUA_TSTRING
                                   ? lua_tostring(lua, -1)
                                   : luaL_typename(lua, index));
    }
}

void fail_argument(lua_State *lua, int index, const char *name, const char *expected) {
    const char *given = describe_value(lua, lua_absindex(lua, index));
    lua_Debug call;
    if (lua_getstack(lua, 0, &call) && lua_getinfo(lua, "n", &call) && call.name &&
        (strcmp(call.namewhat, "method") == 0 || strcmp(call.namewhat, "field") == 0))
        fail(lua, "bad argument to '%s': %s must be %s, not %s", call.name, name, expected, given);
    fail(lua, "bad argument: %s must be %s, not %s", name, expected, given);
}

bool check_bool(lua_State *lua, int index, const char *name) {
    if (!lua_isboolean(lua, index))
        fail_argument(lua, index, name, "true or false");
    return lua_toboolean(lua, index);
}

double check_number(lua_State *lua, int index, const char *name) {
    double value = lua_tonumber(lua, index);
    if (lua_type(lua, index) != LUA_TNUMBER || isnan(value))
        fail_argument(lua, index, name, "a number");
    return value;
}

double optional_number(lua_State *lua, int index, const char *name, double otherwise) {
    return lua_isnoneornil(lua, index) ? otherwise : check_number(lua, index, name);
}

const char *check_string(lua_State *lua, int index, const char *name) {
    if (lua_type(lua, index) != LUA_TSTRING)
        fail_argument(lua, index, name, "a string");
    size_t length;
    const char *text = lua_tolstring(lua, index, &length);
    if (strlen(text) != length)
        fail(lua, "bad argument: %s holds a zero byte", name);
    return text;
}

int check_choice(lua_State *lua, int index, const char *name, const char *const *choices) {
    const char *text = lua_type(lua, index) == LUA_TSTRING ? check_string(lua, index, name) : "";
    for (int i = 0; choices[i]; i++)
        if (strcmp(choices[i], text) == 0)
            return i;
    lua_pushvalue(lua, index);
    lua_pushliteral(lua, "one of ");
    for (int i = 0; choices[i]; i++) {
        lua_pushfstring(lua, "%s\"%s\"", i ? ", " : "", choices[i]);
        lua_concat(lua, 2);
    }
    fail_argument(lua, -2, name, lua_tostring(lua, -1));
}

/// Reads an array of three finite numbers, or up to `most`.
static void check_numbers(lua_State *lua, int index, const char *name, const char *form, double *numbers,
                          size_t most) {
    size_t count = lua_istable(lua, index) ? lua_rawlen(lua, index) : 0;
    if (count < 3 || count > most)
        fail_argument(lua, index, name, form);
    index = lua_absindex(lua, index);
    for (size_t i = 0; i < count; i++) {
        bool is_number = lua_rawgeti(lua, index, (lua_Integer)i + 1) == LUA_TNUMBER;
        numbers[i] = lua_tonumber(lua, -1);
        if (!is_number || !isfinite(numbers[i]))
            fail_argument(lua, -2, lua_pushfstring(lua, "%s[%d]", name, (int)i + 1), "a finite number");
    }
    lua_pop(lua, (int)count);
}

kiln_vec3 check_vec3(lua_State *lua, int index, const char *name) {
    double v[3];
    check_numbers(lua, index, name, "{x, y, z}", v, 3);
    return (kiln_vec3){v[0], v[1], v[2]};
}

static bool is_int32(double value) {
    return fabs(value) <= INT32_MAX && value == floor(value);
}

kiln_ivec3 check_ivec3(lua_State *lua, int index, const char *name) {
    kiln_vec3 v = check_vec3(lua, index, name);
    if (!is_int32(v.x) || !is_int32(v.y) || !is_int32(v.z))
        fail(lua, "bad argument: %s must be three whole numbers of at most 32 bits, not {%g, %g, %g}", name,
             v.x, v.y, v.z);
    return (kiln_ivec3){(int32_t)v.x, (int32_t)v.y, (int32_t)v.z};
}

kiln_color check_color(lua_State *lua, int index, const char *name) {
    double c[3];
    check_numbers(lua, index, name, "{r, g, b}", c, 3);
    return (kiln_color){(float)c[0], (float)c[1], (float)c[2]};
}

uint32_t check_rgba(lua_State *lua, int index, const char *name) {
    double c[4] = {[3] = 1};
    check_numbers(lua, index, name, "{r, g, b} or {r, g, b, a}", c, 4);
    uint32_t rgb = kiln_color_to_srgb((kiln_color){(float)c[0], (float)c[1], (float)c[2]});
    uint32_t alpha = (uint32_t)lrint(fmin(fmax(c[3], 0), 1) * 255);
    // To the HUD, 0 means the default colour.
    return alpha > 0 ? rgb << 8 | alpha : 0xFFFFFF00U;
}

kiln_box check_cell_box(lua_State *lua, int first) {
    kiln_ivec3 min = check_ivec3(lua, first, "min");
    return (kiln_box){min, check_ivec3(lua, first + 1, "max")};
}

kiln_aabb check_metre_box(lua_State *lua, int first) {
    kiln_vec3 min = check_vec3(lua, first, "min");
    return (kiln_aabb){min, check_vec3(lua, first + 1, "max")};
}

void push_vec3(lua_State *lua, kiln_vec3 vector) {
    const double parts[] = {vector.x, vector.y, vector.z};
    lua_createtable(lua, 3, 0);
    for (int i = 0; i < 3; i++) {
        lua_pushnumber(lua, parts[i]);
        lua_rawseti(lua, -2, i + 1);
    }
}

void push_ivec3(lua_State *lua, kiln_ivec3 vector) {
    const int32_t parts[] = {vector.x, vector.y, vector.z};
    lua_createtable(lua, 3, 0);
    for (int i = 0; i < 3; i++) {
        lua_pushinteger(lua, parts[i]);
        lua_rawseti(lua, -2, i + 1);
    }
}

void push_srgb(lua_State *lua, uint32_t rgb) {
    kiln_color color = kiln_color_from_srgb(rgb);
    push_vec3(lua, (kiln_vec3){color.r, color.g, color.b});
}
