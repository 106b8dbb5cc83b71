#ifndef KILN_GPU_FLOATS_H
#define KILN_GPU_FLOATS_H

#include "kiln/base.h"
#include "shared/types.h"

static inline float3 to_float3(kiln_vec3 v) {
    return (float3){(float)v.x, (float)v.y, (float)v.z};
}

#endif
