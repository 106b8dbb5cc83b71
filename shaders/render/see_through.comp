#version 460
// Lights water and glass: a ray that reflects, and a ray that goes on to the opaque surface behind.
#include "shared/frame.h"
PARAMETERS(frame_parameters);
#include "render/light.glsl"
#include "render/pixel.glsl"

const float WATER_INDEX = 1.33;
// In cells. A liquid passes its own colour over the first, and hides all beyond the second.
const float TINT_DEPTH = 40, DEEPEST = 160;

vec3 rippled_normal(Surface surface, vec3 point) {
    vec2 place = point.xz + frame.camera_fraction.xz;
    ivec2 cell = frame.camera_cell.xz + ivec2(floor(place));
    vec2 slope = smooth_noise(cell, fract(place), 3).xy + smooth_noise(cell, fract(place), 5).xy - 1;
    slope *= 0.035 / (1 + surface.distance / 1500);
    return normalize(vec3(slope.x, 1, slope.y));
}

// Light from the first opaque surface, or the sky.
vec3 gather(vec3 origin, vec3 direction, float reach, out float distance) {
    Surface surface = surface_of(trace(origin, direction, reach, TRACE_OPAQUE), origin, direction, false);
    distance = surface.distance;
    if (surface.material == 0)
        return sky_color(direction);
    surface.distance += length(origin);
    bool sunlit = is_sunlit(surface, origin + direction * distance);
    return through_haze(with_brush(surface, surface_light(surface, direction, sunlit)), direction, distance);
}

vec3 through_liquid(Surface surface, vec3 behind, float depth) {
    float murk = 1 - material_of(surface.material).transparency;
    vec3 tint = max(surface.albedo / max(max3(surface.albedo), 1e-3), 0.02) * (1 - murk) * 0.6;
    vec3 passed = pow(tint, vec3(depth / TINT_DEPTH)) * (1 - smoothstep(0.6, 1, depth / DEEPEST));
    vec3 daylight = frame.sky.skylight + frame.sky.sunlight * frame.sky.sun_direction.y;
    return mix(surface.albedo * daylight * (0.12 + murk), behind, passed);
}

vec3 through_pane(Surface surface, vec3 behind, vec3 direction) {
    vec3 own = surface_light(surface, direction, false);
    return mix(own, behind * mix(vec3(1), surface.albedo, 0.6), material_of(surface.material).transparency);
}

void main() {
    PixelList list = PixelList(frame.see_through);
    uint place = gl_GlobalInvocationID.x + gl_WorkGroupID.y * LIST_ROW;
    if (place >= list.head.count)
        return;
    ivec2 pixel = ivec2(list.pixels[place]) >> ivec2(0, 16) & 0xFFFF;
    int index = pixel.x + pixel.y * frame.camera.size.x;
    Surface surface = unpack_surface(Surfaces(frame.surfaces).at[index]);
    gpu_material look = material_of(surface.material);
    bool liquid = look.is_liquid != 0;
    vec3 direction = pixel_direction(frame.camera, pixel), point = direction * surface.distance;
    vec3 normal =
        liquid && !surface.inside && surface.normal.y == 1 ? rippled_normal(surface, point) : surface.normal;
    float grazing = clamp(1 + dot(direction, normal), 0, 1);
    float reflectance = surface.inside ? 0 : (0.02 + 0.98 * pow(grazing, 5)) * (1 - look.roughness);

    vec3 color = vec3(0);
    // One copy of the traversal serves both rays.
    [[dont_unroll]] for (int ray = 0; ray < (reflectance > 0 ? 2 : 1); ray++) {
        vec3 heading = liquid ? refract(direction, normal, 1 / WATER_INDEX) : direction;
        if (ray == 1) {
            heading = reflect(direction, normal);
            heading = normalize(heading - 2 * min(dot(heading, surface.normal), 0) * surface.normal);
        }
        bool submerged = liquid && ray == 0;
        float distance;
        vec3 light =
            gather(lift(surface, point, surface.normal), heading, submerged ? DEEPEST : FAR, distance);
        if (ray == 1)
            color += light * reflectance;
        else if (!liquid)
            color += through_pane(surface, light, direction) * (1 - reflectance);
        else // A ray that rises and meets nothing has come out into the air.
            color += through_liquid(surface, light,
                                    min(distance, mix(DEEPEST, TINT_DEPTH, clamp(heading.y * 2, 0, 1)))) *
                     (1 - reflectance);
    }
    color = with_brush(surface, color + surface.albedo * look.emission);
    HalfColors(frame.radiance).at[index] =
        pack_color(vec4(through_haze(color, direction, surface.distance), 1));
}
