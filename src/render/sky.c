#include "render/sky.h"

#include "base/maths.h"
#include "gpu/floats.h"

/// How far the sun's path leans to the south (+z), in radians.
static const double LATITUDE = 0.62;

/// Haze takes this many metres to hide all but 1/e of a surface.
static const double HAZE_METRES = 5200;

/// Grey, since it lights the ceilings of caves and rooms as well as what stands on grass.
static const double GROUND_ALBEDO = 0.12;

/// The sky at one height of the sun. Between these, colours are blended.
typedef struct sky_key {
    double sun_height; ///< The sine of its elevation.
    kiln_vec3 sunlight, zenith, horizon, glow;
    double exposure;
} sky_key;

static const sky_key keys[] = {
    {-0.30, {0.020, 0.027, 0.045}, {0.0015, 0.003, 0.009}, {0.006, 0.010, 0.020}, {0.004, 0.005, 0.008}, 9},
    {-0.12, {0.010, 0.013, 0.022}, {0.004, 0.008, 0.026}, {0.030, 0.028, 0.050}, {0.002, 0.002, 0.004}, 7},
    {-0.02, {0, 0, 0}, {0.020, 0.036, 0.095}, {0.17, 0.11, 0.11}, {0, 0, 0}, 4.5},
    {0.02, {0.42, 0.14, 0.035}, {0.030, 0.060, 0.15}, {0.30, 0.20, 0.17}, {0.80, 0.27, 0.06}, 3.4},
    {0.15, {0.82, 0.50, 0.24}, {0.045, 0.105, 0.27}, {0.40, 0.37, 0.37}, {0.60, 0.34, 0.13}, 2.5},
    {0.45, {0.95, 0.84, 0.66}, {0.055, 0.150, 0.40}, {0.34, 0.44, 0.56}, {0.26, 0.22, 0.15}, 1.9},
    {1.00, {0.98, 0.92, 0.80}, {0.055, 0.155, 0.43}, {0.34, 0.45, 0.59}, {0.20, 0.18, 0.14}, 1.7},
};

static kiln_vec3 sun_direction(const kiln_sky *sky) {
    double angle = (sky->hour - 6) * PI / 12;
    return (kiln_vec3){cos(angle), sin(angle) * cos(LATITUDE), sin(angle) * sin(LATITUDE)};
}

static sky_key key_at(double sun_height) {
    size_t next = 1;
    while (next + 1 < COUNT_OF(keys) && keys[next].sun_height < sun_height)
        next++;
    const sky_key *a = &keys[next - 1], *b = &keys[next];
    double weight = MAX((sun_height - a->sun_height) / (b->sun_height - a->sun_height), 0);
    return (sky_key){sun_height,
                     vec3_mix(a->sunlight, b->sunlight, weight),
                     vec3_mix(a->zenith, b->zenith, weight),
                     vec3_mix(a->horizon, b->horizon, weight),
                     vec3_mix(a->glow, b->glow, weight),
                     a->exposure + (b->exposure - a->exposure) * weight};
}

gpu_sky sky_light(const kiln_sky *sky, double view_distance) {
    kiln_vec3 sun = sun_direction(sky);
    sky_key key = key_at(sun.y);
    // The moon stands opposite the sun, and takes over at the key where neither gives light.
    if (sun.y < keys[2].sun_height)
        sun = vec3_scale(sun, -1);
    kiln_vec3 skylight =
        vec3_add(vec3_scale(vec3_mix(key.zenith, key.horizon, 0.4), 0.72), vec3_scale(key.sunlight, 0.04));
    kiln_vec3 on_ground = vec3_add(skylight, vec3_scale(key.sunlight, MAX(sun.y, 0)));
    return (gpu_sky){.sun_direction = to_float3(sun),
                     .sunlight = to_float3(key.sunlight),
                     .zenith = to_float3(key.zenith),
                     .horizon = to_float3(key.horizon),
                     .glow = to_float3(key.glow),
                     .skylight = to_float3(skylight),
                     .groundlight = to_float3(vec3_scale(on_ground, GROUND_ALBEDO)),
                     .haze = (float)(1 / (HAZE_METRES * KILN_CELLS_PER_METRE)),
                     .view_distance = (float)view_distance,
                     .hidden = sky->hidden};
}

float sky_exposure(const kiln_sky *sky) {
    return sky->hidden ? 1 : (float)key_at(sun_direction(sky).y).exposure;
}
