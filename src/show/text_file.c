#include "show/text_file.h"

#include "base/platform.h"
#include "base/status.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

static kiln_status convert_utf16(char **text, size_t *size) {
    size_t room = *size * 2, left = *size;
    char *converted = calloc(room + 1, 1), *from = *text, *to = converted;
    if (!converted)
        return FAIL_MEMORY();
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter != -1) {
        iconv(converter, &from, &left, &to, &room);
        iconv_close(converter);
    }
    free(*text);
    *text = converted;
    *size = (size_t)(to - converted);
    return left == 0 ? KILN_OK : KILN_ERROR_FORMAT;
}

static void unify_line_ends(char *text) {
    char *to = text;
    for (; *text; text++)
        if (text[0] != '\r' || text[1] != '\n')
            *to++ = (char)(*text == '\r' ? '\n' : *text);
    *to = '\0';
}

kiln_status text_file_read(const char *path, size_t limit, char **text) {
    uint8_t *bytes;
    size_t size;
    TRY(file_read(path, limit, &bytes, &size));
    *text = (char *)bytes;
    bool utf16 = strncmp(*text, "\xFF\xFE", 2) == 0 || strncmp(*text, "\xFE\xFF", 2) == 0;
    kiln_status status = utf16 ? convert_utf16(text, &size) : KILN_OK;
    if (status == KILN_ERROR_FORMAT || (status == KILN_OK && strlen(*text) != size))
        status = FAIL(KILN_ERROR_FORMAT, "%s: this is not text; save the file as UTF-8", path);
    if (status == KILN_OK) {
        unify_line_ends(*text);
    } else {
        free(*text);
        *text = NULL;
    }
    return status;
}
