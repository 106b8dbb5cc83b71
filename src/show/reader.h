/// What the readers of a preset's tables share: messages that say where, and checked values.
#ifndef KILN_SHOW_READER_H
#define KILN_SHOW_READER_H

#include "show/preset.h"
#include "show/toml.h"

typedef struct reader {
    kiln_preset *preset;
    const char *path;
    const char *setting; ///< The "NAME=VALUE" being applied, which then stands in for the file and line.
} reader;

#define READER_FORMAT __attribute__((format(printf, 3, 4)))

/// An argument may be kiln_error().
void reader_set_error(const reader *from, const toml_node *node, const char *format, ...) READER_FORMAT;
kiln_status reader_warn(const reader *from, const toml_node *node, const char *format, ...) READER_FORMAT;

#define REJECT(from, ...) \
    (reader_set_error(from, __VA_ARGS__), (from)->setting ? KILN_ERROR_ARGUMENT : KILN_ERROR_FORMAT)

/// Puts the node's place and key before the message of a call that failed.
kiln_status reader_blame(const reader *from, const toml_node *node, kiln_status status);

/// Makes a copy that lasts as long as the preset.
kiln_status reader_keep(const reader *from, const char *text, const char **kept);

kiln_status read_table(const reader *from, const toml_node *node);
kiln_status read_text(const reader *from, const toml_node *node, const char **text);
kiln_status read_real(const reader *from, const toml_node *node, double low, double high, double *value);
kiln_status read_whole(const reader *from, const toml_node *node, int low, int high, int *value);

/// Finds `name` in a list that ends with NULL. A failure calls it an unknown `what`, and names no place.
kiln_status find_name(const char *what, const char *name, const char *const *names, int *index);

/// The node's text, or its key, as an index into a list that ends with NULL.
kiln_status read_choice(const reader *from, const toml_node *node, const char *const *names, int *index);
kiln_status read_key(const reader *from, const toml_node *node, const char *const *names, int *index);

/// The table's entry with that key, or NULL.
const toml_node *table_entry(const toml_node *table, const char *key);

extern const char *const voxel_keys[];

kiln_status read_voxel_entry(const reader *from, const toml_node *entry);
kiln_status read_seed(const reader *from, const toml_node *node);
kiln_status read_palette(const reader *from, const toml_node *node, kiln_gradient *palette);

kiln_status read_variables(const reader *from, const toml_node *table);
kiln_status read_parameter(const reader *from, const toml_node *entry);
kiln_status read_hold(const reader *from, const toml_node *entry);
kiln_status read_smoothing(const reader *from, const toml_node *entry);

#endif
