/// Named strings of bytes: all that a save holds besides chunks.
#ifndef KILN_JOURNAL_RECORDS_H
#define KILN_JOURNAL_RECORDS_H

#include "base/array.h"

/// Never changed, so another thread may read one. Only the world's thread counts references.
typedef struct record {
    unsigned references;
    const char *name;
    size_t size;
    _Alignas(max_align_t) uint8_t bytes[]; ///< Followed by a NUL.
} record;

/// In the byte order of their names. Zero is empty.
typedef ARRAY(record *) record_set;

void records_free(record_set *set);

/// `copy` shares the records, and is empty beforehand.
kiln_status records_copy(const record_set *set, record_set *copy);

/// Whether two sets share all their records.
bool records_are_same(const record_set *a, const record_set *b);

/// The place of the first record whose name is not before `name`.
size_t records_seek(const record_set *set, const char *name);

/// NULL if there is none.
const record *records_find(const record_set *set, const char *name);

/// Copies the bytes, unless the record has them already.
kiln_status records_put(record_set *set, const char *name, const void *bytes, size_t size);

void records_remove(record_set *set, const char *name);

#endif
