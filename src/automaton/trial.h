#ifndef KILN_AUTOMATON_TRIAL_H
#define KILN_AUTOMATON_TRIAL_H

#include "gpu/gpu.h"
#include "kiln/rule_search.h"

/// As kiln_rule_try().
kiln_status trials_run(gpu *device, const kiln_rule_trial *trials, size_t count, kiln_rule_verdict *verdicts);

#endif
