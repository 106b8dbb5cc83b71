#include "world/terrain/hills.h"

_Static_assert(METRE == 1 << 12, "lanes_metres() gives heights");

/// How many octaves of a noise that starts `metres` wide are at least three cells wide at `level`.
static int octaves_for(int metres, int level, int most) {
    int count = 0;
    for (int cells = metres * KILN_CELLS_PER_METRE; cells >= 3 << level && count < most;
         cells = cells * 4 / 9)
        count++;
    return count;
}

/// Above 0 are mountains, and well below it the largest lakes.
static lanes upland_at(uint32_t seed, places at) {
    return noise(noise_at(seed, at, 3600)) + (noise(noise_at(seed, at, 1500)) * 5 >> 4);
}

/// 0 to ONE, with a sharp line where it is highest.
static lanes crest(noise_points at) {
    lanes height = lanes_max(ONE - lanes_abs(noise(at)), lanes_of(0));
    return lanes_scaled(height, height);
}

/// A range before water has cut into it.
static lanes massif(uint32_t seed, places at, lanes upland) {
    lanes range = lanes_ramp(upland, PERCENT(-8), PERCENT(72));
    if (!lanes_any(range))
        return range;
    noise_points points = noise_at(seed, at, 1700);
    lanes ridge = crest(points),
          peaks = lanes_scaled(crest(noise_finer(points)), ONE * 3 / 8 + (ridge * 5 >> 3));
    return lanes_scaled(130 * METRE + lanes_metres(420, ridge) + lanes_metres(250, peaks), range);
}

/// A direction and a steepness; ONE is 1 in 1.
typedef struct fall_line {
    lanes x, z;
} fall_line;

/// A level direction, about ONE long, except that it shrinks to nothing on flat ground.
static fall_line across_slope(fall_line fall) {
    lanes x = lanes_abs(fall.x), z = lanes_abs(fall.z);
    lanes steepness = lanes_max(lanes_max(x, z), lanes_max((x + z) * 3 >> 2, lanes_of(PERCENT(35))));
    lanes inverse = (1 << 30) / (steepness >> 2);
    return (fall_line){lanes_scaled(fall.z, inverse), lanes_scaled(-fall.x, inverse)};
}

/// Spurs and gullies that run down the fall line, which they bend, so that finer ones branch off them. Each
/// corner of a grid, 2^shift cells wide, sends a wave across the slope, and the waves are blended.
static lanes gullies(uint32_t seed, places at, int shift, fall_line *fall) {
    fall_line across = across_slope(*fall);
    noise_points points = {at.x << (16 - shift), at.z << (16 - shift), seed + (uint32_t)shift};
    lanes u = lanes_ease(noise_offset(points.u, 0)), v = lanes_ease(noise_offset(points.v, 0));
    lanes wave = {0}, wave_slope = {0};
    for (uint32_t dv = 0; dv < 2; dv++)
        for (uint32_t du = 0; du < 2; du++) {
            lanes weight = lanes_times(du ? u : ONE - u, dv ? v : ONE - v);
            lanes distance = lanes_times(noise_offset(points.u, du), across.x) +
                             lanes_times(noise_offset(points.v, dv), across.z);
            lanes phase = distance - (distance >> 2) + (noise_corner(points, du, dv) >> 16);
            wave += lanes_times(lanes_wave(phase + ONE / 4), weight);
            wave_slope += lanes_times(lanes_wave(phase), weight);
        }
    lanes bend = lanes_times(wave, wave_slope) * 5 >> 2;
    fall->x += lanes_times(across.x, bend);
    fall->z += lanes_times(across.z, bend);
    return PERCENT(44) - lanes_abs(wave);
}

static lanes mountains(uint32_t seed, places at, lanes upland, int level) {
    enum {
        RUN = 512,
        WIDEST_SHIFT = 13,
        FINEST_SHIFT = 8
    };
    lanes height = massif(seed, at, upland);
    if (!lanes_any(height))
        return height;
    places east = {at.x + RUN, at.z}, south = {at.x, at.z + RUN};
    fall_line fall = {(massif(seed, east, upland_at(seed, east)) - height) >> 1,
                      (massif(seed, south, upland_at(seed, south)) - height) >> 1};
    lanes depth = lanes_min(lanes_metres(84, lanes_ramp(height >> 4, -8 * METRE, 26 * METRE)), height >> 1);
    lanes crags = lanes_metres(10, lanes_ramp(height >> 4, 6 * METRE, 26 * METRE));
    for (int shift = WIDEST_SHIFT; shift >= MAX(FINEST_SHIFT, level + 3); shift--, depth = depth * 15 >> 5)
        height += lanes_scaled(depth, gullies(seed, at, shift, &fall));
    if (lanes_any(crags))
        height +=
            lanes_scaled(noise_sum(noise_at(seed, at, 47), octaves_for(47, level, 5), PERCENT(46)), crags);
    return height;
}

/// Two steps of cliff around a plateau, which sink into the hills at their ends.
static lanes plateaus(uint32_t seed, places at, int level) {
    lanes strength = lanes_ramp(noise(noise_at(seed, at, 610)), PERCENT(-5), PERCENT(35));
    if (!lanes_any(strength))
        return strength;
    lanes inland = noise_sum(noise_at(seed, at, 380), 3, PERCENT(36)) - PERCENT(10);
    lanes near_edge =
        lanes_ramp(inland, PERCENT(-16), PERCENT(-6)) - lanes_ramp(inland, PERCENT(18), PERCENT(26));
    if (lanes_any(near_edge))
        inland += lanes_scaled(noise_sum(noise_at(seed, at, 26), octaves_for(26, level, 4), PERCENT(48)),
                               near_edge * 7 >> 7);
    lanes height = lanes_metres(6, lanes_ramp(inland, PERCENT(-14), PERCENT(3))) +
                   lanes_metres(19, lanes_ramp(inland, 0, PERCENT(3))) +
                   lanes_metres(11, lanes_ramp(inland, PERCENT(12), PERCENT(14)));
    return lanes_scaled(height, strength);
}

/// Flattens the land about the waterline, which makes beaches and shallows.
static lanes shelve(lanes height) {
    lanes near = lanes_max(lanes_min(height, lanes_of(7 * METRE)), lanes_of(-7 * METRE));
    return height - (lanes_scaled(near, ONE - lanes_ramp(lanes_abs(near), 0, 7 * METRE)) * 7 >> 4);
}

lanes hills_heights(const land *shape, places at, int level) {
    uint32_t seed = shape->seed;
    lanes upland = upland_at(seed, at);
    lanes height = 9 * METRE + lanes_metres(12, upland) +
                   lanes_metres(42, noise_sum(noise_at(seed, at, 520), 4, PERCENT(44)));
    height += mountains(seed, at, upland, level) + plateaus(seed, at, level);
    height = shelve(lanes_scaled(height, lanes_of(shape->height_scale)) - shape->water_level);
    lanes bumps = noise_sum(noise_at(seed, at, 17), octaves_for(17, level + 1, 5), PERCENT(46));
    lanes roughness = METRE / 5 + (lanes_ramp(height, 0, 5 * METRE) >> 5);
    return height + lanes_scaled(bumps, lanes_scaled(roughness, lanes_of(MIN(shape->height_scale, ONE))));
}
