/// Writes the numbers, dictionaries and chunks that a `.vox` file is made of.
#ifndef KILN_FORMATS_VOX_OUTPUT_H
#define KILN_FORMATS_VOX_OUTPUT_H

#include "base/array.h"

/// After a failure nothing more is added, so a whole file needs only one check.
typedef struct vox_output {
    ARRAY(uint8_t) bytes;
    kiln_status status;
} vox_output;

void vox_put_bytes(vox_output *out, const void *bytes, size_t size);
void vox_put_int(vox_output *out, int32_t value);

/// Adds a key and its value to a dictionary, which starts with the number of its pairs.
void vox_put_pair(vox_output *out, const char *key, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/// Leaves room for a length, and returns the mark that vox_close_length() takes.
size_t vox_open_length(vox_output *out);

/// Fills in the length of what has been added since, in units of that many bytes.
void vox_close_length(vox_output *out, size_t mark, size_t unit);

/// Starts a chunk that has no children, and returns the mark that vox_close_chunk() takes.
size_t vox_open_chunk(vox_output *out, const char *id);
void vox_close_chunk(vox_output *out, size_t mark);

#endif
