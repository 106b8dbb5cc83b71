/// The rules of 3D cellular automata, in the Generations family. Nothing here needs an engine.
///
/// State 0 is dead, 1 is live and the rest are stages of decay. Only live cells are counted, and only dead
/// ones are born. A live cell that does not survive, and any decaying cell, moves up one state, and dies on
/// reaching `states` or more.
#ifndef KILN_RULE_H
#define KILN_RULE_H

#include "kiln/base.h"

typedef enum kiln_neighbourhood {
    KILN_MOORE,       ///< The 26 cells that touch a cell.
    KILN_VON_NEUMANN, ///< The 6 that share a face with it.
} kiln_neighbourhood;

enum {
    KILN_MAX_STATES = 255,
    KILN_RULE_TEXT_SIZE = 128,
};

typedef struct kiln_rule {
    uint32_t survive, birth; ///< Bit n stands for n live neighbours.
    int states;              ///< 2 to KILN_MAX_STATES; 0 for 2.
    kiln_neighbourhood neighbourhood;
} kiln_rule;

KILN_API kiln_status kiln_rule_check(const kiln_rule *rule);

/// Reads a name from the roster, "survive/birth/states/neighbourhood" as in "9-26/5-7,12/5/M" or
/// "0-6/1,3/2/VN", or Golly's "3D5..7/6".
KILN_API kiln_status kiln_rule_parse(const char *text, kiln_rule *rule);

/// Writes a valid rule as survive/birth/states/neighbourhood.
KILN_API void kiln_rule_format(const kiln_rule *rule, char text[KILN_RULE_TEXT_SIZE]);

typedef struct kiln_roster_rule {
    const char *name, *text;
    double seed_radius, seed_fill; ///< The seed that suits it.
} kiln_roster_rule;

/// The named rules, from 0; NULL past the last.
KILN_API const kiln_roster_rule *kiln_rule_roster(int index);

#endif
