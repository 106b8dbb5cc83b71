#include "show/reader.h"

#include "base/status.h"
#include "base/suggest.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_WARNINGS = 100
};

__attribute__((format(printf, 3, 0))) static void set_error_at(const reader *from, const toml_node *node,
                                                               const char *format, va_list arguments) {
    char reason[ERROR_MESSAGE_SIZE];
    vsnprintf(reason, sizeof reason, format, arguments);
    if (from->setting)
        set_error("the setting %.200s: %s", from->setting, reason);
    else
        set_error("%s:%d: %s", from->path, node->line, reason);
}

void reader_set_error(const reader *from, const toml_node *node, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_error_at(from, node, format, arguments);
    va_end(arguments);
}

kiln_status reader_warn(const reader *from, const toml_node *node, const char *format, ...) {
    if (from->preset->warnings.count == MAX_WARNINGS)
        return KILN_OK;
    va_list arguments;
    va_start(arguments, format);
    set_error_at(from, node, format, arguments);
    va_end(arguments);
    const char *warning;
    TRY(reader_keep(from, kiln_error(), &warning));
    return ARRAY_PUSH(from->preset->warnings, warning);
}

kiln_status reader_blame(const reader *from, const toml_node *node, kiln_status status) {
    if (status == KILN_OK || status == KILN_ERROR_MEMORY)
        return status;
    if (from->setting || !*node->key)
        return REJECT(from, node, "%s", kiln_error());
    return REJECT(from, node, "%.100s: %s", node->key, kiln_error());
}

kiln_status reader_keep(const reader *from, const char *text, const char **kept) {
    char *copy = strdup(text);
    if (!copy || ARRAY_PUSH(from->preset->strings, copy) != KILN_OK) {
        free(copy);
        return FAIL_MEMORY();
    }
    *kept = copy;
    return KILN_OK;
}

static const char *label_of(const toml_node *node) {
    return *node->key ? node->key : "each item";
}

kiln_status read_table(const reader *from, const toml_node *node) {
    return node->type == TOML_TABLE ? KILN_OK : REJECT(from, node, "%s must be a table", label_of(node));
}

kiln_status read_text(const reader *from, const toml_node *node, const char **text) {
    if (node->type != TOML_TEXT)
        return REJECT(from, node, "%s must be text in quotes", label_of(node));
    return reader_keep(from, node->text, text);
}

static bool is_within(const toml_node *node, double low, double high) {
    return node->type == TOML_NUMBER && node->number >= low && node->number <= high;
}

kiln_status read_real(const reader *from, const toml_node *node, double low, double high, double *value) {
    if (!is_within(node, low, high))
        return REJECT(from, node, "%s must be a number from %g to %g", label_of(node), low, high);
    *value = node->number;
    return KILN_OK;
}

kiln_status read_whole(const reader *from, const toml_node *node, int low, int high, int *value) {
    if (!is_within(node, low, high) || node->number != floor(node->number))
        return REJECT(from, node, "%s must be a whole number from %d to %d", label_of(node), low, high);
    *value = (int)node->number;
    return KILN_OK;
}

kiln_status find_name(const char *what, const char *name, const char *const *names, int *index) {
    suggestion nearest = {.typed = name};
    char all[256] = "";
    for (int i = 0; names[i]; i++) {
        *index = i;
        if (strcmp(names[i], name) == 0)
            return KILN_OK;
        suggestion_offer(&nearest, names[i]);
        size_t used = strlen(all);
        snprintf(all + used, sizeof all - used, "%s%s",
                 i == 0         ? "; use "
                 : names[i + 1] ? ", "
                                : " or ",
                 names[i]);
    }
    return FAIL(KILN_ERROR_ARGUMENT, "unknown %s '%.100s'%s", what, name,
                nearest.best ? suggestion_phrase(&nearest) : all);
}

kiln_status read_choice(const reader *from, const toml_node *node, const char *const *names, int *index) {
    const char *text;
    TRY(read_text(from, node, &text));
    return reader_blame(from, node, find_name("value", text, names, index));
}

kiln_status read_key(const reader *from, const toml_node *node, const char *const *names, int *index) {
    return find_name("key", node->key, names, index) == KILN_OK ? KILN_OK
                                                                : REJECT(from, node, "%s", kiln_error());
}

const toml_node *table_entry(const toml_node *table, const char *key) {
    for (size_t i = 0; i < table->count; i++)
        if (strcmp(table->children[i].key, key) == 0)
            return &table->children[i];
    return NULL;
}
