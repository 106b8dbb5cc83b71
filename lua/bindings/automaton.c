#include "kiln/post.h"
#include "lua/bindings.h"

#include <string.h>

enum {
    MAX_BANDS = 1024
};

static void release_automaton(void *handle) {
    kiln_automaton_destroy(handle);
}

const object_type automaton_type = {"automaton", release_automaton};

typedef struct automaton_object {
    object base;
    bool advanced; ///< In this frame.
} automaton_object;

/// Keys of the registry's tables of automata: by name, and by what keeps each in the scene, which is an
/// entity's id or, for one that is shown, itself.
static const char by_name = 0, in_scene = 0;

static const char *const presents[] = {"glow", "solid", NULL};
const char *const tier_choices[] = {"none", "auto", "floor", "rich", "high", "ultra", NULL};

static kiln_automaton *check_automaton(lua_State *lua) {
    return check_handle(lua, 1, &automaton_type);
}

static int return_self(lua_State *lua, kiln_status status) {
    check_status(lua, status);
    lua_settop(lua, 1);
    return 1;
}

/// Takes a key and then a value from the top of the stack.
static void remember(lua_State *lua, const char *table) {
    push_registry_table(lua, table, "");
    lua_insert(lua, -3);
    lua_rawset(lua, -3);
    lua_pop(lua, 1);
}

static size_t check_list(lua_State *lua, int index, const char *name, size_t longest) {
    if (!lua_istable(lua, index))
        fail_argument(lua, index, name, "a list");
    size_t length = lua_rawlen(lua, index);
    if (length < 1 || length > longest)
        fail(lua, "%s has %zu entries; use 1 to %zu", name, length, longest);
    return length;
}

typedef struct stop_options {
    double at;
    kiln_color color;
} stop_options;

kiln_gradient check_gradient(lua_State *lua, int index, const char *name) {
    static const field fields[] = {
        FIELD("at", NUMBER, stop_options, at), FIELD("color", COLOR, stop_options, color), {0}};
    if (index == 0 || lua_isnoneornil(lua, index))
        return (kiln_gradient){0};
    if (lua_type(lua, index) == LUA_TSTRING)
        return (kiln_gradient){.name = check_string(lua, index, name)};
    kiln_gradient palette = {.stop_count = (int)check_list(lua, index, name, KILN_MAX_GRADIENT_STOPS)};
    for (int i = 0; i < palette.stop_count; i++, lua_pop(lua, 1)) {
        stop_options stop = {0};
        lua_rawgeti(lua, index, i + 1);
        read_fields(lua, lua_gettop(lua), "a palette's stop", fields, &stop);
        palette.stops[i] = (kiln_gradient_stop){stop.at, kiln_color_to_srgb(stop.color)};
    }
    return palette;
}

/// The list is copied to the stack, where a finaliser cannot take its strings away.
static void read_rules(lua_State *lua, int index, kiln_rule_desc rules[KILN_MAX_RULES]) {
    if (lua_type(lua, index) == LUA_TSTRING) {
        rules[0] = check_rule(lua, index);
        return;
    }
    luaL_checkstack(lua, KILN_MAX_RULES + LUA_MINSTACK, NULL);
    for (size_t i = 0, count = check_list(lua, index, "rules", KILN_MAX_RULES); i < count; i++) {
        lua_rawgeti(lua, index, (lua_Integer)i + 1);
        rules[i] = check_rule(lua, lua_gettop(lua));
    }
}

typedef struct automaton_options {
    kiln_automaton_desc desc;
    const char *name;
    uint64_t seed;
    int grid, rules, seed_radius, seed_fill, palette, palette_b, automaton;
} automaton_options;

/// The first is only for a component. The rest are named as in presets.
static const field option_fields[] = {FIELD("automaton", OTHER, automaton_options, automaton),
                                      FIELD("name", STRING, automaton_options, name),
                                      FIELD("grid", OTHER, automaton_options, grid),
                                      FIELD("rules", OTHER, automaton_options, rules),
                                      FIELD("seed", SIZE, automaton_options, seed),
                                      FIELD("wrap", BOOL, automaton_options, desc.wrap),
                                      FIELD("seed_radius", OTHER, automaton_options, seed_radius),
                                      FIELD("seed_fill", OTHER, automaton_options, seed_fill),
                                      CHOICE("present", presents, automaton_options, desc.present),
                                      FIELD("shells", INT, automaton_options, desc.shells),
                                      FIELD("palette", OTHER, automaton_options, palette),
                                      FIELD("palette_b", OTHER, automaton_options, palette_b),
                                      CHOICE("tier", tier_choices, automaton_options, desc.tier),
                                      FIELD("march_scale", NUMBER, automaton_options, desc.march_scale),
                                      FIELD("march_cap", INT, automaton_options, desc.march_cap),
                                      {0}};

