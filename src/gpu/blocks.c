#include "base/maths.h"
#include "gpu/vulkan.h"

#include <stdlib.h>

static const size_t BLOCK_SIZES[BLOCK_KINDS] = {
    [BLOCK_UPLOADS] = UPLOAD_BLOCK, [BLOCK_PARAMETERS] = 64 << 10};

static kiln_status describe_parameters(gpu *device, frame_block *block) {
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
    const VkDescriptorPoolCreateInfo pool = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = 2,
        .pPoolSizes = (VkDescriptorPoolSize[]){{type, 1}, {VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER, 1}}};
    TRY(vulkan_status(MAKE(vkCreateDescriptorPool, device, &pool, block->pool), "prepare a frame"));
    const VkDescriptorSetAllocateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                             .descriptorPool = block->pool, .descriptorSetCount = 1,
                                             .pSetLayouts = &device->set_layout};
    TRY(vulkan_status(vkAllocateDescriptorSets(device->handle, &set, &block->set), "prepare a frame"));
    const VkDescriptorBufferInfo range = {block->buffer.allocation->buffer, 0, GPU_MAX_PARAMETERS};
    const VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .dstSet = block->set,
                                        .descriptorCount = 1, .descriptorType = type, .pBufferInfo = &range};
    vkUpdateDescriptorSets(device->handle, 1, &write, 0, NULL);
    return buffer_view_words(device, &block->buffer);
}

static void drop_last_block(gpu *device, frame_memory *memory) {
    const frame_block *block = &memory->blocks.items[--memory->blocks.count];
    allocation_free(device, block->buffer.allocation);
    vkDestroyDescriptorPool(device->handle, block->pool, NULL);
}

static kiln_status add_block(gpu *device, frame_memory *memory, block_kind kind) {
    TRY(ARRAY_RESERVE(memory->blocks, memory->blocks.count + 1));
    frame_block *block = &memory->blocks.items[memory->blocks.count];
    *block = (frame_block){0};
    // Kernels and small copies stall on every read across the bus. A burst of uploads would not fit nearer.
    bool near = kind == BLOCK_PARAMETERS || memory->blocks.count == 0;
    if (!near || gpu_buffer_create(device, BLOCK_SIZES[kind], GPU_MEMORY_NEAR_UPLOAD, "uploads",
                                   &block->buffer) != KILN_OK)
        TRY(gpu_buffer_create(device, BLOCK_SIZES[kind], GPU_MEMORY_UPLOAD, "uploads", &block->buffer));
    memory->blocks.count++;
    kiln_status status = kind == BLOCK_PARAMETERS ? describe_parameters(device, block) : KILN_OK;
    if (status != KILN_OK)
        drop_last_block(device, memory);
    return status;
}

kiln_status blocks_init(gpu *device, gpu_frame *frame) {
    for (block_kind kind = 0; kind < BLOCK_KINDS; kind++)
        TRY(add_block(device, &frame->memory[kind], kind));
    return KILN_OK;
}

void blocks_destroy(gpu *device, gpu_frame *frame) {
    for (frame_memory *memory = frame->memory; memory < frame->memory + BLOCK_KINDS; memory++) {
        while (memory->blocks.count > 0)
            drop_last_block(device, memory);
        free(memory->blocks.items);
    }
}

void blocks_rewind(gpu *device, gpu_frame *frame) {
    // Blocks that the last use of this frame did not need go, so a burst of uploads holds no memory for long.
    frame_memory *uploads = &frame->memory[BLOCK_UPLOADS];
    while (uploads->blocks.count > uploads->current + 1)
        drop_last_block(device, uploads);
    for (block_kind kind = 0; kind < BLOCK_KINDS; kind++)
        frame->memory[kind].current = frame->memory[kind].used = 0;
}

/// For when every frame is idle, and the one being recorded may have no block.
static void borrow_blocks(gpu *device, block_kind kind) {
    frame_memory *own = &device->frame->memory[kind];
    for (gpu_frame *lender = device->frames; own->blocks.count == 0; lender++) {
        frame_memory lent = lender->memory[kind];
        lender->memory[kind] = *own;
        *own = (frame_memory){.blocks = lent.blocks};
    }
}

/// Moves on to a block with `size` bytes free. NULL once the GPU is lost.
static frame_block *find_room(gpu *device, block_kind kind, size_t size) {
    frame_memory *memory = &device->frame->memory[kind];
    if (memory->used + size > BLOCK_SIZES[kind]) {
        memory->current++;
        memory->used = 0;
    }
    if (memory->current == memory->blocks.count && add_block(device, memory, kind) != KILN_OK) {
        if (!frame_drain(device))
            return NULL;
        borrow_blocks(device, kind);
    }
    return &memory->blocks.items[memory->current];
}

/// Returns where the bytes went.
static size_t append(frame_memory *memory, const void *bytes, size_t size, size_t alignment) {
    size_t offset = memory->used;
    memcpy((char *)memory->blocks.items[memory->current].buffer.mapped + offset, bytes, size);
    memory->used = round_up(offset + size, alignment);
    return offset;
}

const gpu_buffer *blocks_stage(gpu *device, const void *bytes, size_t size, size_t *offset) {
    const frame_block *block = frame_begin(device) ? find_room(device, BLOCK_UPLOADS, size) : NULL;
    if (!block)
        return NULL;
    *offset = append(&device->frame->memory[BLOCK_UPLOADS], bytes, size, 16);
    return &block->buffer;
}

void gpu_upload(gpu *device, const gpu_buffer *target, size_t offset, const void *bytes, size_t size) {
    for (size_t sent = 0; sent < size && frame_begin(device) && find_room(device, BLOCK_UPLOADS, 1);) {
        frame_memory *memory = &device->frame->memory[BLOCK_UPLOADS];
        VkBufferCopy part = {.dstOffset = offset + sent,
                             .size = MIN(size - sent, UPLOAD_BLOCK - memory->used)};
        part.srcOffset = append(memory, (const char *)bytes + sent, part.size, 16);
        VkCommandBuffer commands = device->uploading ? device->frame->commands : frame_commands(device);
        device->uploading = true;
        vkCmdCopyBuffer(commands, memory->blocks.items[memory->current].buffer.allocation->buffer,
                        target->allocation->buffer, 1, &part);
        sent += part.size;
    }
}

const frame_block *blocks_stage_parameters(gpu *device, const void *bytes, size_t size, uint32_t *offset) {
    if (!frame_begin(device))
        return NULL;
    frame_memory *memory = &device->frame->memory[BLOCK_PARAMETERS];
    // A set cannot change once it is bound, so a new table starts a new block.
    if (memory->used > 0 && device->table && memory->blocks.items[memory->current].table != device->table)
        memory->used = BLOCK_SIZES[BLOCK_PARAMETERS];
    frame_block *block = find_room(device, BLOCK_PARAMETERS, GPU_MAX_PARAMETERS);
    if (!block)
        return NULL;
    if (memory->used == 0) {
        // Lavapipe touches even what no kernel reads, so a table that has been destroyed must not stay.
        block->table = device->table ? device->table : block->buffer.allocation->words;
        const VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                            .dstSet = block->set,
                                            .dstBinding = 1,
                                            .descriptorCount = 1,
                                            .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER,
                                            .pTexelBufferView = &block->table};
        vkUpdateDescriptorSets(device->handle, 1, &write, 0, NULL);
    }
    *offset = (uint32_t)append(memory, bytes, size, device->limits.minUniformBufferOffsetAlignment);
    return block;
}
