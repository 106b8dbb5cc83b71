#version 460
// Sends one ray from a patch. What it hits is lit by the sun and by the cache, which adds the later bounces.
#include "cache/upkeep.glsl"
#include "render/light.glsl"

BUFFER(Results, uvec2, 8);

// Each bounce away from the view takes this much of a patch's life, which bounds how far patches spread.
const uint BOUNCE_COST = PATCH_LIFE / 4;

// Rays make and keep patches out of view, up to a share of the table and of the rays.
uint expiry_for_hit(gpu_errand errand, float chance) {
    float room = float(min(cache.slots / 6, cache.budget)) - totals.now.hidden;
    uint life = errand.slot >> SLOT_BITS;
    return chance * List(cache.rays).head.count < room && life > BOUNCE_COST + 1
               ? cache.clock + life - BOUNCE_COST
               : 0;
}

// What comes back along a ray: in any case, and besides if the sun reaches its end.
struct Arrival {
    vec3 light, sunlight;
};

Arrival arrival(uint slot, Surface met, vec3 direction, uint expiry) {
    if (met.material == 0)
        return Arrival(coarse_sky_radiance(direction), vec3(0));
    if (met.inside)
        return Arrival(vec3(0), vec3(0));
    Gathered known = read_patch(patch_of(met, expiry));
    // The ray's own patch is the best guess that cannot come from beyond a wall.
    if (known.age == 0)
        known = read_patch(slot);
    Material material = surface_material(met, -direction);
    vec3 albedo = material.diffuse + material.specular;
    vec3 light = albedo * (known.lamps + indirect_light(known, known.openness));
    vec3 sunlight = albedo * frame.sky.sunlight * max(dot(lit_normal(met), frame.sky.sun_direction), 0);
    return frame.shadows == 0 ? Arrival(light + sunlight, vec3(0)) : Arrival(light, sunlight);
}

// Faint lamps are looked at in one round of several, by whole runs of bins, so that most groups save the
// time. A ray's place in the list would differ from one render to the next.
bool looks_at_lamps(uint slot) {
    uint run = bin_of(Places(cache.places).at[slot]) / BINS_A_RUN;
    return has_lamps() && ((run + cache.round) % 8 == 0 || !lamps_are_faint(read_patch(slot)));
}

// One ray in this many leaves the sun to the rest, and looks at lamps whatever it has met.
const uint SPARED_IN = 4;

void main() {
    looks_past_liquid = false;
    uint ray = list_place();
    if (ray >= min(List(cache.rays).head.count, cache.budget))
        return;
    gpu_errand errand = Errands(cache.errands).at[List(cache.rays).items[ray]];
    if (errand_rays(errand) == 0)
        return;
    uint slot = errand_slot(errand);
    // A patch's rays of one round are a stratified set.
    Random random =
        random_start(Words(cache.keys).at[slot] + cache.round, ray - (errand.rays >> RAY_COUNT_BITS));
    Spot spot = spot_at(Places(cache.places).at[slot]);
    uvec2 faces = uvec2(errand.faces[0], errand.faces[1]);
    vec2 where = random2(random);
    float pick = where.x * (bitCount(faces.x) + bitCount(faces.y));
    vec3 outward = vec3(face_direction(spot.face)), axis = abs(outward), origin;
    vec2 across = (vec2(fract(pick), where.y) - 0.5) * 0.98;
    Surface from = spot_surface(spot,
                                vec3((spot.cell & ~3) + nth_cell(faces, int(pick))) + 0.5 - 0.5 * outward +
                                    axis.zxy * across.x + axis.yzx * across.y,
                                origin);
    origin = lift(from, origin, from.normal);

    vec3 direction = cosine_direction(from.normal, random2(random));
    vec3 passed;
    Hit hit = trace_through(origin, direction, FAR, TRACE_ALL, passed);
    Surface met = surface_of(hit, origin, direction);
    vec3 point = origin + direction * min(hit.distance, FAR / 2);
    met.distance = length(point);
    Arrival got =
        arrival(slot, met, direction,
                expiry_for_hit(errand, float(hash_mix(random.seed + random.index) >> 8) / (1 << 24)));
    got = Arrival(passed * got.light, passed * got.sunlight);
    uint notes = hit.distance >= ldexp(CONTACT_REACH, from.size_shift) ? RAY_WENT_FAR : 0;

    // Threads that have no use for a ray to the sun would idle while others send theirs, so they aim at a
    // lamp. So do a few of the others, since all of a ceiling's rays may meet a floor that faces the sun.
    bool looks = looks_at_lamps(slot),
         is_spared = looks && (random.index + (random.seed >> 8)) % SPARED_IN == 0;
    got.sunlight *= is_spared ? 0 : looks ? SPARED_IN / (SPARED_IN - 1.0) : 1;
    bool to_sun = max3(got.sunlight) > 0;
    LampRay next = LampRay(frame.sky.sun_direction, FAR, 0, float(to_sun));
    if (to_sun) {
        origin = shadow_start(met, point);
    } else if (looks) {
        next = aim_at_lamps(origin, from.normal, random);
        next.weight *= dot(from.normal, next.direction) / PI;
        notes |= RAY_SAW_LAMPS;
    }
    vec3 lamps = vec3(0);
    if (next.weight > 0) {
        hit = trace_through(origin, next.direction, next.reach, to_sun ? TRACE_ANY : TRACE_ALL, passed);
        if (!to_sun)
            lamps = NO_LAMPS ? vec3(0) : passed * lamp_found(next, origin, hit);
        else if (hit.distance == FAR)
            got.light += got.sunlight * passed * presences_pass(origin, frame.sky.sun_direction);
    }
    Results(cache.results).at[ray] =
        uvec2(pack_light(got.light, 0.5), pack_light(lamps, 0.5) & ~RAY_NOTES | notes);
}
