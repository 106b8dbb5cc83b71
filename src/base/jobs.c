#include "base/jobs.h"

#include "base/maths.h"
#include "base/platform.h"
#include "base/status.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    MAX_HELPERS = 64,
    TEAM_OPEN = 1 << 30
};

/// Longer than the serial stretches of a tick, and several times what it costs to sleep and be woken.
static const double ALERT_SECONDS = 800e-6;

/// The call of jobs_together() that is under way.
typedef struct team {
    atomic_uint round;   ///< Rises with each call.
    atomic_int count;    ///< Of members.
    atomic_int inside;   ///< The workers at work, plus TEAM_OPEN while others may join.
    atomic_bool taken;   ///< By a caller.
    atomic_bool awaited; ///< The caller sleeps until the last worker leaves.
    job_member_fn *work;
    void *context;
} team;

typedef struct job_queue {
    job *first, *last;
} job_queue;

struct jobs {
    mutex lock;
    condition work_arrived, helper_left;
    job_queue queues[1 + JOB_PRIORITIES]; // The first is for jobs_for_each().
    bool stopping;
    bool may_spin;             // Each thread can have a core.
    int members;               // The numbers that workers have taken.
    _Atomic uint64_t sleepers; // A bit for each member that waits for `work_arrived`.
    atomic_uint loops;         // Rises with each jobs_for_each(), which workers that spin leave for.
    team crew;
    int thread_count;
    thread threads[];
};

static void enqueue(job_queue *queue, job *work) {
    work->queue = queue;
    work->next = NULL;
    work->previous = queue->last;
    *(queue->last ? &queue->last->next : &queue->first) = work;
    queue->last = work;
}

static void dequeue(job *work) {
    *(work->previous ? &work->previous->next : &work->queue->first) = work->next;
    *(work->next ? &work->next->previous : &work->queue->last) = work->previous;
    work->queue = NULL;
}

static job *most_urgent(const jobs *pool) {
    for (size_t i = 0; i < COUNT_OF(pool->queues); i++)
        if (pool->queues[i].first)
            return pool->queues[i].first;
    return NULL;
}

/// Waits a moment without sleeping. False once it is time to sleep instead.
static bool spin(const jobs *pool, double since) {
    for (int i = 0; i < 8; i++)
        platform_relax();
    return pool->may_spin && platform_seconds() - since < ALERT_SECONDS;
}

/// Returns whether the member had a part.
static bool join_team(jobs *pool, int member) {
    team *crew = &pool->crew;
    if (member >= crew->count)
        return false;
    if (crew->inside++ & TEAM_OPEN && member < crew->count)
        crew->work(crew->context, member);
    if (--crew->inside == 0 && crew->awaited) {
        mutex_lock(&pool->lock);
        condition_wake_all(&pool->helper_left);
        mutex_unlock(&pool->lock);
    }
    return true;
}

static bool team_has_sleepers(const jobs *pool) {
    return pool->sleepers & UINT64_MAX >> (64 - pool->crew.count);
}

/// Joins each call until there is a lull or a loop is queued, and returns the last round that it saw. A call
/// that is too small to need this member is no lull, since the next may be large.
static unsigned follow_team(jobs *pool, int member, bool has_other_work, double since) {
    // On a virtual machine, one thread takes most of a millisecond to wake fifteen. So each passes it on.
    for (int i = 0; i < 2 && team_has_sleepers(pool); i++)
        condition_wake_one(&pool->work_arrived);
    for (;;) {
        unsigned round = pool->crew.round, loops = pool->loops;
        if (join_team(pool, member))
            since = platform_seconds();
        if (has_other_work)
            return round;
        while (pool->crew.round == round)
            if (pool->loops != loops || !spin(pool, since))
                return round;
    }
}

static void sleep_until_needed(jobs *pool, int member, unsigned round) {
    uint64_t bit = member < MAX_HELPERS ? 1ULL << member : 0;
    pool->sleepers |= bit;
    if (pool->crew.round == round)
        condition_wait(&pool->work_arrived, &pool->lock);
    pool->sleepers &= ~bit;
}

static void *run_worker(void *argument) {
    jobs *pool = argument;
    unsigned round = 0;
    bool left_for_loop = false;
    mutex_lock(&pool->lock);
    int member = ++pool->members;
    while (!pool->stopping) {
        bool has_other_work = most_urgent(pool);
        if (pool->crew.round != round || (left_for_loop && !has_other_work)) {
            unsigned loops = pool->loops;
            mutex_unlock(&pool->lock);
            round = follow_team(pool, member, has_other_work, left_for_loop ? platform_seconds() : -INFINITY);
            mutex_lock(&pool->lock);
            left_for_loop = pool->loops != loops;
            if (pool->stopping)
                break;
        }
        job *work = most_urgent(pool);
        if (!work) {
            if (!left_for_loop)
                sleep_until_needed(pool, member, round);
            continue;
        }
        dequeue(work);
        // Workers wake each other, so that the submitting thread pays for one wake-up at most.
        if (most_urgent(pool))
            condition_wake_one(&pool->work_arrived);
        mutex_unlock(&pool->lock);
        work->run(work);
        mutex_lock(&pool->lock);
    }
    mutex_unlock(&pool->lock);
    return NULL;
}

