/// The GPU, with no Vulkan types. Kernels reach buffers by address and take their parameters in one uniform
/// block. Commands run in the order they are recorded: this layer places every barrier.
///
/// A command that returns nothing needs no new memory, and fails only with the whole GPU. That is for good:
/// from then on, everything that returns a status returns that failure.
#ifndef KILN_GPU_GPU_H
#define KILN_GPU_GPU_H

#include "base/jobs.h"
#include "base/log.h"
#include "gpu/shader.h"
#include "kiln/engine.h"

typedef struct gpu gpu;

/// `desc` and `log` must outlive the GPU.
kiln_status gpu_open(const kiln_engine_desc *desc, const logger *log, gpu **opened);
void gpu_close(gpu *device);
const kiln_device_info *gpu_describe(const gpu *device);
uint64_t gpu_allocated_bytes(const gpu *device);

/// The most threads in a group: 256 or more.
int gpu_group_limit(const gpu *device);

/// Fails once the GPU, or any work that was recorded for it, has been lost.
kiln_status gpu_status(const gpu *device);

typedef enum gpu_memory {
    GPU_MEMORY_DEVICE,
    GPU_MEMORY_UPLOAD,
    GPU_MEMORY_NEAR_UPLOAD, ///< On the card, if the CPU can write there. There may be little of it.
    GPU_MEMORY_READBACK,
} gpu_memory;

/// Zero is no buffer.
typedef struct gpu_buffer {
    struct gpu_allocation *allocation;
    size_t size;
    uint64_t address;
    void *mapped; ///< NULL for device memory.
} gpu_buffer;

/// `purpose` completes "for ..." in the error.
kiln_status gpu_buffer_create(gpu *device, size_t size, gpu_memory memory, const char *purpose,
                              gpu_buffer *buffer);

/// Replaces a buffer that is smaller than `size`, losing what it held.
kiln_status gpu_buffer_reserve(gpu *device, size_t size, gpu_memory memory, const char *purpose,
                               gpu_buffer *buffer);

/// The memory goes once the GPU has finished every command recorded so far.
void gpu_buffer_destroy(gpu *device, gpu_buffer *buffer);

/// Recompiles the pipelines whose sources in the shader folder have changed. If any fails, that is logged
/// and all stay as they were. A change finishes the frame first.
void gpu_reload_shaders(gpu *device);

enum {
    GPU_MAX_PARAMETERS = 2048,
    GPU_MAX_CONSTANTS = 12,
    GPU_MAX_PREPARED = 24
};

/// Records a dispatch. The first of each shader builds its pipeline, which takes a while and may fail.
kiln_status gpu_run(gpu *device, const gpu_shader *shader, const void *parameters, size_t size,
                    uint32_t groups_x, uint32_t groups_y);

/// A shader with values for its specialisation constants, by id. Each distinct one is a pipeline.
typedef struct gpu_kernel {
    const gpu_shader *shader;
    uint32_t constants[GPU_MAX_CONSTANTS];
} gpu_kernel;

/// Builds the pipeline now, so that no frame has to.
kiln_status gpu_prepare(gpu *device, const gpu_kernel *kernel);

/// The same for several that differ, on all cores, since a driver takes up to seconds over each. Put the
/// slowest first.
kiln_status gpu_prepare_together(gpu *device, jobs *workers, const gpu_kernel *kernels, size_t count);

kiln_status gpu_run_kernel(gpu *device, const gpu_kernel *kernel, const void *parameters, size_t size,
                           uint32_t groups_x, uint32_t groups_y);

/// Takes the numbers of groups in x, y and z from the first three words of `groups`.
kiln_status gpu_run_indirect(gpu *device, const gpu_kernel *kernel, const void *parameters, size_t size,
                             const gpu_buffer *groups);

/// Lets the next command run beside the one before, which hides the wait for that one's slowest threads.
/// Neither may depend on what the other writes.
void gpu_overlap(gpu *device);

/// Lets later kernels read a buffer's words as a texel buffer at binding 1, until the buffer is destroyed.
/// Lavapipe gathers those several times as fast as it follows addresses. `whole` says whether all of it fits.
kiln_status gpu_set_table(gpu *device, const gpu_buffer *words, bool *whole);

/// Zeroes the first `size` bytes, a multiple of 4.
void gpu_clear(gpu *device, const gpu_buffer *target, size_t size);

/// Uploads recorded with no other command between them must not overlap.
void gpu_upload(gpu *device, const gpu_buffer *target, size_t offset, const void *bytes, size_t size);

/// Stands for such a command.
void gpu_order(gpu *device);

void gpu_copy(gpu *device, const gpu_buffer *source, const gpu_buffer *target, size_t size);

/// Ends the timed pass that is open, and starts one called `name`, a string that lasts.
void gpu_pass(gpu *device, const char *name);

/// Sends the frame. The next command waits for the frame before this one.
kiln_status gpu_submit(gpu *device);

/// Submits, and waits until readback buffers and pass times hold the results.
kiln_status gpu_finish(gpu *device);

/// Stands for every command recorded so far.
uint64_t gpu_ticket(const gpu *device);

/// The ticket that the next command will have.
uint64_t gpu_next_ticket(const gpu *device);

/// Waits for a ticket's commands, and for none sent after them. Submits them first if need be.
kiln_status gpu_wait(gpu *device, uint64_t ticket);

/// As gpu_wait(), but only says whether the commands have finished.
kiln_status gpu_poll(gpu *device, uint64_t ticket, bool *finished);

/// Finishes the frame, and copies the start of a buffer out.
kiln_status gpu_read(gpu *device, const gpu_buffer *source, void *bytes, size_t size);

/// The passes of the latest frame known to have finished that had any. Returns their count.
int gpu_pass_times(const gpu *device, kiln_pass_time passes[KILN_MAX_PASSES]);

static inline uint32_t gpu_groups(int threads, int group_size) {
    return (uint32_t)((threads + group_size - 1) / group_size);
}

#endif
