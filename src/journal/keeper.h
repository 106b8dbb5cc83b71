/// Decides when a world's edits are written, and writes them here or on another thread.
#ifndef KILN_JOURNAL_KEEPER_H
#define KILN_JOURNAL_KEEPER_H

#include "journal/history.h"
#include "journal/store.h"

typedef struct keeper {
    store *file;       ///< NULL until a world with no save first spills.
    bool saves;        ///< Whether the file is a save that is written to.
    size_t edit_limit; ///< In bytes.

    record_set records, saved;
    uint32_t saved_materials; ///< The table's revision.
    bool has_spilled;         ///< Since the last save.

    bool writing; ///< `writer` runs or has yet to be joined, and owns `batch` and `outcome`.
    atomic_bool written;
    thread writer;
    store_batch batch;
    failure outcome;
    failure unreported; ///< Of an autosave.
} keeper;

/// Waits for the writer first.
void keeper_free(keeper *self, world *cells);

kiln_status keeper_save(keeper *self, world *cells);
kiln_status keeper_autosave(keeper *self, world *cells);

static inline bool keeper_is_writing(const keeper *self) {
    return self->writing && !self->written;
}

/// Past this, edits wait for the disk.
static inline bool keeper_is_overfull(const keeper *self, const world *cells) {
    return cells->edits.bytes / 2 > self->edit_limit;
}

/// Call it before an edit. If the edits are past their limit, moves some out of memory.
kiln_status keeper_make_room(keeper *self, world *cells, history *past);

#endif
