/// What a world holds before anyone edits it.
#ifndef KILN_TERRAIN_H
#define KILN_TERRAIN_H

#include "kiln/material.h"

typedef enum kiln_terrain_kind {
    KILN_TERRAIN_HILLS, ///< Hills, mountains, cliffs, caves, lakes, trees and rocks.
    KILN_TERRAIN_FLAT,  ///< Stone where y < 0.
    KILN_TERRAIN_EMPTY,
    KILN_TERRAIN_HEIGHTMAP, ///< The desc's `heightmap`, dressed like the hills.
    KILN_TERRAIN_CUSTOM,    ///< The desc's `generator`.
} kiln_terrain_kind;

/// Parts that can be left out of the hills, a heightmap or a height function.
typedef enum kiln_terrain_feature {
    KILN_TERRAIN_TREES = 1 << 0,
    KILN_TERRAIN_ROCKS = 1 << 1,  ///< Boulders, stones, and the ledges of cliffs.
    KILN_TERRAIN_PLANTS = 1 << 2, ///< Bushes, tufts of grass and flowers.
    KILN_TERRAIN_CAVES = 1 << 3,
    KILN_TERRAIN_WATER = 1 << 4, ///< Water where y < 0, and the beaches around it.
    KILN_TERRAIN_ALL_FEATURES = (1 << 5) - 1,
} kiln_terrain_feature;

enum {
    KILN_MAX_TERRAIN_HEIGHT = 10000, ///< In metres, up or down.
    KILN_MAX_HEIGHTMAP_SIDE = 8192,
    KILN_MAX_GENERATOR_NAME = 63,
    KILN_CHUNK_SIDE = 64,
};

/// Centred on the origin, and interpolated smoothly. Past its edges the land sinks to `low`.
typedef struct kiln_heightmap {
    int width, depth;         ///< In samples, along x and z.
    const uint16_t *samples;  ///< x fastest. A world keeps its own copy, and so does its save.
    double metres_per_sample; ///< From 1/16 to 1024. 0 means 1.
    double low, high;         ///< The heights of samples 0 and 65535. If both are 0, they mean 0 and 64.
    bool repeat;              ///< Past its edges the map goes on for ever, mirrored.
} kiln_heightmap;

/// Reads a PNG of any bit depth, whose top row is the lowest z. A colour counts as the mean of its channels.
/// Sets the size and the samples, and leaves the rest as it was.
KILN_API kiln_status kiln_heightmap_load(const char *path, kiln_heightmap *heightmap);

/// Frees the samples of kiln_heightmap_load().
KILN_API void kiln_heightmap_destroy(kiln_heightmap *heightmap);

/// A cube of KILN_CHUNK_SIDE cells a side, for a generator to fill.
typedef struct kiln_chunk {
    kiln_ivec3 origin; ///< Its lowest cell.
    /// 0 to 7. Above 0 it is only seen from afar, and cell (i, j, k) stands for the cube, 2^level cells on a
    /// side, that starts at origin + (i, j, k) * 2^level.
    int level;
    kiln_cell *cells; ///< x fastest, then y, then z. All air at first.
} kiln_chunk;

/// The host's own terrain. Set one of `height`, `cell` and `chunk`. They are called on any thread, several at
/// once, until the world closes; they must not call Kiln, and must always give the same answers.
typedef struct kiln_generator {
    const char *name; ///< With `version`, kept in a save, which then opens only with the same.
    uint32_t version;
    void *user;

    /// The height of the ground, in metres, which is dressed like the hills.
    double (*height)(void *user, double x, double z);
    /// One cell. From afar, Kiln asks for a sample of them.
    kiln_cell (*cell)(void *user, kiln_ivec3 position);
    /// Many cells at once. Returning false fails whatever needed them.
    bool (*chunk)(void *user, const kiln_chunk *chunk);

    // The rest is for `cell` and `chunk`, which may use the materials defined before the world opens.

    /// Optional, and much faster: narrows `box` along y. Above it is air, and below it `bedrock`.
    void (*bounds)(void *user, kiln_box *box);
    kiln_cell bedrock;
    kiln_vec3 spawn;
} kiln_generator;

typedef struct kiln_terrain_desc {
    kiln_terrain_kind kind;
    uint32_t seed;
    uint32_t without; ///< kiln_terrain_feature bits. Without all of them, the hills are a bare heightfield.
    double tree_density; ///< Up to 4, which is forest wherever trees can grow. 0 means 1.
    double height_scale; ///< Of the hills; up to 4. 0 means 1.
    double water_level;  ///< Lowers the hills by this many metres, up to ±1000. The water stays at y = 0.
    kiln_heightmap heightmap;
    kiln_generator generator;
} kiln_terrain_desc;

#endif
