/// Results as the tables of docs/performance.md.
#ifndef KILN_BENCH_MARKDOWN_H
#define KILN_BENCH_MARKDOWN_H

#include "kiln/base.h"

struct cJSON;

/// Results in a row whose names start with the same word share a table, with a column for each figure.
/// Ratios are bold where Kiln is behind a baseline, or far over a floor of the survey.
kiln_status print_tables(const struct cJSON *results);

#endif
