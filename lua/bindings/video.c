#include "kiln/video.h"

#include "lua/bindings.h"

#include <stdlib.h>

enum {
    /// Roughly what the frames in flight take.
    BYTES_A_PIXEL = 16,
    /// Also keeps a script from starting encoders by the hundred.
    ENCODER_BYTES = 32 << 20
};

typedef struct recording {
    kiln_video *video;
    kiln_hud *hud; ///< NULL if the HUD is left out.
    int width, height;
} recording;

static void release_recording(void *handle) {
    recording *self = handle;
    kiln_video_close(self->video);
    kiln_hud_destroy(self->hud);
    free(self);
}

static const object_type video_type = {"video", release_recording};

typedef struct video_options {
    kiln_video_desc desc;
    bool hud;
} video_options;

static video_options check_options(lua_State *lua) {
    static const field fields[] = {FIELD("path", STRING, video_options, desc.path),
                                   FIELD("width", INT, video_options, desc.picture.width),
                                   FIELD("height", INT, video_options, desc.picture.height),
                                   FIELD("samples", INT, video_options, desc.picture.frames),
                                   FIELD("hud", BOOL, video_options, hud),
                                   FIELD("fps", NUMBER, video_options, desc.fps),
                                   FIELD("firstFrame", INT, video_options, desc.first_frame),
                                   FIELD("frames", INT, video_options, desc.frames),
                                   FIELD("sound", STRING, video_options, desc.sound),
                                   FIELD("crf", INT, video_options, desc.crf),
                                   {0}};
    kiln_window_state screen = script_of(lua)->frame.screen;
    video_options options = {.desc.picture = {.width = screen.width, .height = screen.height}};
    if (lua_type(lua, 1) == LUA_TSTRING)
        options.desc.path = check_string(lua, 1, "path");
    else
        read_fields(lua, 1, "the video", fields, &options);
    if (!options.desc.path)
        fail(lua, "a video needs a path, such as \"clip.mp4\"");
    // Numbered pictures land in the same folder, and replace a link where a write would follow it.
    options.desc.path = push_writable(lua, options.desc.path, WRITE_CONTENTS);
    options.desc.sound = options.desc.sound ? push_readable(lua, options.desc.sound) : NULL;
    return options;
}

static kiln_status open_recording(kiln_engine *engine, const video_options *options, recording *made) {
    made->width = options->desc.picture.width;
    made->height = options->desc.picture.height;
    kiln_status status = options->hud ? kiln_hud_create(&made->hud) : KILN_OK;
    return status == KILN_OK ? kiln_video_open(engine, &options->desc, &made->video) : status;
}

static int new_video(lua_State *lua) {
    lua_settop(lua, 1);
    video_options options = check_options(lua);
    object *self = push_object(lua, &video_type, sizeof *self);
    object_charge(lua, self, ENCODER_BYTES);
    recording *made = self->handle = calloc(1, sizeof *made);
    if (!made)
        fail(lua, "not enough memory");
    check_status(lua, open_recording(engine_of(lua), &options, made));
    object_charge(lua, self, (size_t)made->width * (size_t)made->height * BYTES_A_PIXEL);
    return 1;
}

static int add_frame(lua_State *lua) {
    const recording *self = check_handle(lua, 1, &video_type);
    if (self->hud) {
        kiln_hud_begin(self->hud, self->width, self->height);
        check_status(lua, script_draw_hud(script_of(lua), self->hud));
    }
    check_status(lua, kiln_video_add(self->video, self->hud));
    return 0;
}

static int finish(lua_State *lua) {
    object *self = check_object(lua, 1, &video_type);
    check_status(lua, kiln_video_finish(((recording *)self->handle)->video));
    object_release(lua, self);
    return 0;
}

void bind_video(lua_State *lua) {
    add_methods(lua, &video_type, (const luaL_Reg[]){{"add", add_frame}, {"finish", finish}, {0}});
    lua_pushcfunction(lua, new_video);
    lua_setfield(lua, -2, "video");
}
