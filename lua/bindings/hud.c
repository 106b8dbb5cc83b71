#include "lua/bindings.h"

#include <string.h>

enum {
    /// The rest are for the program's own panels.
    MAX_ITEMS = KILN_MAX_HUD_ITEMS - 64
};

/// Items wait in a list, so that a script may draw from anywhere in its frame.
typedef struct hud_item {
    struct hud_item *next;
    size_t bytes;
    bool is_text;
    kiln_rect_desc rect;
    kiln_text_desc style;
    char text[];
} hud_item;

static const char *const anchors[] = {"topLeft", "top",        "topRight", "left",        "centre",
                                      "right",   "bottomLeft", "bottom",   "bottomRight", NULL};
static const char *const alignments[] = {"left", "centre", "right", NULL};

static const field rect_fields[] = {
    CHOICE("anchor", anchors, kiln_rect_desc, anchor),
    FIELD("x", NUMBER, kiln_rect_desc, x),
    FIELD("y", NUMBER, kiln_rect_desc, y),
    FIELD("width", NUMBER, kiln_rect_desc, width),
    FIELD("height", NUMBER, kiln_rect_desc, height),
    FIELD("color", RGBA, kiln_rect_desc, color),
    {0},
};

static const field text_fields[] = {
    CHOICE("anchor", anchors, kiln_text_desc, anchor),
    FIELD("x", NUMBER, kiln_text_desc, x),
    FIELD("y", NUMBER, kiln_text_desc, y),
    FIELD("size", NUMBER, kiln_text_desc, size),
    FIELD("wrap", NUMBER, kiln_text_desc, wrap),
    CHOICE("align", alignments, kiln_text_desc, align),
    FIELD("color", RGBA, kiln_text_desc, color),
    FIELD("background", RGBA, kiln_text_desc, background),
    {0},
};

void hud_clear(script *self) {
    for (hud_item *item; (item = self->hud_items); memory_allocate(&self->memory, item, item->bytes, 0))
        self->hud_items = item->next;
    self->hud_end = &self->hud_items;
    self->hud_count = 0;
}

static kiln_status draw_item(kiln_hud *hud, const hud_item *item) {
    return item->is_text ? kiln_hud_text(hud, &item->style, item->text) : kiln_hud_rect(hud, &item->rect);
}

kiln_status script_draw_hud(const script *self, kiln_hud *hud) {
    kiln_status status = KILN_OK;
    for (const hud_item *item = self->hud_items; item && status == KILN_OK; item = item->next)
        status = draw_item(hud, item);
    return status;
}

static hud_item *add_item(lua_State *lua, const char *text) {
    script *self = script_of(lua);
    if (self->hud_count == MAX_ITEMS)
        fail(lua, "a frame holds at most %d HUD items", MAX_ITEMS);
    size_t length = strlen(text) + 1;
    hud_item *item = memory_allocate(&self->memory, NULL, 0, sizeof *item + length);
    if (!item)
        fail(lua, "not enough memory");
    *item = (hud_item){.bytes = sizeof *item + length};
    memcpy(item->text, text, length);
    *self->hud_end = item;
    self->hud_end = &item->next;
    self->hud_count++;
    return item;
}

static int add_rect(lua_State *lua) {
    kiln_rect_desc rect = {.color = UINT32_MAX};
    read_fields(lua, 1, "the rectangle", rect_fields, &rect);
    check_status(lua, kiln_hud_rect(script_of(lua)->ruler, &rect));
    add_item(lua, "")->rect = rect;
    return 0;
}

static const char *check_text(lua_State *lua, kiln_text_desc *style, kiln_extent *extent) {
    if (lua_type(lua, 1) == LUA_TNUMBER)
        lua_tostring(lua, 1);
    const char *text = check_string(lua, 1, "text");
    read_fields(lua, 2, "the text", text_fields, style);
    check_status(lua, kiln_hud_measure(script_of(lua)->ruler, style, text, extent));
    return text;
}

static int add_text(lua_State *lua) {
    kiln_text_desc style = {0};
    hud_item *item = add_item(lua, check_text(lua, &style, &(kiln_extent){0}));
    item->is_text = true;
    item->style = style;
    return 0;
}

static int push_extent(lua_State *lua, kiln_extent extent) {
    lua_pushnumber(lua, extent.width);
    lua_pushnumber(lua, extent.height);
    return 2;
}

static int measure(lua_State *lua) {
    kiln_extent extent;
    check_text(lua, &(kiln_text_desc){0}, &extent);
    return push_extent(lua, extent);
}

static int get_size(lua_State *lua) {
    return push_extent(lua, kiln_hud_extent(script_of(lua)->ruler));
}

void bind_hud(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"text", add_text}, {"rect", add_rect}, {"measure", measure}, {"size", get_size}, {0}};
    add_service(lua, "hud", functions);
}
