/// Breaking UTF-8 text into lines of fixed-width columns.
#ifndef KILN_WINDOW_TEXT_H
#define KILN_WINDOW_TEXT_H

#include "kiln/base.h"

/// Reads one character and moves past it. A malformed byte reads as U+FFFD.
uint32_t text_next_character(const char **text);

/// The column that follows a character set at `column`.
int text_advance(int column, uint32_t character);

typedef struct text_line {
    const char *start, *end;
    int columns;
} text_line;

/// Takes the next line, of at most `max_columns`, off `text`. False when none is left.
bool text_next_line(const char **text, int max_columns, text_line *line);

#endif
