// Averages each pixel's rays with those of its neighbours on the same face, and of earlier frames. The light
// from the cache does not pass through here, so it never trails.

const int APRON = 2, PADDED = WIDE_TILE_SIDE + 2 * APRON;

const float LONGEST_HISTORY = 63, LONGEST_SUN_HISTORY = 12;

// The samples: their planes with what they saw, and their light, unpacked once for all who read it.
shared uvec2 tile[PADDED * PADDED];
shared vec2 tile_light[3][PADDED * PADDED];
shared bool tile_has_light;

struct Rays {
    vec3 sun;
    float openness;
    vec3 lamps, mirrored;
    float count; // Of frames.
};

void load_tile() {
    if (gl_LocalInvocationIndex == 0)
        tile_has_light = false;
    barrier();
    for (uint i = gl_LocalInvocationIndex; i < PADDED * PADDED; i += WIDE_TILE_SIDE * WIDE_TILE_SIDE) {
        ivec2 pixel = ivec2(gl_WorkGroupID.xy * WIDE_TILE_SIDE + uvec2(i % PADDED, i / PADDED)) - APRON;
        uvec4 words = uvec4(NO_PLANE, 0, 0, 0);
        if (all(lessThan(uvec2(pixel), uvec2(frame.camera.size)))) {
            words = Quads(frame.samples).at[pixel_index(frame.camera, pixel)];
            words[SAMPLE_PATCH] >>= SLOT_BITS;
        }
        tile[i] = uvec2(words[SAMPLE_PATCH], words[SAMPLE_SEEN]);
        vec3 lamps = unpack_light(words[SAMPLE_LAMPS]), mirrored = unpack_light(words[SAMPLE_MIRRORED]);
        [[unroll]] for (int channel = 0; channel < 3; channel++) tile_light[channel][i] =
            vec2(lamps[channel], mirrored[channel]);
        if ((words[SAMPLE_LAMPS] | words[SAMPLE_MIRRORED]) != 0)
            tile_has_light = true;
    }
    barrier();
}

uvec4 pack_rays(Rays rays, uint plane, float dither) {
    // A mean of ones can round to just above 1, which would carry into the next field.
    uvec3 sun = uvec3(min(rays.sun, 1) * 1023 + dither);
    uint openness = uint(min(rays.openness, 1) * 16383 + dither);
    return uvec4(uint(rays.count) << 26 | openness << PLANE_BITS | plane, sun.r | sun.g << 10 | sun.b << 20,
                 pack_light(rays.lamps, dither), pack_light(rays.mirrored, dither));
}

void add_past(inout Rays sum, inout float total, ivec2 pixel, uint plane, float weight) {
    if (any(greaterThanEqual(uvec2(pixel), uvec2(frame.past.size))))
        return;
    uvec4 words = Quads(frame.history_before).at[pixel.x + pixel.y * frame.past.size.x];
    if (words.x % (1 << PLANE_BITS) != plane)
        return;
    sum.sun += weight / 1023 * vec3(uvec3(words.y) >> uvec3(0, 10, 20) & 1023);
    sum.openness += weight / 16383 * (words.x >> PLANE_BITS & 16383);
    sum.lamps += weight * unpack_light(words.z);
    sum.mirrored += weight * unpack_light(words.w);
    sum.count += weight * (words.x >> 26);
    total += weight;
}

// Takes only what lay on the same plane. Where the sample moves from face to face, a neighbour stands in.
Rays past_rays(vec2 place, uint plane) {
    Rays sum = Rays(vec3(0), 0, vec3(0), vec3(0), 0);
    float total = 0;
    ivec2 corner = ivec2(floor(place));
    [[unroll]] for (int i = 0; i < 4; i++) {
        vec2 nearness = 1 - abs(place - corner - ivec2(i % 2, i / 2));
        add_past(sum, total, corner + ivec2(i % 2, i / 2), plane, nearness.x * nearness.y + 1e-4);
    }
    if (total == 0)
        for (int i = 0; i < 9; i++)
            add_past(sum, total, ivec2(round(place)) + ivec2(i % 3, i / 3) - 1, plane, 1);
    float scale = 1 / max(total, 1e-9);
    return Rays(sum.sun * scale, sum.openness * scale, sum.lamps * scale, sum.mirrored * scale,
                floor(sum.count * scale + 0.5));
}

// The mean sun within `reach` pixels, for the soft edge of a shadow.
vec3 blurred_sun(int centre, uint plane, int reach) {
    vec4 sum = vec4(0);
    [[dont_unroll]] for (int y = -reach; y <= reach; y++) {
        [[unroll]] for (int x = -APRON; x <= APRON; x++) {
            uvec2 words = tile[centre + x + y * PADDED];
            if (abs(x) <= reach && words[SAMPLE_PATCH] == plane)
                sum += vec4(unpackUnorm4x8(words[SAMPLE_SEEN]).rgb, 1) * (reach + 1.5 - abs(x)) *
                       (reach + 1.5 - abs(y));
        }
    }
    return sum.rgb / sum.a;
}

// A neighbour on the next step of the same slope counts for a little.
float likeness(uint plane, uint other) {
    uint apart = other - plane + 1;
    return apart == 1 ? 1 : apart > 2 ? 0 : 0.2;
}

