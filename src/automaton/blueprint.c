#include "automaton/blueprint.h"

#include "automaton/rule.h"
#include "base/status.h"
#include "kiln/render.h"

enum {
    DEFAULT_GRID = 64
};
static const char DEFAULT_RULE[] = "clouds";

static const tier_limits TIERS[KILN_TIERS] = {
    [KILN_TIER_NONE] = {"none", KILN_MAX_GRID, KILN_MAX_GENERATIONS, 1, KILN_MAX_IMAGE_SIDE},
    [KILN_TIER_AUTO] = {.name = "auto"},
    [KILN_TIER_FLOOR] = {"floor", 64, 8, 0.75, 1280},
    [KILN_TIER_RICH] = {"rich", 128, 8, 1, 1920},
    [KILN_TIER_HIGH] = {"high", 512, 8, 1, 2560},
    [KILN_TIER_ULTRA] = {"ultra", KILN_MAX_GRID, 16, 1, KILN_MAX_IMAGE_SIDE},
};

const tier_limits *tier_limits_of(kiln_tier tier) {
    return &TIERS[tier];
}

const char *kiln_tier_name(kiln_tier tier) {
    return (size_t)tier < KILN_TIERS ? TIERS[tier].name : NULL;
}

static bool ends_list(const kiln_rule_desc *desc) {
    const kiln_rule *rule = &desc->rule;
    return !desc->text && !rule->survive && !rule->birth && !rule->states && !rule->neighbourhood;
}

static kiln_status add_rule(blueprint *made, const kiln_rule_desc *desc) {
    kiln_rule *rule = &made->rules[made->rule_count++];
    *rule = desc->rule;
    TRY(desc->text ? kiln_rule_parse(desc->text, rule) : kiln_rule_check(rule));
    rule->states = rule_states(rule);
    if (rule->states > made->states)
        made->states = rule->states;
    return KILN_OK;
}

static kiln_status choose_seed(const kiln_automaton_desc *desc, blueprint *made) {
    const kiln_roster_rule *named = roster_find(desc->rules[0].text);
    named = named ? named : roster_find(DEFAULT_RULE);
    double radius = desc->has_seed_radius ? desc->seed_radius : named->seed_radius;
    double fill = desc->has_seed_fill ? desc->seed_fill : named->seed_fill;
    TRY(check_range("seed_radius", radius, 0, 2));
    TRY(check_range("seed_fill", fill, 0, 1));
    made->seed_radius = (float)radius;
    made->seed_fill = (float)fill;
    return KILN_OK;
}

static kiln_status check_drawing(const kiln_automaton_desc *desc) {
    if (desc->present != KILN_PRESENT_GLOW && desc->present != KILN_PRESENT_SOLID)
        return FAIL(KILN_ERROR_ARGUMENT, "present must be glow or solid");
    if (!kiln_tier_name(desc->tier))
        return FAIL(KILN_ERROR_ARGUMENT, "the tier must be none, auto, floor, rich, high or ultra");
    TRY(check_range("shells", desc->shells, 0, KILN_MAX_SHELLS));
    if (desc->march_scale != 0)
        TRY(check_range("march_scale", desc->march_scale, 0.1, 1));
    return check_range("march_cap", desc->march_cap, 0, KILN_MAX_IMAGE_SIDE);
}

kiln_status blueprint_from_desc(const kiln_automaton_desc *desc, blueprint *made) {
    *made = (blueprint){.grid = desc->grid ? desc->grid : DEFAULT_GRID,
                        .salt = desc->salt,
                        .wrap = desc->wrap,
                        .present = desc->present,
                        .shells = desc->shells};
    TRY(check_range("grid", made->grid, KILN_MIN_GRID, KILN_MAX_GRID));
    for (int i = 0; i < KILN_MAX_RULES && !ends_list(&desc->rules[i]); i++)
        TRY(add_rule(made, &desc->rules[i]));
    if (made->rule_count == 0)
        TRY(add_rule(made, &(kiln_rule_desc){.text = DEFAULT_RULE}));
    TRY(choose_seed(desc, made));
    TRY(check_drawing(desc));
    return gradient_pair(&desc->palette, &desc->palette_b, made->palettes);
}

kiln_status kiln_automaton_check(const kiln_automaton_desc *desc) {
    blueprint unused;
    return desc ? blueprint_from_desc(desc, &unused) : KILN_OK;
}
