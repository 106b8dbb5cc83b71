/// An automaton's desc, checked and with its defaults filled in.
#ifndef KILN_AUTOMATON_BLUEPRINT_H
#define KILN_AUTOMATON_BLUEPRINT_H

#include "automaton/gradient.h"
#include "kiln/automaton.h"

typedef struct blueprint {
    int grid;
    kiln_rule rules[KILN_MAX_RULES]; ///< None has 0 for its states.
    int rule_count;
    int states; ///< The most that any rule has.
    uint32_t salt;
    bool wrap;
    float seed_radius, seed_fill;
    kiln_present present;
    int shells;
    gradient palettes[2];
} blueprint;

kiln_status blueprint_from_desc(const kiln_automaton_desc *desc, blueprint *made);

typedef struct tier_limits {
    const char *name;
    int grid;
    int generations; ///< In a frame.
    double march_scale;
    int march_cap;
} tier_limits;

const tier_limits *tier_limits_of(kiln_tier tier);

#endif
