// What a ray's hit looks like, and how the primary pass hands that on.
#ifndef KILN_SURFACE_GLSL
#define KILN_SURFACE_GLSL
#ifndef frame
#define frame pass
#endif
#define scene frame.voxels
#include "clipmap/trace.glsl"
#include "effects/marks.glsl"
#include "render/color.glsl"
#include "render/material.glsl"
#include "render/noise.glsl"

// The lowest quality: one hard shadow ray a pixel, and all other light from the cache.
layout(constant_id = LEAN_CONSTANT) const bool LEAN = false;

READONLY_BUFFER(Materials, gpu_material, 16);
BUFFER(Surfaces, uvec4, 16);

const uint LEVEL_OF_OBJECTS = MAX_LEVELS;

struct Surface {
    float distance;
    vec3 albedo;
    vec3 normal;
    uint material; // 0 for the sky.
    int object;
    ivec3 cell, face; // As in its Hit.
    int size_shift;   // The cell's side is about 2 to this power.
    uint level;
    bool brushed, inside, see_through;
    bool is_land; // An unpainted cell of the world.
    bool is_step; // The side of a coarse one with nothing on it.
    uint steps;
    uint mark;
};

gpu_material material_of(uint material) {
    return Materials(scene.materials).at[material];
}

// An unpainted cell's colour comes from where it is, so that a uniform brick stays uniform.
vec3 natural_color(uint material, ivec3 cell, int level) {
    gpu_material look = material_of(material);
    ivec3 fine = (cell << level) + (1 << level >> 1);
    ivec2 ground = fine.xz + fine.y / ivec2(2, -3);
    vec3 broad = smooth_noise(ground, vec2(0), 9), patchy = smooth_noise(ground, vec2(0), 5);
    vec3 grain = hash3(cell) - 0.5;
    // A coarse cell stands for many, whose differences would partly cancel.
    float variation = look.variation * inversesqrt(1.0 + level);
    float drift = smoothstep(0.2, 0.8, mix(broad.x, patchy.x, 0.4) + grain.y * variation);
    float brightness = 1 + 2 * variation * grain.x + look.variation * (patchy.y - 0.5);
    return clamp(mix(look.color, look.color2, drift) * brightness, 0, 1);
}

bool is_brushed(Hit hit) {
    gpu_brush brush = frame.brush;
    vec3 centre = (vec3(hit.cell) + 0.5 - scene.levels[hit.level].camera) / scene.levels[hit.level].scale;
    vec3 offset = centre - brush.centre;
    return (brush.shape == BRUSH_SPHERE ? length(offset) : max3(abs(offset))) <= brush.radius;
}

// The shape of what a ray hit, without its look.
Surface bare_surface(Hit hit, vec3 direction) {
    Surface surface =
        Surface(hit.distance, vec3(0), hit_normal(hit, direction), 0, hit.object, hit.cell, hit.face, 0,
                LEVEL_OF_OBJECTS, false, hit.face == ivec3(0), false, false, false, hit.steps, 0);
    if (is_object(hit))
        surface.size_shift = int(round(log2(object_at(hit.object).cell_size)));
    else
        surface.level = surface.size_shift = scene.levels[hit.level].level;
    return surface;
}

Hit surface_hit(Surface surface) {
    int level = surface.object == NO_OBJECT ? int(surface.level) - scene.levels[0].level : 0;
    return Hit(surface.distance, surface.object, level, surface.cell, surface.face, surface.steps);
}

Surface surface_of(Hit hit, vec3 origin, vec3 direction) {
    if (hit.distance == FAR)
        return Surface(FAR, vec3(0), vec3(0, 1, 0), 0, NO_OBJECT, ivec3(0), ivec3(0), 0, LEVEL_OF_OBJECTS,
                       false, false, false, false, false, hit.steps, 0);
    Surface surface = bare_surface(hit, direction);
    uint brick = find_brick(hit_grid(hit), hit.cell), cell = read_cell(brick, hit.cell);
    surface.material = cell_material(cell);
    surface.see_through = (brick & ENTRY_SEE_THROUGH) != 0 && !is_opaque(brick, hit.cell);

    ivec3 place = hit.cell;
    int level = 0;
    if (!is_object(hit)) {
        level = scene.levels[hit.level].level;
        place += scene.levels[hit.level].corner;
        surface.is_land = cell == surface.material;
        ivec3 above = hit.cell + ivec3(0, 1, 0);
        surface.is_step = level > 0 && hit.face.y == 0 && !is_opaque(find_brick(hit_grid(hit), above), above);
        surface.brushed = frame.brush.shape != BRUSH_NONE && is_brushed(hit);
    }
    if (cell == surface.material)
        surface.albedo = natural_color(cell, place, level);
    else
        surface.albedo = srgb_to_linear(unpackUnorm4x8(cell).bgr);
    surface.mark = mark_at(surface.object, int(surface.level), surface.cell);
    if (surface.mark != 0 && material_of(surface.material).emission == 0)
        surface.albedo *= incandescence(surface.mark).a;
    return surface;
}

