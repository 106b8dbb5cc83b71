#include "sim/state.h"

#include "base/ratios.h"
#include "sim/masks.h"
#include "sim/residence.h"
#include "sim/schedule.h"

#include <stdlib.h>
#include <zstd.h>

enum {
    FEWEST_TO_AMEND = 256 ///< Fewer regions cost a save next to nothing.
};

// These are the layouts on disk.

typedef struct saved_header {
    uint64_t tick, anchored;
    uint32_t budget, region_count;
    kiln_ivec3 anchors[KILN_MAX_ANCHORS];
} saved_header;

typedef struct saved_region {
    kiln_ivec3 at;
    uint32_t zero;
    uint64_t woken[ACTIVITY_COUNT][8], lingering[ACTIVITY_COUNT][8];
} saved_region;

typedef struct saved_field {
    saved_header header;
    saved_region regions[];
} saved_field;

kiln_status state_compress(const void *saved, size_t plain, uint8_t **bytes, size_t *size) {
    *bytes = malloc(ZSTD_compressBound(plain));
    *size = *bytes ? ZSTD_compress(*bytes, ZSTD_compressBound(plain), saved, plain, 1) : 0;
    if (*bytes && !ZSTD_isError(*size))
        return KILN_OK;
    free(*bytes);
    *bytes = NULL;
    return FAIL_MEMORY();
}

static kiln_status encode_regions(const field *self, const turn *regions, size_t count, uint8_t **bytes,
                                  size_t *size) {
    const schedule *plan = self->schedule;
    saved_field *saved = calloc(1, sizeof *saved + count * sizeof(saved_region));
    if (!saved)
        return FAIL_MEMORY();
    saved->header = (saved_header){self->tick, plan->anchored, (uint32_t)plan->budget, 0, {{0}}};
    memcpy(saved->header.anchors, plan->anchors, sizeof plan->anchors);
    for (size_t i = 0; i < count; i++) {
        const region *from = regions[i].of;
        if (region_count_awake(from) == 0)
            continue;
        saved_region *next = &saved->regions[saved->header.region_count++];
        next->at = key_block(from->node.key);
        memcpy(next->woken, (const void *)from->awake->woken, sizeof next->woken);
        memcpy(next->lingering, from->awake->lingering, sizeof next->lingering);
    }
    kiln_status status =
        state_compress(saved, sizeof *saved + saved->header.region_count * sizeof(saved_region), bytes, size);
    free(saved);
    return status;
}

kiln_status field_encode(field *self, uint8_t **bytes, size_t *size) {
    const schedule *plan = self->schedule;
    *bytes = NULL;
    TRY(schedule_gather_all(self));
    if (!self->tick && !plan->order.count && !plan->anchored && plan->budget == KILN_DEFAULT_BUDGET)
        return KILN_OK;
    return encode_regions(self, plan->order.items, plan->order.count, bytes, size);
}

void field_start_amending(field *self) {
    schedule *plan = self->schedule;
    plan->amended.count = 0;
    // A brick in the field can be woken without its region being opened.
    plan->allowance =
        self->brick_count == 0 && self->regions.count >= FEWEST_TO_AMEND ? self->regions.count : 0;
    for (chunk_node *node = self->regions.oldest; node && plan->allowance > 0; node = node->newer)
        ((region *)node)->is_as_saved = true;
}

kiln_status field_encode_amendment(field *self, uint8_t **bytes, size_t *size) {
    schedule *plan = self->schedule;
    *bytes = NULL;
    if (plan->allowance == 0)
        return KILN_OK;
    TRY(schedule_gather_amended(self));
    plan->allowance -= MIN(plan->amended.count, plan->allowance);
    if (plan->allowance == 0)
        return KILN_OK;
    return encode_regions(self, plan->amended.items, plan->amended.count, bytes, size);
}

static kiln_status damaged(void) {
    return FAIL(KILN_ERROR_FORMAT, "the save is damaged: its simulation is malformed; restore a backup");
}

static kiln_status restore(field *self, const saved_field *saved, size_t size) {
    const saved_header *header = &saved->header;
    if (size != sizeof *saved + header->region_count * sizeof(saved_region) || header->budget < 1 ||
        header->budget > KILN_MAX_BUDGET)
        return damaged();
    for (int i = 0; i < KILN_MAX_ANCHORS; i++)
        if (!block_is_in_world(header->anchors[i], BRICK_SHIFT))
            return damaged();
    // An earlier Kiln, which knows nothing of amendments, may have stepped the world since.
    if (header->tick < self->tick)
        return KILN_OK;
    self->tick = header->tick;
    self->schedule->budget = (int)header->budget;
    self->schedule->anchored = header->anchored;
    memcpy(self->schedule->anchors, header->anchors, sizeof header->anchors);
    for (size_t i = 0; i < header->region_count; i++) {
        const saved_region *next = &saved->regions[i];
        region *into;
        if (!block_is_in_world(next->at, CHUNK_SHIFT))
            return damaged();
        TRY(region_open(self, next->at, &into));
        TRY(region_rouse(into));
        for (int why = 0; why < ACTIVITY_COUNT; why++)
            for (int z = 0; z < 8; z++)
                unshared(into->awake->woken[why])[z] |= next->woken[why][z];
        memcpy(into->awake->lingering, next->lingering, sizeof next->lingering);
    }
    return KILN_OK;
}

kiln_status state_expand(const uint8_t *bytes, size_t size, size_t limit, void **saved, size_t *plain) {
    unsigned long long claimed = ZSTD_getFrameContentSize(bytes, size);
    if (claimed == 0 || claimed > limit || claimed / BEST_ZSTD_RATIO > size)
        return damaged();
    *plain = claimed;
    *saved = malloc(*plain);
    if (!*saved)
        return FAIL_MEMORY();
    if (ZSTD_decompress(*saved, *plain, bytes, size) == *plain)
        return KILN_OK;
    free(*saved);
    return damaged();
}

kiln_status field_decode(field *self, const uint8_t *bytes, size_t size) {
    void *saved;
    size_t plain;
    // No region takes less than a bit, which bounds what a damaged frame can ask for.
    TRY(state_expand(bytes, size, sizeof(saved_field) + size * 8 * sizeof(saved_region), &saved, &plain));
    kiln_status status = plain >= sizeof(saved_field) ? restore(self, saved, plain) : damaged();
    free(saved);
    return status;
}
