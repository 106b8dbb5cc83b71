#include "app/steering.h"

static const double RADIANS_A_COUNT = 0.0022, RADIANS_A_SECOND = 2.4;

kiln_vec3 camera_right(const kiln_camera *camera) {
    return (kiln_vec3){cos(camera->yaw), 0, -sin(camera->yaw)};
}

kiln_vec3 camera_up(const kiln_camera *camera) {
    double lean = sin(camera->pitch);
    return (kiln_vec3){sin(camera->yaw) * lean, cos(camera->pitch), cos(camera->yaw) * lean};
}

/// Squared, so that a stick is fine near its middle and quick at its edge.
static double stick_turn(const kiln_input *input, const char *less, const char *more, double seconds) {
    double amount = control_axis(input, less, more);
    return amount * fabs(amount) * RADIANS_A_SECOND * seconds;
}

kiln_pointer captured_mouse(const client *host) {
    return host->screen.mouse_captured ? kiln_input_pointer(host->input) : (kiln_pointer){0};
}

void camera_steer(const client *host, kiln_camera *camera, kiln_pointer mouse, double seconds) {
    double left = stick_turn(host->input, "look_right", "look_left", seconds) - mouse.dx * RADIANS_A_COUNT;
    double up = stick_turn(host->input, "look_down", "look_up", seconds) - mouse.dy * RADIANS_A_COUNT;
    double gain = host->settings.sensitivity;
    camera->yaw = remainder(camera->yaw + left * gain, 2 * M_PI);
    camera->pitch = clamp(camera->pitch + (host->settings.invert ? -up : up) * gain, -M_PI_2, M_PI_2);
}

void camera_apply_angles(const settings *set, kiln_camera *camera) {
    if (setting_given(set, &set->yaw))
        camera->yaw = set->yaw;
    if (setting_given(set, &set->pitch))
        camera->pitch = clamp(set->pitch, -M_PI_2, M_PI_2);
}
