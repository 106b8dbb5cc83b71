#version 460
// Blurs smoke and flame along one of the level axes.
#include "effects/fumes.glsl"

layout(constant_id = 0) const int AXIS = 0;

void main() {
    const ivec3 along = ivec3(AXIS == 0, 0, AXIS == 2);
    int index = int(gl_LocalInvocationIndex);
    ivec3 first =
        listed_page(gl_WorkGroupID.y).at * FUME_SIDE + ivec3(0, index >> 3, 0) + (index & 7) * along.zyx;
    read_line(first, along);
    [[unroll]] for (int i = 0; i < FUME_SIDE; i++) store_puff(first + i * along, spread(i, false));
}
