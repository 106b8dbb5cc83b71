#ifndef KILN_FORMATS_VOX_WRITE_H
#define KILN_FORMATS_VOX_WRITE_H

#include "kiln/model.h"

/// As kiln_model_save(), with the first `material_count` materials described by `materials`.
kiln_status vox_write(kiln_model *model, const kiln_material_desc *materials, int material_count,
                      const char *path, kiln_model_report *report);

#endif
