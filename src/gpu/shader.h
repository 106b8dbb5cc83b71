#ifndef KILN_GPU_SHADER_H
#define KILN_GPU_SHADER_H

#include <stddef.h>
#include <stdint.h>

/// A kernel that the build compiled and embedded.
typedef struct gpu_shader {
    const char *path; ///< Of its source, from the shader folder.
    const uint32_t *code;
    size_t size;
} gpu_shader;

#endif
