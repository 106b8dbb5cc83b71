#include "base/suggest.h"

#include "base/maths.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

enum {
    LONGEST_NAME = 64
};

static bool same_letter(const char *a, const char *b) {
    return strncasecmp(a, b, 1) == 0;
}

/// Insertions, deletions, replacements and swaps of neighbours, in any case.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t rows[3][LONGEST_NAME + 1] = {0};
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            row[j] = MIN(MIN(above[j], row[j - 1]) + 1, above[j - 1] + !same_letter(a + i - 1, b + j - 1));
            if (i > 1 && j > 1 && same_letter(a + i - 1, b + j - 2) && same_letter(a + i - 2, b + j - 1))
                row[j] = MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

void suggestion_offer(suggestion *nearest, const char *name) {
    size_t typed_length = strlen(nearest->typed), length = strlen(name);
    if (typed_length > LONGEST_NAME || length > LONGEST_NAME)
        return;
    size_t distance = edit_distance(nearest->typed, typed_length, name, length);
    size_t shorter = MIN(typed_length, length);
    bool is_start = shorter >= 3 && strncasecmp(nearest->typed, name, shorter) == 0;
    if ((distance <= MAX(typed_length, length) / 3 || is_start) &&
        (!nearest->best || distance < nearest->distance)) {
        nearest->best = name;
        nearest->distance = distance;
    }
}

const char *suggestion_phrase(suggestion *nearest) {
    if (!nearest->best)
        return "";
    snprintf(nearest->phrase, sizeof nearest->phrase, "; did you mean '%s'?", nearest->best);
    return nearest->phrase;
}
