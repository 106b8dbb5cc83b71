#include "automaton/rule.h"

#include "base/maths.h"
#include "base/status.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

static const kiln_roster_rule ROSTER[] = {
    {"445", "4/4/5/M", 0.35, 0.2},
    {"amoeba", "9-26/5-7,12,13,15/5/M", 2, 0.5},
    {"builder", "2,6,9/4,6,8,9/10/M", 0.5, 0.5},
    {"clouds", "13-26/13,14,17-19/2/M", 1, 0.6},
    {"coral", "5-8/6,7,9,12/4/M", 0.5, 0.5},
    {"crystal", "0-6/1,3/2/VN", 0.2, 0.3},
    {"pyroclastic", "4-7/6-8/10/M", 0.5, 0.3},
    {"slow_decay", "1,4,8,11,13-26/13-26/5/M", 1, 0.5},
};

enum {
    MOST_NEIGHBOURS = 26,
    LARGEST_NUMBER = 99999
};

const kiln_roster_rule *kiln_rule_roster(int index) {
    return (size_t)index < COUNT_OF(ROSTER) ? &ROSTER[index] : NULL;
}

const kiln_roster_rule *roster_find(const char *text) {
    for (size_t i = 0; text && i < COUNT_OF(ROSTER); i++)
        if (strcasecmp(text, ROSTER[i].name) == 0)
            return &ROSTER[i];
    return NULL;
}

static kiln_status check_states(int states) {
    if (states < 2 || states > KILN_MAX_STATES)
        return FAIL(KILN_ERROR_ARGUMENT, "states is %d; use 2 to %d", states, KILN_MAX_STATES);
    return KILN_OK;
}

static kiln_status check_counts(const char *name, uint32_t counts, int most) {
    if (counts >> most > 1)
        return FAIL(KILN_ERROR_ARGUMENT, "%s has the count %d, but a cell has only %d neighbours", name,
                    31 - __builtin_clz(counts), most);
    return KILN_OK;
}

kiln_status kiln_rule_check(const kiln_rule *rule) {
    if (rule->neighbourhood != KILN_MOORE && rule->neighbourhood != KILN_VON_NEUMANN)
        return FAIL(KILN_ERROR_ARGUMENT, "the neighbourhood must be Moore's or von Neumann's");
    TRY(check_counts("survive", rule->survive, rule_neighbours(rule)));
    TRY(check_counts("birth", rule->birth, rule_neighbours(rule)));
    return check_states(rule_states(rule));
}

static char peek(const char **text) {
    *text += strspn(*text, " \t");
    return **text;
}

static bool take(const char **text, const char *word) {
    peek(text);
    bool found = strncasecmp(*text, word, strlen(word)) == 0;
    *text += found ? strlen(word) : 0;
    return found;
}

static kiln_status expected(const char **text, const char *what) {
    if (!peek(text))
        return FAIL(KILN_ERROR_ARGUMENT, "it ends before %s", what);
    return FAIL(KILN_ERROR_ARGUMENT, "expected %s at \"%.12s\"", what, *text);
}

static bool at_number(const char **text) {
    return peek(text) >= '0' && **text <= '9';
}

static kiln_status read_number(const char **text, const char *what, int *number) {
    if (!at_number(text))
        return expected(text, what);
    for (*number = 0; **text >= '0' && **text <= '9'; ++*text)
        *number = MIN(*number * 10 + (**text - '0'), LARGEST_NUMBER);
    return KILN_OK;
}

/// Numbers and ranges with commas between them, or nothing.
static kiln_status read_counts(const char **text, const char *name, uint32_t *counts) {
    for (bool more = at_number(text); more; more = take(text, ",")) {
        int low;
        TRY(read_number(text, "a count", &low));
        int high = low;
        if (take(text, "-") || take(text, ".."))
            TRY(read_number(text, "the end of a range", &high));
        if (high < low)
            return FAIL(KILN_ERROR_ARGUMENT, "%s has the range %d-%d, which runs backwards", name, low, high);
        if (high > MOST_NEIGHBOURS)
            return FAIL(KILN_ERROR_ARGUMENT, "%s has the count %d, but a cell has at most %d neighbours",
                        name, high, MOST_NEIGHBOURS);
        *counts |= (2U << high) - (1U << low);
    }
    return KILN_OK;
}

