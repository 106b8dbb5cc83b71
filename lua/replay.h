/// Keeps a reload from building over the player's work. The edits that start-up code makes to a world are
/// noted in order, and the next version's are skipped for as long as they are the same ones.
#ifndef KILN_LUA_REPLAY_H
#define KILN_LUA_REPLAY_H

#include "lua/memory.h"

#include <stdint.h>

typedef struct edit_log {
    uint64_t *digests;
    size_t count, capacity;
    size_t next;      ///< How far `version` has come.
    unsigned version; ///< Of the script.
} edit_log;

/// A hash of some bytes that follow those of `before`.
uint64_t digest(uint64_t before, const void *bytes, size_t size);

/// Whether an earlier version made this edit at this point. If not, make it and then call replay_note().
bool replay_skips(lua_State *lua, edit_log *log, uint64_t edit);
void replay_note(edit_log *log, uint64_t edit);

void replay_free(memory_budget *budget, edit_log *log);

#endif
