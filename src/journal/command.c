#include "journal/command.h"

#include "base/status.h"

#include <stdlib.h>

/// Fewer chunks than this are painted sooner than a worker wakes.
enum {
    MIN_PARALLEL_CHUNKS = 9
};

typedef struct staged_chunk {
    edit *entry;
    chunk cells;
} staged_chunk;

/// A command's results, kept aside until all of them are known to be good.
typedef struct staging {
    const command *order;
    int material_count;
    staged_chunk *chunks;
    size_t count;
} staging;

static bool is_revert(const command *order) {
    return order->kind == COMMAND_UNDO || order->kind == COMMAND_REDO;
}

static kiln_status open_chunks(world *cells, staging *staged, size_t count) {
    const command *order = staged->order;
    kiln_box chunks = blocks_of(order->box, CHUNK_SHIFT);
    for (kiln_ivec3 at = chunks.min; staged->count < count; staged->count++, box_advance(chunks, &at)) {
        edit *entry;
        TRY(edits_open(
            cells, is_revert(order) ? order->step->changes.items[staged->count].key : key_at(at, 0), &entry));
        staged->chunks[staged->count] = (staged_chunk){entry, chunk_retain(entry->now.cells)};
    }
    return KILN_OK;
}

static kiln_status paint_chunk(void *context, size_t index) {
    const staging *staged = context;
    const command *order = staged->order;
    chunk *cells = &staged->chunks[index].cells;
    if (is_revert(order)) {
        const chunk_change *change = &order->step->changes.items[index];
        return order->kind == COMMAND_UNDO ? paint_difference(cells, change->after, change->before)
                                           : paint_difference(cells, change->before, change->after);
    }
    kiln_ivec3 at = key_block(staged->chunks[index].entry->node.key);
    kiln_box part = box_intersect(order->box, block_cells(at, CHUNK_SHIFT));
    if (order->kind == COMMAND_SPHERE)
        return paint_sphere(cells, part, *order->ball, order->cell);
    if (order->kind == COMMAND_COPY)
        return paint_source(cells, part, order->source, staged->material_count);
    return paint_box(cells, part, order->cell);
}

/// Chunks at the same place around a box that were the same before end up the same, and are shared.
static kiln_status paint_fill(staging *staged) {
    const staged_chunk *latest[BOX_PLACINGS] = {0};
    kiln_box chunks = blocks_of(staged->order->box, CHUNK_SHIFT);
    for (size_t i = 0; i < staged->count; i++) {
        staged_chunk *next = &staged->chunks[i];
        const staged_chunk **like = &latest[box_placing(chunks, key_block(next->entry->node.key))];
        if (*like && chunk_is_same((*like)->entry->now.cells, next->cells)) {
            chunk_release(next->cells);
            next->cells = chunk_retain((*like)->cells);
        } else {
            TRY(paint_chunk(staged, i));
            *like = next;
        }
    }
    return KILN_OK;
}

static kiln_status paint_chunks(const world *cells, staging *staged) {
    if (staged->order->kind == COMMAND_FILL)
        return paint_fill(staged);
    if (staged->count >= MIN_PARALLEL_CHUNKS)
        return jobs_for_each(cells->workers, staged->count, paint_chunk, staged);
    for (size_t i = 0; i < staged->count; i++)
        TRY(paint_chunk(staged, i));
    return KILN_OK;
}

static kiln_status stage(kiln_world *target, staging *staged, size_t count) {
    TRY(keeper_make_room(&target->kept, target->cells, &target->past));
    TRY(history_reserve(&target->past, count));
    TRY(open_chunks(target->cells, staged, count));
    return paint_chunks(target->cells, staged);
}

kiln_status command_run(kiln_world *target, const command *order) {
    size_t count = is_revert(order) ? order->step->changes.count
                                    : (size_t)box_places(blocks_of(order->box, CHUNK_SHIFT));
    if (count == 0)
        return KILN_OK;
    staging staged = {order, target->cells->materials->count, malloc(count * sizeof *staged.chunks), 0};
    kiln_status status = staged.chunks ? stage(target, &staged, count) : FAIL_MEMORY();
    for (size_t i = 0; i < staged.count; i++) {
        staged_chunk next = staged.chunks[i];
        if (status == KILN_OK && !chunk_is_same(next.cells, next.entry->now.cells)) {
            history_note(&target->past, next.entry);
            edit_replace(target->cells, next.entry, next.cells);
        } else {
            chunk_release(next.cells);
        }
    }
    free(staged.chunks);
    return status;
}

kiln_status command_run_set(kiln_world *target, kiln_ivec3 position, kiln_cell cell) {
    return command_run(target, &(command){.kind = COMMAND_FILL, .box = unit_box(position), .cell = cell});
}
