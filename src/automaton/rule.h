#ifndef KILN_AUTOMATON_RULE_H
#define KILN_AUTOMATON_RULE_H

#include "kiln/rule.h"

/// NULL if the text is not a name from the roster.
const kiln_roster_rule *roster_find(const char *text);

static inline int rule_states(const kiln_rule *rule) {
    return rule->states ? rule->states : 2;
}

static inline int rule_neighbours(const kiln_rule *rule) {
    return rule->neighbourhood == KILN_MOORE ? 26 : 6;
}

#endif
