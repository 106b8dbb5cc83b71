#include "base/maths.h"
#include "gpu/vulkan.h"

#include <stdlib.h>
#include <string.h>

static const double MEGABYTE = 1e6;

static int find_type(const gpu *device, uint32_t allowed, VkMemoryPropertyFlags wanted) {
    for (uint32_t i = 0; i < device->memory.memoryTypeCount; i++)
        if (allowed >> i & 1 && (device->memory.memoryTypes[i].propertyFlags & wanted) == wanted)
            return (int)i;
    return -1;
}

/// Vulkan guarantees a device-local type and a coherent host type for every buffer.
static uint32_t memory_type(const gpu *device, uint32_t allowed, gpu_memory memory) {
    const VkMemoryPropertyFlags host =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    if (memory == GPU_MEMORY_DEVICE)
        return (uint32_t)find_type(device, allowed, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    int preferred = -1;
    if (memory == GPU_MEMORY_READBACK)
        preferred = find_type(device, allowed, host | VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
    if (memory == GPU_MEMORY_NEAR_UPLOAD)
        preferred = find_type(device, allowed, host | VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    return (uint32_t)(preferred >= 0 ? preferred : find_type(device, allowed, host));
}

VkResult allocation_take_memory(gpu *device, gpu_allocation *allocation, const VkMemoryRequirements *needs,
                                gpu_memory memory) {
    uint32_t type = memory_type(device, needs->memoryTypeBits, memory);
    size_t limit = device->desc->gpu_memory_limit;
    if (needs->size > device->memory.memoryHeaps[device->memory.memoryTypes[type].heapIndex].size ||
        (limit && device->allocated_bytes + needs->size > limit))
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    if (device->allocation_count == device->limits.maxMemoryAllocationCount)
        return VK_ERROR_TOO_MANY_OBJECTS;
    const VkMemoryAllocateFlagsInfo flags = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                             .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    const VkMemoryAllocateInfo request = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                          allocation->buffer ? &flags : NULL, needs->size, type};
    VkResult result = MAKE(vkAllocateMemory, device, &request, allocation->memory);
    if (result == VK_SUCCESS) {
        allocation->size = needs->size;
        device->allocated_bytes += needs->size;
        device->allocation_count++;
    }
    return result;
}

static VkResult allocate(gpu *device, gpu_memory memory, gpu_buffer *buffer) {
    gpu_allocation *allocation = buffer->allocation;
    const VkBufferCreateInfo info = {
        VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = buffer->size,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
                 VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                 VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
    VkResult result = MAKE(vkCreateBuffer, device, &info, allocation->buffer);
    if (result != VK_SUCCESS)
        return result;
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device->handle, allocation->buffer, &needs);
    result = allocation_take_memory(device, allocation, &needs, memory);
    if (result != VK_SUCCESS)
        return result;
    result = vkBindBufferMemory(device->handle, allocation->buffer, allocation->memory, 0);
    if (result != VK_SUCCESS)
        return result;
    buffer->address = vkGetBufferDeviceAddress(
        device->handle, &(VkBufferDeviceAddressInfo){VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                                     .buffer = allocation->buffer});
    if (memory == GPU_MEMORY_DEVICE)
        return VK_SUCCESS;
    return vkMapMemory(device->handle, allocation->memory, 0, VK_WHOLE_SIZE, 0, &buffer->mapped);
}

kiln_status gpu_buffer_create(gpu *device, size_t size, gpu_memory memory, const char *purpose,
                              gpu_buffer *buffer) {
    TRY(gpu_status(device));
    gpu_buffer made = {.allocation = calloc(1, sizeof *made.allocation), .size = size};
    if (!made.allocation)
        return FAIL_MEMORY();
    kiln_status status = vulkan_status(allocate(device, memory, &made), "make a buffer");
    if (status == KILN_OK) {
        *buffer = made;
        return KILN_OK;
    }
    allocation_free(device, made.allocation);
    if (status == KILN_ERROR_MEMORY)
        set_error(
            "out of GPU memory: %.1f MB more is needed for %s, with %.1f MB in use; try fewer levels or "
            "a smaller picture",
            (double)size / MEGABYTE, purpose, (double)device->allocated_bytes / MEGABYTE);
    return status;
}

kiln_status gpu_buffer_reserve(gpu *device, size_t size, gpu_memory memory, const char *purpose,
                               gpu_buffer *buffer) {
    if (buffer->size >= size)
        return KILN_OK;
    gpu_buffer_destroy(device, buffer);
    return gpu_buffer_create(device, size, memory, purpose, buffer);
}

void gpu_buffer_destroy(gpu *device, gpu_buffer *buffer) {
    if (buffer->allocation && buffer->allocation->words == device->table)
        device->table = VK_NULL_HANDLE;
    allocation_retire(device, buffer->allocation);
    *buffer = (gpu_buffer){0};
}

static size_t viewed_bytes(const gpu *device, const gpu_buffer *words) {
    return MIN(words->size, (size_t)device->limits.maxTexelBufferElements * 4);
}

kiln_status buffer_view_words(gpu *device, const gpu_buffer *words) {
    gpu_allocation *allocation = words->allocation;
    if (allocation->words)
        return KILN_OK;
    const VkBufferViewCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                         .buffer = allocation->buffer, .format = VK_FORMAT_R32_UINT,
                                         .range = viewed_bytes(device, words)};
    return vulkan_status(MAKE(vkCreateBufferView, device, &info, allocation->words), "read a buffer");
}

kiln_status gpu_set_table(gpu *device, const gpu_buffer *words, bool *whole) {
    TRY(buffer_view_words(device, words));
    device->table = words->allocation->words;
    *whole = viewed_bytes(device, words) == words->size;
    return KILN_OK;
}

void allocation_retire(gpu *device, gpu_allocation *allocation) {
    if (allocation && (device->recording || device->frame->in_flight)) {
        allocation->next_retired = device->frame->retired;
        device->frame->retired = allocation;
    } else if (allocation) {
        allocation_free(device, allocation);
    }
}

void allocation_free(gpu *device, gpu_allocation *allocation) {
    vkDestroyPipeline(device->handle, allocation->pipeline, NULL);
    vkDestroyImageView(device->handle, allocation->view, NULL);
    vkDestroyImage(device->handle, allocation->image, NULL);
    vkDestroyBufferView(device->handle, allocation->words, NULL);
    vkDestroyBuffer(device->handle, allocation->buffer, NULL);
    vkFreeMemory(device->handle, allocation->memory, NULL);
    device->allocated_bytes -= allocation->size;
    device->allocation_count -= allocation->size > 0;
    free(allocation);
}

kiln_status gpu_read(gpu *device, const gpu_buffer *source, void *bytes, size_t size) {
    gpu_buffer landing;
    TRY(gpu_buffer_create(device, size, GPU_MEMORY_READBACK, "reading back", &landing));
    gpu_copy(device, source, &landing, size);
    kiln_status status = gpu_finish(device);
    if (status == KILN_OK && landing.mapped)
        memcpy(bytes, landing.mapped, size);
    gpu_buffer_destroy(device, &landing);
    return status;
}

uint64_t gpu_allocated_bytes(const gpu *device) {
    return device->allocated_bytes;
}
