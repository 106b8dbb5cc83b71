#include "lua/bindings.h"

#include <math.h>

typedef struct window_options {
    const char *title;
    int fullscreen;
    double render_scale;
    bool capture_mouse;
} window_options;

static int set(lua_State *lua) {
    static const field fields[] = {
        FIELD("title", STRING, window_options, title),
        FIELD("fullscreen", OTHER, window_options, fullscreen),
        FIELD("renderScale", NUMBER, window_options, render_scale),
        FIELD("captureMouse", BOOL, window_options, capture_mouse),
        {0},
    };
    script *self = script_of(lua);
    window_options options = {.render_scale = NAN, .capture_mouse = self->status.wants_mouse};
    read_fields(lua, 1, "the window", fields, &options);
    double scale = options.render_scale;
    if (scale != 0 && (scale < 0.1 || scale > 1))
        fail(lua, "bad argument: renderScale is %g; use 0.1 to 1, or 0 to adapt", scale);
    window_wishes *wishes = &self->wishes;
    if (options.fullscreen) {
        wishes->fullscreen = check_bool(lua, options.fullscreen, "fullscreen");
        wishes->new_fullscreen = true;
    }
    if (options.title) {
        snprintf(wishes->title, sizeof wishes->title, "%s", options.title);
        wishes->new_title = true;
    }
    if (!isnan(scale)) {
        wishes->render_scale = scale;
        wishes->new_render_scale = true;
    }
    self->status.wants_mouse = options.capture_mouse;
    return 0;
}

void window_update(script *self) {
    kiln_window *window = self->frame.window;
    window_wishes *wishes = &self->wishes;
    if (!window)
        return;
    if (wishes->new_title)
        kiln_window_set_title(window, wishes->title);
    if ((wishes->new_render_scale && kiln_window_set_render_scale(window, wishes->render_scale) != KILN_OK) ||
        (wishes->new_fullscreen && kiln_window_set_fullscreen(window, wishes->fullscreen) != KILN_OK))
        script_log(self, KILN_LOG_WARNING, kiln_error());
    *wishes = (window_wishes){0};
}

static int get(lua_State *lua) {
    static const field fields[] = {
        FIELD("width", INT, kiln_window_state, width),
        FIELD("height", INT, kiln_window_state, height),
        FIELD("renderWidth", INT, kiln_window_state, render_width),
        FIELD("renderHeight", INT, kiln_window_state, render_height),
        FIELD("renderScale", NUMBER, kiln_window_state, render_scale),
        FIELD("visible", BOOL, kiln_window_state, visible),
        FIELD("focused", BOOL, kiln_window_state, focused),
        FIELD("fullscreen", BOOL, kiln_window_state, fullscreen),
        FIELD("mouseCaptured", BOOL, kiln_window_state, mouse_captured),
        FIELD("gamepads", INT, kiln_window_state, gamepads),
        {0},
    };
    push_fields(lua, fields, &script_of(lua)->frame.screen);
    return 1;
}

static int get_size(lua_State *lua) {
    lua_pushinteger(lua, script_of(lua)->frame.screen.width);
    lua_pushinteger(lua, script_of(lua)->frame.screen.height);
    return 2;
}

static int list_displays(lua_State *lua) {
    static const field fields[] = {FIELD("width", INT, kiln_display_info, width),
                                   FIELD("height", INT, kiln_display_info, height),
                                   FIELD("refreshRate", INT, kiln_display_info, refresh_rate),
                                   {0}};
    kiln_display_info displays[16];
    size_t count = kiln_display_list(displays, LENGTH(displays));
    lua_newtable(lua);
    for (size_t i = 0; i < count; i++) {
        push_fields(lua, fields, &displays[i]);
        lua_pushstring(lua, displays[i].name);
        lua_setfield(lua, -2, "name");
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 1;
}

void bind_window(lua_State *lua) {
    add_service(
        lua, "window",
        (const luaL_Reg[]){{"set", set}, {"get", get}, {"size", get_size}, {"displays", list_displays}, {0}});
}
