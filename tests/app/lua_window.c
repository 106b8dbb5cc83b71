#include "support/desktop.h"

#include "kiln/save.h"

enum {
    WIDTH = 320,
    HEIGHT = 180,
    LEFT = (DESKTOP_WIDTH - WIDTH) / 2,
    TOP = (DESKTOP_HEIGHT - HEIGHT) / 2,
    RED = 0,
    GREEN,
    BLUE
};

/// Fills the window with one colour, and digs when E is pressed.
#define GAME(color) \
    "local world = kiln.world{ terrain = 'flat', save = 'slot.kiln' } world:set(0, 0, 0, 'wood')\n" \
    "kiln.player() kiln.input.bind('use', 'E') assert(kiln.window:displays()[1].width == 480)\n" \
    "function kiln.pressed(a) if a == 'use' then world:set(0, 0, 0, 'air') io.stderr:write('dug') end end\n" \
    "function kiln.reloaded() io.stderr:write('cell:', world:get(0, 0, 0), ';') end\n" \
    "function kiln.draw() kiln.hud.rect{ width = 9999, height = 9999, color = " color " } end\n"

/// Whether one channel stands out in the pixel at that place in the window.
static bool shows(int channel, int x, int y) {
    bitmap spot = desktop_grab(LEFT + x, TOP + y, 1, 1);
    bool found = spot.pixels[channel] > 40 + spot.pixels[(channel + 1) % 3] &&
                 spot.pixels[channel] > 40 + spot.pixels[(channel + 2) % 3];
    free(spot.pixels);
    return found;
}

static bool shows_error_panel(void) {
    return shows(RED, WIDTH / 2, 12);
}

static bool is_filled(int channel) {
    return shows(channel, 2, HEIGHT - 2);
}

static pid_t start_game(void) {
    assert_runs("xdotool mousemove %d %d", DESKTOP_WIDTH / 2, DESKTOP_HEIGHT / 2);
    return start_process("exec kiln game.lua --size 320x180 --set level_size=256 --set levels=1 "
                         "--set mode=normals --set scale=0.25 2>game.log");
}

TEST(a_game_reloads_shows_errors_and_can_be_closed_in_a_loop) {
    write_text("game.lua", GAME("{ 0, 1, 0 }"));
    pid_t game = start_game();
    WAIT_UNTIL(is_filled(GREEN));
    assert_runs("xdotool search --name Kiln windowfocus --sync key e");
    WAIT_UNTIL(file_holds("game.log", "dug"));

    write_text("game.lua", GAME("{ 0, 0, 1 }"));
    WAIT_UNTIL(is_filled(BLUE));
    assert_true(file_holds("game.log", "cell:air;"));
    assert_false(shows_error_panel());

    write_text("game.lua", GAME("{ 0, 1, 0 }") "oops()");
    WAIT_UNTIL(shows_error_panel());
    assert_true(file_holds("game.log", "game.lua:6: attempt to call a nil value"));
    assert_true(is_filled(BLUE));

    write_text("game.lua", GAME("{ 0, 1, 0 }"));
    WAIT_UNTIL(is_filled(GREEN) && !shows_error_panel());

    write_text("game.lua",
               GAME("{ 0, 1, 0 }") "world:setData('last', 1) io.stderr:write('looping') while true do end");
    WAIT_UNTIL(file_holds("game.log", "looping"));
    assert_runs("xdotool key alt+q");
    assert_int_equal(finish_process(game, 0), 1);
    assert_true(file_holds("game.log", "game.lua:6: the script was stopped"));
    kiln_save_info info;
    assert_ok(kiln_save_describe("slot.kiln", &info));
    assert_true(info.data_keys == 1 && info.has_player);
}

TEST(a_game_that_cannot_save_stays_open_once) {
    write_text("game.lua", GAME("{ 0, 0, 1 }") "world:setData('kept', 1)");
    assert_runs("rm -f slot.kiln");
    pid_t game = start_game();
    WAIT_UNTIL(is_filled(BLUE));
    assert_runs("mv slot.kiln away.kiln && xdotool search --name Kiln windowfocus --sync key e");
    WAIT_UNTIL(file_holds("game.log", "dug"));
    assert_runs("xdotool key alt+q");
    WAIT_UNTIL(file_holds("game.log", "staying open"));
    assert_runs("mv away.kiln slot.kiln && xdotool key alt+q");
    finish_process(game, 0);
    write_text("check.lua", "local world = kiln.world{ save = 'slot.kiln' }\n"
                            "assert(world:get(0, 0, 0) == 'air' and world:getData('kept'))");
    assert_runs("kiln run check.lua");
}

TEST(a_game_opens_on_a_server_that_ends_with_its_last_client) {
    write_text("brief.lua", "io.write(#kiln.window:displays(), ' display') kiln.exit()");
    // The status of xvfb-run itself depends on whether the server has gone by the time it tidies up.
    shell("xvfb-run -a -s -terminate sh -c 'kiln brief.lua --size 64x64 && echo , well' >brief.log");
    assert_true(file_holds("brief.log", "1 display, well"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_game_reloads_shows_errors_and_can_be_closed_in_a_loop),
        cmocka_unit_test(a_game_that_cannot_save_stays_open_once),
        cmocka_unit_test(a_game_opens_on_a_server_that_ends_with_its_last_client),
    };
    return cmocka_run_group_tests(tests, start_desktop, stop_desktop);
}
