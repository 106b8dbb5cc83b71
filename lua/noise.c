#include "lua/arguments.h"

#include <math.h>

/// The slope at a lattice point is a hash of the point; this is its height at `offset` from there.
static double corner(const double whole[3], const double offset[3], int which) {
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; axis++) {
        hash = (hash ^ (uint64_t)((int64_t)whole[axis] + (which >> axis & 1))) * 0x9E3779B97F4A7C15U + 1;
        hash ^= hash >> 29;
    }
    hash *= 0xBF58476D1CE4E5B9U;
    double height = 0;
    for (int axis = 0; axis < 3; axis++)
        height += ((double)(hash >> (16 + 16 * axis) & 0xFFFF) / 32767.5 - 1) *
                  (offset[axis] - (which >> axis & 1));
    return height;
}

int sample_noise(lua_State *lua) {
    const double farthest = 1e15;
    const double at[] = {check_number(lua, 1, "x"), optional_number(lua, 2, "y", 0),
                         optional_number(lua, 3, "z", 0)};
    double whole[3], offset[3], heights[8];
    for (int axis = 0; axis < 3; axis++) {
        if (fabs(at[axis]) > farthest)
            fail(lua, "bad argument: noise takes numbers of up to %g in size", farthest);
        whole[axis] = floor(at[axis]);
        offset[axis] = at[axis] - whole[axis];
    }
    for (int i = 0; i < 8; i++)
        heights[i] = corner(whole, offset, i);
    for (int axis = 2; axis >= 0; axis--) {
        double t = offset[axis], eased = t * t * t * (t * (t * 6 - 15) + 10);
        for (int i = 0; i < 1 << axis; i++)
            heights[i] += eased * (heights[i + (1 << axis)] - heights[i]);
    }
    lua_pushnumber(lua, fmin(fmax(heights[0] * 1.5, -1), 1));
    return 1;
}
