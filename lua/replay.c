#include "lua/replay.h"

#include "lua/arguments.h"

enum {
    /// Later edits are made again at each reload.
    MAX_NOTED = 1 << 23
};

uint64_t digest(uint64_t before, const void *bytes, size_t size) {
    uint64_t fnv = (before ^ before >> 32) * 0x9E3779B97F4A7C15U + 0xCBF29CE484222325U;
    for (size_t i = 0; i < size; i++)
        fnv = (fnv ^ ((const uint8_t *)bytes)[i]) * 0x100000001B3U;
    return fnv;
}

static void resize(lua_State *lua, edit_log *log, size_t capacity) {
    uint64_t *digests = memory_allocate(&script_of(lua)->memory, log->digests,
                                        log->capacity * sizeof *digests, capacity * sizeof *digests);
    if (!digests)
        fail(lua, "not enough memory");
    log->digests = digests;
    log->capacity = capacity;
}

bool replay_skips(lua_State *lua, edit_log *log, uint64_t edit) {
    if (log->version != script_of(lua)->version)
        log->next = 0;
    log->version = script_of(lua)->version;
    if (log->next < log->count && log->digests[log->next] == edit) {
        log->next++;
        return true;
    }
    if (log->next == log->capacity && log->capacity < MAX_NOTED)
        resize(lua, log, log->capacity ? log->capacity * 2 : 64);
    return false;
}

void replay_note(edit_log *log, uint64_t edit) {
    if (log->next < log->capacity)
        log->digests[log->next++] = edit;
    log->count = log->next;
}

void replay_free(memory_budget *budget, edit_log *log) {
    memory_allocate(budget, log->digests, log->capacity * sizeof *log->digests, 0);
}
