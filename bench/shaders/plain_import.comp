#version 460
// Copies the engine's cells.
#include "bench/shaders/plain_grid.glsl"

void main() {
    store_cell(pass.source, thread_cell(), cell_in_planes(thread_cell()));
}
