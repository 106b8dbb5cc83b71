// The light of the sky, the sun and the air. The includer defines `frame` and `scene`, and includes
// noise.glsl.
#ifndef KILN_SKY_GLSL
#define KILN_SKY_GLSL
#include "render/material.glsl"

READONLY_BUFFER(SkyTexels, vec4, 16);

// In radians. Twice the real sun's, which gives shadows an edge that shows at the scale of a voxel.
const float SUN_RADIUS = 0.01;

// On a surface that faces the sun, or the moon at night.
vec3 sun_irradiance() {
    return PI * frame.sky.sunlight;
}

// Towards a point of the sun's disc, spread evenly.
vec3 sun_sample(vec2 random) {
    return basis_around(frame.sky.sun_direction) * normalize(vec3(SUN_RADIUS * in_disc(random), 1));
}

float dust_phase(float cosine) {
    float root = inversesqrt(1 + DUST_ANISOTROPY * (DUST_ANISOTROPY - 2 * cosine));
    return (1 - DUST_ANISOTROPY * DUST_ANISOTROPY) / (4 * PI) * root * root * root;
}

vec2 sky_place(vec3 direction) {
    vec2 sun = frame.sky.sun_direction.xz;
    float cosine =
        dot(direction.xz, sun) * inversesqrt(dot(direction.xz, direction.xz) * dot(sun, sun) + 1e-12);
    vec3 roots = sqrt(clamp(vec3(0.5 - 0.5 * cosine, 0.5 + 0.5 * cosine, direction.y), 0, 1));
    return vec2(0.5 + 0.5 * (roots.x - roots.y), roots.z) * vec2(SKY_COLUMNS - 1, SKY_ROWS - 1);
}

vec4 sky_texel_at(ivec2 place) {
    return SkyTexels(frame.sky.table).at[place.x + place.y * SKY_COLUMNS];
}

float sun_phase(vec3 direction) {
    return dust_phase(dot(direction, frame.sky.sun_direction));
}

// Under a lone model the sky gives way to a floor, like a studio's.
vec3 light_of_texel(vec4 texel, vec3 direction, float phase) {
    vec3 light = texel.rgb + frame.sky.glow * (texel.a * phase);
    return mix(frame.sky.groundlight, light, scene.level_count == 0 ? exp(5 * min(direction.y, 0)) : 1);
}

vec4 nearest_texel(vec3 direction) {
    return sky_texel_at(clamp(ivec2(sky_place(direction) + 0.5), ivec2(0), ivec2(SKY_COLUMNS, SKY_ROWS) - 1));
}

// A kernel in whose pixels the sky's bands would not show may set this.
bool sky_is_coarse = false;

vec4 blended_texel(vec3 direction) {
    if (sky_is_coarse)
        return nearest_texel(direction);
    vec2 place = sky_place(direction);
    ivec2 corner = clamp(ivec2(place), ivec2(0), ivec2(SKY_COLUMNS, SKY_ROWS) - 2);
    vec2 share = place - corner;
    vec4 below = mix(sky_texel_at(corner), sky_texel_at(corner + ivec2(1, 0)), share.x);
    vec4 above = mix(sky_texel_at(corner + ivec2(0, 1)), sky_texel_at(corner + 1), share.x);
    return mix(below, above, share.y);
}

// The sky as a source of light: without the sun's disc, clouds or stars.
vec3 sky_radiance(vec3 direction) {
    return light_of_texel(blended_texel(direction), direction, sun_phase(direction));
}

// The same from one texel, for rays whose light is averaged anyway.
vec3 coarse_sky_radiance(vec3 direction) {
    return light_of_texel(nearest_texel(direction), direction, sun_phase(direction));
}

#include "render/heavens.glsl"

// The sky as it is seen. In a mirror, the sun is left to the highlight, and a hidden sky shows.
vec3 seen_sky(vec4 texel, vec3 direction, bool mirrored) {
    vec3 air = light_of_texel(texel, direction, sun_phase(direction));
    vec3 seen = with_clouds(air, beyond_air(direction, !mirrored), direction);
    return frame.sky.hidden != 0 && !mirrored ? vec3(0) : seen;
}

vec3 seen_sky(vec3 direction, bool mirrored) {
    return seen_sky(blended_texel(direction), direction, mirrored);
}

// For a camera that is shut in, only what is this many cells off and lit as if by day is taken to be outside.
const float LONGEST_ROOM = 3000;

float nearness(float distance) {
    return 1 - smoothstep(0.8, 1, distance / frame.sky.view_distance);
}

// The sky that colours the air before a surface. Near air is not as red as the horizon, whose light has come
// much further.
vec3 haze_heading(vec3 direction, float distance) {
    return vec3(direction.x, max(direction.y, 0.12 * nearness(distance)), direction.z);
}

// Mixes in the air between the eye and a surface.
vec3 through_haze(vec4 texel, vec3 color, vec3 direction, float distance) {
    float near = nearness(distance);
    vec3 clear = near * exp(-frame.sky.haze * distance * vec3(0.75, 1, 1.45));
    // The air in front of a hill that hides the sun lies in its shadow, so it has no bright halo.
    float phase = sun_phase(direction);
    vec3 air = light_of_texel(texel, direction, phase / (1 + 7 * near * phase));
    float glimpsed = smoothstep(1, 2, distance / LONGEST_ROOM) *
                     min(luminance(color) / (0.02 * luminance(frame.sky.skylight) + 1e-20), 1);
    float outdoors = max(uintBitsToFloat(ReadWords(frame.sky.outdoors).at[0]), glimpsed);
    return mix(color, air, (1 - clear) * outdoors);
}

vec3 through_haze(vec3 color, vec3 direction, float distance) {
    return through_haze(blended_texel(haze_heading(direction, distance)), color, direction, distance);
}

#endif