static void complete_desc(lua_State *lua, automaton_options *options) {
    kiln_automaton_desc *desc = &options->desc;
    if (options->seed > UINT32_MAX)
        fail(lua, "seed is too large; use 0 to %u", UINT32_MAX);
    desc->salt = (uint32_t)options->seed;
    if (options->grid && (desc->grid = check_int(lua, options->grid, "grid")) == 0)
        fail(lua, "grid is 0; use %d to %d", KILN_MIN_GRID, KILN_MAX_GRID);
    if (options->rules)
        read_rules(lua, options->rules, desc->rules);
    if ((desc->has_seed_radius = options->seed_radius))
        desc->seed_radius = check_number(lua, options->seed_radius, "seed_radius");
    if ((desc->has_seed_fill = options->seed_fill))
        desc->seed_fill = check_number(lua, options->seed_fill, "seed_fill");
    desc->palette = check_gradient(lua, options->palette, "palette");
    desc->palette_b = check_gradient(lua, options->palette_b, "palette_b");
}

static void push_new(lua_State *lua, automaton_options *options) {
    complete_desc(lua, options);
    automaton_object *self = push_object(lua, &automaton_type, sizeof *self);
    kiln_automaton *made;
    check_status(lua, kiln_automaton_create(engine_of(lua), &options->desc, &made));
    self->base.handle = made;
    // The cells are on the GPU. A share of their size is enough to hurry the collector.
    size_t grid = (size_t)kiln_automaton_describe(made).grid;
    object_charge(lua, &self->base, 65536 + grid * grid * grid / 8);
    if (options->name) {
        lua_pushstring(lua, options->name);
        lua_pushvalue(lua, -2);
        remember(lua, &by_name);
    }
}

static int new_automaton(lua_State *lua) {
    automaton_options options = {0};
    read_fields(lua, 1, "the automaton", option_fields + 1, &options);
    push_new(lua, &options);
    return 1;
}

static int step(lua_State *lua) {
    kiln_automaton *life = check_automaton(lua);
    return return_self(
        lua, kiln_automaton_step(life, lua_isnoneornil(lua, 2) ? 1 : check_int(lua, 2, "generations")));
}

static int advance(lua_State *lua) {
    kiln_automaton *life = check_automaton(lua);
    return return_self(lua, kiln_automaton_advance(life, check_number(lua, 2, "seconds")));
}

static int reset(lua_State *lua) {
    return return_self(lua, kiln_automaton_reset(check_automaton(lua)));
}

static int population(lua_State *lua) {
    uint64_t live;
    check_status(lua, kiln_automaton_population(check_automaton(lua), &live));
    lua_pushinteger(lua, (lua_Integer)live);
    return 1;
}

static int recent_population(lua_State *lua) {
    double fraction;
    check_status(lua, kiln_automaton_recent_population(check_automaton(lua), &fraction));
    lua_pushnumber(lua, fraction);
    return 1;
}

static kiln_parameter check_parameter(lua_State *lua, int index) {
    kiln_parameter parameter;
    check_status(lua, kiln_parameter_find(check_string(lua, index, "a parameter's name"), &parameter));
    return parameter;
}

static void hand_to_post(lua_State *lua, kiln_parameter parameter, double value) {
    kiln_post post = kiln_post_get(engine_of(lua));
    double *const members[KILN_PARAMETERS] = {[KILN_PARAMETER_EXPOSURE] = &post.exposure,
                                              [KILN_PARAMETER_BLOOM_AMOUNT] = &post.bloom_amount,
                                              [KILN_PARAMETER_BLOOM_THRESHOLD] = &post.bloom_threshold,
                                              [KILN_PARAMETER_BLOOM_RADIUS] = &post.bloom_radius};
    if (members[parameter]) {
        *members[parameter] = value;
        check_status(lua, kiln_post_set(engine_of(lua), &post));
    }
}

