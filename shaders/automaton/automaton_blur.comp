#version 460
// Blurs the light field with a 1-2-1 tent on each axis, repeating its edges. The result is 64 times too
// large.
#include "shared/automaton.h"
PARAMETERS(light_parameters);
#include "automaton/planes.glsl"

layout(local_size_x = WORD_GROUP) in;

void main() {
    ivec3 texel;
    if (!thread_place(ivec2(pass.side), texel))
        return;
    uint sum = 0;
    [[unroll]] for (int i = 0; i < 27; i++) {
        ivec3 offset = ivec3(i % 3, i / 3 % 3, i / 9) - 1, weight = 2 - abs(offset);
        ivec3 at = clamp(texel + offset, 0, pass.side - 1);
        sum += weight.x * weight.y * weight.z *
               ReadWords(pass.sums).at[(at.z * pass.side + at.y) * pass.side + at.x];
    }
    Words(pass.blurred).at[(texel.z * pass.side + texel.y) * pass.side + texel.x] = sum;
}
