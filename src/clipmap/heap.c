#include "clipmap/heap.h"

#include "base/maths.h"
#include "base/status.h"

#include <stdlib.h>

enum {
    ALIGNMENT_WORDS = 16,
    GROWTH_STEP = 1 << 20
};

bool heap_suits(heap *voxels, const materials *table) {
    optics *kinds = &voxels->kinds;
    for (int i = 0; i < table->count; i++) {
        bool opaque = table->opaque[i], glows = opaque && table->entries[i].emission > 0;
        if (i >= voxels->material_count) {
            kinds->opaque[i] = opaque;
            kinds->glows[i] = glows;
            kinds->gaseous[i] = table->gaseous[i];
        } else if (kinds->opaque[i] != opaque || kinds->glows[i] != glows ||
                   kinds->gaseous[i] != table->gaseous[i]) {
            return false;
        }
    }
    voxels->material_count = table->count;
    return true;
}

void heap_destroy(heap *voxels) {
    gpu_buffer_destroy(voxels->device, &voxels->buffer);
    ranges_destroy(&voxels->space);
    free(voxels->freed.items);
    free(voxels->due.items);
}

static kiln_status grow(heap *voxels, size_t needed) {
    size_t size = round_up(MAX(needed, voxels->buffer.size + voxels->buffer.size / 4), GROWTH_STEP);
    gpu_buffer grown;
    TRY(gpu_buffer_create(voxels->device, size, GPU_MEMORY_DEVICE, "voxels", &grown));
    if (voxels->buffer.size > 0)
        gpu_copy(voxels->device, &voxels->buffer, &grown, voxels->buffer.size);
    gpu_buffer_destroy(voxels->device, &voxels->buffer);
    voxels->buffer = grown;
    return KILN_OK;
}

kiln_status heap_take(heap *voxels, size_t words, range *taken) {
    TRY(ARRAY_RESERVE(voxels->freed, voxels->space.taken_count + 1));
    range found;
    TRY(ranges_take(&voxels->space, (uint32_t)round_up(words, ALIGNMENT_WORDS), &found));
    size_t needed = voxels->space.end * sizeof(uint32_t);
    kiln_status status = needed > voxels->buffer.size ? grow(voxels, needed) : KILN_OK;
    if (status == KILN_OK)
        *taken = found;
    else
        ranges_give_back(&voxels->space, found);
    return status;
}

void heap_give_back(heap *voxels, range given) {
    if (given.size > 0)
        voxels->freed.items[voxels->freed.count++] = given;
}

void heap_write(heap *voxels, uint32_t offset, const uint32_t *words, size_t count) {
    gpu_upload(voxels->device, &voxels->buffer, offset * sizeof *words, words, count * sizeof *words);
    voxels->uploaded_bytes += count * sizeof *words;
}

static uint64_t shape_of(const packed_block *encoded) {
    uint64_t shape = 0;
    for (int i = 0; i < OCCUPANCY_WORDS; i++) {
        shape = (shape + encoded->words.items[i] + 1) * 0x9E3779B97F4A7C15U;
        shape ^= shape >> 32;
    }
    return shape;
}

static kiln_status store_words(heap *voxels, packed_block *encoded, stored_block *stored) {
    range taken;
    TRY(heap_take(voxels, encoded->words.count, &taken));
    heap_write(voxels, taken.start, encoded->words.items, encoded->words.count);
    *stored = (stored_block){taken.start + OCCUPANCY_WORDS, taken.size, shape_of(encoded), encoded->lamps};
    encoded->lamps = NULL;
    return KILN_OK;
}

kiln_status heap_store(heap *voxels, packed_block *encoded, stored_block *stored) {
    if (encoded->words.count > 0)
        return store_words(voxels, encoded, stored);
    uint32_t *shared = &voxels->uniform_blocks[encoded->uniform];
    if (encoded->uniform != KILN_AIR && *shared == 0) {
        packed_block spelled;
        TRY(block_spell_out((chunk){.uniform = encoded->uniform}, &voxels->kinds, &spelled));
        kiln_status status = store_words(voxels, &spelled, stored);
        block_free(&spelled);
        TRY(status);
        *shared = stored->entries;
    }
    *stored = (stored_block){.entries = *shared, .shape = *shared != 0};
    return KILN_OK;
}

void heap_drop(heap *voxels, stored_block *stored) {
    heap_give_back(voxels, (range){stored->entries - OCCUPANCY_WORDS, stored->size});
    free(stored->lamps);
    *stored = (stored_block){0};
}

kiln_status heap_share(heap *voxels, gpu_scene *scene) {
    if (voxels->buffer.size == 0)
        TRY(grow(voxels, 1));
    bool whole;
    TRY(gpu_set_table(voxels->device, &voxels->buffer, &whole));
    scene->heap = voxels->buffer.address;
    scene->heap_is_table = whole && gpu_describe(voxels->device)->software;
    return KILN_OK;
}

gpu_kernel tracing_kernel(const gpu_shader *shader, const gpu_scene *scene) {
    // A GPU gains nothing from a kernel for each kind of scene, and would pause to build it.
    if (!scene->heap_is_table)
        return (gpu_kernel){.shader = shader};
    if (scene->may_gain_anything)
        return (gpu_kernel){shader, {true}};
    return (gpu_kernel){shader,
                        {true, scene->node_count == 0, scene->node_count == 1 && scene->level_count == 0,
                         scene->lamps.count == 0, [NO_PRESENCES_CONSTANT] = scene->presences.count == 0}};
}

void heap_recycle(heap *voxels) {
    while (voxels->freed.count > 0)
        ranges_give_back(&voxels->space, voxels->freed.items[--voxels->freed.count]);
}
