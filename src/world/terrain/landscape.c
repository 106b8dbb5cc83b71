#include "world/terrain/landscape.h"

#include "base/status.h"
#include "world/terrain/cover.h"
#include "world/terrain/scatter.h"

#include <stdlib.h>

/// What the chunks of a column share. Each part is worked out when the first chunk needs it.
typedef struct column {
    props *store;
    bool surveyed, scattered;
    placed_props placed;
    ground site;
    cover grown;
    canvas drawn;
} column;

static kiln_status draw_props(column *work, int32_t bottom) {
    int level = work->site.area.level;
    if (!work->scattered)
        TRY(scatter_props(work->site.shape, work->site.area, &work->placed));
    work->scattered = true;
    for (size_t i = 0; i < work->placed.count; i++) {
        placed_prop prop = work->placed.items[i];
        kiln_ivec3 foot = {prop.foot.x, prop.foot.y - bottom, prop.foot.z};
        kiln_box seen = {{-foot.x, -foot.y, -foot.z},
                         {CHUNK_SIDE - foot.x, CHUNK_SIDE - foot.y, CHUNK_SIDE - foot.z}};
        if (box_is_empty(box_intersect(seen, box_coarser(prop_bounds(prop.kind), level))))
            continue;
        const stamp *made = NULL;
        TRY(props_get(work->store, prop.kind, prop.variant, level, &made));
        stamp_draw(made, foot, &work->drawn);
    }
    return KILN_OK;
}

static kiln_status draw_chunk(column *work, int32_t bottom, chunk *made) {
    const ground *site = &work->site;
    bool surface = bottom + CHUNK_SIDE > site->lowest && bottom < site->highest + COVER_HEIGHT;
    if (surface && !work->surveyed) {
        ground_survey(&work->site);
        cover_grow(&work->grown, site);
        work->surveyed = true;
    }
    ground_draw(site, bottom, &work->drawn);
    if (bottom + CHUNK_SIDE > site->lowest)
        TRY(draw_props(work, bottom));
    if (surface)
        cover_draw(&work->grown, site, bottom, &work->drawn);
    return canvas_pack(&work->drawn, made);
}

static column *column_create(const land *shape, props *store, plot area) {
    column *work = malloc(sizeof *work);
    if (work) {
        work->store = store;
        work->surveyed = work->scattered = false;
        work->placed = (placed_props){0};
        ground_measure(&work->site, shape, area);
    }
    return work;
}

kiln_status landscape_generate(const land *shape, props *store, chunk_key bottom, int count, chunk *chunks) {
    int64_t width = CHUNK_SIDE << bottom.level;
    plot area = {bottom.x * width, bottom.z * width, bottom.level};
    land_range range = land_range_of(shape, area.x + width / 2, area.z + width / 2, (int)width / 2);
    column *work = NULL;
    kiln_status status = KILN_OK;
    for (int i = 0; i < count && status == KILN_OK; i++) {
        int64_t y = ((int64_t)bottom.y + i) * width;
        if (y + width <= range.lowest - width)
            chunks[i].uniform = KILN_STONE;
        else if (y >= range.highest + PROP_HEIGHT + width)
            chunks[i].uniform = y < 0 && land_has(shape, KILN_TERRAIN_WATER) ? KILN_WATER : KILN_AIR;
        else if (work || (work = column_create(shape, store, area)))
            status = draw_chunk(work, (int32_t)(y >> area.level), &chunks[i]);
        else
            status = FAIL_MEMORY();
    }
    if (work)
        free(work->placed.items);
    free(work);
    return status;
}
