#include "formats/vox/cursor.h"

#include "base/maths.h"
#include "base/status.h"

#include <stdlib.h>
#include <string.h>

vox_cursor vox_take_bytes(vox_cursor *from, size_t size) {
    if (size > from->size) {
        from->overrun = true;
        from->size = size = 0;
    }
    vox_cursor taken = {.bytes = from->bytes, .size = size};
    from->bytes += size;
    from->size -= size;
    return taken;
}

uint32_t vox_take_uint(vox_cursor *from) {
    vox_cursor taken = vox_take_bytes(from, 4);
    uint32_t value = 0;
    for (size_t i = 0; i < taken.size; i++)
        value |= (uint32_t)taken.bytes[i] << 8 * i;
    return value;
}

int32_t vox_take_int(vox_cursor *from) {
    return (int32_t)vox_take_uint(from);
}

uint32_t vox_take_count(vox_cursor *from, size_t least_size) {
    uint32_t count = vox_take_uint(from);
    if (count <= from->size / least_size)
        return count;
    from->overrun = true;
    from->size = 0;
    return 0;
}

static vox_cursor take_text(vox_cursor *from) {
    return vox_take_bytes(from, vox_take_uint(from));
}

vox_cursor vox_take_dictionary(vox_cursor *from) {
    uint32_t pairs = vox_take_count(from, 8);
    const uint8_t *start = from->bytes;
    for (uint32_t i = 0; i < 2 * pairs && !from->overrun; i++)
        take_text(from);
    return (vox_cursor){.bytes = start, .size = from->overrun ? 0 : (size_t)(from->bytes - start)};
}

vox_cursor vox_find(vox_cursor dictionary, const char *key) {
    while (dictionary.size > 0) {
        vox_cursor name = take_text(&dictionary);
        vox_cursor value = take_text(&dictionary);
        if (vox_text_is(name, key))
            return value;
    }
    return dictionary;
}

bool vox_text_is(vox_cursor text, const char *expected) {
    return text.size == strlen(expected) && memcmp(text.bytes, expected, text.size) == 0;
}

kiln_status vox_find_ints(vox_cursor dictionary, const char *key, int count, int32_t *values) {
    vox_cursor value = vox_find(dictionary, key);
    if (value.size == 0)
        return KILN_OK;
    char text[128] = {0};
    memcpy(text, value.bytes, MIN(value.size, sizeof text - 1));
    char *next = text;
    for (int i = 0; i < count; i++) {
        const char *start = next;
        long long number = strtoll(start, &next, 10);
        if (next == start || number < INT32_MIN || number > INT32_MAX)
            return FAIL(KILN_ERROR_FORMAT, "%s does not hold %d whole number%s", key, count,
                        count > 1 ? "s" : "");
        values[i] = (int32_t)number;
        // Some exporters print whole numbers as "12.0".
        if (*next == '.')
            next += 1 + strspn(next + 1, "0123456789");
    }
    return KILN_OK;
}
