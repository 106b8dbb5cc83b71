#include "lua/watchdog.h"

#include "lua/script.h"

#include <link.h>
#include <ucontext.h>
#include <unistd.h>

enum {
    TICKS_A_SECOND = 100,
    ASKING_TICKS = TICKS_A_SECOND / 10,
    STALL_TICKS = TICKS_A_SECOND / 2,
    WINDING_UP_TICKS = 2 * TICKS_A_SECOND,
    PATIENCE_TICKS = 5 * TICKS_A_SECOND,
    /// One tick may catch the interpreter between a long call into the engine and the hook.
    TICKS_TO_BE_SURE = 3,
};

static _Thread_local volatile sig_atomic_t thread_is_shielded;

void watchdog_shield(bool shielded) {
    thread_is_shielded = shielded;
}

static uintptr_t interrupted_address(const ucontext_t *context) {
#if defined(__x86_64__)
    return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
#else
    return (uintptr_t)context->uc_mcontext.pc;
#endif
}

static int find_interpreter(struct dl_phdr_info *library, size_t size, void *user) {
    (void)size;
    watchdog *guard = user;
    for (int i = 0; i < library->dlpi_phnum; i++) {
        uintptr_t start = library->dlpi_addr + library->dlpi_phdr[i].p_vaddr;
        if ((uintptr_t)lua_resume - start < library->dlpi_phdr[i].p_memsz) {
            guard->code_start = start;
            guard->code_end = start + library->dlpi_phdr[i].p_memsz;
        }
    }
    return 0;
}

static void on_hook(lua_State *lua, lua_Debug *event) {
    (void)event;
    watchdog *guard = &script_of(lua)->guard;
    if (!guard->stopping && guard->ticks - guard->asked_at >= ASKING_TICKS) {
        guard->asked_at = guard->ticks;
        guard->stopping = guard->should_stop(lua) || guard->stopping;
    }
    guard->unanswered = guard->unanswered_in_lua = 0;
    // The main thread runs only the scheduler, which returns by itself.
    if (guard->stopping && lua != script_of(lua)->state) {
        lua_pushliteral(lua, "the script was stopped");
        lua_error(lua);
    }
    lua_sethook(lua, NULL, 0, 0);
}

static void arm_hook(lua_State *lua) {
    lua_sethook(lua, on_hook, LUA_MASKCOUNT, 1);
}

static void on_tick(int number, siginfo_t *info, void *context);

static bool handle_ticks(int flags) {
    return sigaction(SIGURG, &(struct sigaction){.sa_sigaction = on_tick, .sa_flags = SA_SIGINFO | flags},
                     NULL) == 0;
}

/// Each tick sets the next. Arming a hook takes longer than a tick under deep recursion, and ticks at fixed
/// times would then leave the script no time at all.
static void set_timer(watchdog *guard, bool on) {
    struct itimerspec once = {.it_value.tv_nsec = on ? 1000000000 / TICKS_A_SECOND : 0};
    timer_settime(guard->timer, 0, &once, NULL);
}

static void interrupt(watchdog *guard, uintptr_t address) {
    guard->unanswered += guard->unanswered < SIG_ATOMIC_MAX;
    if (guard->winding_up ? guard->ticks > WINDING_UP_TICKS
                          : guard->stop_requested && guard->stop_requested())
        guard->stopping = true;
    bool overdue = guard->stopping ? guard->unanswered > STALL_TICKS
                                   : guard->impatient && guard->unanswered > PATIENCE_TICKS;
    // From now on a tick also breaks off a read that waits for a terminal or a pipe.
    if (overdue && guard->stopping)
        handle_ticks(0);
    bool in_lua = address >= guard->code_start && address < guard->code_end && !thread_is_shielded;
    guard->unanswered_in_lua += in_lua && guard->unanswered_in_lua < TICKS_TO_BE_SURE;
    if (in_lua && overdue && guard->unanswered_in_lua == TICKS_TO_BE_SURE)
        siglongjmp(guard->escape, 1);
    if (!guard->unhookable)
        arm_hook(guard->running);
}

static void on_tick(int number, siginfo_t *info, void *context) {
    (void)number;
    watchdog *guard = info->si_code == SI_TIMER ? info->si_value.sival_ptr : NULL;
    if (!guard || !guard->running)
        return;
    guard->ticks += guard->ticks < SIG_ATOMIC_MAX;
    // A frame that is merely under way gets the time to finish.
    if (guard->ticks > STALL_TICKS)
        interrupt(guard, interrupted_address(context));
    set_timer(guard, true);
}

bool watchdog_open(watchdog *guard) {
    dl_iterate_phdr(find_interpreter, guard);
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGURG};
    event.sigev_value.sival_ptr = guard;
    event._sigev_un._tid = gettid();
    guard->has_timer = handle_ticks(SA_RESTART) && timer_create(CLOCK_MONOTONIC, &event, &guard->timer) == 0;
    return guard->has_timer;
}

void watchdog_close(watchdog *guard) {
    if (guard->has_timer)
        timer_delete(guard->timer);
}

void watchdog_run(watchdog *guard, lua_State *lua, void (*run)(lua_State *)) {
    if (guard->abandoned)
        return;
    guard->ticks = guard->unanswered = guard->unanswered_in_lua = guard->asked_at = guard->stopping = 0;
    if (sigsetjmp(guard->escape, true) == 0) {
        guard->running = lua;
        set_timer(guard, true);
        run(lua);
    } else {
        guard->abandoned = true;
    }
    guard->running = NULL;
    set_timer(guard, false);
}

void watchdog_follow(watchdog *guard, lua_State *running) {
    guard->running = running;
    if (guard->stopping || guard->unanswered > 0)
        arm_hook(running);
}

void watchdog_stop(watchdog *guard) {
    guard->stopping = true;
    arm_hook(guard->running);
}
