/// Loops over bricks on every core, and the memory that workers take.
#include "sim/field.h"

#include "base/platform_memory.h"

#include <stdlib.h>

enum {
    /// A thread is worth calling on for this much work, and takes about this much at a time.
    THREAD_NANOSECONDS = 10000,
    BITE_NANOSECONDS = 4000,
    /// A long loop takes more, since a thread can read ahead only in what it has taken.
    MOST_BITES = 48,
};

typedef struct stretch {
    _Alignas(CACHE_LINE) atomic_size_t next;
    size_t end;
} stretch;

typedef struct loop {
    field *self;
    field_item_fn *item;
    void *context;
    size_t bite;
    int members;
    stretch stretches[FIELD_MAX_WORKERS];
} loop;

/// A member does its own stretch, whose bricks its cache may still hold, and then helps with the others.
static void run_member(void *context, int member) {
    loop *shared = context;
    field_worker *worker = &shared->self->workers[member];
    for (int turn = 0; turn < shared->members; turn++) {
        stretch *from = &shared->stretches[(member + turn) % shared->members];
        while (atomic_load_explicit(&from->next, memory_order_relaxed) < from->end) {
            size_t first = atomic_fetch_add_explicit(&from->next, shared->bite, memory_order_relaxed);
            size_t until = worker->until = MIN(first + shared->bite, from->end);
            for (size_t index = first; index < until; index++)
                shared->item(shared->self, worker, index, shared->context);
        }
    }
}

void field_for_each(field *self, size_t count, unsigned nanoseconds, field_item_fn *item, void *context) {
    size_t members = MIN(MIN(count, count * nanoseconds / THREAD_NANOSECONDS), (size_t)self->worker_count);
    if (members <= 1) {
        self->workers->until = count;
        for (size_t index = 0; index < count; index++)
            item(self, self->workers, index, context);
        return;
    }
    size_t bite = MAX(MAX(BITE_NANOSECONDS / nanoseconds, 1), count / members / MOST_BITES);
    loop shared = {self, item, context, bite, (int)members, {{0}}};
    for (size_t i = 0; i < members; i++) {
        atomic_init(&shared.stretches[i].next, count * i / members);
        shared.stretches[i].end = count * (i + 1) / members;
    }
    jobs_together(self->cells->workers, shared.members, run_member, &shared);
}

void *field_allocate(field *self, size_t size) {
    void *memory = size >= HUGE_PAGE ? platform_allocate_huge(size)
                                     : aligned_alloc(CACHE_LINE, round_up(size, CACHE_LINE));
    if (!memory)
        self->out_of_memory = true;
    return memory;
}

void *field_scratch(field *self, field_worker *worker, size_t size) {
    if (size > worker->scratch_size) {
        free(worker->scratch);
        worker->scratch = field_allocate(self, size + size / 2);
        worker->scratch_size = worker->scratch ? size + size / 2 : 0;
    }
    return worker->scratch;
}
