#include "formats/vox/output.h"

#include "base/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void vox_put_bytes(vox_output *out, const void *bytes, size_t size) {
    if (out->status == KILN_OK && out->bytes.count + size > INT32_MAX)
        out->status = FAIL(KILN_ERROR_LIMIT, "the file would pass 2 GiB, the most that the format allows");
    if (out->status == KILN_OK)
        out->status = ARRAY_RESERVE(out->bytes, out->bytes.count + size);
    if (out->status != KILN_OK)
        return;
    memcpy(out->bytes.items + out->bytes.count, bytes, size);
    out->bytes.count += size;
}

static void store_uint(uint8_t *bytes, size_t value) {
    for (int i = 0; i < 4; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
}

void vox_put_int(vox_output *out, int32_t value) {
    uint8_t bytes[4];
    store_uint(bytes, (uint32_t)value);
    vox_put_bytes(out, bytes, sizeof bytes);
}

static void put_text(vox_output *out, const char *text) {
    vox_put_int(out, (int32_t)strlen(text));
    vox_put_bytes(out, text, strlen(text));
}

void vox_put_pair(vox_output *out, const char *key, const char *format, ...) {
    char value[64];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    put_text(out, key);
    put_text(out, value);
}

size_t vox_open_length(vox_output *out) {
    vox_put_int(out, 0);
    return out->bytes.count;
}

void vox_close_length(vox_output *out, size_t mark, size_t unit) {
    if (out->status == KILN_OK)
        store_uint(out->bytes.items + mark - 4, (out->bytes.count - mark) / unit);
}

size_t vox_open_chunk(vox_output *out, const char *id) {
    vox_put_bytes(out, id, 4);
    vox_put_int(out, 0);
    return vox_open_length(out);
}

void vox_close_chunk(vox_output *out, size_t mark) {
    if (out->status == KILN_OK)
        store_uint(out->bytes.items + mark - 8, out->bytes.count - mark);
}
