#version 460
// Lights each voxel that holds smoke, with a ray to the sun and one to the sky. The blur that follows
// averages their noise.
#include "effects/fumes.glsl"
#include "shared/light.h"
#define scene pass.voxels
#include "clipmap/trace.glsl"
#include "effects/marks.glsl"
#include "volume/phase.glsl"

READONLY_BUFFER(Materials, gpu_material, 16);
READONLY_BUFFER(Glows, gpu_glow, 4);
READONLY_BUFFER(Summary, cache_summary, 4);

const float PI = 3.14159265, CELL_METRES = 1.0 / 16;
const float ANISOTROPY = 0.4;
// Stands for the smoke between a voxel and the fire, to which no ray is sent.
const float FIRELIGHT_SHARE = 0.4;
const int SHADOW_TAPS = 7, FEW_GLOWS = 24;

uint sample_at(ivec3 voxel) {
    int number = number_at(voxel);
    uint first = number < 0 ? 0 : listed_page(number).samples;
    return first == 0 ? 0 : heap_word(first + index_in_page(voxel));
}

float extinction_of(uint word) {
    float root = unpackUnorm4x8(word).y;
    return root * root * uintBitsToFloat(heap_word(scene.marks.legend + LEGEND_MURK + (word & 255)));
}

// The strides double, since the blur takes the shadows of distant smoke further apart anyway.
float depth_towards(ivec3 voxel, vec3 direction, float jitter) {
    float depth = 0, stride = 1.5;
    [[dont_unroll]] for (int i = 0; i < SHADOW_TAPS; i++, stride *= 1.7) {
        float ahead = (stride - 1.5) / 0.7 + 0.8 + jitter * stride;
        depth += stride * extinction_of(sample_at(voxel + ivec3(round(direction * ahead))));
    }
    return depth * ldexp(CELL_METRES, pass.level);
}

// By the finest level whose cells are as large as a voxel, so that no wall passes between two samples.
bool is_wall(vec3 point) {
    for (int i = 0; i < scene.level_count; i++) {
        gpu_grid grid = scene.levels[i].grid;
        vec3 place = to_level(i, point);
        bool inside = all(lessThan(abs(place + GRID_CORNER - grid.bounds.centre), grid.bounds.extent));
        if (inside && (scene.levels[i].level >= pass.level || i == scene.level_count - 1))
            return is_opaque(find_brick(grid, ivec3(place)), ivec3(place));
    }
    return false;
}

// What a white ball would give off. Eight neighbours share out a long list of glows.
vec3 firelight(vec3 point, uint part) {
    vec3 sum = vec3(0);
    uint stride = pass.glow_count > FEW_GLOWS ? 8 : 1;
    for (uint i = part % stride; i < pass.glow_count; i += stride) {
        gpu_glow glow = Glows(pass.glows).at[i];
        vec3 offset = glow.centre - point;
        sum += glow.power / (dot(offset, offset) + 2 * glow.radius * glow.radius);
    }
    return sum * (stride * FIRELIGHT_SHARE / (4 * PI));
}

// Eight neighbours between them see eight parts of the sky.
vec3 sky_direction(uint part) {
    float rise = 0.2 + 0.1 * part, turn = 2.39996 * part;
    return vec3(sqrt(1 - rise * rise) * vec2(cos(turn), sin(turn)), rise).xzy;
}

vec3 light_at(ivec3 voxel, vec3 point) {
    uint part = (voxel.x & 1 | (voxel.y & 1) << 1 | (voxel.z & 1) << 2) * 3 & 7;
    vec3 light = firelight(point, part);
    [[dont_unroll]] for (int ray = 0; ray < 2; ray++) {
        vec3 direction = ray == 0 ? pass.sky.sun_direction : sky_direction(part);
        float depth = depth_towards(voxel, direction, (part + 0.5) / 8);
        // Light that has bounced gets through by diffusion, which falls off as one over the depth.
        float diffused = 1 / (1 + 0.6 * depth);
        float direct = phase(ANISOTROPY, dot(point, direction) / max(length(point), 1e-6)) * exp(-depth);
        if (trace(point, direction, FAR, TRACE_OPAQUE | TRACE_ANY).distance == FAR)
            light += ray == 0 ? pass.sky.sunlight * (direct + 0.45 * diffused * diffused)
                              : (pass.sky.skylight * (0.2 + 0.5 * diffused) + 0.3 * pass.sky.groundlight);
        else if (ray == 1 && pass.summary != uvec2(0))
            light += 0.5 * Summary(pass.summary).at[0].typical;
    }
    return light;
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    ivec3 voxel = listed_page(gl_WorkGroupID.y).at * FUME_SIDE + (ivec3(index, index >> 3, index >> 6) & 7);
    vec3 point = pass.corner + ldexp(voxel + 0.5, ivec3(pass.level));
    uint word = sample_at(voxel);
    float flame = unpackUnorm4x8(word).z, extinction = extinction_of(word);
    Puff puff = Puff(vec4(0), flame * flame * vec2(1, mark_celsius(word >> 24) / 1000), is_wall(point));
    if (extinction > 0 && !puff.is_wall) {
        gpu_material look = Materials(scene.materials).at[word & 255];
        vec3 albedo = 0.5 * (look.color + look.color2);
        puff.smoke = extinction * vec4(albedo * (light_at(voxel, point) + look.emission), 1);
    }
    store_puff(voxel, puff);
}
