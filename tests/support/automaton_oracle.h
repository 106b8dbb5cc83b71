/// An automaton on the CPU, a cell at a time, that shares no code with the engine's.
#ifndef KILN_TESTS_AUTOMATON_ORACLE_H
#define KILN_TESTS_AUTOMATON_ORACLE_H

#include "support/test.h"

#include "kiln/automaton.h"

typedef struct oracle {
    int grid;
    bool wrap;
    uint32_t salt, rises;
    float fill;
    kiln_automaton_cell *cells; ///< x fastest. The caller frees them.
} oracle;

/// The desc must give its grid and both parts of its seed.
oracle oracle_seed(const kiln_automaton_desc *desc);
void oracle_reseed(oracle *plain, float radius);
void oracle_step(oracle *plain, kiln_rule rule, int generations);

/// Dead outside the grid.
kiln_automaton_cell oracle_cell(const oracle *plain, int x, int y, int z);

/// The cells that an automaton has now.
oracle oracle_of(kiln_automaton *automaton);

void assert_matches(kiln_automaton *automaton, const oracle *plain);

/// A cmocka group set-up and tear-down, whose state is an engine that runs under the validation layer with
/// its sky hidden. The tear-down fails if any error was logged.
int open_automaton_engine(void **state);
int close_automaton_engine(void **state);

/// The latest warning that this engine logged, which the call forgets; empty for none.
const char *take_warning(void);

kiln_automaton *new_automaton(void **state, kiln_automaton_desc desc);

/// Sets parameters from text such as "hue=0.5 cut=1".
void set_parameters(kiln_automaton *automaton, const char *settings);

#endif
