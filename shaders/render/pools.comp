#version 460
// Lights liquids, which are most of what is see-through: one ray to the bed and one reflected. Light that
// crosses a flat top has a closed form, so neither ray needs to look for faces. Behind a jet, a sheet or a
// drop, the first ray is bent once more.
#include "render/samples.glsl"

#include "render/leg.glsl"

layout(local_size_x = LIST_GROUP) in;

// Each ray has a dispatch of its own, which needs fewer registers. The bed's comes first.
layout(constant_id = DIVES_CONSTANT) const bool DIVES = false;

// In cells along the ray. Shadows are looked for no deeper than the first, and the bed than the second.
const float DEEPEST_SHADOW = 40, DEEPEST_BED = 240;

struct Sight {
    Surface met;
    vec3 origin, heading, point;
    float reach, sunlit;
};

Sight look_along(vec3 origin, vec3 heading, float furthest) {
    Hit hit = trace(origin, heading, furthest, TRACE_OPAQUE);
    float reach = min(hit.distance, min(furthest, FAR / 2));
    Sight sight =
        Sight(surface_of(hit, origin, heading), origin, heading, origin + heading * reach, reach, 0);
    sight.met.distance = length(sight.point);
    return sight;
}

// For a bed that is deep or turned from the sun, this tells of the liquid in front of it.
float sun_on(Sight sight, bool in_liquid) {
    bool faces = sight.met.material != 0 && faces_sun(sight.met, frame.sky.sun_direction);
    if (frame.shadows == 0 || !faces && !DIVES)
        return float(frame.shadows == 0);
    vec3 start = DIVES && (!faces || in_liquid && sight.reach > DEEPEST_SHADOW)
                     ? sight.origin + sight.heading * (in_liquid ? min(0.8 * sight.reach, DEEPEST_SHADOW) : 0)
                     : shadow_start(sight.met, sight.point);
    return trace(start, frame.sky.sun_direction, FAR, TRACE_OPAQUE | TRACE_ANY).distance == FAR
               ? presences_pass(start, frame.sky.sun_direction)
               : 0;
}

// The cell in front of a bed, in the liquid's grid.
Hit cell_before(Surface top, Sight bed) {
    Hit hit = surface_hit(top);
    hit.cell = ivec3(floor(hit_local(hit, bed.point + 0.1 * bed.met.normal)));
    return hit;
}

// A jet or a tank has air or glass before the next opaque cell. Far off, the difference does not show.
bool lies_in_liquid(Surface top, Sight bed) {
    bool coarse_bed = bed.met.level > 0 && bed.met.material != 0 && bed.met.object == NO_OBJECT;
    if (top.object == NO_OBJECT && (top.level > 0 || coarse_bed && top.normal.y == 1))
        return true;
    Hit hit = cell_before(top, bed);
    uint brick = find_brick(hit_grid(hit), hit.cell);
    return is_filled(brick, hit.cell) &&
           (is_opaque(brick, hit.cell) || cell_material(read_cell(brick, hit.cell)) == top.material);
}

struct Dive {
    Sight bed;
    float crossed, depth; // Of liquid: along the way, and over the bed.
    bool came_out;
    bool is_lost; // In glass or in a model, so the general pass must follow it.
};

// What the far face reflects is taken to show the same as what it passes. A ray that it mirrors wholly is
// taken to leave by a face like the one it came in by.
vec3 heading_beyond(vec3 normal, vec3 heading, vec3 direction) {
    vec3 bent = refract(heading, normal, LIQUID_INDEX);
    return bent != vec3(0) ? kept_beside(-normal, bent) : kept_beside(normal, direction);
}

