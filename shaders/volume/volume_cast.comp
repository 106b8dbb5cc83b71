#version 460
// Makes the shadow that a volume casts on the world. Each thread crosses one layer of one column.
#include "volume/survey.glsl"

layout(local_size_x = SHADOW_COLUMNS_A_GROUP, local_size_y = SHADOW_LAYERS) in;

shared float layer_depths[SHADOW_LAYERS][SHADOW_COLUMNS_A_GROUP];

float layer_depth(ivec2 column, uint layer) {
    vec2 place = (column + 0.5) / survey.side - 0.5;
    vec3 first = survey.extent[0], second = survey.extent[1];
    vec3 origin = 0.5 + place.x * first / dot(first, first) + place.y * second / dot(second, second);
    Ray ray = aim_from(origin, -pass.sun_direction, Span(-FAR, FAR));
    Span chord = within_cube(origin, ray.stride);
    if (is_empty(ray.matter))
        return 0;
    ray = in_stretches(ray, chord.x + (layer + Span(0, 1)) * (chord.y - chord.x) / SHADOW_LAYERS);
    float depth = 0;
    [[dont_unroll]] for (int i = 0; i < survey.stretches; i++) depth +=
        dot(survey_stretch(ray, i).depths, vec4(1));
    return depth;
}

void main() {
    ivec2 column = ivec2(gl_GlobalInvocationID.x, survey.first_row + gl_WorkGroupID.y * survey.row_step);
    uint layer = gl_LocalInvocationID.y, own = gl_LocalInvocationID.x;
    layer_depths[layer][own] = layer_depth(column, layer);
    barrier();
    float depth = 0;
    for (uint i = 0; i <= layer; i++)
        depth += layer_depths[i][own];
    Words(survey.target).at[(layer * survey.side + column.y) * survey.side + column.x] =
        floatBitsToUint(depth);
}
