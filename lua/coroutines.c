#include "lua/arguments.h"

enum {
    /// Lua's own limit misses coroutines that close one another, which would overflow the C stack.
    MAX_DEPTH = 120,
    HOST_RESERVE = 32 << 20
};

static void switch_to(script *self, lua_State *running) {
    watchdog_follow(&self->guard, running);
    self->memory.reserve = running == self->state ? HOST_RESERVE : 0;
}

/// Stands for coroutine.resume or coroutine.close, which is its upvalue.
static int enter_coroutine(lua_State *lua) {
    script *self = script_of(lua);
    luaL_checktype(lua, 1, LUA_TTHREAD);
    if (self->guard.depth == MAX_DEPTH)
        fail(lua, "coroutines are nested more than %d deep", MAX_DEPTH);
    // The copy at index 1 keeps the coroutine alive for as long as the watchdog points to it.
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_pushvalue(lua, 1);
    lua_rotate(lua, 2, 2);
    self->guard.depth++;
    switch_to(self, lua_tothread(lua, 1));
    int status = lua_pcall(lua, lua_gettop(lua) - 2, LUA_MULTRET, 0);
    switch_to(self, lua);
    self->guard.depth--;
    return status == LUA_OK ? lua_gettop(lua) - 1 : lua_error(lua);
}

void track_coroutines(lua_State *lua) {
    static const char *const entries[] = {"resume", "close"};
    lua_getglobal(lua, "coroutine");
    for (size_t i = 0; i < LENGTH(entries); i++) {
        lua_getfield(lua, -1, entries[i]);
        lua_pushcclosure(lua, enter_coroutine, 1);
        lua_setfield(lua, -2, entries[i]);
    }
    lua_pop(lua, 1);
}
