#include "bench/markdown.h"

#include "base/status.h"

#include <cJSON.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/// A survey row that takes more than this many times its floor's time is behind.
static const double MOST_TIMES_FLOOR = 3;

static const cJSON *part_of(const cJSON *object, const char *name) {
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

static const char *text_of(const cJSON *result, const char *name) {
    return part_of(result, name)->valuestring;
}

/// Three figures, or all of a whole number's, and never an exponent.
static void print_number(double value) {
    int decimals = value == floor(value) || !isfinite(value) ? 0 : 2 - (int)floor(log10(fabs(value)));
    printf("%.*f", decimals > 0 ? decimals : 0, value);
}

static bool is_times_floor(const char *column) {
    return strcmp(column, "tiny") == 0 || strcmp(column, "usual") == 0 || strcmp(column, "large") == 0;
}

static void print_figure(const cJSON *figure) {
    bool is_ratio = is_times_floor(figure->string);
    const char *bold = is_ratio && figure->valuedouble > MOST_TIMES_FLOOR ? "**" : "";
    printf(" %s", bold);
    print_number(figure->valuedouble);
    printf("%s%s", is_ratio ? "×" : "", bold);
}

static bool note_columns(const cJSON *figures, cJSON *columns) {
    for (const cJSON *each = figures->child; each; each = each->next)
        if (cJSON_IsNumber(each) && strcmp(each->string, "value") != 0 && !part_of(columns, each->string) &&
            !cJSON_AddNullToObject(columns, each->string))
            return false;
    return true;
}

static void print_row(const cJSON *result, const cJSON *columns) {
    const char *unit = text_of(result, "unit");
    double value = part_of(result, "value")->valuedouble;
    printf("| `%s` | %s | ", text_of(result, "name"), text_of(result, "case"));
    print_number(value);
    printf(" %s |", unit);
    for (const cJSON *column = columns->child; column; column = column->next) {
        const cJSON *baseline = part_of(part_of(result, "baselines"), column->string),
                    *figure = baseline ? baseline : part_of(result, column->string);
        if (figure)
            print_figure(figure);
        if (baseline) {
            double lead = strstr(unit, "/s") ? value / figure->valuedouble : figure->valuedouble / value;
            printf(lead < 1 ? " (**%.2f×**)" : " (%.2f×)", lead);
        }
        fputs(" |", stdout);
    }
    putchar('\n');
}

static void print_table(const cJSON *first, const cJSON *end, const cJSON *columns) {
    fputs("| Benchmark | Case | Result |", stdout);
    for (const cJSON *column = columns->child; column; column = column->next)
        printf(" %s |", column->string);
    fputs("\n|", stdout);
    for (int i = 0; i < 3 + cJSON_GetArraySize(columns); i++)
        fputs(" --- |", stdout);
    putchar('\n');
    for (const cJSON *result = first; result != end; result = result->next)
        print_row(result, columns);
    putchar('\n');
}

static bool note_row(const cJSON *result, cJSON *columns) {
    return note_columns(part_of(result, "baselines"), columns) && note_columns(result, columns);
}

kiln_status print_tables(const cJSON *results) {
    for (const cJSON *first = results->child, *end = first; first; first = end) {
        const char *name = text_of(first, "name");
        const cJSON *fullest = first;
        for (; end && strncmp(name, text_of(end, "name"), strcspn(name, ".") + 1) == 0; end = end->next)
            if (cJSON_GetArraySize(end) > cJSON_GetArraySize(fullest))
                fullest = end;
        // The row with the most figures sets their order.
        cJSON *columns = cJSON_CreateObject();
        bool noted = columns && note_row(fullest, columns);
        for (const cJSON *result = first; result != end && noted; result = result->next)
            noted = note_row(result, columns);
        if (noted)
            print_table(first, end, columns);
        cJSON_Delete(columns);
        if (!noted)
            return FAIL_MEMORY();
    }
    return KILN_OK;
}
