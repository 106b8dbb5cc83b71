#include "app/file_kinds.h"
#include "app/panels.h"
#include "app/steering.h"
#include "kiln/entity.h"
#include "kiln/video.h"
#include "kiln/world.h"

#include <inttypes.h>

/// From the front left and a little above: the morning sun lights the front, and leaves the side in shade.
static const double USUAL_YAW = -0.6, USUAL_PITCH = -0.42, USUAL_FOV = 0.6;
static const double FRAME_FILL = 0.9, ZOOM_A_NOTCH = 1.15, NEAREST = 0.05, FARTHEST = 20000, ORBIT_GAIN = 2.5;

enum {
    ANIMATION_FPS = 10,
    FRAMED_STEPS = 32 ///< A longer animation is framed from a sample of its frames.
};

typedef struct viewer {
    kiln_model_component shown;
    kiln_model_info info;
    kiln_entity entity;
    kiln_vec3 centre;
    kiln_camera camera;
    kiln_vec3 target;
    double distance;
    int last_framed;
    double aspect; ///< That the model was last framed for.
    bool moved;    ///< Until the user moves the camera, the framing follows the window's shape.
    bool paused;
    double animation_frame;
} viewer;

/// How far the model reaches from its centre along a direction, in metres, in any frame that is shown.
static double reach_along(const viewer *view, kiln_vec3 direction) {
    kiln_ivec3 size = view->info.size;
    int last = view->last_framed, samples = last < FRAMED_STEPS ? last : FRAMED_STEPS;
    double furthest = -INFINITY;
    for (int i = 0; i <= samples; i++) {
        // A frame that cannot be built is reported when its turn comes.
        double reach;
        if (kiln_model_reach(view->shown.model, i ? i * last / samples : 0, direction, &reach) == KILN_OK)
            furthest = fmax(furthest, reach);
    }
    double middle = dot(direction, (kiln_vec3){size.x, size.y, size.z}) / 2;
    return isfinite(furthest) ? (furthest - middle) / KILN_CELLS_PER_METRE : 0;
}

/// Brings two opposite sides of the view up against the model, which moves the target `across`. Returns the
/// distance at which they meet.
static double fit_sides(viewer *view, kiln_vec3 across, double slope) {
    kiln_vec3 back = along((kiln_vec3){0}, kiln_camera_forward(&view->camera), -slope);
    double one = reach_along(view, along(back, across, 1)),
           other = reach_along(view, along(back, across, -1));
    view->target = along(view->target, across, (one - other) / 2);
    return (one + other) / (2 * slope);
}

static void fit_view(viewer *view) {
    double slope = tan(view->camera.fov / 2) * FRAME_FILL;
    view->target = view->centre;
    double for_width = fit_sides(view, camera_right(&view->camera), slope * view->aspect);
    double for_height = fit_sides(view, camera_up(&view->camera), slope);
    view->distance = fmax(fmax(for_width, for_height), NEAREST);
}

static void frame_model(const client *host, viewer *view) {
    const settings *set = &host->settings;
    kiln_camera *camera = &view->camera;
    *camera =
        (kiln_camera){.yaw = USUAL_YAW, .pitch = USUAL_PITCH, .fov = set->fov > 0 ? set->fov : USUAL_FOV};
    if (!setting_given(set, &set->pos)) {
        camera_apply_angles(set, camera);
        fit_view(view);
        return;
    }
    kiln_vec3 to_model = along(view->centre, set->pos, -1);
    camera->yaw = atan2(-to_model.x, -to_model.z);
    camera->pitch = atan2(to_model.y, hypot(to_model.x, to_model.z));
    camera_apply_angles(set, camera);
    view->distance = fmax(sqrt(dot(to_model, to_model)), NEAREST);
    view->target = along(set->pos, kiln_camera_forward(camera), view->distance);
}

/// The model floats at the origin unless the user has asked for terrain to stand it on.
static bool find_ground(const client *host, kiln_vec3 *ground) {
    const settings *set = &host->settings;
    if (!setting_given(set, &set->terrain))
        return true;
    kiln_world_desc desc = {.terrain = {.kind = (kiln_terrain_kind)set->terrain, .seed = set->seed}};
    kiln_world *world;
    CHECK(kiln_world_open(host->engine, &desc, &world));
    if (desc.terrain.kind == KILN_TERRAIN_HILLS)
        kiln_world_spawn_point(world, ground, &(double){0});
    return true;
}

static bool draws_one_still(const client *host) {
    const options *given = host->given;
    const char *output = given->values[OPTION_OUTPUT];
    return !host->interactive && !given->given[OPTION_FRAMES] && !given->given[OPTION_SECONDS] &&
           !(output && kiln_video_path(output));
}

