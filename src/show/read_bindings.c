/// [vars], [params], [hold] and [smoothing].
#include "show/reader.h"

#include "base/status.h"

#include <math.h>
#include <string.h>

static const double SHORTEST_HOLD = 0.001, LONGEST_TIME = 86400;

static kiln_status read_expression(const reader *from, const toml_node *node, const binding *slot,
                                   expression *compiled) {
    if (node->type == TOML_TEXT)
        return reader_blame(from, node, preset_compile(from->preset, slot, node->text, compiled));
    *compiled = (expression){.constant = node->number};
    if (node->type != TOML_NUMBER || !isfinite(node->number))
        return REJECT(from, node, "%.100s must be a number, an expression in quotes, or { rate = ... }",
                      node->key);
    return KILN_OK;
}

static kiln_status read_binding(const reader *from, const toml_node *node, binding *slot) {
    const toml_node *rate = node->type == TOML_TABLE && node->count == 1 ? table_entry(node, "rate") : NULL;
    toml_node source = rate ? *rate : *node;
    source.key = node->key;
    expression_destroy(&slot->source);
    slot->bound = true;
    slot->is_rate = rate != NULL;
    return read_expression(from, &source, slot, &slot->source);
}

static kiln_status declare_variable(const reader *from, const toml_node *entry) {
    scope *names = &from->preset->names;
    if (names->variable_count == KILN_MAX_PRESET_VARIABLES)
        return REJECT(from, entry, "a preset can have up to %d variables", KILN_MAX_PRESET_VARIABLES);
    TRY(reader_blame(from, entry, expression_check_name(entry->key)));
    if (kiln_parameter_find(entry->key, &(kiln_parameter){0}) == KILN_OK ||
        strcmp(entry->key, "restart") == 0)
        return REJECT(from, entry, "'%s' is a parameter; move it to [params] or choose another name",
                      entry->key);
    TRY(reader_keep(from, entry->key, &names->variables[names->variable_count].name));
    names->variable_count++;
    return KILN_OK;
}

kiln_status read_variables(const reader *from, const toml_node *table) {
    TRY(read_table(from, table));
    for (size_t i = 0; i < table->count; i++)
        TRY(declare_variable(from, &table->children[i]));
    scope *names = &from->preset->names;
    names->variables[names->variable_count++].name = "restart";
    for (size_t i = 0; i < table->count; i++)
        TRY(read_binding(from, &table->children[i], &from->preset->variables[i]));
    return KILN_OK;
}

/// An unknown name is only a warning. Its entry is then read into `spare`, so that it is still checked.
static kiln_status find_slot(const reader *from, const toml_node *entry, binding *spare, binding **slot) {
    if (preset_find(from->preset, entry->key, slot) == KILN_OK)
        return KILN_OK;
    *slot = spare;
    return reader_warn(from, entry, "%s", kiln_error());
}

kiln_status read_parameter(const reader *from, const toml_node *entry) {
    binding spare = {0}, *slot;
    TRY(find_slot(from, entry, &spare, &slot));
    if (slot->bound && !from->setting)
        return REJECT(from, entry, "'%s' is already set in [vars]", entry->key);
    kiln_status status = read_binding(from, entry, slot);
    binding_destroy(&spare);
    kiln_parameter parameter;
    if (status != KILN_OK || kiln_parameter_find(entry->key, &parameter) != KILN_OK ||
        kiln_parameter_describe(parameter)->scope != KILN_SCOPE_SOLID ||
        from->preset->automaton.present == KILN_PRESENT_SOLID)
        return status;
    return reader_warn(from, entry, "%s does nothing under glow; it needs present = \"solid\" in [voxel]",
                       entry->key);
}

kiln_status read_hold(const reader *from, const toml_node *entry) {
    static const char *const periods[] = {"beat", "bar", NULL};
    binding spare = {0}, *slot;
    TRY(find_slot(from, entry, &spare, &slot));
    if (entry->type != TOML_TEXT) {
        slot->hold = HOLD_SECONDS;
        return read_real(from, entry, SHORTEST_HOLD, LONGEST_TIME, &slot->hold_seconds);
    }
    int choice;
    TRY(read_choice(from, entry, periods, &choice));
    slot->hold = choice == 0 ? HOLD_BEAT : HOLD_BAR;
    return KILN_OK;
}

kiln_status read_smoothing(const reader *from, const toml_node *entry) {
    static const char *const keys[] = {"attack", "release", NULL};
    binding spare = {0}, *slot;
    TRY(find_slot(from, entry, &spare, &slot));
    if (entry->type != TOML_TABLE) {
        TRY(read_real(from, entry, 0, LONGEST_TIME, &slot->attack));
        slot->release = slot->attack;
        return KILN_OK;
    }
    for (size_t i = 0; i < entry->count; i++) {
        int key;
        TRY(read_key(from, &entry->children[i], keys, &key));
        TRY(read_real(from, &entry->children[i], 0, LONGEST_TIME, key == 0 ? &slot->attack : &slot->release));
    }
    return KILN_OK;
}
