#include "lua/bindings.h"

#include <string.h>

static const char *const phases[] = {"solid", "powder", "foliage", "liquid", "gas", NULL};

typedef struct material_options {
    kiln_material_desc desc;
    const char *name;
    int like;
} material_options;

static const field material_fields[] = {
    FIELD("name", STRING, material_options, name),
    FIELD("like", OTHER, material_options, like),
    CHOICE("phase", phases, material_options, desc.phase),
    FIELD("color", COLOR, material_options, desc.color),
    FIELD("color2", COLOR, material_options, desc.color2),
    FIELD("variation", FLOAT, material_options, desc.variation),
    FIELD("roughness", FLOAT, material_options, desc.roughness),
    FIELD("metalness", FLOAT, material_options, desc.metalness),
    FIELD("emission", FLOAT, material_options, desc.emission),
    FIELD("transparency", FLOAT, material_options, desc.transparency),
    FIELD("density", FLOAT, material_options, desc.density),
    FIELD("ignites", FLOAT, material_options, desc.ignites),
    {0},
};

int intern_material(lua_State *lua, kiln_material material) {
    material_names *names = &script_of(lua)->names;
    lua_pushstring(lua, kiln_material_get(engine_of(lua), material)->name);
    return names->references[material] = luaL_ref(lua, LUA_REGISTRYINDEX);
}

static kiln_cell check_cell_number(lua_State *lua, int index, const char *name) {
    int whole;
    lua_Integer value = lua_tointegerx(lua, index, &whole);
    kiln_cell cell = (kiln_cell)value;
    if (!whole || value != cell || (!kiln_cell_is_painted(cell) && cell > UINT8_MAX) ||
        !kiln_material_get(engine_of(lua), kiln_cell_material(cell)))
        fail_argument(lua, index, name, "a material's name or a cell from kiln.paint");
    return cell;
}

kiln_cell look_up_cell(lua_State *lua, int index, const char *name) {
    if (lua_type(lua, index) != LUA_TSTRING)
        return check_cell_number(lua, index, name);
    kiln_material material;
    check_status(lua, kiln_material_find(engine_of(lua), check_string(lua, index, name), &material));
    material_names *names = &script_of(lua)->names;
    // The reference keeps the string, and so its address, for good. Taking one runs no finaliser.
    if (!names->references[material]) {
        lua_pushvalue(lua, index);
        names->references[material] = luaL_ref(lua, LUA_REGISTRYINDEX);
    }
    const void *address = lua_topointer(lua, index);
    names->addresses[name_slot(address)] = address;
    names->materials[name_slot(address)] = material;
    return material;
}

static const kiln_material_desc *check_material(lua_State *lua, int index, const char *name) {
    return kiln_material_get(engine_of(lua), kiln_cell_material(look_up_cell(lua, index, name)));
}

static bool has_option(lua_State *lua, const char *name) {
    lua_pushstring(lua, name);
    return lua_rawget(lua, 1) != LUA_TNIL;
}

static int define_material(lua_State *lua) {
    material_options options = {0};
    read_fields(lua, 1, "the material", material_fields, &options);
    if (!options.name)
        fail(lua, "the material needs a name");
    options.desc = options.like ? *check_material(lua, options.like, "like")
                                : *kiln_material_get(engine_of(lua), KILN_STONE);
    read_fields(lua, 1, "the material", material_fields, &options);
    if (has_option(lua, "color") && !has_option(lua, "color2"))
        options.desc.color2 = options.desc.color;
    if (strlen(options.name) > KILN_MAX_MATERIAL_NAME)
        fail(lua, "a material's name must have 1 to %d bytes", KILN_MAX_MATERIAL_NAME);
    snprintf(options.desc.name, sizeof options.desc.name, "%s", options.name);
    kiln_material material;
    check_status(lua, kiln_material_define(engine_of(lua), &options.desc, &material));
    push_material(lua, script_of(lua), material);
    return 1;
}

static int describe_material(lua_State *lua) {
    material_options options = {.desc = *check_material(lua, 1, "material")};
    options.name = options.desc.name;
    push_fields(lua, material_fields, &options);
    return 1;
}

static int list_materials(lua_State *lua) {
    lua_newtable(lua);
    for (int i = 0; i < kiln_material_count(engine_of(lua)); i++) {
        push_material(lua, script_of(lua), (kiln_material)i);
        lua_rawseti(lua, -2, i + 1);
    }
    return 1;
}

static int paint(lua_State *lua) {
    lua_pushinteger(lua, check_paint(lua, script_of(lua), 1));
    return 1;
}

static int unpaint(lua_State *lua) {
    kiln_cell cell = look_up_cell(lua, 1, "cell");
    push_material(lua, script_of(lua), kiln_cell_material(cell));
    if (!kiln_cell_is_painted(cell))
        return 1;
    push_srgb(lua, kiln_cell_rgb(cell));
    return 2;
}

void bind_material(lua_State *lua) {
    static const luaL_Reg functions[] = {{"material", define_material}, {"materialInfo", describe_material},
                                         {"materials", list_materials}, {"paint", paint},
                                         {"unpaint", unpaint},          {0}};
    luaL_setfuncs(lua, functions, 0);
}
