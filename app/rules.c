/// `kiln rules`: lists the named rules, or searches for new ones.
#include "app/commands.h"
#include "app/engine_setup.h"
#include "app/rule_sheet.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    USUAL_COUNT = 4000,
    MAX_COUNT = 100000000,
    USUAL_KEEP = 24,
    MAX_KEEP = 256,
    BATCH = 1024
};

typedef struct search {
    uint32_t seed;
    int count, keep;
    int fates[KILN_FATES];
    found_rule best[MAX_KEEP]; ///< In falling order of score.
    int kept;
} search;

static void list_roster(void) {
    const kiln_roster_rule *each;
    printf("%-12s %-26s %-12s %s\n", "name", "rule", "seed_radius", "seed_fill");
    for (int i = 0; (each = kiln_rule_roster(i)); i++)
        printf("%-12s %-26s %-12g %g\n", each->name, each->text, each->seed_radius, each->seed_fill);
}

static bool read_amount(const char *name, const char *text, int most, int *amount) {
    double value = *amount;
    if (text && !(parse_numbers(text, "", &value, 1) && value >= 1 && value <= most && value == floor(value)))
        return REFUSE("%s cannot be '%s'; use a whole number from 1 to %d", name, text, most);
    *amount = (int)value;
    return true;
}

/// Rules that differ only in counts which hardly arise look the same.
static bool are_kin(const kiln_rule *a, const kiln_rule *b) {
    const uint32_t common_counts = (1U << 16) - 1;
    uint32_t survive = (a->survive ^ b->survive) & common_counts,
             birth = (a->birth ^ b->birth) & common_counts;
    return a->neighbourhood == b->neighbourhood && abs(a->states - b->states) <= 1 &&
           __builtin_popcount(survive) + __builtin_popcount(birth) <= 1;
}

static void consider(search *hunt, found_rule found) {
    int replaced = 0;
    while (replaced < hunt->kept && !are_kin(&hunt->best[replaced].trial.rule, &found.trial.rule))
        replaced++;
    if (replaced == hunt->keep)
        replaced--;
    if (replaced == hunt->kept)
        hunt->kept++;
    else if (hunt->best[replaced].verdict.score >= found.verdict.score)
        return;
    for (; replaced > 0 && hunt->best[replaced - 1].verdict.score < found.verdict.score; replaced--)
        hunt->best[replaced] = hunt->best[replaced - 1];
    hunt->best[replaced] = found;
}

static bool try_rules(kiln_engine *engine, search *hunt) {
    kiln_rule_trial trials[BATCH];
    kiln_rule_verdict verdicts[BATCH];
    for (int first = 0; first < hunt->count; first += BATCH) {
        int count = hunt->count - first < BATCH ? hunt->count - first : BATCH;
        for (int i = 0; i < count; i++)
            trials[i] = kiln_rule_random_trial(hunt->seed, (uint32_t)(first + i));
        CHECK(kiln_rule_try(engine, trials, (size_t)count, verdicts));
        for (int i = 0; i < count; i++) {
            hunt->fates[verdicts[i].fate]++;
            if (verdicts[i].fate == KILN_FATE_THRIVES)
                consider(hunt, (found_rule){trials[i], verdicts[i], (uint32_t)(first + i)});
        }
    }
    const int *fates = hunt->fates;
    report(KILN_LOG_INFO, "of %d rules, %d died, %d froze, %d turned to noise and %d thrived", hunt->count,
           fates[KILN_FATE_DIES], fates[KILN_FATE_FREEZES], fates[KILN_FATE_NOISE], fates[KILN_FATE_THRIVES]);
    return hunt->kept > 0 || REFUSE("no rule is worth keeping; try a larger --count or another --seed");
}

static bool run_search(const options *given, search *hunt) {
    const char *folder = given->values[OPTION_OUTPUT] ? given->values[OPTION_OUTPUT] : "rules";
    file_path cache, inside;
    if (!*folder || !path_format(&inside, "%s/", folder))
        return REFUSE("-o needs the path of a folder");
    make_folders_for(inside.text);
    if (!path_is_folder(folder))
        return REFUSE("%s: cannot make this folder; choose another with -o", folder);
    atomic_int errors = 0;
    kiln_engine_desc desc = engine_desc_for(&given->settings, &cache, &errors);
    kiln_engine *engine;
    CHECK(kiln_engine_create(&desc, &engine));
    bool written = try_rules(engine, hunt) && rule_sheet_write(engine, hunt->best, hunt->kept, folder);
    kiln_engine_destroy(engine);
    return written && engine_passed_validation(&given->settings, errors);
}

int command_rules(const options *given) {
    const bool *has = given->given;
    if (!has[OPTION_SEARCH] &&
        (has[OPTION_OUTPUT] || has[OPTION_COUNT] || has[OPTION_KEEP] || has[OPTION_SEED])) {
        report(KILN_LOG_ERROR, "these options are for a search; add --search");
        return EXIT_USAGE;
    }
    if (!has[OPTION_SEARCH]) {
        list_roster();
        return EXIT_SUCCESS;
    }
    search hunt = {.seed = given->settings.seed, .count = USUAL_COUNT, .keep = USUAL_KEEP};
    if (!read_amount("--count", given->values[OPTION_COUNT], MAX_COUNT, &hunt.count) ||
        !read_amount("--keep", given->values[OPTION_KEEP], MAX_KEEP, &hunt.keep))
        return EXIT_USAGE;
    return run_search(given, &hunt) ? EXIT_SUCCESS : EXIT_FAILURE;
}
