#include "lua/bindings.h"

const object_type buffer_type = {"buffer", NULL};

buffer_object *push_buffer(lua_State *lua, kiln_ivec3 size) {
    if (size.x < 0 || size.y < 0 || size.z < 0)
        fail(lua, "a buffer's size is %d by %d by %d; no side can be negative", size.x, size.y, size.z);
    if ((double)size.x * size.y * size.z * sizeof(kiln_cell) > (double)script_of(lua)->memory.limit)
        fail(lua, "a buffer of %d by %d by %d cells: not enough memory", size.x, size.y, size.z);
    size_t count = (size_t)size.x * (size_t)size.y * (size_t)size.z;
    buffer_object *self = push_object(lua, &buffer_type, sizeof *self + count * sizeof(kiln_cell));
    self->base.handle = self;
    self->size = size;
    self->count = count;
    return self;
}

uint64_t buffer_digest(const buffer_object *buffer) {
    return digest(digest(0, &buffer->size, sizeof buffer->size), buffer->cells,
                  buffer->count * sizeof(kiln_cell));
}

static kiln_cell *cell_at(buffer_object *self, int x, int y, int z) {
    return &self->cells[(size_t)x + (size_t)self->size.x * ((size_t)y + (size_t)self->size.y * (size_t)z)];
}

static kiln_cell *check_place(lua_State *lua) {
    buffer_object *self = check_object(lua, 1, &buffer_type);
    kiln_ivec3 at = check_xyz(lua, 2), size = self->size;
    if (at.x < 0 || at.y < 0 || at.z < 0 || at.x >= size.x || at.y >= size.y || at.z >= size.z)
        fail(lua, "cell (%d, %d, %d) is outside the buffer, whose %d by %d by %d cells count from 0", at.x,
             at.y, at.z, size.x, size.y, size.z);
    return cell_at(self, at.x, at.y, at.z);
}

static int new_buffer(lua_State *lua) {
    push_buffer(lua, check_ivec3(lua, 1, "size"));
    return 1;
}

static int get_size(lua_State *lua) {
    push_ivec3(lua, ((buffer_object *)check_object(lua, 1, &buffer_type))->size);
    return 1;
}

static int get_material(lua_State *lua) {
    push_material(lua, script_of(lua), kiln_cell_material(*check_place(lua)));
    return 1;
}

static int get_cell(lua_State *lua) {
    lua_pushinteger(lua, *check_place(lua));
    return 1;
}

static int set_cell(lua_State *lua) {
    kiln_cell *place = check_place(lua);
    *place = check_paint(lua, script_of(lua), 5);
    return 0;
}

static int clamp(int value, int high) {
    return value < 0 ? 0 : value > high ? high : value;
}

static int fill_box(lua_State *lua) {
    buffer_object *self = check_object(lua, 1, &buffer_type);
    kiln_box box = check_cell_box(lua, 2);
    kiln_cell cell = check_paint(lua, script_of(lua), 4);
    if (box.min.x > box.max.x || box.min.y > box.max.y || box.min.z > box.max.z)
        fail(lua, "bad argument: min must not be above max on any axis");
    kiln_ivec3 size = self->count > 0 ? self->size : (kiln_ivec3){0};
    for (int z = clamp(box.min.z, size.z); z < clamp(box.max.z, size.z); z++)
        for (int y = clamp(box.min.y, size.y); y < clamp(box.max.y, size.y); y++)
            for (int x = clamp(box.min.x, size.x); x < clamp(box.max.x, size.x); x++)
                *cell_at(self, x, y, z) = cell;
    return 0;
}

void bind_buffer(lua_State *lua) {
    static const luaL_Reg methods[] = {{"size", get_size}, {"get", get_material}, {"cell", get_cell},
                                       {"set", set_cell},  {"fill", fill_box},    {0}};
    add_methods(lua, &buffer_type, methods);
    lua_pushcfunction(lua, new_buffer);
    lua_setfield(lua, -2, "buffer");
}
