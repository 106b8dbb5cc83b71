#include "app/sandbox/builder.h"

static const int widths[] = {1, 3, 5, 9, 13, 17, 25, 33, 49, 65, 97, 129};

enum {
    USUAL_SIZE = 5,
    LARGEST_SIZE = LENGTH(widths) - 1,
    REACH_METRES = 64,
    /// More than the default character's box can touch.
    BODY_CELLS = 12 * 32 * 12,
};

static const double FIRST_REPEAT_SECONDS = 0.3, REPEAT_SECONDS = 0.1, HEAD_ROOM = 0.4;

builder builder_start(void) {
    return (builder){.slots = {KILN_STONE, KILN_PLANKS, KILN_BRICK, KILN_GLASS, KILN_SAND, KILN_GRASS,
                               KILN_METAL, KILN_LAMP, KILN_WATER},
                     .size = USUAL_SIZE};
}

int builder_width(const builder *tools) {
    return widths[tools->size];
}

key_label builder_slot_action(int slot) {
    key_label action;
    snprintf(action.text, sizeof action.text, "material_%d", slot + 1);
    return action;
}

static void choose_tools(const kiln_input *input, builder *tools, const kiln_hit *target) {
    for (int slot = 0; slot < HOTBAR_SLOTS; slot++)
        if (kiln_input_action(input, builder_slot_action(slot).text).pressed)
            tools->slot = slot;
    int steps = control_steps(input, "previous_material", "next_material") % HOTBAR_SLOTS;
    tools->slot = (tools->slot + steps + HOTBAR_SLOTS) % HOTBAR_SLOTS;
    tools->size =
        (int)clamp(tools->size + control_steps(input, "brush_smaller", "brush_larger"), 0, LARGEST_SIZE);
    tools->cube ^= control_flipped(input, "brush_shape");
    if (target->found && kiln_input_action(input, "pick").pressed)
        tools->slots[tools->slot] = target->value;
}

static kiln_brush_preview brush_at(const builder *tools, kiln_ivec3 cell) {
    const double metres = 1.0 / KILN_CELLS_PER_METRE;
    return (kiln_brush_preview){
        .shape = tools->cube ? KILN_BRUSH_CUBE : KILN_BRUSH_SPHERE,
        .centre = {(cell.x + 0.5) * metres, (cell.y + 0.5) * metres, (cell.z + 0.5) * metres},
        .radius = builder_width(tools) * metres / 2,
        .color = {1, 0.75F, 0.4F}};
}

static kiln_status paint(kiln_world *world, const builder *tools, kiln_ivec3 at, kiln_cell cell) {
    kiln_brush_preview brush = brush_at(tools, at);
    if (!tools->cube)
        return kiln_world_fill_sphere(world, brush.centre, brush.radius, cell);
    int half = builder_width(tools) / 2;
    kiln_box box = {{at.x - half, at.y - half, at.z - half},
                    {at.x + half + 1, at.y + half + 1, at.z + half + 1}};
    return kiln_world_fill(world, box, cell);
}

static bool comes_near(kiln_brush_preview brush, kiln_vec3 point, double margin) {
    kiln_vec3 offset = along(point, brush.centre, -1);
    double distance = brush.shape == KILN_BRUSH_CUBE
                          ? fmax(fmax(fabs(offset.x), fabs(offset.y)), fabs(offset.z))
                          : sqrt(dot(offset, offset));
    return distance < brush.radius + margin;
}

static kiln_ivec3 cell_at(kiln_vec3 metres, double (*round_to_whole)(double)) {
    return (kiln_ivec3){(int32_t)round_to_whole(metres.x * KILN_CELLS_PER_METRE),
                        (int32_t)round_to_whole(metres.y * KILN_CELLS_PER_METRE),
                        (int32_t)round_to_whole(metres.z * KILN_CELLS_PER_METRE)};
}

