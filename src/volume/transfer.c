#include "volume/transfer.h"

#include "base/maths.h"
#include "base/status.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    SLAB_BYTES = 16 << 20,
    SMALL_UPLOAD = 1 << 20, ///< Goes with the frame's own uploads, and is not sent at once.
    PIECE = 256 << 10       ///< Bytes or values for one job.
};

typedef struct conversion {
    uint8_t *target;
    const void *source;
    size_t count;
    kiln_format format;
} conversion;

static size_t channel_bytes(kiln_format format) {
    const kiln_format_info *info = kiln_format_describe(format);
    return (size_t)(info->bytes / info->channels);
}

static kiln_status copy_piece(void *context, size_t index) {
    const conversion *all = context;
    size_t first = index * PIECE;
    memcpy(all->target + first, (const uint8_t *)all->source + first, MIN(PIECE, all->count - first));
    return KILN_OK;
}

static kiln_status encode_piece(void *context, size_t index) {
    const conversion *all = context;
    size_t first = index * PIECE;
    kiln_format_encode(all->format, (const float *)all->source + first, MIN(PIECE, all->count - first),
                       all->target + first * channel_bytes(all->format));
    return KILN_OK;
}

static kiln_status check_piece(void *context, size_t index) {
    const conversion *all = context;
    const float *values = all->source;
    // A loop with no way out is vectorised.
    int any_wrong = 0;
    for (size_t i = index * PIECE; i < MIN((index + 1) * PIECE, all->count); i++)
        any_wrong |= !(fabsf(values[i]) <= FLT_MAX);
    return any_wrong ? FAIL(KILN_ERROR_ARGUMENT, "a number is not finite") : KILN_OK;
}

static kiln_status convert(jobs *workers, job_item_fn *piece, conversion all) {
    return jobs_for_each(workers, (all.count + PIECE - 1) / PIECE, piece, &all);
}

void copy_in_parallel(jobs *workers, void *target, const void *source, size_t size) {
    convert(workers, copy_piece, (conversion){target, source, .count = size});
}

static kiln_status upload_small(volume_store *store, const gpu_texture *target, slab_fn *make,
                                const void *context) {
    size_t size = gpu_texture_bytes(target);
    uint8_t *texels = malloc(size);
    kiln_status status = texels ? make(context, store->workers, 0, target->size.z, texels) : FAIL_MEMORY();
    if (status == KILN_OK)
        gpu_texture_upload(store->device, target, gpu_texture_box(target), texels);
    free(texels);
    return status == KILN_OK ? store_pace(store, size) : status;
}

kiln_status upload_slabs(volume_store *store, const gpu_texture *target, int step, slab_fn *make,
                         const void *context) {
    if (gpu_texture_bytes(target) <= SMALL_UPLOAD)
        return upload_small(store, target, make, context);
    size_t slice = gpu_texture_bytes(target) / (size_t)target->size.z;
    int most = step * (int)MAX(SLAB_BYTES / (slice * (size_t)step), 1);
    for (int first = 0; first < target->size.z; first += most) {
        int slices = MIN(most, target->size.z - first);
        staging *next = &store->uploads[store->uploads_made++ % COUNT_OF(store->uploads)];
        if (next->buffer.allocation)
            TRY(gpu_wait(store->device, next->ticket));
        TRY(gpu_buffer_reserve(store->device, slice * (size_t)slices, GPU_MEMORY_UPLOAD, "uploads",
                               &next->buffer));
        TRY(make(context, store->workers, first, slices, next->buffer.mapped));
        gpu_texture_from_buffer(store->device, &next->buffer, 0, target,
                                (kiln_box){{0, 0, first}, {target->size.x, target->size.y, first + slices}});
        next->ticket = gpu_ticket(store->device);
        TRY(gpu_submit(store->device));
    }
    return KILN_OK;
}

typedef struct payload {
    const gpu_texture *target;
    const void *items;
    size_t in_slice; ///< Bytes or values.
} payload;

static kiln_status copy_slab(const void *context, jobs *workers, int first, int slices, uint8_t *texels) {
    const payload *given = context;
    copy_in_parallel(workers, texels, (const uint8_t *)given->items + (size_t)first * given->in_slice,
                     (size_t)slices * given->in_slice);
    return KILN_OK;
}

static kiln_status encode_slab(const void *context, jobs *workers, int first, int slices, uint8_t *texels) {
    const payload *given = context;
    convert(workers, encode_piece,
            (conversion){texels, (const float *)given->items + (size_t)first * given->in_slice,
                         (size_t)slices * given->in_slice, given->target->format});
    return KILN_OK;
}

static kiln_status check_length(const resource *target, size_t given, size_t wanted, const char *unit) {
    kiln_ivec3 size = target->texture.size;
    if (given != wanted)
        return FAIL(KILN_ERROR_ARGUMENT,
                    "the payload has %zu %s, but '%s' is %d x %d x %d of %s, and takes %zu", given, unit,
                    target->name, size.x, size.y, size.z, kiln_format_describe(target->texture.format)->name,
                    wanted);
    return KILN_OK;
}

