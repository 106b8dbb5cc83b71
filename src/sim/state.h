/// What a save needs of the field, besides cells and channels: the tick, the settings and what is awake.
#ifndef KILN_SIM_STATE_H
#define KILN_SIM_STATE_H

#include "sim/field.h"

/// The caller frees `bytes`, which is NULL if all is as in a new world.
kiln_status field_encode(field *self, uint8_t **bytes, size_t *size);

/// Until a world is stepped, all that is edited stays awake. So that a save costs no more for that, call this
/// once the result of field_encode() is kept.
void field_start_amending(field *self);

/// Encodes what has been woken since then. `bytes` is NULL if it is time for field_encode() again.
kiln_status field_encode_amendment(field *self, uint8_t **bytes, size_t *size);

/// For a new field, and then for its amendment. Fails with KILN_ERROR_FORMAT for damage.
kiln_status field_decode(field *self, const uint8_t *bytes, size_t size);

/// Packs a record of the simulation's, or unpacks one of at most `limit` bytes. The caller frees the result.
kiln_status state_compress(const void *saved, size_t plain, uint8_t **bytes, size_t *size);
kiln_status state_expand(const uint8_t *bytes, size_t size, size_t limit, void **saved, size_t *plain);

#endif
