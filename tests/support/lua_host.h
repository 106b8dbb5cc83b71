/// Hosting Lua games in the test's own process, each in a fresh folder.
#ifndef KILN_TESTS_LUA_HOST_H
#define KILN_TESTS_LUA_HOST_H

#include "lua/host.h"
#include "support/program.h"

typedef struct lua_host {
    script_desc desc; ///< Change it before host_start().
    script *running;
    char log[1 << 14];
} lua_host;

/// A cmocka set-up and tear-down, whose state is a lua_host. The current folder is `work`, beside `game`,
/// `data` and `outside`.
int host_set_up(void **state);
int host_tear_down(void **state);

#define HOST_TEST(name) cmocka_unit_test_setup_teardown(name, host_set_up, host_tear_down)

void host_start(lua_host *host);

/// Runs frames of 1/30 s.
void host_run(lua_host *host, int frames);

/// Runs until start-up has finished, closes the script, and returns its exit status.
int host_finish(lua_host *host);

/// Runs `source` as game/main.lua. It must end with `status`, and with `text` in the log.
#define assert_script(host, status, text, source) check_script(host, status, text, source, __FILE__, __LINE__)

void check_script(lua_host *host, int status, const char *text, const char *source, const char *file,
                  int line);

#endif