static kiln_status upload_payload(volume_store *store, resource *target, slab_fn *make, const void *items,
                                  size_t count) {
    const gpu_texture *texture = &target->texture;
    resource_touch(store, target);
    return upload_slabs(store, texture, 1, make, &(payload){texture, items, count / (size_t)texture->size.z});
}

kiln_status upload_bytes(volume_store *store, resource *texture, const void *bytes, size_t size) {
    TRY(check_length(texture, size, gpu_texture_bytes(&texture->texture), "bytes"));
    return upload_payload(store, texture, copy_slab, bytes, size);
}

kiln_status upload_floats(volume_store *store, resource *texture, const float *values, size_t count) {
    const gpu_texture *shape = &texture->texture;
    TRY(check_length(texture, count, gpu_texture_bytes(shape) / channel_bytes(shape->format), "numbers"));
    bool any_wrong =
        convert(store->workers, check_piece, (conversion){.source = values, .count = count}) != KILN_OK;
    for (size_t i = 0; i < count && any_wrong; i++)
        if (!isfinite(values[i]))
            return FAIL(KILN_ERROR_ARGUMENT, "number %zu of the payload for '%s' is %s; use finite numbers",
                        i + 1, texture->name, isnan(values[i]) ? "NaN" : "infinite");
    return upload_payload(store, texture, encode_slab, values, count);
}

kiln_status upload_to_buffer(volume_store *store, resource *buffer, uint64_t offset, const void *bytes,
                             size_t size) {
    size_t room = buffer->buffer.size;
    if (offset > room || size > room - offset)
        return FAIL(KILN_ERROR_ARGUMENT, "%zu bytes at offset %" PRIu64 " do not fit in '%s', which has %zu",
                    size, offset, buffer->name, room);
    for (size_t sent = 0; sent < size; sent += SLAB_BYTES) {
        size_t part = MIN(SLAB_BYTES, size - sent);
        gpu_order(store->device);
        gpu_upload(store->device, &buffer->buffer, offset + sent, (const uint8_t *)bytes + sent, part);
        TRY(store_pace(store, part));
    }
    return KILN_OK;
}

kiln_status read_begin(volume_store *store, const gpu_texture *texture, const gpu_buffer *buffer,
                       kiln_read *read) {
    TRY(ARRAY_RESERVE(store->reads, store->reads.count + 1));
    pending_read made = {.id = ++store->serial,
                         .size = texture  ? gpu_texture_bytes(texture)
                                 : buffer ? buffer->size
                                          : 0};
    if (made.size > 0) {
        TRY(gpu_buffer_reserve(store->device, made.size, GPU_MEMORY_READBACK, "reading back",
                               &store->spare_landing));
        made.landing = store->spare_landing;
        store->spare_landing = (gpu_buffer){0};
    }
    if (texture)
        gpu_texture_to_buffer(store->device, texture, &made.landing);
    else if (buffer)
        gpu_copy(store->device, buffer, &made.landing, made.size);
    made.ticket = gpu_ticket(store->device);
    store->reads.items[store->reads.count++] = made;
    *read = made.id;
    return KILN_OK;
}

static pending_read *read_with_id(const volume_store *store, kiln_read read) {
    for (size_t i = 0; i < store->reads.count; i++)
        if (store->reads.items[i].id == read)
            return &store->reads.items[i];
    return NULL;
}

kiln_status read_find(const volume_store *store, kiln_read read, const pending_read **found) {
    *found = read_with_id(store, read);
    return *found ? KILN_OK : FAIL(KILN_ERROR_ARGUMENT, "the read has been released");
}

kiln_status read_wait(volume_store *store, kiln_read read, const void **bytes, size_t *size) {
    const pending_read *found;
    TRY(read_find(store, read, &found));
    *bytes = found->landing.mapped;
    *size = found->size;
    return gpu_wait(store->device, found->ticket);
}

void read_release(volume_store *store, kiln_read read) {
    pending_read *found = read_with_id(store, read);
    if (!found)
        return;
    // Mapping new memory takes longer than the copy does, so the largest landing is kept for the next read.
    if (found->landing.size > store->spare_landing.size) {
        gpu_buffer_destroy(store->device, &store->spare_landing);
        store->spare_landing = found->landing;
    } else {
        gpu_buffer_destroy(store->device, &found->landing);
    }
    *found = store->reads.items[--store->reads.count];
}

void transfers_trim(volume_store *store) {
    for (size_t i = 0; i < COUNT_OF(store->uploads); i++)
        gpu_buffer_destroy(store->device, &store->uploads[i].buffer);
    gpu_buffer_destroy(store->device, &store->spare_landing);
}
