#include "show/binding.h"

#include <math.h>

/// Frames of 1/30 s add up to a hair less than a whole period.
static const double ROUNDING = 1e-6;

static double period_of(const binding *slot, const kiln_signals *signals) {
    if (slot->hold == HOLD_SECONDS)
        return floor(signals->time / slot->hold_seconds + ROUNDING);
    return slot->hold == HOLD_BAR ? signals->bar_index : signals->beat_index;
}

static void sample(binding *slot, const kiln_signals *signals) {
    binding_memory *memory = &slot->memory;
    double period = period_of(slot, signals);
    if (memory->sampled && slot->hold != HOLD_NONE && period == memory->period)
        return;
    double value = expression_evaluate(slot->overridden ? &slot->override : &slot->source);
    memory->held = isfinite(value) ? value : slot->is_rate ? 0 : slot->fallback;
    memory->period = period;
    memory->sampled = true;
}

double binding_evaluate(binding *slot, const kiln_signals *signals, double seconds) {
    binding_memory *memory = &slot->memory;
    sample(slot, signals);
    double target = memory->held;
    if (slot->is_rate && !slot->overridden)
        target = memory->total += memory->held * seconds;
    double time_constant = target > memory->smoothed ? slot->attack : slot->release;
    if (memory->started && time_constant > 0 && isfinite(target - memory->smoothed))
        memory->smoothed -= (target - memory->smoothed) * expm1(-seconds / time_constant);
    else
        memory->smoothed = target;
    memory->started = true;
    return memory->smoothed;
}

void binding_override(binding *slot, const expression *replacement) {
    if (replacement || slot->overridden)
        slot->memory.sampled = false;
    expression_destroy(&slot->override);
    slot->overridden = replacement != NULL;
    if (replacement)
        slot->override = *replacement;
}

void binding_destroy(binding *slot) {
    expression_destroy(&slot->source);
    expression_destroy(&slot->override);
}