static kiln_status read_golly_ending(const char **text, kiln_rule *rule) {
    rule->states = 2;
    if (take(text, "F"))
        rule->neighbourhood = KILN_VON_NEUMANN;
    else if (take(text, "C") || take(text, "E") || take(text, "H"))
        return FAIL(KILN_ERROR_ARGUMENT, "of Golly's neighbourhoods, only Moore's and F (faces) are offered");
    else
        take(text, "M");
    return KILN_OK;
}

static kiln_status read_ending(const char **text, kiln_rule *rule) {
    if (!take(text, "/"))
        return expected(text, "\"/\" and the number of states");
    TRY(read_number(text, "the number of states", &rule->states));
    TRY(check_states(rule->states));
    if (!take(text, "/"))
        return expected(text, "\"/\" and the neighbourhood");
    if (take(text, "VN") || take(text, "N"))
        rule->neighbourhood = KILN_VON_NEUMANN;
    else if (!take(text, "M"))
        return expected(text, "the neighbourhood, M or VN,");
    return KILN_OK;
}

static kiln_status read_rule(const char *text, kiln_rule *rule) {
    bool golly = take(&text, "3D");
    TRY(read_counts(&text, "survive", &rule->survive));
    if (!take(&text, "/"))
        return expected(&text, "\"/\" and the counts for birth");
    TRY(read_counts(&text, "birth", &rule->birth));
    TRY(golly ? read_golly_ending(&text, rule) : read_ending(&text, rule));
    return peek(&text) ? expected(&text, "the end") : kiln_rule_check(rule);
}

static kiln_status refuse_name(const char *text) {
    set_error("there is no rule called \"%.60s\"; write one as \"4/4/5/M\" or \"3D5..7/6\", or choose from",
              text);
    for (size_t i = 0; i < COUNT_OF(ROSTER); i++)
        set_error("%s%s %s", kiln_error(), i ? "," : "", ROSTER[i].name);
    return KILN_ERROR_ARGUMENT;
}

kiln_status kiln_rule_parse(const char *text, kiln_rule *rule) {
    const kiln_roster_rule *named = roster_find(text);
    if (!named && !(text && strchr(text, '/')))
        return refuse_name(text ? text : "");
    kiln_rule read = {0};
    if (read_rule(named ? named->text : text, &read) != KILN_OK)
        return FAIL(KILN_ERROR_ARGUMENT,
                    "the rule \"%.100s\" is wrong: %s; rules are survive/birth/states/neighbourhood, as in "
                    "\"4/4/5/M\"",
                    text, kiln_error());
    *rule = read;
    return KILN_OK;
}

/// Takes at most 48 characters.
static char *write_counts(char *text, uint32_t counts) {
    const char *comma = "";
    for (int low = 0; low <= MOST_NEIGHBOURS; low++) {
        if (!(counts >> low & 1))
            continue;
        int run = __builtin_ctz(~(counts >> low));
        text += sprintf(text, "%s%d", comma, low);
        if (run > 2) {
            low += run - 1;
            text += sprintf(text, "-%d", low);
        }
        comma = ",";
    }
    *text++ = '/';
    return text;
}

void kiln_rule_format(const kiln_rule *rule, char text[KILN_RULE_TEXT_SIZE]) {
    const uint32_t possible = (2U << MOST_NEIGHBOURS) - 1;
    text = write_counts(write_counts(text, rule->survive & possible), rule->birth & possible);
    sprintf(text, "%d/%s", rule_states(rule), rule->neighbourhood == KILN_MOORE ? "M" : "VN");
}
