/// A work_list, which one kernel fills and an indirect dispatch works through.
#ifndef KILN_RENDER_LIST_H
#define KILN_RENDER_LIST_H

#include "base/status.h"
#include "gpu/gpu.h"
#include "shared/light.h"

/// Makes room for `items`, and empties the list.
static inline kiln_status list_start(gpu *device, gpu_buffer *list, size_t items) {
    TRY(gpu_buffer_reserve(device, sizeof(work_list) + items * sizeof(uint32_t), GPU_MEMORY_DEVICE,
                           "the picture", list));
    // Rows are as short as the limit on their number allows, since lavapipe pays in full for idle threads.
    work_list head = {.layers = 1, .row_shift = 7};
    while (items >> head.row_shift >= UINT16_MAX)
        head.row_shift++;
    head.row_groups = (1U << head.row_shift) / LIST_GROUP;
    gpu_upload(device, list, 0, &head, sizeof head);
    return KILN_OK;
}

#endif
