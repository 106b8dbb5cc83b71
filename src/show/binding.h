/// One parameter or variable of a preset: an expression, then a hold, then smoothing.
#ifndef KILN_SHOW_BINDING_H
#define KILN_SHOW_BINDING_H

#include "show/expression.h"

typedef enum hold_kind {
    HOLD_NONE,
    HOLD_BEAT,
    HOLD_BAR,
    HOLD_SECONDS,
} hold_kind;

/// Zero is before the first frame.
typedef struct binding_memory {
    bool started, sampled;
    double period; ///< Which beat, bar or stretch of time `held` was sampled in.
    double held, total, smoothed;
} binding_memory;

typedef struct binding {
    expression source;
    bool bound;
    bool is_rate; ///< The source is the value's change a second.
    double fallback;
    hold_kind hold;
    double hold_seconds;
    double attack, release;
    bool overridden;
    expression override;
    binding_memory memory;
} binding;

double binding_evaluate(binding *slot, const kiln_signals *signals, double seconds);

/// Takes the expression over; NULL ends an override.
void binding_override(binding *slot, const expression *replacement);

void binding_destroy(binding *slot);

#endif
