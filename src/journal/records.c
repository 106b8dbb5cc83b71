#include "journal/records.h"

#include "base/status.h"

#include <stdlib.h>
#include <string.h>

static void release(record *entry) {
    if (--entry->references == 0)
        free(entry);
}

void records_free(record_set *set) {
    for (size_t i = 0; i < set->count; i++)
        release(set->items[i]);
    free(set->items);
    *set = (record_set){0};
}

kiln_status records_copy(const record_set *set, record_set *copy) {
    TRY(ARRAY_RESERVE(*copy, set->count));
    for (size_t i = 0; i < set->count; i++) {
        set->items[i]->references++;
        copy->items[copy->count++] = set->items[i];
    }
    return KILN_OK;
}

bool records_are_same(const record_set *a, const record_set *b) {
    return a->count == b->count &&
           (a->count == 0 || memcmp(a->items, b->items, a->count * sizeof(record *)) == 0);
}

size_t records_seek(const record_set *set, const char *name) {
    size_t low = 0, high = set->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(set->items[middle]->name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static record *named_at(const record_set *set, size_t place, const char *name) {
    return place < set->count && strcmp(set->items[place]->name, name) == 0 ? set->items[place] : NULL;
}

const record *records_find(const record_set *set, const char *name) {
    return named_at(set, records_seek(set, name), name);
}

kiln_status records_put(record_set *set, const char *name, const void *bytes, size_t size) {
    size_t place = records_seek(set, name), name_size = strlen(name) + 1;
    record *old = named_at(set, place, name);
    if (old && old->size == size && memcmp(old->bytes, bytes, size) == 0)
        return KILN_OK;
    TRY(ARRAY_RESERVE(*set, set->count + 1));
    record *made = malloc(sizeof *made + size + 1 + name_size);
    if (!made)
        return FAIL_MEMORY();
    made->references = 1;
    made->size = size;
    memcpy(made->bytes, bytes, size);
    made->bytes[size] = 0;
    made->name = memcpy(made->bytes + size + 1, name, name_size);
    if (old)
        release(old);
    else
        memmove(set->items + place + 1, set->items + place, (set->count++ - place) * sizeof(record *));
    set->items[place] = made;
    return KILN_OK;
}

void records_remove(record_set *set, const char *name) {
    size_t place = records_seek(set, name);
    record *old = named_at(set, place, name);
    if (!old)
        return;
    release(old);
    memmove(set->items + place, set->items + place + 1, (--set->count - place) * sizeof(record *));
}
