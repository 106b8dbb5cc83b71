/// The links among a brick's few materials fit in the registers of AVX-512, which look up sixteen at once.
#ifndef KILN_SIM_HEAT_FEW_LINKS_H
#define KILN_SIM_HEAT_FEW_LINKS_H

#include "sim/heat/laws.h"
#include "sim/lanes.h"

enum {
    FEW_MATERIALS = 8,
    FEW_LINKS_LANES = 64,
};

/// Only `all` and `count` need be set at first.
typedef struct few_links {
    _Alignas(FEW_LINKS_LANES) uint32_t among[FEW_MATERIALS][FEW_MATERIALS];
    const uint32_t *all; ///< `laws.links`
    int count;
    kiln_material materials[FEW_MATERIALS];
} few_links;

/// Finds the links of `count` pairs, a multiple of FEW_LINKS_LANES. False if it meets too many materials.
/// It needs has_64_lanes().
bool few_links_look_up(few_links *self, const kiln_material *first, const kiln_material *second, int count,
                       uint32_t *links);

#endif
