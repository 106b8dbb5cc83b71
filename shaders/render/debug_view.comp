#version 460
// Shows what the primary pass found, in place of light.
#include "shared/frame.h"
PARAMETERS(frame_parameters);
#include "render/pixel.glsl"
#include "render/surface.glsl"

const float HOTTEST_STEPS = 96;

vec3 level_color(Surface surface) {
    vec3 hue = 0.5 + 0.5 * cos(6.2831853 * (surface.level * 0.375 + vec3(0, 0.33, 0.67)));
    return surface.level == LEVEL_OF_OBJECTS ? vec3(1) : 0.03 + hue * hue;
}

// Black through blue, red and yellow to white.
vec3 heat_color(float heat) {
    vec3 ramp = clamp(vec3(4 * heat - 1, 4 * heat - 2, max(1 - abs(4 * heat - 1), 4 * heat - 3)), 0, 1);
    return ramp * ramp;
}

// From a ramp of six colours, evenly spaced.
vec3 ramp_color(vec3 stops[6], float share) {
    vec3 color = stops[0];
    [[unroll]] for (int i = 1; i < 6; i++) color = mix(color, stops[i], clamp(5 * share - (i - 1), 0, 1));
    return color;
}

// The stops are at about -30, 20, 130, 380, 800 and 1400 °C.
vec3 temperature_color(Surface surface) {
    const vec3 STOPS[] = {vec3(0.1, 0.55, 1),    vec3(0.025, 0.03, 0.11), vec3(0.3, 0.01, 0.35),
                          vec3(0.9, 0.04, 0.02), vec3(1, 0.55, 0.02),     vec3(1)};
    uint mark = surface.mark;
    float celsius = mark_celsius(mark == 0 ? usual_mark(surface.material) : mark);
    vec4 reached = clamp((celsius - vec4(20, 130, 380, 800)) / vec4(110, 250, 420, 600), 0, 1);
    return ramp_color(STOPS, (clamp((celsius + 30) / 50, 0, 1) + dot(reached, vec4(1))) / 5);
}

// By the root of the share of its strength that a cell uses, since most use little. White is past all of it.
vec3 stress_color(Surface surface) {
    const vec3 STOPS[] = {vec3(0.02, 0.1, 0.7),  vec3(0.02, 0.5, 0.55), vec3(0.06, 0.6, 0.04),
                          vec3(0.9, 0.75, 0.02), vec3(1, 0.25, 0.01),   vec3(0.9, 0.01, 0.01)};
    uint mark = surface.mark;
    float share = (mark - 1.0) / MARKS_A_STRENGTH;
    return mark == 0 ? vec3(0.16) : share > 1 ? vec3(1) : ramp_color(STOPS, sqrt(share));
}

vec3 surface_color(Surface surface) {
    if (frame.mode == MODE_NORMALS)
        return 0.5 + 0.5 * surface.normal;
    float shade = 0.6 + 0.4 * dot(surface.normal, normalize(vec3(1, 3, 2)));
    if (frame.mode == MODE_LEVEL)
        return shade * level_color(surface);
    return shade * (frame.mode == MODE_HEAT ? temperature_color(surface) : stress_color(surface));
}

void main() {
    ivec2 pixel = thread_pixel();
    if (any(greaterThanEqual(pixel, frame.camera.size)))
        return;
    int index = pixel.x + pixel.y * frame.camera.size.x;
    Surface surface =
        unpack_surface(Surfaces(frame.surfaces).at[index], pixel_direction(frame.camera, pixel));
    float covered = float(surface.material != 0);
    vec3 color = heat_color(surface.steps / HOTTEST_STEPS);
    if (frame.mode != MODE_STEPS)
        color = covered == 0 ? vec3(0) : surface_color(surface);
    HalfColors(frame.radiance).at[index] = pack_color(vec4(color, covered));
}
