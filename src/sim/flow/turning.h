/// Turns bricks into strips and back, around the rules. It is built once for each width.
#ifndef KILN_SIM_FLOW_TURNING_H
#define KILN_SIM_FLOW_TURNING_H

#include "sim/flow/fall.h"
#include "sim/flow/spread.h"
#include "sim/prefetch.h"

#define INLINE static inline __attribute__((always_inline))

enum {
    PREFETCHED_BEADS = 2
};

/// Takes the same sixteen lanes of each row as 128 bytes, and rotates the seven bits of each one's place
/// left.
INLINE void riffle(byte_lanes rows[8]) {
    byte_lanes out[8];
    for (int i = 0; i < 4; i++) {
        out[2 * i] = bytes_zip_low(rows[i], rows[i + 4]);
        out[2 * i + 1] = bytes_zip_high(rows[i], rows[i + 4]);
    }
    for (int i = 0; i < 8; i++)
        rows[i] = out[i];
}

/// Where in a brick one of the eight rows of the strip from `line` starts.
INLINE int row_start(int axis, int line, int row) {
    return axis == 2 ? 64 * row + line : 8 * line + 16 * row;
}

/// How far apart the parts of a row are, which have sixteen bytes each.
INLINE size_t part_stride(int axis) {
    return axis == 2 ? 16 : 128;
}

INLINE byte_lanes load_row(int axis, int line, int row, const void *plane) {
    const char *start = (const char *)plane + row_start(axis, line, row);
    return axis == 2 ? bytes_load(start) : bytes_load_parts(start, part_stride(axis));
}

/// `first` is a member of the first of eight slices. A NULL plane is all zero.
INLINE void read_plane(int axis, int line, const void *plane, byte_lanes *first) {
    const size_t stride = sizeof(slice) / sizeof(byte_lanes);
    byte_lanes rows[8];
    for (int i = 0; i < 8; i++)
        rows[i] = plane ? load_row(axis, line, i, plane) : (byte_lanes){0};
    for (int turn = 0; turn < 4 && axis == 0 && plane; turn++)
        riffle(rows);
    for (int i = 0; i < 8; i++)
        *(byte_lanes *)((char *)first + (size_t)i * stride * sizeof(byte_lanes)) =
            axis != 1 ? rows[i]
            : i % 2   ? bytes_high_halves(rows[i / 2], rows[i / 2 + 4])
                      : bytes_low_halves(rows[i / 2], rows[i / 2 + 4]);
}

/// The reverse, as far as rows.
INLINE void turn_back(int axis, const byte_lanes *first, byte_lanes rows[8]) {
    byte_lanes in[8];
    for (int i = 0; i < 8; i++)
        in[i] = *(const byte_lanes *)((const char *)first + (size_t)i * sizeof(slice));
    for (int i = 0; i < 8; i++)
        rows[i] = axis != 1 ? in[i]
                  : i < 4   ? bytes_low_halves(in[2 * i], in[2 * i + 1])
                            : bytes_high_halves(in[2 * i - 8], in[2 * i - 7]);
    for (int turn = 0; turn < 3 && axis == 0; turn++)
        riffle(rows);
}

INLINE bool rows_differ(int axis, int line, const byte_lanes rows[8], const void *plane) {
    byte_lanes differences = {0};
    for (int i = 0; i < 8; i++)
        differences |= rows[i] ^ (plane ? load_row(axis, line, i, plane) : (byte_lanes){0});
    return bytes_to_bits(differences != 0);
}

INLINE void write_rows(int axis, int line, const byte_lanes rows[8], void *plane) {
    for (int i = 0; i < 8; i++)
        bytes_store_parts((char *)plane + row_start(axis, line, i), part_stride(axis), rows[i]);
}

static inline bool needs_stance(const strip *cells, const bead *of) {
    return of->is_laden || (of > cells->beads && of[-1].is_laden) ||
           (of + 1 < cells->beads + cells->bead_count && of[1].is_laden);
}

INLINE void gather(const strip *cells, int axis, const bead *from, slice *to) {
    const field_motion *motion = from->brick->motion;

    read_plane(axis, cells->first_line, from->brick->material, &to->material);
    for (int i = 0; i < BRICK_SIDE; i++)
        to[i].weight = bytes_look_up(cells->rules->weight, cells->rules->count, to[i].material);
    for (int along = 0; along < 3; along++)
        read_plane(axis, cells->first_line,
                   motion && (along == 1 || from->is_laden) ? motion->speed[along] : NULL, &to->speed[along]);
    if (axis != 1 && from->is_active && needs_stance(cells, from))
        read_plane(axis, cells->first_line, motion->stance, &to->stance);
    else if (axis != 1)
        for (int i = 0; i < BRICK_SIDE; i++)
            to[i].stance = bytes_select(is_gas(to[i].weight), bytes_all(LEVEL_SURFACE << 2),
                                        bytes_all(LEVEL_UNKNOWN << 2));
}

