/// What one frame is to show.
#ifndef KILN_RENDER_SHOT_H
#define KILN_RENDER_SHOT_H

#include "base/jobs.h"
#include "clipmap/upsets.h"
#include "kiln/post.h"
#include "kiln/render.h"
#include "shared/post.h"
#include "shared/voxels.h"

typedef struct shot {
    const gpu_scene *scene;
    upsets *changes;
    jobs *workers;
    const kiln_camera *camera;
    const kiln_sky *sky;
    const kiln_view *view;
    const kiln_post *post;
    const post_palette *palette;
    double view_distance; ///< In cells.
    int width, height;
    int sample; ///< See camera_rays().
    kiln_quality quality;
    int settling; ///< Extra rounds of the light cache, before the frame is shaded.
    /// The latest commands make shadows, and have opened a pass for the primary rays to share with them.
    bool follows_surveys;
} shot;

#endif
