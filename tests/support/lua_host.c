#include "support/lua_host.h"

#include <sys/stat.h>
#include <unistd.h>

static const kiln_window_state SCREEN = {.width = 1280, .height = 720};

static void keep_message(void *user, kiln_log_level level, const char *message) {
    (void)level;
    lua_host *host = user;
    size_t used = strlen(host->log);
    snprintf(host->log + used, sizeof host->log - used, "%s\n", message);
}

int host_set_up(void **state) {
    static int count;
    char name[32];
    snprintf(name, sizeof name, "lua-%d", count++);
    const char *folder = scratch_path(name);
    assert_true(mkdir(folder, 0700) == 0 && chdir(folder) == 0 && mkdir("game", 0700) == 0 &&
                mkdir("outside", 0700) == 0 && mkdir("work", 0700) == 0 && chdir("work") == 0);
    snprintf(name + strlen(name), sizeof name - strlen(name), "/data");
    lua_host *host = *state = calloc(1, sizeof *host);
    host->desc =
        (script_desc){.path = "../game", .data_root = scratch_path(name), .log = keep_message, .user = host};
    assert_ok(kiln_engine_create(&(kiln_engine_desc){.threads = 2}, &host->desc.engine));
    assert_ok(kiln_input_create(&host->desc.input));
    return 0;
}

int host_tear_down(void **state) {
    lua_host *host = *state;
    if (host->running)
        script_close(host->running);
    kiln_engine_destroy(host->desc.engine);
    kiln_input_destroy(host->desc.input);
    free(host);
    return chdir("/");
}

void host_start(lua_host *host) {
    *host->log = '\0';
    host->running = script_open(&host->desc);
    if (!host->running)
        fail_msg("%s", host->log);
    script_start(host->running, SCREEN);
}

void host_run(lua_host *host, int frames) {
    for (int i = 0; i < frames; i++)
        script_update(host->running, &(script_frame){.seconds = 1.0 / 30, .screen = SCREEN});
}

int host_finish(lua_host *host) {
    for (script_status now;
         now = script_get_status(host->running), !now.loaded && !now.finished && !now.error;)
        host_run(host, 1);
    int status = script_close(host->running);
    host->running = NULL;
    return status;
}

void check_script(lua_host *host, int status, const char *text, const char *source, const char *file,
                  int line) {
    write_text("../game/main.lua", source);
    host_start(host);
    int ended = host_finish(host);
    if (ended == status && strstr(host->log, text))
        return;
    print_error("%s\nended with %d, not %d and \"%s\":\n%s", source, ended, status, text, host->log);
    _fail(file, line);
}
