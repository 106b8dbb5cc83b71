/// Materials, and the cells that are made of them.
#ifndef KILN_MATERIAL_H
#define KILN_MATERIAL_H

#include "kiln/base.h"

/// An index into an engine's table of materials.
typedef uint8_t kiln_material;

enum {
    KILN_AIR,
    KILN_STONE,
    KILN_DIRT,
    KILN_GRASS,
    KILN_SAND,
    KILN_WOOD,
    KILN_LEAVES,
    KILN_METAL,
    KILN_GLASS,
    KILN_LAMP,
    KILN_WATER,
    KILN_ICE,
    KILN_STEAM,
    KILN_OIL,
    KILN_LAVA,
    KILN_SMOKE,
    KILN_ASH,
    KILN_SNOW,
    KILN_GRAVEL,
    KILN_SANDSTONE,
    KILN_MOSS,
    KILN_BIRCH,
    KILN_NEEDLES,
    KILN_AUTUMN_LEAVES,
    KILN_PLANT,
    KILN_BRICK,
    KILN_PLANKS,
    KILN_SLATE,
    KILN_HEATH,
    KILN_BIRCH_LEAVES,
    KILN_BUILTIN_MATERIALS,
    KILN_MAX_MATERIALS = 255,
    KILN_MAX_MATERIAL_NAME = 31,
};

/// A material and a colour. A material's number is itself a cell: one that wears the material's own colour,
/// varied from voxel to voxel. kiln_cell_paint() makes one with a colour of its own.
typedef uint32_t kiln_cell;

/// `rgb` is 0xRRGGBB in sRGB. Air takes no paint.
static inline kiln_cell kiln_cell_paint(kiln_material material, uint32_t rgb) {
    return material == KILN_AIR ? (kiln_cell)KILN_AIR : (kiln_cell)material << 24 | (rgb & 0xFFFFFFU);
}

static inline bool kiln_cell_is_painted(kiln_cell cell) {
    return cell >> 24 != 0;
}

static inline kiln_material kiln_cell_material(kiln_cell cell) {
    return (kiln_material)(kiln_cell_is_painted(cell) ? cell >> 24 : cell);
}

/// The colour of a painted cell, as 0xRRGGBB in sRGB.
static inline uint32_t kiln_cell_rgb(kiln_cell cell) {
    return cell & 0xFFFFFFU;
}

/// Solids and powders stop raycasts and characters; the other phases let them through.
typedef enum kiln_phase {
    KILN_PHASE_SOLID,
    KILN_PHASE_POWDER,
    KILN_PHASE_FOLIAGE, ///< Grass blades and flowers.
    KILN_PHASE_LIQUID,
    KILN_PHASE_GAS,
} kiln_phase;

typedef struct kiln_material_desc {
    char name[KILN_MAX_MATERIAL_NAME + 1];
    kiln_phase phase;
    kiln_color color;   ///< Of unpainted cells; each channel 0 to 1.
    kiln_color color2;  ///< Unpainted cells drift between the two colours over a few metres.
    float variation;    ///< How much unpainted cells differ in brightness from their neighbours, 0 to 1.
    float roughness;    ///< 0 to 1.
    float metalness;    ///< 0 to 1.
    float emission;     ///< Light given off, as a multiple of the cell's colour; sunlit white is about 1.
    float transparency; ///< 0 is opaque. Anything more is see-through and casts no shadow.
    float density;      ///< In kg/m³.
    float ignites;      ///< In °C; infinity for what does not burn.
} kiln_material_desc;

/// Adds a material, or replaces the one of that name. Start from a copy of kiln_material_get().
KILN_API kiln_status kiln_material_define(kiln_engine *engine, const kiln_material_desc *desc,
                                          kiln_material *material);

KILN_API kiln_status kiln_material_find(const kiln_engine *engine, const char *name, kiln_material *material);

/// NULL if there is no such material.
KILN_API const kiln_material_desc *kiln_material_get(const kiln_engine *engine, kiln_material material);

KILN_API int kiln_material_count(const kiln_engine *engine);

#endif
