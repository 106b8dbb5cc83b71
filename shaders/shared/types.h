/// Types for headers that are both C and GLSL. Scalar layout makes GLSL pack a struct as C does.
#ifndef KILN_SHARED_TYPES_H
#define KILN_SHARED_TYPES_H

/// The specialisation constant that every kernel gets from the GPU layer.
#define ON_CPU_CONSTANT 100

#ifdef VULKAN

#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_control_flow_attributes : require

#define STRUCT(name) struct name
#define CONSTANT(name, value) const int name = value

/// Lavapipe builds a kernel afresh for every dispatch if a parameter at a fixed place decides a branch.
/// There, the parameters' place is hidden behind an index that is always 0.
layout(constant_id = ON_CPU_CONSTANT) const bool ON_CPU = false;
layout(push_constant) uniform Hidden {
    uint hidden_zero;
};

/// Declares the kernel's parameters, which it reads as `pass`.
#define PARAMETERS(type) \
    layout(binding = 0, scalar) uniform Parameters { \
        type parameters[1]; \
    }
#define pass parameters[ON_CPU ? hidden_zero : 0]

/// Declares a type that makes an address an array: `Name(address).at[index]`.
#define BUFFER(name, type, alignment) \
    layout(buffer_reference, scalar, buffer_reference_align = alignment) restrict buffer name { \
        type at[]; \
    }
#define READONLY_BUFFER(name, type, alignment) \
    layout(buffer_reference, scalar, buffer_reference_align = alignment) restrict readonly buffer name { \
        type at[]; \
    }
#define uint32_t uint
#define int32_t int
#define float2 vec2
#define float3 vec3
#define int2 ivec2
#define int3 ivec3
#define gpu_address uvec2

BUFFER(Words, uint, 4);
READONLY_BUFFER(ReadWords, uint, 4);
READONLY_BUFFER(ReadPairs, uvec2, 8);

#else

#include <stdint.h>

#define STRUCT(name) \
    typedef struct name name; \
    struct name
#define CONSTANT(name, value) \
    enum { \
        name = (value) \
    }

typedef uint64_t gpu_address __attribute__((aligned(4)));

typedef struct float2 {
    float x, y;
} float2;

typedef struct float3 {
    float x, y, z;
} float3;

typedef struct int2 {
    int32_t x, y;
} int2;

typedef struct int3 {
    int32_t x, y, z;
} int3;

#endif

#endif
