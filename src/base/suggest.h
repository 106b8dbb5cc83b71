/// Finding the name that a mistyped one was meant to be.
#ifndef KILN_BASE_SUGGEST_H
#define KILN_BASE_SUGGEST_H

#include "kiln/base.h"

/// Start with only `typed` set, and offer it every valid name.
typedef struct suggestion {
    const char *typed;
    const char *best; ///< NULL while no name is near enough.
    size_t distance;
    char phrase[128];
} suggestion;

void suggestion_offer(suggestion *nearest, const char *name);

/// "; did you mean 'NAME'?", or "" if no name was near.
const char *suggestion_phrase(suggestion *nearest);

#endif
