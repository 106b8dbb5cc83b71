#include "voxel/materials.h"

#include "base/maths.h"
#include "base/status.h"
#include "base/suggest.h"

#include <string.h>

static void store(materials *table, int index, const kiln_material_desc *desc) {
    table->entries[index] = *desc;
    table->opaque[index] = desc->transparency == 0;
    table->blocks[index] = desc->phase == KILN_PHASE_SOLID || desc->phase == KILN_PHASE_POWDER;
    table->count = MAX(table->count, index + 1);
    table->revision++;
}

void materials_init(materials *table) {
    memset(table, 0, sizeof *table);
    // Most materials to come will be opaque, and any change here costs the GPU all of its voxels.
    for (int i = 0; i < KILN_MAX_MATERIALS; i++)
        table->opaque[i] = true;
    for (int i = 0; i < KILN_BUILTIN_MATERIALS; i++)
        store(table, i, &builtin_materials[i]);
}

bool materials_is_altered(const materials *table, kiln_material builtin) {
    const size_t start = offsetof(kiln_material_desc, phase);
    return memcmp((const char *)&table->entries[builtin] + start,
                  (const char *)&builtin_materials[builtin] + start, sizeof(kiln_material_desc) - start) != 0;
}

int materials_index(const materials *table, const char *name) {
    for (int i = 0; i < table->count; i++)
        if (strcmp(table->entries[i].name, name) == 0)
            return i;
    return -1;
}

static kiln_status check_numbers(const kiln_material_desc *desc) {
    const struct {
        const char *name;
        float value, low, high;
    } fields[] = {
        {"color", desc->color.r, 0, 1},
        {"color", desc->color.g, 0, 1},
        {"color", desc->color.b, 0, 1},
        {"color2", desc->color2.r, 0, 1},
        {"color2", desc->color2.g, 0, 1},
        {"color2", desc->color2.b, 0, 1},
        {"variation", desc->variation, 0, 1},
        {"roughness", desc->roughness, 0, 1},
        {"metalness", desc->metalness, 0, 1},
        {"transparency", desc->transparency, 0, 1},
        {"emission", desc->emission, 0, 10000},
        {"density", desc->density, 0.001F, 100000},
        {"ignites", desc->ignites, -273.15F, INFINITY},
    };
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (!(fields[i].value >= fields[i].low && fields[i].value <= fields[i].high))
            return FAIL(KILN_ERROR_ARGUMENT, "material \"%s\": %s is %g; use %g to %g", desc->name,
                        fields[i].name, fields[i].value, fields[i].low, fields[i].high);
    return KILN_OK;
}

static kiln_status check_desc(const kiln_material_desc *desc) {
    if (desc->name[0] == 0 || !memchr(desc->name, 0, sizeof desc->name))
        return FAIL(KILN_ERROR_ARGUMENT, "a material's name must have 1 to %d bytes", KILN_MAX_MATERIAL_NAME);
    if (strcmp(desc->name, builtin_materials[KILN_AIR].name) == 0)
        return FAIL(KILN_ERROR_ARGUMENT, "air cannot be redefined; give the material another name");
    if ((unsigned)desc->phase > KILN_PHASE_GAS)
        return FAIL(KILN_ERROR_ARGUMENT, "material \"%s\": %d is not a phase", desc->name, (int)desc->phase);
    return check_numbers(desc);
}

kiln_status materials_define(materials *table, const kiln_material_desc *desc, kiln_material *material) {
    TRY(check_desc(desc));
    int index = materials_index(table, desc->name);
    if (index < 0)
        index = table->count;
    if (index == KILN_MAX_MATERIALS)
        return FAIL(KILN_ERROR_LIMIT,
                    "material \"%s\": all %d materials are in use; paint cells to give them more colours",
                    desc->name, KILN_MAX_MATERIALS);
    store(table, index, desc);
    table->defined[index] = true;
    if (material)
        *material = (kiln_material)index;
    return KILN_OK;
}

kiln_status materials_find(const materials *table, const char *name, kiln_material *material) {
    int index = materials_index(table, name);
    if (index >= 0) {
        *material = (kiln_material)index;
        return KILN_OK;
    }
    suggestion nearest = {.typed = name};
    for (int i = 0; i < table->count; i++)
        suggestion_offer(&nearest, table->entries[i].name);
    return FAIL(KILN_ERROR_ARGUMENT, "there is no material named \"%s\"%s", name,
                nearest.best ? suggestion_phrase(&nearest) : "; define it first");
}
