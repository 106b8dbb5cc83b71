/// Status codes, logging and the geometry that every other header uses.
///
/// Space is right-handed with +y up. Cells are whole voxel coordinates; everything else is in metres,
/// seconds and radians. Unless a function says otherwise, an engine and everything made from it belong
/// to one thread at a time.
#ifndef KILN_BASE_H
#define KILN_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define KILN_LINKAGE extern "C"
#else
#define KILN_LINKAGE extern
#endif
#define KILN_API KILN_LINKAGE __attribute__((visibility("default")))

enum {
    KILN_CELLS_PER_METRE = 16,
    /// Cell coordinates run from -KILN_CELL_LIMIT to KILN_CELL_LIMIT on each axis: 67,108 km each way.
    KILN_CELL_LIMIT = 1 << 30,
};

typedef enum kiln_status {
    KILN_OK = 0,
    KILN_ERROR_ARGUMENT, ///< A wrong value, or a handle whose object is gone.
    KILN_ERROR_MEMORY,   ///< Out of memory, on the CPU or the GPU.
    KILN_ERROR_IO,       ///< A file could not be opened, read or written.
    KILN_ERROR_FORMAT,   ///< A file is damaged, of the wrong kind or too new.
    KILN_ERROR_LIMIT,    ///< The input is past a documented limit.
    KILN_ERROR_DEVICE,   ///< No usable GPU, display or sound device, or one was lost.
} kiln_status;

/// The cause of the calling thread's latest failure, as a sentence. Valid until its next failure.
KILN_API const char *kiln_error(void);

/// The library's version, such as "0.1.0".
KILN_API const char *kiln_version(void);

typedef enum kiln_log_level {
    KILN_LOG_INFO,
    KILN_LOG_WARNING,
    KILN_LOG_ERROR,
} kiln_log_level;

/// Receives one message, with no line end. May be called from any thread.
typedef void kiln_log_fn(void *user, kiln_log_level level, const char *message);

typedef struct kiln_vec3 {
    double x, y, z;
} kiln_vec3;

typedef struct kiln_ivec3 {
    int32_t x, y, z;
} kiln_ivec3;

/// A box of cells that includes `min` and excludes `max`.
typedef struct kiln_box {
    kiln_ivec3 min, max;
} kiln_box;

/// A linear colour.
typedef struct kiln_color {
    float r, g, b;
} kiln_color;

/// The colour as 0xRRGGBB in sRGB, with each channel clamped to 0 to 1 first.
KILN_API uint32_t kiln_color_to_srgb(kiln_color color);
KILN_API kiln_color kiln_color_from_srgb(uint32_t rgb);

typedef struct kiln_engine kiln_engine;

#endif