// `falls` is the weight of the next pixel, for lamps and for reflections.
void blur_light(int centre, uint plane, vec2 falls, inout Rays rays) {
    vec2 by_offset[3] = {vec2(1), falls, falls * falls * falls * falls}, total = vec2(0);
    mat3x2 sum = mat3x2(0);
    [[dont_unroll]] for (int y = -APRON; y <= APRON; y++) {
        vec2 row_weight = y == 0 ? by_offset[0] : abs(y) == 1 ? by_offset[1] : by_offset[2];
        [[unroll]] for (int x = -APRON; x <= APRON; x++) {
            int at = centre + x + y * PADDED;
            vec2 weight = by_offset[abs(x)] * row_weight * likeness(plane, tile[at][SAMPLE_PATCH]);
            total += weight;
            [[unroll]] for (int channel = 0; channel < 3; channel++) sum[channel] +=
                weight * tile_light[channel][at];
        }
    }
    rays.lamps = transpose(sum)[0] / total.x;
    rays.mirrored = transpose(sum)[1] / total.y;
}

// `sharpness` is how fast a neighbour's weight falls: for openness, lamps and reflections. Also gives the
// mean openness of the whole face, and bytes below and above the sun of every neighbour.
Rays present_rays(ivec2 within, uint plane, vec3 sharpness, out float wide_openness, out uvec2 sun_bounds) {
    int centre = within.x + APRON + (within.y + APRON) * PADDED;
    Rays sum = Rays(unpackUnorm4x8(tile[centre][SAMPLE_SEEN]).rgb, 0, vec3(0), vec3(0), 0);
    vec3 falls = exp2(-sharpness);
    float by_offset[3] = {1, falls.x, falls.x * falls.x * falls.x * falls.x}, total = 0;
    wide_openness = 0;
    sun_bounds = uvec2(~0u, 0);
    [[unroll]] for (int y = -APRON; y <= APRON; y++) {
        [[unroll]] for (int x = -APRON; x <= APRON; x++) {
            uvec2 words = tile[centre + x + y * PADDED];
            float like = likeness(plane, words[SAMPLE_PATCH]);
            if (like == 0)
                continue;
            float weight = by_offset[abs(x)] * by_offset[abs(y)] * like;
            float open = float(words[SAMPLE_SEEN] >> 31);
            sun_bounds = uvec2(sun_bounds.x & words[SAMPLE_SEEN], sun_bounds.y | words[SAMPLE_SEEN]);
            sum.openness += weight * open;
            wide_openness += open;
            sum.count++;
            total += weight;
        }
    }
    sum.openness /= total;
    if (tile_has_light)
        blur_light(centre, plane, falls.yz, sum);
    wide_openness /= sum.count;
    uint edges = sun_bounds.y & (EDGE_IS_SHARP | EDGE_IS_NARROW | EDGE_IS_WIDE);
    if (edges != 0 && (edges & EDGE_IS_SHARP) == 0 && sun_bounds.y << 8 != 0)
        sum.sun = blurred_sun(centre, plane, edges == EDGE_IS_WIDE ? APRON : 1);
    return sum;
}

// `age` is that of the pixel's patch, which is young wherever the light has just changed.
Rays denoise(ivec2 pixel, uint plane, Surface surface, vec3 point, float width, float age) {
    vec2 place = past_pixel(frame.past, point - hit_motion(surface_hit(surface), point));
    Rays past = past_rays(place, plane);
    float kept = min(past.count, age > 0 ? 1 + age : LONGEST_HISTORY), settled = kept / (kept + 8);
    // A reflection does not move with its surface, and the less so the sharper it is.
    float kept_mirrored = min(kept, (0.05 + 2500 * width * width) / (distance(place, vec2(pixel)) + 1e-3));

    float wide_openness;
    uvec2 sun_bounds;
    vec3 sharpness =
        vec3(0.1 + 1.3 * settled, 0.1 + 0.6 * settled, 0.1 + 0.4 * settled + 1e-4 / (width * width));
    Rays now = present_rays(pixel % WIDE_TILE_SIDE, plane, min(sharpness, 20), wide_openness, sun_bounds);
    // A shadow that has moved on leaves nothing behind.
    if (now.count > 8)
        past.sun = clamp(past.sun, unpackUnorm4x8(sun_bounds.x).rgb, unpackUnorm4x8(sun_bounds.y).rgb);
    float doubt = 0.15 + 1.25 * inversesqrt(now.count);
    past.openness = clamp(past.openness, wide_openness - doubt, wide_openness + doubt);

    Rays blend =
        Rays(mix(past.sun, now.sun, 1 / (1 + min(kept, LONGEST_SUN_HISTORY))),
             mix(past.openness, now.openness, 1 / (1 + kept)), mix(past.lamps, now.lamps, 1 / (1 + kept)),
             mix(past.mirrored, now.mirrored, 1 / (1 + kept_mirrored)), min(kept + 1, LONGEST_HISTORY));
    uint index = pixel_index(frame.camera, pixel);
    Quads(frame.history).at[index] =
        pack_rays(blend, plane, float(hash_mix(index + cache.clock * 0x9E3779B9u) >> 24) / 256);
    return blend;
}