// What glows by nature, as lava does, dims as it cools from its usual temperature. Other matter glows as it
// grows hot: evenly if it is metal, and otherwise in embers.
vec3 emitted_light(Surface surface) {
    gpu_material look = material_of(surface.material);
    vec3 own = surface.albedo * look.emission;
    if (surface.mark == 0)
        return own;
    vec3 glow = incandescence(surface.mark).rgb, usual = incandescence(usual_mark(surface.material)).rgb;
    float chance = hash3(surface.cell & 63).z;
    if (look.emission > 0 && usual.r > 0)
        return own * pow(min(glow / max(usual, 1e-9), 1) + 1e-9, vec3(0.6 + chance));
    return own + glow * mix(0.08 + 2.2 * chance * chance * chance * chance, 1, look.metalness);
}

// A point just off the surface: far enough for rounding, and too near to pass a neighbouring cell.
vec3 lift(Surface surface, vec3 point, vec3 normal) {
    return point + normal * (ldexp(1.0 / 256, surface.size_shift) + 1e-6 * surface.distance);
}

Material surface_material(Surface surface, vec3 to_eye) {
    gpu_material look = material_of(surface.material);
    return material_at(surface.albedo, look.roughness, look.metalness, surface.normal, to_eye);
}

// Faces are numbered -x, +x, -y, +y, -z, +z. Any other number is none.
ivec3 face_direction(int face) {
    return ivec3(equal(ivec3(face / 2), ivec3(0, 1, 2))) * (face % 2 * 2 - 1);
}

int face_number(ivec3 face) {
    return 2 * abs(face.y) + 4 * abs(face.z) + int(face.x + face.y + face.z > 0);
}

// The cell is found again from the distance, and its lowest bits settle what rounding leaves in doubt.
uvec4 pack_surface(Surface surface) {
    uint details = uint(surface.inside ? 6 : face_number(surface.face)) | (surface.cell.x & 1) << 3 |
                   (surface.cell.y & 1) << 4 | (surface.cell.z & 1) << 5 | surface.mark << 6 |
                   surface.level << 14 | uint(surface.brushed) << 18 | uint(surface.see_through) << 19 |
                   uint(surface.is_land) << 20 | uint(surface.is_step) << 21 | min(surface.steps, 1023) << 22;
    return uvec4(floatBitsToUint(surface.distance),
                 packUnorm4x8(vec4(sqrt(surface.albedo), 0)) | surface.material << 24, surface.object,
                 details);
}

// `direction` is the pixel's.
Surface unpack_surface(uvec4 words, vec3 direction) {
    uint level = words.w >> 14 & 15;
    Hit hit = Hit(uintBitsToFloat(words.x), int(words.z),
                  level == LEVEL_OF_OBJECTS ? 0 : int(level) - scene.levels[0].level, ivec3(0),
                  face_direction(int(words.w & 7)), words.w >> 22);
    if (hit.distance == FAR)
        return surface_of(hit, vec3(0), direction);
    vec3 inward = hit_local(hit, direction * hit.distance) - 0.5 * vec3(hit.face);
    ivec3 parity = ivec3(words.w) >> ivec3(3, 4, 5) & 1;
    hit.cell = 2 * ivec3(round((inward - 0.5 - parity) / 2)) + parity;
    Surface surface = bare_surface(hit, direction);
    vec3 root = unpackUnorm4x8(words.y).rgb;
    surface.albedo = root * root;
    surface.material = words.y >> 24;
    surface.mark = words.w >> 6 & 255;
    surface.brushed = (words.w >> 18 & 1) != 0;
    surface.see_through = (words.w >> 19 & 1) != 0;
    surface.is_step = (words.w >> 21 & 1) != 0;
    surface.is_land = (words.w >> 20 & 1) != 0;
    return surface;
}

#endif
