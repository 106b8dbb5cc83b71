#include "app/file_kinds.h"
#include "app/panels.h"
#include "app/steering.h"
#include "kiln/entity.h"
#include "kiln/world.h"

#include <inttypes.h>

/// From the front right and a little above, as the morning sun lights it.
static const double USUAL_YAW = 0.6, USUAL_PITCH = -0.42, USUAL_FOV = 0.6;
static const double FRAME_FILL = 0.88, ZOOM_A_NOTCH = 1.15, NEAREST = 0.05, FARTHEST = 20000,
                    ORBIT_GAIN = 2.5;

enum {
    ANIMATION_FPS = 10
};

typedef struct viewer {
    kiln_model_component shown;
    kiln_model_info info;
    kiln_entity entity;
    kiln_vec3 half_size, centre;
    kiln_camera camera;
    kiln_vec3 target;
    double distance;
    bool moved; ///< Until the user moves the camera, the framing follows the window's shape.
    bool paused;
    double animation_frame;
} viewer;

/// The least distance from the centre at which every corner of the model's box is in view.
static double fitting_distance(const viewer *view, double aspect) {
    const kiln_camera *camera = &view->camera;
    double slope = tan(camera->fov / 2) * FRAME_FILL, distance = NEAREST;
    for (int i = 0; i < 8; i++) {
        kiln_vec3 half = view->half_size;
        kiln_vec3 corner = {i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z};
        double spread =
            fmax(fabs(dot(corner, camera_right(camera))) / aspect, fabs(dot(corner, camera_up(camera))));
        distance = fmax(distance, spread / slope - dot(corner, kiln_camera_forward(camera)));
    }
    return distance;
}

static void frame_model(const client *host, viewer *view) {
    const settings *set = &host->settings;
    kiln_camera *camera = &view->camera;
    *camera =
        (kiln_camera){.yaw = USUAL_YAW, .pitch = USUAL_PITCH, .fov = set->fov > 0 ? set->fov : USUAL_FOV};
    if (!setting_given(set, &set->pos)) {
        camera_apply_angles(set, camera);
        view->target = view->centre;
        view->distance = fitting_distance(view, host->screen.width / fmax(host->screen.height, 1));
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

static bool open_viewer(client *host, void *state, const char *path) {
    viewer *view = state;
    CHECK(kiln_model_load(path, &view->shown.model));
    view->info = kiln_model_describe(view->shown.model);
    kiln_ivec3 size = view->info.size;
    view->shown.pivot = (kiln_vec3){size.x / 2.0, 0, size.z / 2.0};
    view->half_size = along((kiln_vec3){0}, (kiln_vec3){size.x, size.y, size.z}, 0.5 / KILN_CELLS_PER_METRE);
    kiln_transform stand = {.scale = {1, 1, 1}};
    if (!find_ground(host, &stand.position))
        return false;
    view->centre = along(stand.position, (kiln_vec3){0, 1, 0}, view->half_size.y);
    CHECK(kiln_entity_spawn(host->engine, "model", &view->entity));
    CHECK(kiln_entity_set_transform(host->engine, view->entity, &stand));
    return succeeded(kiln_entity_set_model(host->engine, view->entity, &view->shown));
}

/// The point at the target's depth stays under the pointer.
static void pan(const client *host, viewer *view) {
    kiln_pointer mouse = kiln_input_pointer(host->input);
    double metres = 2 * view->distance * tan(view->camera.fov / 2) / fmax(host->screen.height, 1);
    view->target = along(view->target, camera_right(&view->camera), -mouse.dx * metres);
    view->target = along(view->target, camera_up(&view->camera), mouse.dy * metres);
}

static void orbit(const client *host, viewer *view, double seconds) {
    if (!view->moved || kiln_input_action(host->input, "reframe").pressed) {
        frame_model(host, view);
        view->moved = false;
    }
    kiln_camera before = view->camera;
    bool dragging = kiln_input_action(host->input, "orbit").down;
    bool panning = kiln_input_action(host->input, "pan").down;
    int zoom = control_steps(host->input, "zoom_in", "zoom_out");
    camera_steer(host, &view->camera, dragging, dragging ? ORBIT_GAIN : 1, seconds);
    if (panning)
        pan(host, view);
    if (zoom != 0)
        view->distance = clamp(view->distance * pow(ZOOM_A_NOTCH, zoom), NEAREST, FARTHEST);
    view->moved |=
        panning || zoom != 0 || view->camera.yaw != before.yaw || view->camera.pitch != before.pitch;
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
