/// A world's file: a save, or a temporary one that only takes the chunks which leave memory.
///
/// Chunks that leave memory between saves are spilled to a table of their own, which a save moves into place
/// and an open discards. So the file always opens as of a save, and never as a mixture.
#ifndef KILN_JOURNAL_STORE_H
#define KILN_JOURNAL_STORE_H

#include "journal/chunk_codec.h"
#include "journal/survey.h"
#include "world/edits.h"

typedef struct store store;

/// Locks and surveys a save, which need not exist, and writes nothing to it. With `read_only` the store is a
/// temporary copy. NULL `path` gives a blank, temporary store. Close the store even on failure.
kiln_status store_open(const char *path, bool read_only, store **opened, survey *found);

/// For the caller to fill in before store_start().
material_map *store_materials(store *file);

/// Makes the store ready to load and write.
kiln_status store_start(store *file);

/// `file` may be NULL. A file that store_open() created is removed if nothing was ever saved in it.
void store_close(store *file);

edit_backing store_backing(store *file);

typedef struct stored_chunk {
    edit *entry; ///< The store reads only its key.
    chunk cells;
} stored_chunk;

/// What to write. All of it is a snapshot, which the world's thread can leave to another.
typedef struct store_batch {
    ARRAY(stored_chunk) chunks;
    bool is_save;            ///< Otherwise the chunks are spilled, and the rest is not read.
    record_set records;      ///< As they are to be.
    const record_set *saved; ///< As they are in the file.
    materials table;
} store_batch;

/// One transaction, durable on return. One thread at a time may write, while any others load.
kiln_status store_write(store *file, const store_batch *batch);

#endif
