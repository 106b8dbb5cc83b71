#ifndef KILN_RENDER_CAMERA_H
#define KILN_RENDER_CAMERA_H

#include "kiln/render.h"
#include "shared/frame.h"

kiln_status camera_check(const kiln_camera *camera);

/// The rays of a picture. Those of sample 0 pass through the centres of the pixels; later samples spread
/// evenly over them.
gpu_camera camera_rays(const kiln_camera *camera, int width, int height, int sample);

#endif
