#include "lua/memory.h"

#include "lua/arguments.h"

#include <limits.h>
#include <stdlib.h>

static bool has_room(const memory_budget *budget, size_t bytes) {
    size_t limit = budget->limit + budget->reserve;
    return budget->used <= limit && bytes <= limit - budget->used;
}

void *memory_allocate(void *user, void *block, size_t old_size, size_t new_size) {
    memory_budget *budget = user;
    old_size = block ? old_size : 0;
    if (new_size > old_size && !has_room(budget, new_size - old_size))
        return NULL;
    void *moved = NULL;
    if (new_size == 0)
        free(block);
    else if (!(moved = realloc(block, new_size)))
        return NULL;
    budget->used += new_size - old_size;
    return moved;
}

void memory_charge(lua_State *lua, size_t bytes) {
    memory_budget *budget = &script_of(lua)->memory;
    // The collector paces itself by Lua's own memory, where a large model is a few bytes.
    if (bytes >> 10 > 0 && bytes >> 10 < INT_MAX && lua_gc(lua, LUA_GCISRUNNING) == 1)
        lua_gc(lua, LUA_GCSTEP, (int)(bytes >> 10));
    if (!has_room(budget, bytes))
        lua_gc(lua, LUA_GCCOLLECT);
    if (!has_room(budget, bytes))
        fail(lua, "not enough memory");
    budget->used += bytes;
}

void memory_refund(lua_State *lua, size_t bytes) {
    script_of(lua)->memory.used -= bytes;
}
