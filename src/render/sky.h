#ifndef KILN_RENDER_SKY_H
#define KILN_RENDER_SKY_H

#include "kiln/render.h"
#include "shared/frame.h"

/// `view_distance` is in cells.
gpu_sky sky_light(const kiln_sky *sky, double view_distance);

/// What light is multiplied by for display: more at night, as an eye adapts.
float sky_exposure(const kiln_sky *sky);

#endif