static bool open_viewer(client *host, void *state, const char *path) {
    viewer *view = state;
    CHECK(kiln_model_load(path, &view->shown.model));
    view->info = kiln_model_describe(view->shown.model);
    if (view->info.voxels == 0 && view->info.frames == 1)
        report(KILN_LOG_WARNING, "%s has no visible voxels; are its objects or layers hidden?", path);
    view->last_framed = draws_one_still(host) ? 0 : view->info.frames - 1;
    kiln_ivec3 size = view->info.size;
    view->shown.pivot = (kiln_vec3){size.x / 2.0, 0, size.z / 2.0};
    kiln_transform stand = {.scale = {1, 1, 1}};
    if (!find_ground(host, &stand.position))
        return false;
    view->centre = along(stand.position, (kiln_vec3){0, 1, 0}, size.y / 2.0 / KILN_CELLS_PER_METRE);
    CHECK(kiln_entity_spawn(host->engine, "model", &view->entity));
    CHECK(kiln_entity_set_transform(host->engine, view->entity, &stand));
    return succeeded(kiln_entity_set_model(host->engine, view->entity, &view->shown));
}

/// The point at the target's depth stays under the pointer.
static void pan(const client *host, viewer *view, kiln_action dragged) {
    double metres = 2 * view->distance * tan(view->camera.fov / 2) / fmax(host->screen.height, 1);
    view->target = along(view->target, camera_right(&view->camera), -dragged.drag_x * metres);
    view->target = along(view->target, camera_up(&view->camera), dragged.drag_y * metres);
}

static void orbit(const client *host, viewer *view, double seconds) {
    double aspect = fmax(host->screen.width, 1) / fmax(host->screen.height, 1);
    if ((!view->moved && aspect != view->aspect) || kiln_input_action(host->input, "reframe").pressed) {
        view->aspect = aspect;
        frame_model(host, view);
        view->moved = false;
    }
    kiln_camera before = view->camera;
    kiln_action turning = kiln_input_action(host->input, "orbit");
    kiln_action panning = kiln_input_action(host->input, "pan");
    kiln_pointer turn = {.dx = turning.drag_x * ORBIT_GAIN, .dy = turning.drag_y * ORBIT_GAIN};
    int zoom = control_steps(host->input, "zoom_in", "zoom_out");
    camera_steer(host, &view->camera, turn, seconds);
    pan(host, view, panning);
    if (zoom != 0)
        view->distance = clamp(view->distance * pow(ZOOM_A_NOTCH, zoom), NEAREST, FARTHEST);
    view->moved |=
        panning.down || zoom != 0 || view->camera.yaw != before.yaw || view->camera.pitch != before.pitch;
    view->camera.position = along(view->target, kiln_camera_forward(&view->camera), -view->distance);
}

static bool animate(const client *host, viewer *view, double seconds) {
    int steps = control_steps(host->input, "previous_frame", "next_frame"), frames = view->info.frames;
    view->paused = steps != 0 || view->paused != control_flipped(host->input, "pause");
    view->animation_frame += view->paused ? steps : seconds * ANIMATION_FPS;
    // Steps of 1/30 s add up to a hair less than a whole frame.
    double whole = floor(view->animation_frame + 1e-6);
    int frame = (int)(whole - floor(whole / frames) * frames);
    if (frame == view->shown.frame)
        return true;
    view->shown.frame = frame;
    return succeeded(kiln_entity_set_model(host->engine, view->entity, &view->shown));
}

static bool update_viewer(client *host, void *state, double seconds) {
    viewer *view = state;
    orbit(host, view, seconds);
    return animate(host, view, seconds) && succeeded(kiln_camera_set(host->engine, &view->camera));
}

static bool draw_caption(client *host, void *state) {
    const viewer *view = state;
    kiln_ivec3 size = view->info.size;
    message caption = {0};
    message_add(&caption, "%d×%d×%d  ·  %" PRIu64 " voxels", size.x, size.y, size.z, view->info.voxels);
    if (view->info.frames > 1)
        message_add(&caption, "  ·  frame %d of %d%s", view->shown.frame + 1, view->info.frames,
                    view->paused ? ", paused" : "");
    kiln_text_desc text = {.anchor = KILN_ANCHOR_BOTTOM_LEFT,
                           .x = HUD_MARGIN,
                           .y = -HUD_MARGIN,
                           .color = COLOR_TEXT,
                           .background = COLOR_PANEL};
    return succeeded(kiln_hud_text(host->hud, &text, caption.text));
}

static bool close_viewer(client *host, void *state) {
    (void)host;
    kiln_model_release(((viewer *)state)->shown.model);
    return true;
}

const mode viewer_mode = {.state_size = sizeof(viewer),
                          .controls = CONTROLS_ORBIT | CONTROLS_VIEW,
                          .open = open_viewer,
                          .update = update_viewer,
                          .hud = draw_caption,
                          .close = close_viewer};
