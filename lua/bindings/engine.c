#include "lua/bindings.h"

enum {
    MAX_DEVICES = 32
};

static const field stats_fields[] = {
    FIELD("gpuMilliseconds", NUMBER, kiln_stats, gpu_milliseconds),
    FIELD("streamMilliseconds", NUMBER, kiln_stats, stream_milliseconds),
    FIELD("gpuBytes", SIZE, kiln_stats, gpu_bytes),
    FIELD("voxelBytes", SIZE, kiln_stats, voxel_bytes),
    FIELD("uploadedBytes", SIZE, kiln_stats, uploaded_bytes),
    FIELD("levels", INT, kiln_stats, levels),
    FIELD("levelsReady", INT, kiln_stats, levels_ready),
    FIELD("levelSize", INT, kiln_stats, level_size),
    FIELD("pendingColumns", INT, kiln_stats, pending_columns),
    FIELD("objects", INT, kiln_stats, objects),
    {0},
};

static int get_stats(lua_State *lua) {
    kiln_stats stats = kiln_engine_stats(engine_of(lua));
    push_fields(lua, stats_fields, &stats);
    lua_pushinteger(lua, (lua_Integer)script_of(lua)->memory.used);
    lua_setfield(lua, -2, "scriptBytes");
    lua_newtable(lua);
    for (int i = 0; i < stats.pass_count; i++) {
        lua_pushnumber(lua, stats.passes[i].milliseconds);
        lua_setfield(lua, -2, stats.passes[i].name);
    }
    lua_setfield(lua, -2, "passes");
    return 1;
}

static void push_device(lua_State *lua, const kiln_device_info *device) {
    static const field fields[] = {FIELD("software", BOOL, kiln_device_info, software),
                                   FIELD("memoryBytes", SIZE, kiln_device_info, memory_bytes),
                                   {0}};
    push_fields(lua, fields, device);
    lua_pushstring(lua, device->name);
    lua_setfield(lua, -2, "name");
}

static int get_device(lua_State *lua) {
    kiln_device_info device;
    check_status(lua, kiln_engine_device(engine_of(lua), &device));
    push_device(lua, &device);
    return 1;
}

static int list_devices(lua_State *lua) {
    kiln_device_info devices[MAX_DEVICES];
    size_t count;
    check_status(lua, kiln_device_list(devices, MAX_DEVICES, &count));
    lua_newtable(lua);
    for (size_t i = 0; i < count; i++) {
        push_device(lua, &devices[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 1;
}

void bind_engine(lua_State *lua) {
    static const luaL_Reg functions[] = {{"stats", get_stats},
                                         {"device", get_device},
                                         {"devices", list_devices},
                                         {"noise", sample_noise},
                                         {0}};
    luaL_setfuncs(lua, functions, 0);
    lua_pushstring(lua, kiln_version());
    lua_setfield(lua, -2, "version");
    lua_newtable(lua);
    lua_pushstring(lua, script_of(lua)->folders.game);
    lua_setfield(lua, -2, "game");
    lua_pushstring(lua, script_of(lua)->folders.data);
    lua_setfield(lua, -2, "data");
    lua_setfield(lua, -2, "paths");
}
