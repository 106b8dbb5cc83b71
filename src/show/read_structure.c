/// [voxel], the seed and the palettes.
#include "show/reader.h"

#include "base/status.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_NEIGHBOURS = 26,
    MAX_NAMED_PALETTES = 31
};

static kiln_status read_counts(const reader *from, const toml_node *list, uint32_t *mask) {
    if (list->type != TOML_LIST)
        return REJECT(from, list, "%s must be a list of neighbour counts, such as [4, 5]", list->key);
    for (size_t i = 0; i < list->count; i++) {
        toml_node item = list->children[i];
        item.key = "a neighbour count";
        int count;
        TRY(read_whole(from, &item, 0, MOST_NEIGHBOURS, &count));
        *mask |= 1U << count;
    }
    return KILN_OK;
}

static kiln_status read_rule_entry(const reader *from, const toml_node *entry, kiln_rule *rule) {
    enum {
        BIRTH,
        SURVIVE,
        STATES
    };
    static const char *const keys[] = {"birth", "survive", "states", "neighbourhood", NULL};
    static const char *const neighbourhoods[] = {
        [KILN_MOORE] = "moore", [KILN_VON_NEUMANN] = "von_neumann", NULL};
    int key, choice;
    TRY(read_key(from, entry, keys, &key));
    if (key == BIRTH || key == SURVIVE)
        return read_counts(from, entry, key == BIRTH ? &rule->birth : &rule->survive);
    if (key == STATES)
        return read_whole(from, entry, 2, KILN_MAX_STATES, &rule->states);
    TRY(read_choice(from, entry, neighbourhoods, &choice));
    rule->neighbourhood = (kiln_neighbourhood)choice;
    return KILN_OK;
}

static kiln_status read_rule(const reader *from, const toml_node *node, kiln_rule_desc *desc) {
    if (node->type == TOML_TEXT) {
        TRY(reader_blame(from, node, kiln_rule_parse(node->text, &(kiln_rule){0})));
        return reader_keep(from, node->text, &desc->text);
    }
    if (node->type != TOML_TABLE || !table_entry(node, "birth") || !table_entry(node, "survive"))
        return REJECT(from, node,
                      "a rule is a name or text in quotes, such as \"445\" or \"4/4/5/M\", or a table with "
                      "both birth and survive");
    desc->rule.states = 2;
    for (size_t i = 0; i < node->count; i++)
        TRY(read_rule_entry(from, &node->children[i], &desc->rule));
    return reader_blame(from, node, kiln_rule_check(&desc->rule));
}

static kiln_status read_rules(const reader *from, const toml_node *list, kiln_automaton_desc *desc) {
    memset(desc->rules, 0, sizeof desc->rules);
    if (list->type == TOML_TEXT)
        return read_rule(from, list, desc->rules);
    if (list->type != TOML_LIST || list->count < 1 || list->count > KILN_MAX_RULES)
        return REJECT(from, list, "rules must be a list of 1 to %d rules, such as [\"coral\"]",
                      KILN_MAX_RULES);
    for (size_t i = 0; i < list->count; i++)
        TRY(read_rule(from, &list->children[i], &desc->rules[i]));
    return KILN_OK;
}

typedef enum voxel_key {
    GRID,
    RULES,
    PRESENT,
    SHELLS,
    WRAP,
    SEED_RADIUS,
    SEED_FILL,
    WARMUP
} voxel_key;

const char *const voxel_keys[] = {"grid",        "rules",     "present", "shells", "wrap",
                                  "seed_radius", "seed_fill", "warmup",  NULL};