kiln_status jobs_create(int threads, jobs **pool) {
    jobs *made = calloc(1, sizeof *made + (size_t)threads * sizeof(thread));
    if (!made)
        return FAIL_MEMORY();
    made->may_spin = threads <= platform_cores();
    mutex_init(&made->lock);
    condition_init(&made->work_arrived);
    condition_init(&made->helper_left);
    for (; made->thread_count < threads; made->thread_count++) {
        kiln_status status = thread_start_background(&made->threads[made->thread_count], run_worker, made);
        if (status != KILN_OK) {
            jobs_destroy(made);
            return status;
        }
    }
    *pool = made;
    return KILN_OK;
}

void jobs_destroy(jobs *pool) {
    if (!pool)
        return;
    mutex_lock(&pool->lock);
    pool->stopping = true;
    condition_wake_all(&pool->work_arrived);
    mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->thread_count; i++)
        thread_join(pool->threads[i]);
    condition_destroy(&pool->helper_left);
    condition_destroy(&pool->work_arrived);
    mutex_destroy(&pool->lock);
    free(pool);
}

int jobs_thread_count(const jobs *pool) {
    return pool->thread_count;
}

void jobs_submit(jobs *pool, job *work, int priority) {
    mutex_lock(&pool->lock);
    bool was_idle = !most_urgent(pool);
    enqueue(&pool->queues[1 + priority], work);
    mutex_unlock(&pool->lock);
    if (was_idle)
        condition_wake_one(&pool->work_arrived);
}

bool jobs_cancel(jobs *pool, job *work) {
    mutex_lock(&pool->lock);
    bool waiting = work->queue != NULL;
    if (waiting)
        dequeue(work);
    mutex_unlock(&pool->lock);
    return waiting;
}

typedef struct loop {
    jobs *pool;
    job_item_fn *item;
    void *context;
    size_t count;
    atomic_size_t next;
    size_t helpers_out;
    failure failed;
} loop;

typedef struct loop_helper {
    job work;
    loop *shared;
} loop_helper;

static void run_items(loop *shared) {
    for (size_t index; (index = shared->next++) < shared->count;) {
        kiln_status status = shared->item(shared->context, index);
        if (status != KILN_OK) {
            shared->next = shared->count;
            mutex_lock(&shared->pool->lock);
            failure_keep(&shared->failed, status);
            mutex_unlock(&shared->pool->lock);
        }
    }
}

static void run_helper(job *work) {
    loop *shared = ((loop_helper *)work)->shared;
    jobs *pool = shared->pool;
    run_items(shared);
    mutex_lock(&pool->lock);
    shared->helpers_out--;
    condition_wake_all(&pool->helper_left);
    mutex_unlock(&pool->lock);
}

kiln_status jobs_for_each(jobs *pool, size_t count, job_item_fn *item, void *context) {
    if (count <= 1)
        return count == 1 ? item(context, 0) : KILN_OK;
    // The caller counts as one of the threads.
    size_t helper_count = MIN(MIN(count, (size_t)pool->thread_count) - 1, (size_t)MAX_HELPERS);
    loop shared = {
        .pool = pool, .item = item, .context = context, .count = count, .helpers_out = helper_count};
    loop_helper helpers[MAX_HELPERS];
    mutex_lock(&pool->lock);
    for (size_t i = 0; i < helper_count; i++) {
        helpers[i] = (loop_helper){.work.run = run_helper, .shared = &shared};
        enqueue(&pool->queues[0], &helpers[i].work);
    }
    pool->loops++;
    mutex_unlock(&pool->lock);
    condition_wake_one(&pool->work_arrived);

    run_items(&shared);

    mutex_lock(&pool->lock);
    for (size_t i = 0; i < helper_count; i++) {
        if (helpers[i].work.queue) {
            dequeue(&helpers[i].work);
            shared.helpers_out--;
        }
    }
    while (shared.helpers_out > 0)
        condition_wait(&pool->helper_left, &pool->lock);
    mutex_unlock(&pool->lock);
    return failure_raise(&shared.failed);
}

static void wait_for_team(jobs *pool) {
    team *crew = &pool->crew;
    for (double since = platform_seconds(); crew->inside != 0 && spin(pool, since);)
        ;
    if (crew->inside == 0)
        return;
    mutex_lock(&pool->lock);
    crew->awaited = true;
    while (crew->inside != 0)
        condition_wait(&pool->helper_left, &pool->lock);
    crew->awaited = false;
    mutex_unlock(&pool->lock);
}

void jobs_together(jobs *pool, int count, job_member_fn *work, void *context) {
    team *crew = &pool->crew;
    count = MIN(count, MAX_HELPERS);
    if (count <= 1 || atomic_exchange(&crew->taken, true)) {
        work(context, 0);
        return;
    }
    crew->work = work;
    crew->context = context;
    crew->count = count;
    crew->inside += TEAM_OPEN;
    crew->round++;
    if (team_has_sleepers(pool)) {
        // A worker that is about to sleep holds the lock until it does.
        mutex_lock(&pool->lock);
        mutex_unlock(&pool->lock);
        condition_wake_one(&pool->work_arrived);
    }
    work(context, 0);
    crew->inside -= TEAM_OPEN;
    wait_for_team(pool);
    crew->taken = false;
}
