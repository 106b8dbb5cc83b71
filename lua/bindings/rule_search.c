#include "kiln/rule_search.h"

#include "lua/bindings.h"

typedef struct trial_options {
    kiln_rule_trial trial;
    int rule;
    uint64_t salt;
} trial_options;

static const field trial_fields[] = {FIELD("rule", OTHER, trial_options, rule),
                                     FIELD("seed", SIZE, trial_options, salt),
                                     FIELD("seed_radius", NUMBER, trial_options, trial.seed_radius),
                                     FIELD("seed_fill", NUMBER, trial_options, trial.seed_fill),
                                     {0}};

static int random_trial(lua_State *lua) {
    uint32_t seed = (uint32_t)check_int(lua, 1, "seed"), index = (uint32_t)check_int(lua, 2, "index");
    kiln_rule_trial trial = kiln_rule_random_trial(seed, index);
    push_fields(lua, trial_fields, &(trial_options){.trial = trial, .salt = trial.salt});
    push_rule(lua, &trial.rule);
    lua_setfield(lua, -2, "rule");
    return 1;
}

static kiln_rule_trial check_trial(lua_State *lua, int index) {
    trial_options options = {0};
    read_fields(lua, index, "the trial", trial_fields, &options);
    if (!options.rule)
        fail(lua, "a trial needs a rule");
    options.trial.rule = check_parsed_rule(lua, options.rule);
    options.trial.salt = (uint32_t)options.salt;
    return options.trial;
}

static int try_rules(lua_State *lua) {
    static const char *const fates[] = {"dies", "freezes", "noise", "thrives", NULL};
    static const field fields[] = {CHOICE("fate", fates, kiln_rule_verdict, fate),
                                   FIELD("live", NUMBER, kiln_rule_verdict, live),
                                   FIELD("activity", NUMBER, kiln_rule_verdict, activity),
                                   FIELD("structure", NUMBER, kiln_rule_verdict, structure),
                                   FIELD("score", NUMBER, kiln_rule_verdict, score),
                                   {0}};
    if (!lua_istable(lua, 1) || lua_rawlen(lua, 1) > INT_MAX)
        fail_argument(lua, 1, "trials", "a list of trials");
    size_t count = lua_rawlen(lua, 1);
    // As userdata, so that the collector frees them after an error.
    kiln_rule_trial *trials = lua_newuserdatauv(lua, count * sizeof *trials, 0);
    kiln_rule_verdict *verdicts = lua_newuserdatauv(lua, count * sizeof *verdicts, 0);
    int top = lua_gettop(lua);
    for (size_t i = 0; i < count; i++, lua_settop(lua, top)) {
        lua_rawgeti(lua, 1, (lua_Integer)i + 1);
        trials[i] = check_trial(lua, top + 1);
    }
    check_status(lua, kiln_rule_try(engine_of(lua), trials, count, verdicts));
    lua_createtable(lua, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        push_fields(lua, fields, &verdicts[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 1;
}

void bind_rule_search(lua_State *lua) {
    luaL_setfuncs(lua, (const luaL_Reg[]){{"randomTrial", random_trial}, {"tryRules", try_rules}, {0}}, 0);
}
