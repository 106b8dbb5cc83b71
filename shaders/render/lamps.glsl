// Aims rays at glowing cells. Every opaque one near enough to matter is in a lamp, so a path that samples
// lamps must not also count the ones that it hits.
#ifndef KILN_LAMPS_GLSL
#define KILN_LAMPS_GLSL
#include "render/medium.glsl"

layout(constant_id = 3) const bool NO_LAMPS = false;

READONLY_BUFFER(LampNodes, gpu_lamp_node, 16);
READONLY_BUFFER(Lamps, gpu_lamp, 16);

// In a lobe narrower than this, a lamp is better found by the reflected ray than by aiming at it.
const float MIRROR_WIDTH = 0.08;

bool has_lamps() {
    return !NO_LAMPS && scene.lamps.count > 0;
}

// Roughly the light that a node gives a surface, and 0 only if it gives none.
float lamp_importance(gpu_lamp_node node, vec3 place, vec3 normal) {
    vec3 offset = node.centre - place;
    float squared = max(dot(offset, offset), dot(node.extent, node.extent));
    float height = dot(offset, normal) + dot(node.extent, abs(normal));
    return node.power * clamp(height * inversesqrt(squared), 0, 1) / squared;
}

gpu_lamp_node pick_lamp(vec3 place, vec3 normal, float pick, out float chance) {
    LampNodes nodes = LampNodes(scene.lamps.nodes);
    gpu_lamp_node node = nodes.at[0];
    chance = 1;
    for (int index = 0; node.second > 0;) {
        gpu_lamp_node first = nodes.at[index + 1], second = nodes.at[node.second];
        float weight = lamp_importance(first, place, normal);
        float share = weight / max(weight + lamp_importance(second, place, normal), 1e-30);
        bool takes_first = pick < share;
        float odds = takes_first ? share : 1 - share;
        pick = min((takes_first ? pick : pick - share) / odds, 0.9999999);
        chance *= odds;
        index = takes_first ? index + 1 : node.second;
        if (takes_first)
            node = first;
        else
            node = second;
    }
    return node;
}

// A direction that meets a box at `offset`. Returns the reciprocal of its density.
float aim_at_box(vec3 offset, vec3 extent, vec3 normal, vec2 random, out vec3 direction) {
    vec3 gap = max(abs(offset) - extent, 0);
    if (max3(gap) < 0.5 * max3(extent)) {
        direction = cosine_direction(normal, random);
        return PI / max(dot(direction, normal), LEAST_COSINE);
    }
    // Each face that shows is picked by its area times its distance from the plane.
    vec3 shares = gap * extent.yzx * extent.zxy;
    float whole = dot(shares, vec3(1)), pick = random.x * whole;
    vec3 face = pick < shares.x ? vec3(1, 0, 0) : pick < shares.x + shares.y ? vec3(0, 1, 0) : vec3(0, 0, 1);
    float across = (pick - dot(face, vec3(0, shares.x, shares.x + shares.y))) / max(dot(face, shares), 1e-20);
    vec3 target =
        offset + extent * (face.zxy * (2 * across - 1) + face.yzx * (2 * random.y - 1) - face * sign(offset));
    float nearness = inversesqrt(dot(target, target));
    direction = target * nearness;
    return 4 * whole * nearness * nearness * nearness;
}

bool is_of_lamp(Hit hit, gpu_lamp lamp) {
    if (is_object(hit))
        return hit.object == lamp.owner && hit.cell >> 3 == lamp.brick;
    return ~scene.levels[hit.level].level == lamp.owner &&
           hit.cell + scene.levels[hit.level].corner >> 3 == lamp.brick;
}

struct LampRay {
    vec3 direction;
    float reach;
    int lamp;
    float weight; // The reciprocal of the density of its choice. 0 if it is not worth sending.
};

// `point` is already lifted off its surface. Only for a scene that has_lamps().
LampRay aim_at_lamps(vec3 point, vec3 normal, inout Random random) {
    vec3 place = point + scene.lamps.camera;
    float chance;
    gpu_lamp_node node = pick_lamp(place, normal, random1(random), chance);
    LampRay ray;
    ray.lamp = ~node.second;
    vec3 offset = node.centre - place;
    vec2 spot = random2(random);
    if (Lamps(scene.lamps.lamps).at[ray.lamp].owner == LAMP_GLOW) {
        vec3 target = offset + node.extent * 0.7 * sphere_direction(spot);
        ray.reach = max(length(target), 1e-3);
        ray.direction = target / ray.reach;
        ray.weight = 1 / (dot(offset, offset) + node.extent.x * node.extent.x);
    } else {
        ray.weight = aim_at_box(offset, node.extent, normal, spot, ray.direction);
        ray.reach = length(abs(offset) + node.extent);
    }
    ray.weight = dot(ray.direction, normal) > 0 ? ray.weight / chance : 0;
    return ray;
}

// The radiance that the ray found, times its weight.
vec3 lamp_found(LampRay ray, vec3 point, Hit hit) {
    gpu_lamp lamp = Lamps(scene.lamps.lamps).at[ray.lamp];
    if (hit.distance == FAR)
        return lamp.owner == LAMP_GLOW ? lamp.gain * ray.weight : vec3(0);
    if (!is_of_lamp(hit, lamp))
        return vec3(0);
    return lamp.gain * ray.weight * emitted_light(surface_of(hit, point, ray.direction));
}

// The radiance from one lamp along `to_light`, over the density of that choice.
vec3 sample_lamps(vec3 point, vec3 normal, inout Random random, out vec3 to_light) {
    LampRay ray = aim_at_lamps(point, normal, random);
    to_light = ray.direction;
    if (ray.weight == 0)
        return vec3(0);
    vec3 passed;
    Hit hit = trace_through(point, ray.direction, ray.reach, TRACE_ALL, passed);
    return passed * lamp_found(ray, point, hit);
}

#endif