/// Sets none unless all are right.
static int set(lua_State *lua) {
    kiln_automaton *life = check_automaton(lua);
    if (!lua_istable(lua, 2))
        fail_argument(lua, 2, "parameters", "a table");
    double values[KILN_PARAMETERS];
    bool given[KILN_PARAMETERS] = {0};
    for (lua_pushnil(lua); lua_next(lua, 2); lua_pop(lua, 1)) {
        kiln_parameter parameter = check_parameter(lua, lua_gettop(lua) - 1);
        values[parameter] = check_number(lua, lua_gettop(lua), kiln_parameter_describe(parameter)->name);
        given[parameter] = true;
    }
    for (kiln_parameter parameter = 0; parameter < KILN_PARAMETERS; parameter++) {
        if (given[parameter]) {
            check_status(lua, kiln_automaton_set(life, parameter, values[parameter]));
            hand_to_post(lua, parameter, kiln_automaton_get(life, parameter));
        }
    }
    return return_self(lua, KILN_OK);
}

static int get(lua_State *lua) {
    const kiln_automaton *life = check_automaton(lua);
    lua_pushnumber(lua, kiln_automaton_get(life, check_parameter(lua, 2)));
    return 1;
}

static int describe(lua_State *lua) {
    static const field fields[] = {
        FIELD("grid", INT, kiln_automaton_info, grid),
        FIELD("requestedGrid", INT, kiln_automaton_info, requested_grid),
        CHOICE("tier", tier_choices, kiln_automaton_info, tier),
        CHOICE("present", presents, kiln_automaton_info, present),
        FIELD("rules", INT, kiln_automaton_info, rule_count),
        FIELD("generation", SIZE, kiln_automaton_info, generation),
        FIELD("droppedGenerations", SIZE, kiln_automaton_info, dropped_generations),
        {0}};
    kiln_automaton_info info = kiln_automaton_describe(check_automaton(lua));
    push_fields(lua, fields, &info);
    return 1;
}

static int set_spectrum(lua_State *lua) {
    kiln_automaton *life = check_automaton(lua);
    float bands[MAX_BANDS];
    size_t count = check_list(lua, 2, "bands", MAX_BANDS);
    for (size_t i = 0; i < count; i++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, 2, (lua_Integer)i + 1);
        bands[i] = (float)check_number(lua, lua_gettop(lua), "a band");
    }
    kiln_automaton_set_spectrum(life, bands, count);
    return return_self(lua, KILN_OK);
}

static int set_palettes(lua_State *lua) {
    lua_settop(lua, 3);
    kiln_gradient first = check_gradient(lua, 2, "palette"), second = check_gradient(lua, 3, "palette_b");
    return return_self(lua, kiln_automaton_set_palettes(check_automaton(lua), &first, &second));
}

/// Pushes room for the box at 2 and 3, as a userdata that is of no type.
static kiln_automaton_cell *push_cells(lua_State *lua, kiln_box *box, size_t *count) {
    int grid = kiln_automaton_describe(check_automaton(lua)).grid;
    *box = check_cell_box(lua, 2);
    const int64_t sides[] = {(int64_t)box->max.x - box->min.x, (int64_t)box->max.y - box->min.y,
                             (int64_t)box->max.z - box->min.z};
    *count = 1;
    // The library refuses any box that comes to 0 here, and says why.
    for (size_t i = 0; i < LENGTH(sides); i++)
        *count *= sides[i] > 0 && sides[i] <= grid ? (size_t)sides[i] : 0;
    object *room = lua_newuserdatauv(lua, sizeof *room + *count * sizeof(kiln_automaton_cell), 0);
    *room = (object){0};
    return (kiln_automaton_cell *)(room + 1);
}

static int read_cells(lua_State *lua) {
    kiln_box box;
    size_t count;
    kiln_automaton_cell *cells = push_cells(lua, &box, &count);
    check_status(lua, kiln_automaton_read(check_automaton(lua), box, cells, count));
    for (int ages = 0; ages < 2; ages++) {
        luaL_Buffer text;
        char *bytes = luaL_buffinitsize(lua, &text, count);
        for (size_t i = 0; i < count; i++)
            bytes[i] = (char)(ages ? cells[i].age : cells[i].state);
        luaL_pushresultsize(&text, count);
    }
    return 2;
}

static uint8_t check_byte(lua_State *lua, int index, const char *name) {
    int value = check_int(lua, index, name);
    if (value < 0 || value > UINT8_MAX)
        fail_argument(lua, index, name, "from 0 to 255, or a string with a byte for each cell");
    return (uint8_t)value;
}

