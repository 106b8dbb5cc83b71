/// What `kiln info` says of presets.
#include "app/file_kinds.h"
#include "kiln/show.h"

static void add_rules(const kiln_automaton_desc *desc, cJSON *rules) {
    for (int i = 0; i < KILN_MAX_RULES && (desc->rules[i].text || desc->rules[i].rule.states); i++) {
        char text[KILN_RULE_TEXT_SIZE];
        if (!desc->rules[i].text)
            kiln_rule_format(&desc->rules[i].rule, text);
        cJSON_AddItemToArray(rules, cJSON_CreateString(desc->rules[i].text ? desc->rules[i].text : text));
    }
    if (!rules->child)
        cJSON_AddItemToArray(rules, cJSON_CreateString("clouds"));
}

bool describe_preset(const char *path, cJSON *facts) {
    kiln_preset *preset;
    CHECK(kiln_preset_load(&(kiln_preset_desc){.path = path}, &preset));
    kiln_preset_info info = kiln_preset_describe(preset);
    const kiln_automaton_desc *desc = info.automaton;
    cJSON_AddStringToObject(facts, "name", info.name);
    if (*info.description)
        cJSON_AddStringToObject(facts, "description", info.description);
    cJSON_AddNumberToObject(facts, "grid", desc->grid);
    add_rules(desc, cJSON_AddArrayToObject(facts, "rules"));
    cJSON_AddStringToObject(facts, "present", desc->present == KILN_PRESENT_SOLID ? "solid" : "glow");
    cJSON_AddNumberToObject(facts, "shells", desc->shells);
    cJSON_AddBoolToObject(facts, "wrap", desc->wrap);
    cJSON_AddNumberToObject(facts, "seed", desc->salt);
    cJSON *bound = cJSON_AddArrayToObject(facts, "params");
    for (int i = 0; i < KILN_PARAMETERS; i++)
        if (info.bound[i])
            cJSON_AddItemToArray(bound, cJSON_CreateString(kiln_parameter_describe((kiln_parameter)i)->name));
    cJSON_AddNumberToObject(facts, "warnings", (double)info.warning_count);
    for (size_t i = 0; i < info.warning_count; i++)
        report(KILN_LOG_WARNING, "%s", info.warnings[i]);
    kiln_preset_destroy(preset);
    return true;
}

static bool list_presets(kiln_engine *engine, const char *path, cJSON *names) {
    kiln_show *show;
    CHECK(kiln_show_open(engine, &(kiln_show_desc){.path = path}, &show));
    for (int i = 0; i < kiln_show_describe(show).count; i++) {
        kiln_show_go(show, i);
        cJSON_AddItemToArray(names,
                             cJSON_CreateString(kiln_preset_describe(kiln_show_describe(show).preset).name));
    }
    kiln_show_close(show);
    return true;
}

bool describe_preset_folder(const char *path, cJSON *facts) {
    kiln_engine *engine;
    CHECK(kiln_engine_create(&(kiln_engine_desc){.threads = 1, .log = report_log}, &engine));
    bool listed = list_presets(engine, path, cJSON_AddArrayToObject(facts, "presets"));
    kiln_engine_destroy(engine);
    return listed;
}
