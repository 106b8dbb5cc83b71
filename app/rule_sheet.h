/// What `kiln rules --search` writes about the rules that it keeps.
#ifndef KILN_APP_RULE_SHEET_H
#define KILN_APP_RULE_SHEET_H

#include "kiln/rule_search.h"

typedef struct found_rule {
    kiln_rule_trial trial;
    kiln_rule_verdict verdict;
    uint32_t index; ///< Among the search's random trials.
} found_rule;

/// Writes a preset for each, and a contact sheet. A preset that is already there is left as it is.
bool rule_sheet_write(kiln_engine *engine, const found_rule *found, int count, const char *folder);

#endif
