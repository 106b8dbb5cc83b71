#include "show/preset.h"

#include "base/platform.h"
#include "base/status.h"
#include "base/suggest.h"

#include <stdlib.h>
#include <string.h>

extern const kiln_shipped_preset shipped_presets[];
extern const int shipped_preset_count;

const kiln_shipped_preset *kiln_preset_shipped(int index) {
    return index >= 0 && index < shipped_preset_count ? &shipped_presets[index] : NULL;
}

const kiln_shipped_preset *kiln_preset_find_shipped(const char *path) {
    for (int i = 0; path && i < shipped_preset_count; i++) {
        size_t length = strlen(shipped_presets[i].name);
        if (strncmp(path, shipped_presets[i].name, length) == 0 &&
            (!path[length] || strcmp(path + length, ".toml") == 0))
            return file_stamp(path) == 0 ? &shipped_presets[i] : NULL;
    }
    return NULL;
}

kiln_status kiln_preset_load(const kiln_preset_desc *desc, kiln_preset **preset) {
    return preset_load(desc, NULL, preset);
}

void kiln_preset_destroy(kiln_preset *preset) {
    if (!preset)
        return;
    for (int i = 0; i < KILN_PARAMETERS; i++)
        binding_destroy(&preset->parameters[i]);
    for (int i = 0; i < preset->names.variable_count; i++)
        binding_destroy(&preset->variables[i]);
    for (size_t i = 0; i < preset->strings.count; i++)
        free(preset->strings.items[i]);
    free((void *)preset->strings.items);
    free((void *)preset->warnings.items);
    free(preset);
}

kiln_preset_info kiln_preset_describe(const kiln_preset *preset) {
    kiln_preset_info info = {.name = preset->name,
                             .description = preset->description,
                             .automaton = &preset->automaton,
                             .warmup = preset->warmup,
                             .warnings = preset->warnings.items,
                             .warning_count = preset->warnings.count};
    for (int i = 0; i < KILN_PARAMETERS; i++)
        info.bound[i] = preset->parameters[i].bound;
    return info;
}

void kiln_preset_evaluate(kiln_preset *preset, const kiln_signals *signals, double population, double seconds,
                          double values[KILN_PARAMETERS]) {
    scope *names = &preset->names;
    names->signals = *signals;
    names->population = population;
    seconds = seconds > 0 ? seconds : 0;
    for (int i = 0; i < names->variable_count; i++)
        names->variables[i].value = binding_evaluate(&preset->variables[i], signals, seconds);
    for (int i = 0; i < KILN_PARAMETERS; i++)
        values[i] = binding_evaluate(&preset->parameters[i], signals, seconds);
}

static bool any_reads_population(const binding *slots, int count) {
    for (int i = 0; i < count; i++)
        if (slots[i].source.reads_population || slots[i].override.reads_population)
            return true;
    return false;
}

kiln_status kiln_preset_drive(kiln_preset *preset, kiln_automaton *automaton, const kiln_signals *signals,
                              double seconds) {
    double population = 0, values[KILN_PARAMETERS];
    if (any_reads_population(preset->parameters, KILN_PARAMETERS) ||
        any_reads_population(preset->variables, preset->names.variable_count))
        TRY(kiln_automaton_recent_population(automaton, &population));
    kiln_preset_evaluate(preset, signals, population, seconds, values);
    bool restart = preset->names.variables[preset->names.variable_count - 1].value >= 0.5;
    if (restart && preset->restart_armed)
        TRY(kiln_automaton_reset(automaton));
    preset->restart_armed = !restart;
    for (int i = 0; i < KILN_PARAMETERS; i++)
        TRY(kiln_automaton_set(automaton, (kiln_parameter)i, values[i]));
    kiln_automaton_set_spectrum(automaton, signals->spectrum, KILN_SPECTRUM_BANDS);
    return kiln_automaton_advance(automaton, seconds);
}

