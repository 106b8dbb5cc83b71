#include "formats/vox/palette.h"

#include "base/maths.h"

#include <string.h>

enum {
    LAST_ENTRY = KILN_PALETTE_SIZE - 1
};

/// The default palette is the 6³ web colours from white down, less black, and then ramps of red, green, blue
/// and grey through the ten levels that the cube leaves out.
static uint32_t default_color(uint32_t entry) {
    enum {
        CUBE = 6 * 6 * 6,
        RAMP = 10
    };
    static const uint32_t ramps[] = {0x110000, 0x001100, 0x000011, 0x111111};
    if (entry < CUBE) {
        uint32_t level = CUBE - entry;
        return (level / 36 << 16 | level / 6 % 6 << 8 | level % 6) * 0x33;
    }
    uint32_t step = (entry - CUBE) % RAMP;
    return ramps[(entry - CUBE) / RAMP] * (14 - step - step / 2);
}

void vox_palette_init(vox_palette *palette) {
    *palette = (vox_palette){0};
    for (uint32_t entry = 1; entry <= LAST_ENTRY; entry++) {
        palette->rgb[entry] = default_color(entry);
        palette->materials[entry] = KILN_STONE;
        palette->shown_as[entry] = (uint8_t)entry;
    }
}

void vox_read_colors(vox_palette *palette, vox_cursor *content) {
    for (int entry = 1; entry <= LAST_ENTRY; entry++)
        palette->rgb[entry] = __builtin_bswap32(vox_take_uint(content)) >> 8;
}

void vox_read_order(vox_palette *palette, vox_cursor *content) {
    vox_cursor order = vox_take_bytes(content, LAST_ENTRY);
    uint8_t shown_as[KILN_PALETTE_SIZE] = {0};
    for (size_t i = 0; i < order.size; i++)
        shown_as[order.bytes[i]] = (uint8_t)(i + 1);
    // The order changes no voxel's colour, so one that leaves entries out can safely be ignored.
    if (!memchr(shown_as + 1, 0, LAST_ENTRY))
        memcpy(palette->shown_as, shown_as, sizeof shown_as);
}

/// The first four are in the order of MATT's numbers.
static const struct {
    const char *name;
    kiln_material material;
} material_types[] = {
    {"_diffuse", KILN_STONE}, {"_metal", KILN_METAL}, {"_glass", KILN_GLASS},
    {"_emit", KILN_LAMP},     {"_media", KILN_SMOKE}, {"_cloud", KILN_SMOKE},
};

void vox_read_material(vox_palette *palette, vox_cursor *content) {
    uint32_t entry = vox_take_uint(content);
    vox_cursor type = vox_find(vox_take_dictionary(content), "_type");
    for (size_t i = 0; i < COUNT_OF(material_types); i++)
        if (entry <= LAST_ENTRY && vox_text_is(type, material_types[i].name))
            palette->materials[entry] = material_types[i].material;
}

void vox_read_old_material(vox_palette *palette, vox_cursor *content) {
    enum {
        OLD_TYPES = 4
    };
    uint32_t entry = vox_take_uint(content);
    uint32_t type = vox_take_uint(content);
    if (entry <= LAST_ENTRY && type < OLD_TYPES)
        palette->materials[entry] = material_types[type].material;
}

kiln_palette vox_palette_cells(const vox_palette *palette) {
    kiln_palette cells = {0};
    for (int entry = 1; entry <= LAST_ENTRY; entry++)
        cells.entries[palette->shown_as[entry]] =
            kiln_cell_paint(palette->materials[entry], palette->rgb[entry]);
    return cells;
}
