#include "render/camera.h"

#include "base/affine.h"
#include "base/status.h"
#include "gpu/floats.h"

static affine orientation(const kiln_camera *camera) {
    return affine_from_angles(camera->yaw, camera->pitch, 0, (kiln_vec3){1, 1, 1});
}

kiln_vec3 kiln_camera_forward(const kiln_camera *camera) {
    affine turned = orientation(camera);
    return affine_turn(&turned, (kiln_vec3){0, 0, -1});
}

kiln_status camera_check(const kiln_camera *camera) {
    if (!position_is_valid(camera->position))
        return FAIL(KILN_ERROR_ARGUMENT,
                    "the camera's position is %g, %g, %g; keep it within %d m of the origin",
                    camera->position.x, camera->position.y, camera->position.z,
                    KILN_CELL_LIMIT / KILN_CELLS_PER_METRE);
    if (!isfinite(camera->yaw) || !isfinite(camera->pitch))
        return FAIL(KILN_ERROR_ARGUMENT, "the camera's yaw and pitch must be finite");
    if (!(camera->fov > 0 && camera->fov < PI))
        return FAIL(KILN_ERROR_ARGUMENT, "fov is %g; give it in radians, above 0 and below pi", camera->fov);
    return KILN_OK;
}

gpu_camera camera_rays(const kiln_camera *camera, int width, int height, int sample) {
    // Multiples of the plastic number's powers cover a square evenly for any number of samples.
    double within_x = fmod(0.5 + sample * 0.7548776662466927, 1),
           within_y = fmod(0.5 + sample * 0.5698402909980532, 1);
    double pitch = 2 * tan(camera->fov / 2) / height;
    affine turned = orientation(camera);
    kiln_vec3 corner = {(within_x - width / 2.0) * pitch, (height / 2.0 - within_y) * pitch, -1};
    return (gpu_camera){.corner = to_float3(affine_turn(&turned, corner)),
                        .right = to_float3(affine_turn(&turned, (kiln_vec3){pitch, 0, 0})),
                        .down = to_float3(affine_turn(&turned, (kiln_vec3){0, -pitch, 0})),
                        .size = {width, height}};
}
