/// The limit on a script's memory.
#ifndef KILN_LUA_MEMORY_H
#define KILN_LUA_MEMORY_H

#include <lua.h>
#include <stdbool.h>

typedef struct memory_budget {
    size_t used, limit;
    size_t reserve; ///< Allowed past the limit for now, so that the host can work for a script that is full.
} memory_budget;

/// A lua_Alloc whose `user` is a budget.
void *memory_allocate(void *user, void *block, size_t old_size, size_t new_size);

/// Counts memory that the engine holds for the script, or raises an error. May collect garbage.
void memory_charge(lua_State *lua, size_t bytes);
void memory_refund(lua_State *lua, size_t bytes);

#endif
