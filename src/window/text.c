#include "window/text.h"

enum {
    REPLACEMENT = 0xFFFD,
    BYTE_ORDER_MARK = 0xFEFF,
    TAB_COLUMNS = 4
};

uint32_t text_next_character(const char **text) {
    static const uint32_t shortest[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*text)++;
    if (bytes[0] < 0x80)
        return bytes[0];
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8)
        return REPLACEMENT;
    int more = 1 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    uint32_t character = bytes[0] & (0x3FU >> more);
    for (int i = 1; i <= more; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return REPLACEMENT;
        character = character << 6 | (bytes[i] & 0x3FU);
    }
    *text += more;
    return character >= shortest[more] && character <= 0x10FFFF ? character : REPLACEMENT;
}

int text_advance(int column, uint32_t character) {
    if (character == '\t')
        return (column / TAB_COLUMNS + 1) * TAB_COLUMNS;
    // The font draws combining accents over the column before.
    bool combining = character >= 0x300 && character < 0x370;
    return character < ' ' || character == BYTE_ORDER_MARK || combining ? column : column + 1;
}

bool text_next_line(const char **text, int max_columns, text_line *line) {
    *line = (text_line){*text, *text, 0};
    text_line to_last_space = {0};
    while (**text) {
        uint32_t character = text_next_character(text);
        if (character == '\n')
            return true;
        if (character == ' ')
            to_last_space = *line;
        int columns = text_advance(line->columns, character);
        if (columns > max_columns && line->columns > 0) {
            bool at_space = to_last_space.columns > 0;
            *line = at_space ? to_last_space : *line;
            *text = line->end + at_space;
            return true;
        }
        line->end = *text;
        line->columns = columns;
    }
    return line->end > line->start;
}
