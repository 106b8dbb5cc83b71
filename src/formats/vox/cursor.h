/// Reads the numbers and dictionaries that `.vox` chunks are made of.
#ifndef KILN_FORMATS_VOX_CURSOR_H
#define KILN_FORMATS_VOX_CURSOR_H

#include "kiln/base.h"

/// A run of bytes. Reading past its end gives zeros and sets `overrun`, so a chunk needs only one check.
typedef struct vox_cursor {
    const uint8_t *bytes;
    size_t size;
    bool overrun;
} vox_cursor;

vox_cursor vox_take_bytes(vox_cursor *from, size_t size);
uint32_t vox_take_uint(vox_cursor *from);
int32_t vox_take_int(vox_cursor *from);

/// Takes the length of a list, and overruns if there is no room for that many items of `least_size` bytes.
uint32_t vox_take_count(vox_cursor *from, size_t least_size);

/// Takes a dictionary, and returns its pairs.
vox_cursor vox_take_dictionary(vox_cursor *from);

/// The value of a key; empty if there is none.
vox_cursor vox_find(vox_cursor dictionary, const char *key);

bool vox_text_is(vox_cursor text, const char *expected);

/// Parses a key's value as `count` whole numbers. A missing key leaves `values` as they are.
kiln_status vox_find_ints(vox_cursor dictionary, const char *key, int count, int32_t *values);

#endif
