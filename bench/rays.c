#include "bench/rays.h"

#include "base/hash.h"
#include "base/maths.h"
#include "journal/journal.h"
#include "world/sites.h"

const ray_case ray_cases[RAY_CASES] = {
    {"picking, 8 m", 1.7, 8, -1.2, 0.2},
    {"eye level, 100 m", 1.7, 100, -0.15, 0.1},
    {"from above, 200 m", 30, 200, -0.6, -0.1},
};

kiln_status cast_rays(void *context, int round) {
    (void)round;
    volley *rays = context;
    rays->hits = 0;
    rays->metres = 0;
    for (int i = 0; i < RAYS; i++) {
        kiln_hit hit;
        TRY(kiln_world_raycast(rays->area->world, rays->origins[i], rays->directions[i], rays->reach, &hit));
        rays->hits += hit.found;
        rays->metres += hit.found ? hit.distance : rays->reach;
    }
    return KILN_OK;
}

/// Amanatides and Woo's walk, which reads every cell on the way, with the lookup inlined.
static kiln_status walk_ray(volley *rays, kiln_vec3 origin, kiln_vec3 direction) {
    world *cells = rays->area->world->cells;
    kiln_vec3 from = vec3_scale(origin, KILN_CELLS_PER_METRE);
    kiln_ivec3 at = {(int32_t)floor(from.x), (int32_t)floor(from.y), (int32_t)floor(from.z)};
    kiln_ivec3 step = {direction.x > 0 ? 1 : -1, direction.y > 0 ? 1 : -1, direction.z > 0 ? 1 : -1};
    kiln_vec3 apart = {step.x / direction.x, step.y / direction.y, step.z / direction.z};
    kiln_vec3 next = {(at.x + (step.x > 0) - from.x) / direction.x,
                      (at.y + (step.y > 0) - from.y) / direction.y,
                      (at.z + (step.z > 0) - from.z) / direction.z};
    for (double distance = 0; distance <= rays->reach * KILN_CELLS_PER_METRE;) {
        site *here;
        TRY(site_at(cells, block_of(at, CHUNK_SHIFT), &here));
        if (cells->materials->blocks[kiln_cell_material(site_get(here, at))]) {
            rays->walk_hits++;
            break;
        }
        if (next.x <= next.y && next.x <= next.z)
            distance = next.x, next.x += apart.x, at.x += step.x;
        else if (next.y <= next.z)
            distance = next.y, next.y += apart.y, at.y += step.y;
        else
            distance = next.z, next.z += apart.z, at.z += step.z;
    }
    return KILN_OK;
}

kiln_status walk_rays(void *context, int round) {
    (void)round;
    volley *rays = context;
    rays->walk_hits = 0;
    for (int i = 0; i < RAYS; i++)
        TRY(walk_ray(rays, rays->origins[i], rays->directions[i]));
    return KILN_OK;
}

static double chance(int index, int which) {
    return (hash_cell(1, index, which, 0) + 0.5) / 4294967296.0;
}

volley aim_volley(const field *area, ray_case aim) {
    volley rays = {.area = area, .reach = aim.reach};
    for (int i = 0; i < RAYS; i++) {
        double yaw = 2 * PI * chance(i, 0),
               pitch = aim.lowest_pitch + (aim.highest_pitch - aim.lowest_pitch) * chance(i, 1);
        rays.origins[i] = vec3_add(area->spawn, (kiln_vec3){chance(i, 2), aim.height, chance(i, 3)});
        rays.directions[i] = (kiln_vec3){sin(yaw) * cos(pitch), sin(pitch), cos(yaw) * cos(pitch)};
    }
    return rays;
}
