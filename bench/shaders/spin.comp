#version 460
// Keeps the GPU busy for ten or twenty milliseconds, whatever its size, and touches next to no memory.
#include "shared/types.h"
PARAMETERS(gpu_address);

layout(local_size_x = 64) in;

void main() {
    uint chain = gl_GlobalInvocationID.x;
    [[dont_unroll]] for (int i = 0; i < 1 << 20; i++) chain = (chain ^ chain >> 15) * 0x2C1B3C6Du + 1;
    if (chain == 0)
        Words(pass).at[0] = chain;
}