// `direction` is the pixel's, and `heading` what the top has bent it to.
Dive dive(Surface top, vec3 point, vec3 direction, vec3 heading) {
    Dive way;
    way.came_out = way.is_lost = false;
    vec3 origin = lift(top, point, top.normal);
    // One copy of the traversal serves both rays.
    [[dont_unroll]] for (;; way.came_out = true) {
        way.bed = look_along(origin, heading, way.came_out ? FAR : DEEPEST_BED);
        if (way.came_out || lies_in_liquid(top, way.bed))
            break;
        Exit exit = leave_body(surface_hit(top), top.material, point, heading, MOST_BODY_STEPS);
        if (exit.unfinished || exit.hit.distance > way.bed.reach - 1)
            break;
        way.is_lost = !exit.to_air || top.object != NO_OBJECT;
        if (way.is_lost)
            break;
        way.crossed = exit.hit.distance;
        origin = point + heading * way.crossed;
        vec3 normal = vec3(exit.hit.face);
        heading = heading_beyond(normal, heading, direction);
        origin = lift(top, origin, normal * sign(dot(normal, heading)));
    }
    if (!way.came_out) {
        way.crossed = way.bed.reach;
        way.depth = max(point.y - way.bed.point.y, 0);
        return way;
    }
    bool is_near = way.bed.met.material != 0 && way.bed.reach < DEEPEST_BED;
    way.depth = is_near ? depth_above(cell_before(top, way.bed), way.bed.point) : 0;
    way.crossed += min(way.depth / max(-heading.y, 0.5), way.bed.reach);
    return way;
}

vec3 light_of(Sight sight, vec3 sun) {
    if (sight.met.material == 0)
        return vec3(0);
    return with_brush(sight.met, surface_light(sight.met, sight.point, sight.heading, sight.sunlit * sun));
}

// What comes back to the top from within, as it is outside, and the share of the sky that is hidden.
vec4 rising_light(Surface top, Dive way, vec3 heading) {
    const float SPREAD = 1 / (LIQUID_INDEX * LIQUID_INDEX);
    Medium medium = medium_of(top.material, top.albedo);
    Sight bed = way.bed;
    float rise = frame.sky.sun_direction.y;
    bool is_dry = way.came_out && way.depth < 0.5, is_sky = way.came_out && bed.met.material == 0;
    vec3 seen = light_of(bed, is_dry ? vec3(1) : pool_passes(medium, way.depth, rise));
    seen *= is_dry ? vec3(1) : SPREAD * trapped_gain(medium, bed.met.albedo, way.depth);
    if (is_sky && frame.sky.hidden == 0)
        seen = LEAN ? sky_radiance(bed.heading) : seen_sky(bed.heading, true);
    vec3 passed = exp(-medium.extinction * way.crossed);
    vec3 murk = murk_light(medium, bed.sunlit * pool_passes(medium, 0, rise),
                           bed.sunlit > 0 ? frame.sky.skylight : totals.typical, heading, way.crossed);
    return vec4(SPREAD * murk + seen * passed, is_sky ? 1 - max3(passed) : 1);
}

void main() {
    sky_is_coarse = LEAN;
    if (list_place() >= List(frame.pools).head.count)
        return;
    uint listed = List(frame.pools).items[list_place()];
    ivec2 pixel = ivec2(listed) >> ivec2(0, 16) & 0xFFFF;
    uint index = pixel_index(frame.camera, pixel);
    vec3 direction = pixel_direction(frame.camera, pixel);
    Surface top = surface_at(pixel, direction);
    vec3 point = direction * top.distance, normal = wavy_normal(top, point);
    Split split = split_at_facet(top, 1 / LIQUID_INDEX, normal, direction);
    vec4 color;
    if (DIVES) {
        Dive way = dive(top, point, direction, split.refracted);
        if (way.is_lost)
            list_add(List(frame.see_through), listed);
        way.bed.sunlit = sun_on(way.bed, !way.came_out);
        color = mix(rising_light(top, way, split.refracted), vec4(0, 0, 0, 1), split.reflectance);
        color.rgb += emitted_light(top);
    } else {
        vec3 heading = split.reflected;
        Sight sight = look_along(lift(top, point, top.normal), heading, FAR);
        sight.sunlit = sun_on(sight, false);
        color = unpack_color(HalfColors(frame.radiance).at[index]);
        // Where the sun's highlight is strong, this ray runs close to the sun, and so stands in for a shadow
        // ray.
        if (sight.met.material == 0)
            color.rgb += split.reflectance * (LEAN ? sky_radiance(heading) : seen_sky(heading, true)) +
                         sun_irradiance() * glint(top, 1 / LIQUID_INDEX, normal, point, direction, 0);
        else
            color.rgb += split.reflectance * through_haze(light_of(sight, vec3(1)), heading, sight.reach);
        color.rgb = through_haze(with_brush(top, color.rgb), direction, top.distance);
    }
    HalfColors(frame.radiance).at[index] = pack_color(color);
}
