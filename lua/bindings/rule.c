#include "lua/bindings.h"

static const char *const neighbourhoods[] = {"moore", "von_neumann", NULL};

static uint32_t check_counts(lua_State *lua, int index, const char *name) {
    if (index && !lua_istable(lua, index))
        fail_argument(lua, index, name, "a list of counts");
    uint32_t counts = 0;
    for (lua_Integer i = 1; index && lua_rawgeti(lua, index, i) != LUA_TNIL; i++, lua_pop(lua, 1)) {
        int count = check_int(lua, lua_gettop(lua), name);
        if (count < 0 || count > 26)
            fail(lua, "%s has the count %d; counts run from 0 to 26", name, count);
        counts |= 1U << count;
    }
    return counts;
}

typedef struct rule_options {
    kiln_rule rule;
    int survive, birth;
} rule_options;

kiln_rule_desc check_rule(lua_State *lua, int index) {
    static const field fields[] = {FIELD("survive", OTHER, rule_options, survive),
                                   FIELD("birth", OTHER, rule_options, birth),
                                   FIELD("states", INT, rule_options, rule.states),
                                   CHOICE("neighbourhood", neighbourhoods, rule_options, rule.neighbourhood),
                                   {0}};
    if (lua_type(lua, index) == LUA_TSTRING)
        return (kiln_rule_desc){.text = check_string(lua, index, "a rule")};
    if (!lua_istable(lua, index))
        fail_argument(lua, index, "a rule", "a name, text such as \"4/4/5/M\", or a table");
    int top = lua_gettop(lua);
    rule_options options = {.rule.states = 2};
    read_fields(lua, index, "the rule", fields, &options);
    if (options.rule.states == 0)
        fail(lua, "states is 0; use 2 to %d", KILN_MAX_STATES);
    options.rule.survive = check_counts(lua, options.survive, "survive");
    options.rule.birth = check_counts(lua, options.birth, "birth");
    lua_settop(lua, top);
    return (kiln_rule_desc){.rule = options.rule};
}

kiln_rule check_parsed_rule(lua_State *lua, int index) {
    kiln_rule_desc desc = check_rule(lua, index);
    check_status(lua, desc.text ? kiln_rule_parse(desc.text, &desc.rule) : kiln_rule_check(&desc.rule));
    return desc.rule;
}

void push_rule(lua_State *lua, const kiln_rule *rule) {
    char text[KILN_RULE_TEXT_SIZE];
    kiln_rule_format(rule, text);
    lua_pushstring(lua, text);
}

static int format_rule(lua_State *lua) {
    kiln_rule rule = check_parsed_rule(lua, 1);
    push_rule(lua, &rule);
    return 1;
}

static int list_roster(lua_State *lua) {
    static const field fields[] = {FIELD("name", STRING, kiln_roster_rule, name),
                                   FIELD("rule", STRING, kiln_roster_rule, text),
                                   FIELD("seed_radius", NUMBER, kiln_roster_rule, seed_radius),
                                   FIELD("seed_fill", NUMBER, kiln_roster_rule, seed_fill),
                                   {0}};
    lua_newtable(lua);
    for (int i = 0; kiln_rule_roster(i); i++) {
        push_fields(lua, fields, kiln_rule_roster(i));
        lua_rawseti(lua, -2, i + 1);
    }
    return 1;
}

void bind_rule(lua_State *lua) {
    luaL_setfuncs(lua, (const luaL_Reg[]){{"rule", format_rule}, {"rules", list_roster}, {0}}, 0);
}
