#include "automaton/casting.h"

#include "base/maths.h"
#include "base/status.h"

#include <stdlib.h>

extern const gpu_shader shader_automaton_outline;

/// Mapping memory takes longer than a small cast, so a buffer up to this size is kept for the next.
enum {
    KEPT_BYTES = 32 << 20
};

typedef struct outline {
    const uint8_t *bits; ///< For each row, its live cells and then its decaying ones.
    size_t row_bytes;    ///< Of one of the two.
    int side;
    kiln_cast_desc desc;
} outline;

static const uint8_t *row_of(const outline *from, bool decaying, int y, int z) {
    return from->bits + (2 * ((size_t)z * (size_t)from->side + (size_t)y) + decaying) * from->row_bytes;
}

/// Eight of the model's cells along x.
static uint64_t row_bits(const outline *from, bool decaying, int x, int y, int z) {
    int scale = from->desc.scale;
    if (MAX(y, z) >= from->side * scale)
        return 0;
    if (scale == 1)
        return row_of(from, decaying, y, z)[x / 8];
    const uint8_t *bytes = row_of(from, decaying, y / scale, z / scale);
    unsigned bits = 0;
    for (int i = 0; i < MIN(BRICK_SIDE, from->side * scale - x); i++)
        bits |= ((unsigned)bytes[(x + i) / scale / 8] >> (x + i) / scale % 8 & 1U) << i;
    return bits;
}

static kiln_status cast_brick(const void *context, kiln_ivec3 corner, brick_slot *slot) {
    const outline *from = context;
    const kiln_cell kinds[] = {from->desc.live, from->desc.decaying};
    *slot = (brick_slot){0};
    for (int kind = 0; kind < 2; kind++) {
        uint64_t mask[8] = {0}, common = UINT64_MAX;
        for (int z = 0; z < BRICK_SIDE && kinds[kind] != KILN_AIR; common &= mask[z++])
            for (int y = 0; y < BRICK_SIDE; y++)
                mask[z] |= row_bits(from, kind, corner.x, corner.y + y, corner.z + z) << 8 * y;
        if (mask_is_empty(mask))
            continue;
        brick_slot under = *slot;
        *slot = (brick_slot){.uniform = kinds[kind]};
        kiln_status status = KILN_OK;
        if (under.mixed)
            status = slot_blend(under, *slot, mask, slot);
        else if (common != UINT64_MAX)
            status = slot_from_indices(mask, (kiln_cell[]){KILN_AIR, kinds[kind]}, 2, slot);
        slot_release(under);
        TRY(status);
    }
    return KILN_OK;
}

kiln_status lattice_cast(lattice *cells, jobs *workers, const kiln_cast_desc *desc, model_grid *grid) {
    gpu_planes planes = cells->planes;
    size_t row_bytes = (size_t)planes.words * sizeof(uint32_t);
    gpu_buffer *bits = &cells->outline;
    TRY(gpu_buffer_reserve(cells->device, 2 * row_bytes * (size_t)planes.grid * (size_t)planes.grid,
                           GPU_MEMORY_READBACK, "an automaton's cells", bits));
    const census_parameters pass = {planes, bits->address};
    const gpu_kernel kernel = {&shader_automaton_outline, {desc->decaying != KILN_AIR}};
    kiln_status status =
        run_slices(cells->device, &kernel, &pass, sizeof pass, planes.words * planes.grid, planes.grid);
    if (status == KILN_OK)
        status = gpu_finish(cells->device);
    if (status == KILN_OK)
        status = model_grid_build(grid, workers, cast_brick,
                                  &(outline){bits->mapped, row_bytes, planes.grid, *desc});
    if (bits->size > KEPT_BYTES)
        gpu_buffer_destroy(cells->device, bits);
    return status;
}

static void read_slab(const model_grid *grid, int first, int depth, kiln_automaton_cell *slab) {
    for (int z = first; z < first + depth; z++)
        for (int y = 0; y < grid->size.y; y++)
            for (int x = 0; x < grid->size.x; x++)
                *slab++ = (kiln_automaton_cell){
                    .state =
                        chunk_get(grid->cells[model_grid_chunk_index(grid, x, y, z)], x, y, z) != KILN_AIR};
}

kiln_status lattice_seed_from(lattice *cells, const model_grid *grid) {
    kiln_ivec3 size = grid->size;
    int side = cells->planes.grid;
    kiln_automaton_cell *slab = malloc(((size_t)size.x * (size_t)size.y * BRICK_SIDE + 1) * sizeof *slab);
    if (!slab)
        return FAIL_MEMORY();
    lattice_clear(cells);
    kiln_status status = KILN_OK;
    for (int z = 0; z < size.z && size.x * size.y > 0 && status == KILN_OK; z += BRICK_SIDE) {
        kiln_ivec3 low = {(side - size.x) / 2, (side - size.y) / 2, (side - size.z) / 2 + z};
        int depth = MIN(BRICK_SIDE, size.z - z);
        read_slab(grid, z, depth, slab);
        status = lattice_write(cells, (kiln_box){low, {low.x + size.x, low.y + size.y, low.z + depth}}, slab);
        if (status == KILN_OK)
            status = gpu_submit(cells->device);
    }
    free(slab);
    return status;
}
