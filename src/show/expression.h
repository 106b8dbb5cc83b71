/// The expressions of presets, compiled by muparser.
#ifndef KILN_SHOW_EXPRESSION_H
#define KILN_SHOW_EXPRESSION_H

#include "kiln/preset.h"

enum {
    MAX_VARIABLES = KILN_MAX_PRESET_VARIABLES + 1 ///< With `restart`.
};

typedef struct variable {
    const char *name;
    double value;
} variable;

/// All that expressions read. They keep pointers into it, so it must not move.
typedef struct scope {
    kiln_signals signals;
    double population;
    uint32_t salt;
    variable variables[MAX_VARIABLES];
    int variable_count;
} scope;

/// With no parser, it is `constant`.
typedef struct expression {
    void *parser;
    double constant;
    bool reads_population;
} expression;

/// The expression may use the first `visible` of the scope's variables. A fault is KILN_ERROR_ARGUMENT.
kiln_status expression_compile(const char *text, scope *names, int visible, expression *compiled);
void expression_destroy(expression *compiled);

double expression_evaluate(const expression *compiled);

/// Fails unless a preset may give a variable that name.
kiln_status expression_check_name(const char *name);

#endif
