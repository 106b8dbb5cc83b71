/// The parameters of the passes that light and march volumes. A volume's cube runs from 0 to 1 on each axis.
/// Optical depths are in powers of two.
#ifndef KILN_SHARED_VOLUME_MARCH_H
#define KILN_SHARED_VOLUME_MARCH_H

#include "shared/frame.h"
#include "shared/pages.h"

/// What a volume needs of a kernel, which is specialised to the needs of all that it draws.
CONSTANT(NEEDS_DENSE, 1);
CONSTANT(NEEDS_POOL, 2);
/// The same two, for the temperature.
CONSTANT(NEEDS_HEAT_SHIFT, 2);
CONSTANT(NEEDS_FIRE, (NEEDS_DENSE | NEEDS_POOL) << NEEDS_HEAT_SHIFT);
CONSTANT(NEEDS_RGBA, 16);
CONSTANT(NEEDS_TRANSFER, 32);
CONSTANT(NEEDS_SMOOTH, 64);
CONSTANT(NEEDS_LIGHT, 128);
CONSTANT(NEEDS_SHADING, 256);
CONSTANT(NEEDS_SURFACE, 512);
CONSTANT(NEEDS_CELLS, 1 << 12);       ///< It is an automaton, and has no textures.
CONSTANT(NEEDS_SOLID_CELLS, 1 << 13); ///< Its live cells are opaque.
CONSTANT(NEEDS_SITE, 1 << 14);
CONSTANT(NEEDS_STOPS, 1 << 15);   ///< Of a whole shot: the scene hides it.
CONSTANT(NEEDS_EVERY_STEP, 1024); ///< Zero is not clear, so empty bricks cannot be skipped.
CONSTANT(NEEDS_COPIES, 2048);     ///< Some texture has no slot.
/// Its colours are multiplied by its alpha, and it gains detail that rises.
CONSTANT(NEEDS_WISPS, 1 << 16);

/// A kernel that draws several volumes binds this many textures of each kind.
CONSTANT(FIELD_SLOTS, 8);
CONSTANT(LIGHT_SLOTS, 6);

/// A volume that is drawn alone has its value's dense texture and pool here, and then its temperature's.
CONSTANT(OWN_SLOTS, 4);

/// The pixels of a group, for a volume that is drawn alone.
CONSTANT(MARCH_TILE_WIDTH, 16);
CONSTANT(MARCH_TILE_HEIGHT, 8);

CONSTANT(FEW_VOLUMES, 3);

CONSTANT(TRANSFER_STEPS, 256);

/// A texture in a slot or, when the slots run out, a copy of it in a buffer.
STRUCT(gpu_source) {
    gpu_address copy;
    int32_t slot; ///< Negative for a copy.
    int3 size;
    uint32_t channels, channel_bits, is_float;
};

STRUCT(gpu_field) {
    gpu_pages pages;
    float3 voxels;
    float3 bricks; ///< Just under the number that the voxels would fill, so that 1 is in the last.
    gpu_source dense, pool;
    float scale, bias; ///< From a value to its place in the window.
};

STRUCT(gpu_volume) {
    gpu_field value, heat;
    gpu_source light;
    gpu_address transfer; ///< TRANSFER_STEPS + 1 colours, with opacity.
    gpu_address cells;    ///< An automaton's march_tables.
    float3 recession;     ///< From the cube's middle to a view depth that cannot pass -0.5 or 0.5.
    gpu_site site;
    uint32_t needs;
    int2 first_pixel, end_pixel;

    float3 eye;
    float3 to_cube[3]; ///< The rows that turn a direction in metres.
    float3 heat_scale, heat_bias;
    float3 section; ///< The dot product with this, less the offset, is voxels into what is cut away.
    float section_offset;
    float step, most_steps;

    float extinction;                  ///< For each metre.
    float surface_level, surface_side; ///< In the window; the side is 1 if the solid is above, or else -1.
    float3 color;
    float emission, anisotropy, bounce, ambient;
    float3 light_scale, light_bias;     ///< From the cube to the light's texture.
    float cold_share, hot_kelvin, fire; ///< The share is of the hot temperature.
    float3 wisp_origin;                 ///< In voxels, as is the next.
    float wisp_rise;
};

STRUCT(volume_march_parameters) {
    gpu_camera camera;
    int2 first_pixel, end_pixel;
    int2 hole_first, hole_end; ///< Pixels that a lone volume leaves to another dispatch.
    gpu_address stops;         ///< See stop_parameters.
    gpu_address volumes;
    uint32_t count;
    uint32_t blends; ///< Draws over the target, instead of replacing it.
    uint32_t jitter;
    float3 sun_direction, sunlight, skylight, groundlight, airlight;
    float haze;                  ///< For each metre.
    float3 key_light;            ///< Towards the lamp that shades unlit surfaces.
    gpu_volume few[FEW_VOLUMES]; ///< The first, if it is alone. Any more are at `volumes`.
    gpu_camera cube_rays;        ///< The camera's rays in the axes of a lone volume's cube.
    float nearest, furthest;     ///< The multiples of those that it lies between.
};

/// A light cache holds, at nodes that run from face to face of the cube, the optical depth towards the sun,
/// two parts of the sky, and the ground.
CONSTANT(LIGHT_DIRECTIONS, 4);
CONSTANT(LIGHT_TAPS, 4);
CONSTANT(LIGHT_GROUP, 4);

STRUCT(volume_light_parameters) {
    int3 nodes;
    float3 strides[LIGHT_DIRECTIONS]; ///< In nodes.
    float stride_metres[LIGHT_DIRECTIONS];
    float span; ///< The strides that each node has summed so far; 0 while it holds only its extinction.
    gpu_volume alone;
};

CONSTANT(CHORD_GROUP, 64);

/// The light that one line through a volume carries.
STRUCT(gpu_chord) {
    float3 intensity; ///< Were it the only one, and the cube a cubic metre.
    uint32_t place;   ///< In the box: a byte for each axis.
};

STRUCT(volume_survey_parameters) {
    gpu_address target;
    int32_t stretches; ///< For each thread.
    int32_t side;      ///< Of a shadow.
    int32_t first_row, row_step;
    float3 extent[2]; ///< A shadow's `across`; or the corner and size of all that glows, in the cube's axes.
    volume_march_parameters march;
};

STRUCT(volume_composite_parameters) {
    gpu_address radiance;
    int2 size;
};

#endif
