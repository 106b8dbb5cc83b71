// One straight part of a path, and what happens where it meets glass or water. The real-time pass and the
// reference both follow light with these.
#include "render/medium.glsl"
#include "render/sky.glsl"

struct Leg {
    Medium medium; // That it runs through.
    Hit hit;
    Surface end; // If it is see-through, a face between two media, with its normal against the ray.
    float ratio; // The index before that face over the index beyond.
    float clarity;
    bool enters; // The face is the outside of the end's cell.
};

// A path carries no record of what it is in: a ray that starts in a see-through cell runs through that body.
Leg follow(vec3 origin, vec3 direction, uint flags) {
    Leg leg;
    leg.medium = AIR;
    Exit exit;
    bool in_body = false;
    // A second ray looks for things of other grids in the body, such as an object under water.
    [[dont_unroll]] for (;;) {
        float reach = !in_body ? FAR : scene.node_count > 0 ? exit.hit.distance : 0;
        leg.hit = trace(origin, direction, reach, in_body ? TRACE_OPAQUE : flags);
        if (in_body && leg.hit.distance == FAR)
            leg.hit = exit.hit;
        leg.end = surface_of(leg.hit, origin, direction);
        if (in_body || !leg.end.see_through || !leg.end.inside)
            break;
        leg.medium = medium_of(leg.end.material, leg.end.albedo);
        exit = leave_body(leg.hit, leg.end.material, origin, direction, MOST_BODY_STEPS);
        in_body = true;
    }
    bool onward = in_body && exit.unfinished;
    leg.enters = !in_body || !exit.to_air && !onward;
    Medium beyond = leg.enters ? medium_of(leg.end.material, leg.end.albedo) : AIR;
    leg.ratio = onward ? 1 : leg.medium.index / beyond.index;
    leg.clarity = onward ? 1 : leg.medium.clarity * beyond.clarity;
    return leg;
}

vec2 wave_slope(ivec2 cell, vec2 offset, int shift) {
    return smooth_noise(cell + ivec2(floor(offset)), fract(offset), shift).xy - 0.5;
}

// Long swells with shorter waves across them. Far off, where a pixel spans many, they flatten. Each kind
// drifts its own way, or the water would seem to flow.
vec2 ripple_slope(vec3 point) {
    vec2 place = point.xz + frame.camera_fraction.xz, drift = frame.sky.drift;
    ivec2 cell = frame.camera_cell.xz + ivec2(floor(place));
    vec2 within = fract(place), skewed = vec2(2 * within.x + within.y, 2 * within.y - within.x);
    ivec2 skewed_cell = ivec2(2 * cell.x + cell.y, 2 * cell.y - cell.x);
    vec2 slope = wave_slope(skewed_cell, skewed + drift, 3) + wave_slope(cell, within - drift, 3) +
                 wave_slope(skewed_cell, skewed - 3 * drift, 6);
    return slope * 0.03 / (1 + length(point) / 1000);
}

// The normal that light meets at a see-through face: the top of a liquid is rippled.
vec3 wavy_normal(Surface face, vec3 point) {
    if (material_of(face.material).phase != PHASE_LIQUID || abs(face.normal.y) != 1)
        return face.normal;
    vec2 slope = ripple_slope(point);
    return normalize(vec3(slope.x, 1, slope.y)) * face.normal.y;
}

struct Split {
    vec3 reflected, refracted;
    float reflectance;
};

// Puts a direction that a steep facet has sent to the wrong side of a face back on the side of `normal`.
vec3 kept_beside(vec3 normal, vec3 direction) {
    return normalize(direction + normal * (LEAST_COSINE - 2 * min(dot(direction, normal), 0)));
}

// Where light goes from one facet of a see-through face. `ratio` is as in Leg.
Split split_at_facet(Surface face, float ratio, vec3 facet, vec3 direction) {
    float cosine = clamp(-dot(facet, direction), 0, 1);
    vec3 bent = ratio * direction + (ratio * cosine - refracted_cosine(cosine, ratio)) * facet;
    return Split(kept_beside(face.normal, reflect(direction, facet)),
                 ratio == 1 ? direction : kept_beside(-face.normal, bent), fresnel(cosine, ratio));
}

// The same for a facet picked by the face's roughness.
Split split_at(Surface face, float ratio, vec3 normal, vec3 direction, vec2 random) {
    float width = lobe_width(material_of(face.material).roughness);
    return split_at_facet(face, ratio, visible_facet(normal, -direction, width, random), direction);
}

// The sun's highlight on a see-through face, as a BRDF times the cosine. The lobe is widened by the sun's
// disc, and far off by the ripples that a pixel spans.
float glint(Surface face, float ratio, vec3 normal, vec3 point, vec3 direction, float least_width) {
    gpu_material look = material_of(face.material);
    float ripples = look.phase == PHASE_LIQUID ? mix(0.015, 0.06, smoothstep(0, 2000, length(point))) : 0;
    float width = max(lobe_width(look.roughness) + SUN_RADIUS + ripples, least_width);
    vec3 sun = frame.sky.sun_direction;
    // From inside, the sun has been refracted and cannot be reflected totally.
    return fresnel(0.5 * length(sun - direction), min(ratio, 1 / ratio)) *
           facet_lobe(normal, -direction, sun, width);
}

// What a medium scatters back along a ray, of light that comes down from above and dims as it goes. `sun` is
// the share of the sun's light at the ray's start, and `ambient` what a white surface would give off without
// it.
vec3 murk_light(Medium medium, vec3 sun, vec3 ambient, vec3 heading, float length) {
    vec3 extinction = max(medium.extinction, 1e-9), fading = extinction * (1 + 1.1 * max(-heading.y, 0));
    // A liquid's top turns back much of the light that would leave, to be scattered again.
    vec3 kept = (medium.index > 1 ? 0.85 : 0.5) * medium.scattering / extinction;
    vec3 mean = 0.25 * frame.sky.sunlight * sun + 0.4 * ambient;
    return mean * medium.scattering / (1 - kept) * (1 - exp(-fading * length)) / fading;
}

// What reaches a bed besides its direct light. A liquid's top sends about half of the bed's own light back
// down by a long slanting way, and what the murk scatters is not all lost.
vec3 trapped_gain(Medium medium, vec3 albedo, float depth) {
    float returned = medium.index == LIQUID_INDEX ? 0.48 : 0;
    return exp(0.9 * medium.scattering * min(depth, 100) * float(returned > 0)) /
           (1 - returned * albedo * exp(-4 * depth * medium.extinction));
}
