#include "support/desktop.h"
#include "support/drums.h"
#include "support/recorded_game.h"

#include <signal.h>

#define RENDER "KILN_VALIDATE=0 kiln render --set samples=1 --set mode=normals --set levels=1 "
#define SUM_OF_DATA "find .local game -type f | sort | xargs cat | cksum"

TEST(a_game_replays_from_its_old_save_and_data_and_writes_neither) {
    write_recorded_game();
    assert_runs("kiln run --seconds 0.5 game");
    outcome played = *assert_exits(0, "180 ticks", "kiln run --threads 1 --seconds 3 --record a.krec game");
    outcome before = *assert_runs(SUM_OF_DATA);
    assert_string_equal(
        assert_exits(0, "a.krec matches: 91 frames", "kiln run --threads 3 --replay a.krec")->out,
        played.out);
    assert_string_equal(assert_runs(SUM_OF_DATA)->out, before.out);
    assert_runs("mv game moved && rm -r .local && kiln run --replay a.krec moved && test ! -e .local && mv "
                "moved game");
    assert_exits(0, "cut short; it matches as far", "head -c -9 a.krec >cut.krec; kiln run cut.krec");
    assert_exits(1, "takes 'seed' from its recording", "kiln run --seed 2 a.krec");
    assert_exits(1, "game/deeds.lua is not the file", "echo >>game/deeds.lua; kiln run a.krec");
    assert_exits(1, "is not replaced", "kiln run --record game/main.lua game");
}

TEST(a_recording_with_another_ending_says_how_it_opens) {
    write_text("idle.lua", "kiln.wait(0.1)\n");
    assert_exits(0, "take1: only --replay will open it", "kiln run --record take1 idle.lua");
    assert_exits(0, "take1 matches", "kiln run --replay take1");
    assert_null(strstr(assert_runs("kiln run --record take2.krec idle.lua")->err, "--replay"));
}

TEST(a_recording_of_version_1_replays) {
    assert_exits(0, "matches: 61 frames, 3 ticks", "kiln run " KILN_SOURCE "/tests/fixtures/version1.krec");
    assert_exits(0, "matches: 1 frames, 240 ticks", "kiln run " KILN_SOURCE "/tests/fixtures/yard.krec");
}

TEST(a_killed_game_replays_as_far_as_it_was_written) {
    write_text("dies.lua", "kiln.world{ terrain = 'flat', simulate = true }\nkiln.wait(2.2)\n"
                           "os.execute('kill -KILL $PPID')\n");
    assert_int_not_equal(shell("kiln run --trust --record dies.krec dies.lua")->status, 0);
    assert_exits(0, "dies.krec was cut short", "kiln run dies.krec");
}

TEST(a_replay_is_drawn_as_the_game_was_or_from_a_path) {
    write_text("tower.lua", "local world = kiln.world{ terrain = 'flat' }\n"
                            "kiln.camera:set{ position = { 0, 2, 4 }, lookAt = { 0, 0, 0 } }\n"
                            "function kiln.beat(now)\n"
                            "    assert(kiln.camera:get().position[3] == 4)\n"
                            "    world:sphere({ 0, now.beat_index / 2, 0 }, 0.5, 'stone')\n"
                            "end\n");
    write_text("path.toml", "[[key]]\ntime = 0\nposition = [0, 2, 4]\nlook_at = [0, 0, 0]\n"
                            "[[key]]\ntime = 1\nposition = [3, 1, 1]\n");
    assert_runs("kiln run --seconds 1 --record t.krec tower.lua");
    assert_exits(0, "t.krec matches: 31", RENDER "t.krec --size 48x32 --fps 2 -o replay.#.png");
    assert_runs(RENDER "t.krec --size 48x32 --fps 2 --camera path.toml -o flown.#.png");
    assert_runs(RENDER "tower.lua --size 48x32 --fps 2 --camera path.toml -o direct.#.png");
    assert_runs(
        "cmp flown.2.png direct.2.png && ! cmp -s flown.2.png replay.2.png && test ! -e direct.3.png");
}

TEST(the_sandbox_replays_from_keys_and_the_mouse) {
    assert_runs("xdotool mousemove %d %d", DESKTOP_WIDTH / 2, DESKTOP_HEIGHT / 2);
    pid_t player =
        start_process("KILN_VALIDATE=0 exec kiln s.kiln --record s.krec --size 160x90 --set terrain=flat "
                      "--set pitch=-0.9 --set mode=normals --set levels=1 --set autosave=0.1");
    WAIT_UNTIL(desktop_lit(DESKTOP_WIDTH / 2 - 8, DESKTOP_HEIGHT / 2 - 8, 16, 16) > 0.5);
    WAIT_UNTIL(shell("xdotool mousemove_relative 9 2 key w click 1; kiln info s.kiln --json | grep -q min")
                   ->status == 0);
    assert_int_equal(finish_process(player, SIGTERM), 0);
    outcome saved =
        *assert_runs("echo 'io.write(kiln.world{ save = \"s.kiln\" }:hash())' >hash.lua; kiln run hash.lua");
    assert_exits(0, saved.out, "kiln run --threads 3 s.krec");
}