/// Builds around the player's legs but never in them, and not at all where it would close over their head.
static kiln_status place(client *host, kiln_world *world, const player *person, const builder *tools,
                         const kiln_hit *target) {
    kiln_ivec3 at = {target->cell.x + target->normal.x, target->cell.y + target->normal.y,
                     target->cell.z + target->normal.z};
    kiln_brush_preview brush = brush_at(tools, at);
    if (comes_near(brush, person->camera.position, HEAD_ROOM)) {
        client_notify(host, "Too close: step back, or use a smaller brush");
        return KILN_OK;
    }
    if (!comes_near(brush, person->body.feet, person->body.height + person->body.width))
        return paint(world, tools, at, tools->slots[tools->slot]);

    kiln_aabb body = kiln_character_box(&person->body);
    kiln_box room = {cell_at(body.min, floor), cell_at(body.max, ceil)};
    size_t count = (size_t)(room.max.x - room.min.x) * (size_t)(room.max.y - room.min.y) *
                   (size_t)(room.max.z - room.min.z);
    kiln_cell kept[BODY_CELLS];
    kiln_status status = kiln_world_read(world, room, kept, BODY_CELLS);
    if (status == KILN_OK)
        status = paint(world, tools, at, tools->slots[tools->slot]);
    return status == KILN_OK ? kiln_world_write(world, room, kept, count) : status;
}

static void end_stroke(kiln_world *world, builder *tools) {
    if (tools->in_stroke)
        kiln_world_end_undo(world);
    tools->in_stroke = false;
}

/// Whether the brush strikes in this frame: at a press, then after a pause at a steady rate.
static bool keep_stroke(const client *host, kiln_world *world, builder *tools, double seconds) {
    kiln_action digging = kiln_input_action(host->input, "dig"),
                placing = kiln_input_action(host->input, "place");
    bool pressed = (digging.pressed || placing.pressed) && !host->click_spent;
    if (pressed || !(digging.down || placing.down))
        end_stroke(world, tools);
    if (pressed) {
        kiln_world_begin_undo(world);
        tools->in_stroke = true;
    }
    tools->until_repeat -= seconds;
    if (!tools->in_stroke || (!pressed && tools->until_repeat > 0))
        return false;
    tools->until_repeat = pressed ? FIRST_REPEAT_SECONDS : REPEAT_SECONDS;
    return true;
}

static kiln_status travel_history(client *host, kiln_world *world, builder *tools) {
    int steps = control_steps(host->input, "undo", "redo");
    bool back = steps < 0;
    for (; steps != 0; steps += back ? 1 : -1) {
        end_stroke(world, tools);
        kiln_world_stats history = kiln_world_get_stats(world);
        if ((back ? history.undo_steps : history.redo_steps) == 0) {
            client_notify(host, "Nothing to %s", back ? "undo" : "redo");
            break;
        }
        kiln_status status = back ? kiln_world_undo(world) : kiln_world_redo(world);
        if (status != KILN_OK)
            return status;
    }
    return KILN_OK;
}

static kiln_status edit(client *host, kiln_world *world, const player *person, builder *tools,
                        const kiln_hit *target, double seconds) {
    kiln_status status = KILN_OK;
    if (keep_stroke(host, world, tools, seconds) && target->found) {
        tools->has_edited = true;
        bool digging =
            kiln_input_action(host->input, "dig").down && !kiln_input_action(host->input, "place").pressed;
        status =
            digging ? paint(world, tools, target->cell, KILN_AIR) : place(host, world, person, tools, target);
    }
    return status == KILN_OK ? travel_history(host, world, tools) : status;
}

bool builder_update(client *host, kiln_world *world, const player *person, builder *tools, double seconds) {
    kiln_hit target = {0};
    if (host->interactive || host->show_hud)
        CHECK(kiln_world_raycast(world, person->camera.position, kiln_camera_forward(&person->camera),
                                 REACH_METRES, &target));
    tools->has_target = target.found;
    choose_tools(host->input, tools, &target);
    if (edit(host, world, person, tools, &target, seconds) != KILN_OK)
        client_notify(host, "The edit failed: %s", kiln_error());
    kiln_view view = kiln_view_get(host->engine);
    view.brush = target.found && host->show_hud ? brush_at(tools, target.cell) : (kiln_brush_preview){0};
    return succeeded(kiln_view_set(host->engine, &view));
}
