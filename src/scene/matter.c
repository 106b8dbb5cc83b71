#include "kiln/matter.h"

#include "automaton/casting.h"
#include "base/status.h"
#include "formats/volume/ranges.h"
#include "scene/automaton.h"
#include "scene/engine.h"
#include "voxel/model.h"
#include "world/paint.h"

static kiln_status finish_model(kiln_status status, model_grid *grid, kiln_model **model) {
    if (status == KILN_OK)
        return model_from_grid(grid, model);
    model_grid_free(grid);
    return status;
}

kiln_status kiln_model_from_automaton(kiln_automaton *automaton, const kiln_cast_desc *desc,
                                      kiln_model **model) {
    *model = NULL;
    const kiln_engine *engine = automaton->engine;
    kiln_cast_desc cast = {desc->live, desc->decaying, desc->scale ? desc->scale : 1};
    TRY(check_cell(cast.live, engine->materials.count));
    TRY(check_cell(cast.decaying, engine->materials.count));
    int side = automaton->info.grid, most = KILN_MAX_MODEL_SIDE / side;
    if (cast.scale < 1 || cast.scale > most)
        return FAIL(KILN_ERROR_ARGUMENT, "scale is %d; with a grid of %d, use 1 to %d", cast.scale, side,
                    most);
    side *= cast.scale;
    model_grid grid;
    TRY(model_grid_init(&grid, (kiln_ivec3){side, side, side}));
    return finish_model(lattice_cast(&automaton->cells, engine->workers, &cast, &grid), &grid, model);
}

kiln_status kiln_automaton_seed(kiln_automaton *automaton, const kiln_model *model) {
    if (!model)
        return FAIL(KILN_ERROR_ARGUMENT, "the model is NULL");
    const model_grid *grid = model_first_frame(model);
    int longest = MAX(grid->size.x, MAX(grid->size.y, grid->size.z));
    if (longest > automaton->info.grid)
        return FAIL(KILN_ERROR_ARGUMENT, "the model is %d cells long, and the automaton's grid is only %d",
                    longest, automaton->info.grid);
    return lattice_seed_from(&automaton->cells, grid);
}

kiln_status kiln_model_from_ranges(const kiln_engine *engine, const kiln_grid *grid,
                                   const kiln_ranges_desc *desc, kiln_model **model) {
    *model = NULL;
    if (!grid || !desc->ranges || desc->count < 1 || desc->count > KILN_MAX_VALUE_RANGES)
        return FAIL(KILN_ERROR_ARGUMENT, "a model needs a grid, and 1 to %d ranges", KILN_MAX_VALUE_RANGES);
    TRY(check_range("size", desc->size, 0, (double)KILN_MAX_MODEL_SIDE / KILN_CELLS_PER_METRE));
    for (const kiln_value_range *each = desc->ranges; each < desc->ranges + desc->count; each++) {
        TRY(check_cell(each->cell, engine->materials.count));
        if (!(each->low <= each->high))
            return FAIL(KILN_ERROR_ARGUMENT, "a range runs from %g to %g; give its lower end first",
                        each->low, each->high);
    }
    model_grid cells = {0};
    TRY(finish_model(cells_from_ranges(grid, desc, engine->workers, &cells), &cells, model));
    if (kiln_model_describe(*model).voxels == 0) {
        const kiln_grid_stats values = kiln_grid_measure(grid);
        log_message(&engine->log, KILN_LOG_WARNING,
                    "the ranges make no cell of a volume whose values run from %g to %g", values.min,
                    values.max);
    }
    return KILN_OK;
}
