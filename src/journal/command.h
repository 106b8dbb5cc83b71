/// The one path by which a world's cells change.
#ifndef KILN_JOURNAL_COMMAND_H
#define KILN_JOURNAL_COMMAND_H

#include "journal/journal.h"
#include "world/paint.h"

typedef enum command_kind {
    COMMAND_SET,
    COMMAND_FILL,
    COMMAND_SPHERE,
    COMMAND_COPY, ///< From a buffer or a model.
    COMMAND_UNDO,
    COMMAND_REDO,
} command_kind;

/// Its arguments have been checked.
typedef struct command {
    command_kind kind;
    kiln_box box;   ///< Around all that it changes, but for undo and redo.
    kiln_cell cell; ///< For set, fill and sphere.
    union {
        const sphere *ball;
        const cell_source *source;
        const undo_step *step;
    };
} command;

/// Applies a command whole, or fails and changes nothing.
kiln_status command_run(kiln_world *target, const command *order);

#endif
