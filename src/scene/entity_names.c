#include "scene/entities.h"

#include "base/hash.h"
#include "base/status.h"

#include <stdlib.h>
#include <string.h>

static entity *in_slot(const entities *all, uint32_t slot) {
    return &all->slots.items[slot - 1];
}

/// The link to the oldest entity of a name, or the empty one at the end of its bucket.
static uint32_t *link_to(const entities *all, const char *name) {
    uint32_t hash = 0;
    for (const char *letter = name; *letter; letter++)
        hash = hash_mix(hash + (uint8_t)*letter);
    uint32_t *link = &all->buckets[hash & (all->bucket_count - 1)];
    while (*link && strcmp(in_slot(all, *link)->name, name) != 0)
        link = &in_slot(all, *link)->next_name;
    return link;
}

static kiln_status grow(entities *all) {
    uint32_t *old = all->buckets;
    size_t old_count = all->bucket_count, count = MAX(2 * old_count, 64);
    uint32_t *buckets = calloc(count, sizeof *buckets);
    if (!buckets)
        return FAIL_MEMORY();
    all->buckets = buckets;
    all->bucket_count = count;
    for (size_t i = 0; i < old_count; i++)
        for (uint32_t slot = old[i], next; slot; slot = next) {
            entity *oldest = in_slot(all, slot);
            next = oldest->next_name;
            oldest->next_name = 0;
            *link_to(all, oldest->name) = slot;
        }
    free(old);
    return KILN_OK;
}

kiln_status entity_names_add(entities *all, entity *named) {
    if (all->name_count == all->bucket_count)
        TRY(grow(all));
    uint32_t *link = link_to(all, named->name), slot = (uint32_t)named->id;
    if (*link == 0) {
        *link = named->older = named->newer = slot;
        all->name_count++;
        return KILN_OK;
    }
    entity *oldest = in_slot(all, *link);
    named->older = oldest->older;
    named->newer = *link;
    in_slot(all, oldest->older)->newer = slot;
    oldest->older = slot;
    return KILN_OK;
}

void entity_names_remove(entities *all, entity *named) {
    uint32_t *link = link_to(all, named->name), slot = (uint32_t)named->id;
    in_slot(all, named->older)->newer = named->newer;
    in_slot(all, named->newer)->older = named->older;
    if (named->newer == slot) {
        *link = named->next_name;
        all->name_count--;
    } else if (*link == slot) {
        *link = named->newer;
        in_slot(all, named->newer)->next_name = named->next_name;
    }
}

entity *entity_names_find(const entities *all, const char *name) {
    uint32_t slot = all->name_count > 0 ? *link_to(all, name) : 0;
    return slot ? in_slot(all, slot) : NULL;
}