void kiln_preset_reset(kiln_preset *preset) {
    preset->restart_armed = false;
    for (int i = 0; i < KILN_PARAMETERS; i++)
        preset->parameters[i].memory = (binding_memory){0};
    for (int i = 0; i < preset->names.variable_count; i++)
        preset->variables[i].memory = (binding_memory){0};
}

kiln_status preset_find(kiln_preset *preset, const char *name, binding **slot) {
    suggestion nearest = {.typed = name};
    for (int i = 0; i < KILN_PARAMETERS + preset->names.variable_count; i++) {
        int own = i - KILN_PARAMETERS;
        const char *known =
            own < 0 ? kiln_parameter_describe((kiln_parameter)i)->name : preset->names.variables[own].name;
        *slot = own < 0 ? &preset->parameters[i] : &preset->variables[own];
        if (strcmp(known, name) == 0)
            return KILN_OK;
        suggestion_offer(&nearest, known);
    }
    *slot = NULL;
    return FAIL(KILN_ERROR_ARGUMENT, "there is no parameter '%.100s'%s", name, suggestion_phrase(&nearest));
}

kiln_status preset_compile(kiln_preset *preset, const binding *slot, const char *text, expression *compiled) {
    int visible = 0;
    while (visible < preset->names.variable_count && slot != &preset->variables[visible])
        visible++;
    return expression_compile(text, &preset->names, visible, compiled);
}

kiln_status kiln_preset_override(kiln_preset *preset, const char *name, const char *text, double value) {
    binding *slot;
    expression replacement = {.constant = value};
    TRY(preset_find(preset, name ? name : "", &slot));
    if (text)
        TRY(preset_compile(preset, slot, text, &replacement));
    binding_override(slot, &replacement);
    return KILN_OK;
}

kiln_status kiln_preset_release(kiln_preset *preset, const char *name) {
    if (name) {
        binding *slot;
        TRY(preset_find(preset, name, &slot));
        binding_override(slot, NULL);
        return KILN_OK;
    }
    for (int i = 0; i < KILN_PARAMETERS; i++)
        binding_override(&preset->parameters[i], NULL);
    for (int i = 0; i < preset->names.variable_count; i++)
        binding_override(&preset->variables[i], NULL);
    return KILN_OK;
}

/// An edit shows at once, even under a hold.
static void inherit_memory(binding *slot, const binding *before) {
    slot->memory = before->memory;
    slot->memory.sampled = false;
}

void preset_inherit(kiln_preset *preset, const kiln_preset *before) {
    for (int i = 0; i < KILN_PARAMETERS; i++)
        inherit_memory(&preset->parameters[i], &before->parameters[i]);
    for (int i = 0; i < preset->names.variable_count; i++)
        for (int j = 0; j < before->names.variable_count; j++)
            if (strcmp(preset->names.variables[i].name, before->names.variables[j].name) == 0)
                inherit_memory(&preset->variables[i], &before->variables[j]);
}

static bool same_rule(const kiln_rule_desc *a, const kiln_rule_desc *b) {
    if (a->text || b->text)
        return a->text && b->text && strcmp(a->text, b->text) == 0;
    return memcmp(&a->rule, &b->rule, sizeof a->rule) == 0;
}

bool preset_same_structure(const kiln_preset *a, const kiln_preset *b) {
    const kiln_automaton_desc *x = &a->automaton, *y = &b->automaton;
    for (int i = 0; i < KILN_MAX_RULES; i++)
        if (!same_rule(&x->rules[i], &y->rules[i]))
            return false;
    return x->grid == y->grid && x->salt == y->salt && x->wrap == y->wrap && x->present == y->present &&
           x->shells == y->shells && x->has_seed_radius == y->has_seed_radius &&
           x->has_seed_fill == y->has_seed_fill && x->seed_radius == y->seed_radius &&
           x->seed_fill == y->seed_fill && a->warmup == b->warmup;
}
