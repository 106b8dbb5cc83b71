/// A TOML document as a plain tree.
#ifndef KILN_SHOW_TOML_H
#define KILN_SHOW_TOML_H

#include "kiln/base.h"

typedef enum toml_type {
    TOML_TABLE,
    TOML_LIST,
    TOML_TEXT,
    TOML_NUMBER,
    TOML_SWITCH,
    TOML_OTHER, ///< A date or a time, or something nested too deeply to matter.
} toml_type;

typedef struct toml_node {
    toml_type type;
    const char *key; ///< "" in a list.
    int line;
    const char *text;
    double number;                    ///< 0 or 1 for a switch.
    const struct toml_node *children; ///< In the file's order.
    size_t count;
} toml_node;

typedef struct toml_fault {
    int line;
    char reason[256];
} toml_fault;

/// Reads UTF-8. Sets no error message: `fault` explains a KILN_ERROR_FORMAT.
KILN_LINKAGE kiln_status toml_parse(const char *text, size_t size, toml_node *root, toml_fault *fault);

/// Call it even if parsing failed.
KILN_LINKAGE void toml_free(const toml_node *root);

#endif
