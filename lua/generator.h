/// Terrain from a Lua file. Workers generate at once, so each borrows a Lua state of its own in which the
/// file has been run. Those states have arithmetic and little else: no way to reach the game or the system,
/// to catch an error, or to run on where a hook cannot stop them.
#ifndef KILN_LUA_GENERATOR_H
#define KILN_LUA_GENERATOR_H

#include "kiln/terrain.h"

#include <lua.h>

typedef struct generator generator;

/// Runs the file and points `terrain` at it, or raises an error in `lua`.
generator *generator_create(lua_State *lua, const char *path, kiln_terrain_desc *terrain);

/// Close the world first. `self` may be NULL.
void generator_destroy(generator *self);

/// The first error in the file's functions, once; otherwise NULL. `self` may be NULL.
const char *generator_take_error(generator *self);

#endif