kiln_status read_voxel_entry(const reader *from, const toml_node *entry) {
    static const char *const presents[] = {
        [KILN_PRESENT_GLOW] = "glow", [KILN_PRESENT_SOLID] = "solid", NULL};
    kiln_automaton_desc *desc = &from->preset->automaton;
    int key, choice;
    TRY(read_key(from, entry, voxel_keys, &key));
    switch ((voxel_key)key) {
    case GRID:
        return read_whole(from, entry, KILN_MIN_GRID, KILN_MAX_GRID, &desc->grid);
    case RULES:
        return read_rules(from, entry, desc);
    case PRESENT:
        TRY(read_choice(from, entry, presents, &choice));
        desc->present = (kiln_present)choice;
        return KILN_OK;
    case SHELLS:
        return read_whole(from, entry, 0, KILN_MAX_SHELLS, &desc->shells);
    case WRAP:
        desc->wrap = entry->number != 0;
        return entry->type == TOML_SWITCH ? KILN_OK : REJECT(from, entry, "wrap must be true or false");
    case SEED_RADIUS:
        desc->has_seed_radius = true;
        return read_real(from, entry, 0, 2, &desc->seed_radius);
    case SEED_FILL:
        desc->has_seed_fill = true;
        return read_real(from, entry, 0, 1, &desc->seed_fill);
    case WARMUP:
        break;
    }
    return read_whole(from, entry, 0, KILN_MAX_WARMUP, &from->preset->warmup);
}

kiln_status read_seed(const reader *from, const toml_node *node) {
    double seed = node->number;
    if (node->type != TOML_NUMBER || !(seed >= 0 && seed <= UINT32_MAX) || seed != floor(seed))
        return REJECT(from, node, "seed must be a whole number from 0 to %u", UINT32_MAX);
    from->preset->automaton.salt = from->preset->names.salt = (uint32_t)seed;
    return KILN_OK;
}

static kiln_status read_color(const reader *from, const toml_node *node, uint32_t *color) {
    const char *digits = node->type == TOML_TEXT ? node->text + (node->text[0] == '#') : "";
    if (strlen(digits) != 6 || strspn(digits, "0123456789abcdefABCDEF") != 6)
        return REJECT(from, node, "color must be six hex digits in quotes, such as \"#ff8020\"");
    *color = (uint32_t)strtoul(digits, NULL, 16);
    return KILN_OK;
}

static kiln_status read_stop(const reader *from, const toml_node *node, kiln_gradient_stop *stop) {
    static const char *const keys[] = {"at", "color", NULL};
    TRY(read_table(from, node));
    for (size_t i = 0; i < node->count; i++) {
        const toml_node *entry = &node->children[i];
        int key;
        TRY(read_key(from, entry, keys, &key));
        TRY(key == 0 ? read_real(from, entry, 0, 1, &stop->at) : read_color(from, entry, &stop->color));
    }
    return node->count == 2 ? KILN_OK
                            : REJECT(from, node, "a stop needs both keys: { at = 0, color = \"#102030\" }");
}

static kiln_status read_stops(const reader *from, const toml_node *list, kiln_gradient *palette) {
    if (list->type != TOML_LIST || list->count < 1 || list->count > KILN_MAX_GRADIENT_STOPS)
        return REJECT(from, list, "stops must be a list of 1 to %d stops", KILN_MAX_GRADIENT_STOPS);
    for (size_t i = 0; i < list->count; i++) {
        TRY(read_stop(from, &list->children[i], &palette->stops[palette->stop_count++]));
        if (i > 0 && palette->stops[i].at < palette->stops[i - 1].at)
            return REJECT(from, &list->children[i],
                          "this stop comes before the one above; sort them by 'at'");
    }
    return KILN_OK;
}

static kiln_status read_palette_name(const reader *from, const toml_node *node, kiln_gradient *palette) {
    const char *names[MAX_NAMED_PALETTES + 1] = {0};
    for (int i = 0; i < MAX_NAMED_PALETTES; i++)
        names[i] = kiln_gradient_name(i);
    int choice;
    TRY(read_choice(from, node, names, &choice));
    palette->name = names[choice];
    return KILN_OK;
}

kiln_status read_palette(const reader *from, const toml_node *node, kiln_gradient *palette) {
    static const char *const keys[] = {"name", "stops", NULL};
    *palette = (kiln_gradient){0};
    if (node->type != TOML_TABLE)
        return read_palette_name(from, node, palette);
    for (size_t i = 0; i < node->count; i++) {
        const toml_node *entry = &node->children[i];
        int key;
        TRY(read_key(from, entry, keys, &key));
        TRY(key == 0 ? read_palette_name(from, entry, palette) : read_stops(from, entry, palette));
    }
    return reader_blame(from, node, kiln_gradient_check(palette));
}