/// The preset's picture can be the same only if each of its signals was.
TEST(a_script_hears_what_a_preset_does) {
    drum_track track = drums_play(&(drum_desc){&drum_patterns[0], .rate = 22050, .seconds = 6, .tempo = 132});
    const char *song = write_wav("drums.wav", track.samples, track.frames, 22050, 1);
    free(track.samples);
    write_text("p.toml",
               "[voxel]\ngrid = 16\nrules = ['coral']\n[params]\nhue = 'bass + bar_phase'\n"
               "yaw = { rate = 'mid + treb + onset + 3 * beat' }\npitch = 'beat_index / 9 + bar'\n");
    write_text("p.lua", "local show, beats, heard = kiln.show{ path = 'p.toml' }, 0, 0\n"
                        "function kiln.beat() beats = beats + 1 end\n"
                        "function kiln.update(dt)\n"
                        "    show:update(kiln.signals(), dt)\n"
                        "    heard = heard + (kiln.signals().beat and 1 or 0)\n"
                        "end\n"
                        "function kiln.quit() assert(beats == heard and beats >= 4) end\n");
    const char *render = "KILN_VALIDATE=0 kiln render --size 48x32 --set samples=1 --fps 10 --frames 21";
    assert_runs("%s p.toml --audio %s -o preset.png && %s p.toml -o silent.png", render, song, render);
    assert_runs("%s p.lua --audio %s -o script.png", render, song);
    assert_runs("cmp preset.png script.png && ! cmp -s preset.png silent.png");
    write_text("b.lua", "local beats, heard = kiln.soundtrack():info().beats, 0\n"
                        "function kiln.beat(now)\n"
                        "    heard = heard + 1\n"
                        "    assert(now.time >= beats[heard] and now.time < beats[heard] + 0.034)\n"
                        "end\n"
                        "function kiln.quit() assert(heard >= 10) end\n");
    assert_runs("kiln run --seconds 5 --audio %s b.lua", song);
    write_text("own.lua", "kiln.sky:set{ hidden = true } kiln.soundtrack(kiln.music('drums.wav')):play()");
    assert_runs("kiln run --seconds 5 --record own.krec own.lua && " RENDER
                "own.krec --size 16x16 --fps 1 -o own.mov");
    assert_string_equal(
        assert_runs("ffprobe -v error -show_entries stream=codec_type,duration -of csv=p=0 own.mov")->out,
        "video,6.000000\naudio,6.000000\n");
}

TEST(a_recorded_script_goes_through_tables_in_one_order) {
    write_text("order.lua",
               "local t = { 1, 2, [0] = 0, b = 0, a = 0, c = 0, [true] = 0, [false] = 0, [io] = 0 }\n"
               "local function show(key) io.write(key == io and 'io' or tostring(key), ' ') end\n"
               "for key in pairs(t) do show(key) end\n"
               "for key in next, t do show(key) end\n"
               "for key in next, t do t[key], t.b = nil, nil; next(t); show(key) end\n"
               "assert(next(t) == nil and not pcall(next, 1))\n");
    assert_string_equal(assert_runs("kiln run --record order.krec order.lua")->out,
                        "0 1 2 a b c false true io 0 1 2 a b c false true io 0 1 2 a c false true io ");
}

TEST(an_older_recording_is_never_lost) {
    write_text("count.lua", "print(...)");
    assert_runs("kiln run --record take.krec count.lua one && kiln run --record take.krec count.lua two");
    assert_exits(0, "is now take.2.krec", "kiln run --record take.krec count.lua three");
    assert_exits(1, "typo.lua", "kiln run --record take.krec typo.lua");
    assert_exits(1, "typo.lua", "kiln run --record take.9.krec typo.lua");
    assert_string_equal(assert_runs("for take in take.*; do kiln run $take; done")->out, "one\ntwo\nthree\n");
}

TEST(a_replay_has_the_caps_of_its_window_and_waits_as_long_for_the_gpu) {
    write_text("waits.lua", "local life = kiln.automaton{ grid = 80, tier = 'floor' }\n"
                            "life:set{ step_rate = 100 }:advance(1)\n"
                            "for _ = 1, 3 do\n"
                            "    life:step(50)\n"
                            "    compute.wait()\n"
                            "    print(kiln.time(), life:info().grid, life:info().generation)\n"
                            "end\n"
                            "kiln.exit()\n");
    outcome played = *assert_runs("KILN_VALIDATE=0 kiln waits.lua --size 64x36 --record w.krec");
    assert_non_null(strstr(played.out, "\t64\t158\n"));
    assert_string_equal(assert_exits(0, "matches", "kiln run w.krec")->out, played.out);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_game_replays_from_its_old_save_and_data_and_writes_neither),
        cmocka_unit_test(a_recording_with_another_ending_says_how_it_opens),
        cmocka_unit_test(a_recording_of_version_1_replays),
        cmocka_unit_test(a_killed_game_replays_as_far_as_it_was_written),
        cmocka_unit_test(a_replay_is_drawn_as_the_game_was_or_from_a_path),
        cmocka_unit_test(the_sandbox_replays_from_keys_and_the_mouse),
        cmocka_unit_test(a_script_hears_what_a_preset_does),
        cmocka_unit_test(a_recorded_script_goes_through_tables_in_one_order),
        cmocka_unit_test(an_older_recording_is_never_lost),
        cmocka_unit_test(a_replay_has_the_caps_of_its_window_and_waits_as_long_for_the_gpu),
    };
    return cmocka_run_group_tests(tests, start_desktop, stop_desktop);
}
