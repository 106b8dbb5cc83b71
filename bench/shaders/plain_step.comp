#version 460
// One generation of a Moore rule, with all outside the cube dead.
#include "bench/shaders/plain_grid.glsl"

void main() {
    ivec3 at = thread_cell();
    plain_cells cells = pass.source;
    uint cell = cell_at(cells, at), state = cell & 255, neighbours = 0;
    // Decaying cells need no count.
    if (state <= 1 && all(lessThan(uvec3(at - 1), uvec3(cells.grid - 2)))) {
        [[unroll]] for (int row = 0; row < 9; row++) {
            int first = (at.y + row % 3 - 1) * cells.grid + at.x - 1;
            ReadWords three = ReadWords(offset_address(slice_address(cells, at.z + row / 3 - 1), first * 4));
            ivec3 live = ivec3(equal(uvec3(three.at[0], three.at[1], three.at[2]) & 255, uvec3(1)));
            neighbours += live.x + live.y + live.z;
        }
        neighbours -= state;
    } else if (state <= 1) {
        [[unroll]] for (int i = 0; i < 27; i++) {
            ivec3 other = at + ivec3(i % 3, i / 3 % 3, i / 9) - 1, nearest = clamp(other, 0, cells.grid - 1);
            if (i != 13)
                neighbours += uint((cell_at(cells, nearest) & 255) == 1) & uint(other == nearest);
        }
    }
    uint next = state + 1 >= pass.states ? 0 : state + 1;
    if (state == 0)
        next = pass.birth >> neighbours & 1;
    else if (state == 1 && (pass.survive >> neighbours & 1) != 0)
        next = 1;
    store_cell(pass.target, at, next == state ? state | min((cell >> 8) + 1, MAX_AGE) << 8 : next);
}
