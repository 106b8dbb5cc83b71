// Three values from 0 to 1. They need only look random, so one round of mixing is enough.
vec3 hash3(ivec3 point) {
    uvec3 scaled = uvec3(point) * uvec3(0x8DA6B343u, 0xD8163841u, 0xCB1AB31Fu);
    uint bits = scaled.x + scaled.y + scaled.z;
    bits = (bits ^ bits >> 16) * 0x7FEB352Du;
    bits = (bits ^ bits >> 15) * 0x846CA68Bu;
    return unpackUnorm4x8(bits).wzy;
}

// Smooth noise with a lattice of 2^shift cells. Whole numbers keep it sharp however far out `cell` is.
vec3 smooth_noise(ivec2 cell, vec2 fraction, int shift) {
    ivec3 lattice = ivec3(cell >> shift, shift);
    vec2 weight = smoothstep(0, 1, (vec2(cell & (1 << shift) - 1) + fraction) / float(1 << shift));
    return mix(mix(hash3(lattice), hash3(lattice + ivec3(1, 0, 0)), weight.x),
               mix(hash3(lattice + ivec3(0, 1, 0)), hash3(lattice + ivec3(1, 1, 0)), weight.x), weight.y);
}
