#include "journal/sim_records.h"

#include "journal/docket_record.h"
#include "sim/bodies/bodies.h"
#include "sim/heat/heat.h"
#include "sim/residence.h"
#include "sim/state.h"
#include "sim/tick.h"

#include <stdlib.h>

typedef struct part {
    const char *name;
    /// The caller frees `bytes`. NULL is nothing to save.
    kiln_status (*encode)(field *self, uint8_t **bytes, size_t *size);
    kiln_status (*decode)(field *self, const uint8_t *bytes, size_t size);
} part;

enum {
    WHOLE_FIELD,
    AMENDMENT,
    CLIMATE,
    BODIES
};

static const part PARTS[] = {
    [WHOLE_FIELD] = {"simulation", field_encode, field_decode},
    [AMENDMENT] = {"woken", field_encode_amendment, field_decode},
    [CLIMATE] = {"climate", heat_encode, heat_decode},
    [BODIES] = {"bodies", bodies_encode, bodies_decode},
};

/// A save keeps the materials that it is told are in use.
static void mark_materials_of_bodies(const kiln_world *self) {
    int64_t counts[256] = {0};
    bodies_count_cells(self->sim->bodies, 0, counts);
    material_map *map = store_materials(self->kept.file);
    for (int i = 0; i < 256; i++)
        if (counts[i] > 0)
            map->used[map->to_save[i]] = true;
}

static kiln_status put_part(kiln_world *self, const part *which) {
    uint8_t *bytes;
    size_t size;
    TRY(which->encode(self->sim, &bytes, &size));
    kiln_status status = bytes ? records_put(&self->kept.records, which->name, bytes, size) : KILN_OK;
    if (!bytes)
        records_remove(&self->kept.records, which->name);
    free(bytes);
    return status;
}

kiln_status sim_records_put(kiln_world *self) {
    if (!self->kept.saves)
        return KILN_OK;
    TRY(field_begin(self->sim));
    TRY(field_write_back(self->sim, CHANNEL_COUNT));
    mark_materials_of_bodies(self);
    TRY(put_part(self, &PARTS[AMENDMENT]));
    if (!records_find(&self->kept.records, PARTS[AMENDMENT].name)) {
        TRY(put_part(self, &PARTS[WHOLE_FIELD]));
        field_start_amending(self->sim);
    }
    TRY(put_part(self, &PARTS[CLIMATE]));
    TRY(put_part(self, &PARTS[BODIES]));
    return docket_record_put(self);
}

kiln_status sim_records_get(kiln_world *self) {
    TRY(field_begin(self->sim));
    for (size_t i = 0; i < COUNT_OF(PARTS); i++) {
        const record *found = records_find(&self->kept.records, PARTS[i].name);
        if (found)
            TRY(PARTS[i].decode(self->sim, found->bytes, found->size));
    }
    return docket_record_get(self);
}
