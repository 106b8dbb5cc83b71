#include "lua/bindings.h"

#include <inttypes.h>
#include <math.h>

void push_hit(lua_State *lua, kiln_ivec3 cell, kiln_vec3 position, double distance, kiln_cell value) {
    lua_createtable(lua, 0, 6);
    push_ivec3(lua, cell);
    lua_setfield(lua, -2, "cell");
    push_vec3(lua, position);
    lua_setfield(lua, -2, "position");
    lua_pushnumber(lua, distance);
    lua_setfield(lua, -2, "distance");
    push_material(lua, script_of(lua), kiln_cell_material(value));
    lua_setfield(lua, -2, "material");
}

static int push_world_hit(lua_State *lua, const kiln_hit *hit) {
    if (!hit->found) {
        lua_pushnil(lua);
        return 1;
    }
    push_hit(lua, hit->cell, hit->position, hit->distance, hit->value);
    push_ivec3(lua, hit->normal);
    lua_setfield(lua, -2, "normal");
    return 1;
}

static int raycast(lua_State *lua) {
    kiln_world *world = check_world(lua, 1);
    kiln_vec3 origin = check_vec3(lua, 2, "origin"), direction = check_vec3(lua, 3, "direction");
    kiln_hit hit;
    check_status(lua, kiln_world_raycast(world, origin, direction,
                                         optional_number(lua, 4, "maxDistance", INFINITY), &hit));
    return push_world_hit(lua, &hit);
}

static int overlaps(lua_State *lua) {
    kiln_world *world = check_world(lua, 1);
    bool found;
    check_status(lua, kiln_world_overlaps(world, check_metre_box(lua, 2), &found));
    lua_pushboolean(lua, found);
    return 1;
}

static int sweep(lua_State *lua) {
    kiln_world *world = check_world(lua, 1);
    kiln_aabb box = check_metre_box(lua, 2);
    kiln_hit hit;
    check_status(lua, kiln_world_sweep(world, box, check_vec3(lua, 4, "motion"), &hit));
    return push_world_hit(lua, &hit);
}

static int count(lua_State *lua) {
    kiln_world *world = check_world(lua, 1);
    kiln_box box = check_cell_box(lua, 2);
    uint64_t cells;
    check_status(lua,
                 kiln_world_count(world, box, kiln_cell_material(look_up_cell(lua, 4, "material")), &cells));
    lua_pushinteger(lua, (lua_Integer)cells);
    return 1;
}

static int hash(lua_State *lua) {
    uint64_t value;
    check_status(lua, kiln_world_hash(check_world(lua, 1), &value));
    char text[2 * sizeof value + 1];
    snprintf(text, sizeof text, "%016" PRIx64, value);
    lua_pushstring(lua, text);
    return 1;
}

void bind_query(lua_State *lua) {
    static const luaL_Reg methods[] = {{"raycast", raycast}, {"overlaps", overlaps}, {"sweep", sweep},
                                       {"count", count},     {"hash", hash},         {0}};
    add_methods(lua, &world_type, methods);
}
