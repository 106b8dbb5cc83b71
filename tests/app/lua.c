#include "support/program.h"

#include "kiln/save.h"

#include <signal.h>
#include <unistd.h>

#define SCRIPTS "'" KILN_SOURCE "/tests/lua'/"

TEST(the_scripts_pass_through_kiln_run) {
    static const char *const names[] = {"world", "saves",   "models",  "terrain", "entities",     "tasks",
                                        "scene", "picture", "music",   "presets", "automaton",    "matter",
                                        "video", "compute", "volumes", "paging",  "volume_render"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        assert_runs("mkdir %s && cd %s && kiln run --set level_size=256 " SCRIPTS "%s.lua", names[i],
                    names[i], names[i]);
}

TEST(the_definitions_match_the_bindings) {
    assert_runs("kiln run --trust --set level_size=256 --set levels=1 " SCRIPTS "definitions.lua");
}

TEST(a_scripts_video_does_not_follow_links_out) {
    write_text("film.lua", "assert(not pcall(kiln.video, 'link.mp4'))\n"
                           "for _, path in ipairs{ 'a.#.png', 'b.mp4' } do\n"
                           "    local video = kiln.video{ path = path, width = 16, height = 16 }\n"
                           "    video:add() video:add() video:finish()\n"
                           "end");
    assert_runs("mkdir studio && mv film.lua studio && echo precious > kept && cd studio && "
                "ln -s ../kept link.mp4 && ln -s ../kept a.0.png && ln -s ../loose a.1.png && "
                "kiln run --set level_size=256 film.lua && test -s b.mp4 && test -s a.1.png && "
                "test ! -e ../loose && grep -qx precious ../kept");
}

TEST(run_passes_arguments_and_needs_no_gpu) {
    write_text("echo", "print(arg[0], ...) io.stderr:write(kiln.world{ terrain = 'flat' }:get(0, -1, 0))");
    assert_string_equal(
        assert_exits(0, "stone", "VK_ICD_FILENAMES=none kiln run --threads 1 echo --seed 'a b' -x")->out,
        "echo\t--seed\ta b\t-x\n");
    assert_string_equal(assert_runs("echo 'print(1)' | kiln run /dev/stdin")->out, "1\n");
    assert_exits(7, "", "echo 'os.exit(7)' >seven.lua && kiln run seven.lua");
    assert_exits(1, "bad.lua:2: boom", "printf '\\nerror(\"boom\")' >bad.lua && kiln run bad.lua");
    assert_exits(1, "bad.lua:2: boom", "kiln render bad.lua -o bad.png");
    assert_int_not_equal(access("bad.png", F_OK), 0);
    assert_exits(1, "none.lua: there is no such file", "kiln run none.lua");
    assert_exits(1, "needs a main.lua", "mkdir bare && kiln run bare");
    assert_exits(2, "too few", "kiln run");
    assert_exits(2, "--script-memory", "kiln run --script-memory lots echo");
    assert_exits(1, "the limit is 2 MiB",
                 "echo 'x = (\"x\"):rep(3e6)' >big.lua && kiln run --script-memory 2 big.lua");
    assert_exits(1, "may write only",
                 "cd bare && echo 'io.open(\"../out\", \"w\")' >out.lua && kiln run out.lua");
    assert_runs("cd bare && kiln run --allow-write .. out.lua && test -e ../out");
    write_text("put.lua", "assert(io.open(..., 'w'))");
    assert_exits(1, "hidden files and subfolders", "kiln run put.lua .profile");
    assert_exits(1, "hidden files and subfolders", "kiln run put.lua bare/letter");
    assert_exits(1, "hidden files and subfolders", "cd .. && kiln run ~/put.lua ~/bare/letter");
    assert_runs("kiln run put.lua plain && cd bare && mkdir deep && kiln run ../put.lua deep/.hidden");
}

TEST(updates_run_only_when_asked_for) {
    write_text("count.lua", "local n, t = 0, 0\n"
                            "function kiln.update(dt) n, t = n + 1, t + dt end\n"
                            "function kiln.quit() io.write(('%d %.3f'):format(n, t)) end");
    assert_string_equal(assert_runs("kiln run count.lua")->out, "0 0.000");
    assert_string_equal(assert_runs("kiln run --seconds 2 --fps 60 count.lua")->out, "120 2.000");
    assert_string_equal(assert_runs("kiln run --frames 0-9 --fps 10 count.lua")->out, "10 1.000");
}

TEST(ctrl_c_ends_any_loop_and_saves) {
    static const char *const loops[] = {
        "while true do pcall(spin) end",
        "while true do kiln.wait() end",
        "xpcall(spin, spin)",
        "setmetatable({}, { __gc = spin }) collectgarbage()",
        "keep = setmetatable({}, { __gc = spin }) kiln.quit = spin spin()",
        "string.find(('a'):rep(99), ('a*'):rep(40) .. 'b')",
        "table.move({}, 1, math.maxinteger - 1, 1, {})",
        "io.open('pipe', 'r+'):read()",
    };
    enum {
        LOOPS = sizeof loops / sizeof *loops
    };
    pid_t runs[LOOPS];
    char path[32], text[512];
    assert_runs("mkfifo pipe");
    for (int i = 0; i < LOOPS; i++) {
        snprintf(path, sizeof path, "loop%d.lua", i);
        snprintf(text, sizeof text,
                 "kiln.world{ terrain = 'flat', save = arg[0] .. '.kiln' }:set(0, 0, 0, 'wood')\n"
                 "local function spin() while true do end end io.stderr:write('ready')\n%s",
                 loops[i]);
        write_text(path, text);
        snprintf(text, sizeof text, "exec kiln run --threads 1 %s 2>%s.log", path, path);
        runs[i] = start_process(text);
        snprintf(path, sizeof path, "loop%d.lua.log", i);
        WAIT_UNTIL(file_holds(path, "ready"));
        kill(runs[i], SIGINT);
    }
    for (int i = 0; i < LOOPS; i++) {
        assert_int_equal(finish_process(runs[i], 0), 1);
        snprintf(path, sizeof path, "loop%d.lua.kiln", i);
        kiln_save_info info;
        assert_ok(kiln_save_describe(path, &info));
        assert_int_equal(info.chunks, 1);
    }
    assert_true(file_holds("loop0.lua.log", "loop0.lua:3: the script was stopped"));
}

TEST(a_new_game_can_be_played_and_remembers_its_best_score) {
    assert_runs("kiln new 'my game'");
    assert_runs("diff -r -x .kiln '" KILN_SOURCE "/lua/template' 'my game'");
    assert_runs("diff -r '" KILN_SOURCE "/lua/definitions' 'my game/.kiln'");
    assert_non_null(strstr(assert_runs("kiln info 'my game' --json")->out, "\"kind\":\"game\""));
    assert_runs("kiln render 'my game' -o game.png --size 64x36 --set levels=1 --set level_size=256");
    assert_runs("test -z \"$(find .local -path '*my game*' -name '*.kiln')\"");
    assert_runs("cp " SCRIPTS
                "play_new_game.lua 'my game' && kiln run --fps 15 'my game/play_new_game.lua' play");
    assert_runs("kiln run 'my game/play_new_game.lua' remember");

    assert_runs("mkdir taken && echo mine >taken/main.lua");
    assert_exits(1, "taken/main.lua is there already", "kiln new taken");
    assert_string_equal(shell("ls -A taken && cat taken/main.lua")->out, "main.lua\nmine\n");
}

TEST(the_walk_through_works) {
    assert_runs("mkdir first && sed -n '/^```lua/,/^```$/{/^```/!p}' '" KILN_SOURCE
                "/docs/first-game.md' >first/main.lua");
    assert_runs("cat " SCRIPTS "play_first_game.lua >>first/main.lua && kiln run first");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scripts_pass_through_kiln_run),
        cmocka_unit_test(the_definitions_match_the_bindings),
        cmocka_unit_test(a_scripts_video_does_not_follow_links_out),
        cmocka_unit_test(run_passes_arguments_and_needs_no_gpu),
        cmocka_unit_test(updates_run_only_when_asked_for),
        cmocka_unit_test(ctrl_c_ends_any_loop_and_saves),
        cmocka_unit_test(a_new_game_can_be_played_and_remembers_its_best_score),
        cmocka_unit_test(the_walk_through_works),
    };
    return cmocka_run_group_tests(tests, enter_home, NULL);
}