INLINE void scatter_materials(const strip *cells, int axis, bead *to, const slice *from) {
    byte_lanes rows[8];
    turn_back(axis, &from->material, rows);
    for (int i = 0; i < 8; i++) {
        uint64_t changed =
            bytes_to_bits(rows[i] != load_row(axis, cells->first_line, i, to->brick->material));
        for (size_t part = 0; part < BYTE_LANES / 16; part++) {
            size_t start = (size_t)row_start(axis, cells->first_line, i) + part * part_stride(axis);
            to->changed[start / 64] |= (changed >> 16 * part & 0xFFFF) << start % 64;
        }
    }
    write_rows(axis, cells->first_line, rows, to->brick->material);
}

INLINE bool has_speed(const slice *first, int along) {
    byte_lanes any = {0};
    for (int i = 0; i < BRICK_SIDE; i++)
        any |= first[i].speed[along];
    return bytes_to_bits(any != 0);
}

/// Writes only what differs, so that the rest stays in other cores' caches.
INLINE void scatter(const strip *cells, int axis, bead *to, const slice *from, bool has_moved) {
    field_brick *in = to->brick;
    byte_lanes rows[8];
    if (has_moved)
        scatter_materials(cells, axis, to, from);
    for (int along = 0; along < 3; along++) {
        if (along != 1 && !to->is_laden && !has_speed(from, along))
            continue;
        turn_back(axis, &from->speed[along], rows);
        if (!rows_differ(axis, cells->first_line, rows, in->motion ? in->motion->speed[along] : NULL))
            continue;
        if (!to->has_new_speeds && !field_write_motion(cells->self, in))
            continue;
        to->has_new_speeds = true;
        write_rows(axis, cells->first_line, rows, in->motion->speed[along]);
    }
    if (axis == 1 && to->is_live) {
        turn_back(axis, &from->stance, rows);
        if (rows_differ(axis, cells->first_line, rows, in->motion->stance))
            write_rows(axis, cells->first_line, rows, in->motion->stance);
    }
}

/// Another core has often had the brick last.
PREFETCHING prefetch_bead(const strip *cells, const bead *next) {
    const field_brick *in = next->brick;
    prefetch(in->material, sizeof in->material);
    if (next->is_laden) {
        prefetch(in->motion, sizeof *in->motion);
    } else if (in->motion) {
        prefetch(in->motion->speed[1], BRICK_CELLS);
        prefetch(cells->axis == 1 ? in->motion->stance : NULL, BRICK_CELLS);
    }
    if (cells->carries && next->is_live &&
        (cells->axis == 1 || gases_drift(cells->self->tick, cells->axis))) {
        uint64_t rows = mask_rows(in->phase[KILN_PHASE_GAS]);
        prefetch_rows(in->channels[CHANNEL_TEMPERATURE], rows);
        prefetch_rows(in->channels[CHANNEL_AMOUNT], rows);
    }
}

INLINE void run_strip_along(const strip *cells, int axis) {
    for (int i = 0; i < cells->bead_count; i++) {
        if (cells->first_line == 0 && i + PREFETCHED_BEADS < cells->bead_count)
            prefetch_bead(cells, &cells->beads[i + PREFETCHED_BEADS]);
        cells->beads[i].is_entered = false;
        gather(cells, axis, &cells->beads[i], cells->slices + BRICK_SIDE * i);
    }
    (axis == 1 ? strip_fall : strip_spread)(cells);
    for (int i = 0; i < cells->bead_count; i++) {
        bead *next = &cells->beads[i];
        // A cell that leaves from the end of a brick marks only the one that it enters.
        if (next->is_entered || next->is_live)
            scatter(cells, axis, next, cells->slices + BRICK_SIDE * i,
                    next->is_entered || next[-1].is_entered || next[1].is_entered);
    }
}

static inline void run_strips(strip *cells) {
    for (int i = 0; i < PREFETCHED_BEADS; i++)
        prefetch_bead(cells, &cells->beads[i]);
    for (cells->first_line = 0; cells->first_line < 64; cells->first_line += BYTE_LANES) {
        if (cells->axis == 0)
            run_strip_along(cells, 0);
        else if (cells->axis == 1)
            run_strip_along(cells, 1);
        else
            run_strip_along(cells, 2);
    }
}

#endif