/// Spreads one number, or a string's bytes, over every other byte of `target`.
static void spread_bytes(lua_State *lua, int index, const char *name, uint8_t *target, size_t count) {
    size_t length = count;
    const char *bytes = lua_type(lua, index) == LUA_TSTRING ? lua_tolstring(lua, index, &length) : NULL;
    if (count > 0 && length != count)
        fail(lua, "%s has %zu bytes, but the box has %zu cells", name, length, count);
    uint8_t same = bytes ? 0 : check_byte(lua, index, name);
    for (size_t i = 0; i < count; i++)
        target[i * sizeof(kiln_automaton_cell)] = bytes ? (uint8_t)bytes[i] : same;
}

static int write_cells(lua_State *lua) {
    lua_settop(lua, 5);
    kiln_box box;
    size_t count;
    uint8_t *cells = (uint8_t *)push_cells(lua, &box, &count);
    lua_pushinteger(lua, 0);
    spread_bytes(lua, 4, "states", cells + offsetof(kiln_automaton_cell, state), count);
    spread_bytes(lua, lua_isnil(lua, 5) ? lua_gettop(lua) : 5, "ages",
                 cells + offsetof(kiln_automaton_cell, age), count);
    return return_self(lua,
                       kiln_automaton_write(check_automaton(lua), box, (kiln_automaton_cell *)cells, count));
}

static int show(lua_State *lua) {
    kiln_automaton *life = check_automaton(lua);
    double opacity = optional_number(lua, 2, "opacity", 1);
    check_status(lua, kiln_automaton_show(life, opacity));
    lua_settop(lua, 1);
    lua_pushvalue(lua, 1);
    lua_pushnil(lua);
    if (opacity > 0)
        lua_copy(lua, 1, -1);
    remember(lua, &in_scene);
    return 1;
}

static bool has_one_key(lua_State *lua, int index) {
    int keys = 0;
    for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1))
        keys++;
    return keys == 1;
}

/// Pushes the automaton that a component's options hold, name or describe.
static void push_chosen(lua_State *lua, int index) {
    if (test_object(lua, index, &automaton_type)) {
        lua_pushvalue(lua, index);
        return;
    }
    automaton_options options = {0};
    read_fields(lua, index, "the Automaton", option_fields, &options);
    bool alone = lua_istable(lua, index) && has_one_key(lua, index);
    if (options.automaton && !alone)
        fail(lua, "the Automaton takes an automaton or the options for a new one, but not both");
    if (options.automaton) {
        lua_pushvalue(lua, options.automaton);
    } else if (options.name && alone) {
        push_registry_table(lua, &by_name, "");
        if (lua_getfield(lua, -1, options.name) == LUA_TNIL)
            fail(lua, "there is no automaton called '%.80s'; give that name to kiln.automaton first",
                 options.name);
    } else {
        push_new(lua, &options);
    }
}

void automaton_attach(lua_State *lua, kiln_entity id, int index) {
    if (index)
        push_chosen(lua, index);
    else
        lua_pushnil(lua);
    kiln_automaton *life = index ? check_handle(lua, lua_gettop(lua), &automaton_type) : NULL;
    check_status(lua, kiln_entity_set_automaton(engine_of(lua), id, life));
    lua_pushinteger(lua, (lua_Integer)id);
    lua_insert(lua, -2);
    remember(lua, &in_scene);
}

void push_automaton_of(lua_State *lua, kiln_entity id) {
    push_registry_table(lua, &in_scene, "");
    lua_rawgeti(lua, -1, (lua_Integer)id);
    const object *found = lua_touserdata(lua, -1);
    if (found && !found->handle)
        lua_pushnil(lua);
}

void automata_advance(lua_State *lua, double seconds) {
    push_registry_table(lua, &in_scene, "");
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1))
        ((automaton_object *)lua_touserdata(lua, -1))->advanced = false;
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        automaton_object *each = lua_touserdata(lua, -1);
        if (each->base.handle && !each->advanced)
            check_status(lua, kiln_automaton_advance(each->base.handle, seconds));
        each->advanced = true;
    }
    lua_pop(lua, 1);
}

void bind_automaton(lua_State *lua) {
    static const luaL_Reg methods[] = {{"step", step},
                                       {"advance", advance},
                                       {"reset", reset},
                                       {"population", population},
                                       {"recentPopulation", recent_population},
                                       {"set", set},
                                       {"get", get},
                                       {"info", describe},
                                       {"setSpectrum", set_spectrum},
                                       {"setPalettes", set_palettes},
                                       {"read", read_cells},
                                       {"write", write_cells},
                                       {"show", show},
                                       {0}};
    add_methods(lua, &automaton_type, methods);
    lua_pushcfunction(lua, new_automaton);
    lua_setfield(lua, -2, "automaton");
}
