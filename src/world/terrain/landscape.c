#include "world/terrain/landscape.h"

#include "base/status.h"
#include "world/terrain/cover.h"
#include "world/terrain/scatter.h"

#include <stdlib.h>

/// What the chunks of a column share. Each part is worked out when the first chunk needs it.
typedef struct column {
    const land *shape;
    props *store;

    caves near;
    bool measured, surveyed, scattered;
    placed_props placed;
    ground site;
    cover grown;
    canvas drawn;
} column;

static kiln_status draw_props(column *work, int32_t bottom) {
    int level = work->site.area.level;
    if (!work->scattered)
        TRY(scatter_props(work->shape, &work->near, &work->placed));
    work->scattered = true;
    for (size_t i = 0; i < work->placed.count; i++) {
        placed_prop prop = work->placed.items[i];
        kiln_ivec3 foot = {prop.foot.x, prop.foot.y - bottom, prop.foot.z};
        if (box_is_empty(box_intersect(canvas_box_from(foot), box_coarser(prop_bounds(prop.kind), level))))
            continue;
        const stamp *made = NULL;
        TRY(props_get(work->store, prop.kind, prop.variant, level, &made));
        stamp_draw(made, foot, &work->drawn);
    }
    return KILN_OK;
}

static kiln_status draw_chunk(column *work, int32_t bottom, chunk *made) {
    const ground *site = &work->site;
    if (!work->measured)
        ground_measure(&work->site, work->shape, work->near.area);
    work->measured = true;
    bool buried = bottom + CHUNK_SIDE <= site->lowest;
    bool surface = !buried && bottom < site->highest + COVER_HEIGHT;
    if (surface && !work->surveyed) {
        ground_survey(&work->site);
        cover_grow(&work->grown, site, &work->near);
        work->surveyed = true;
    }
    ground_draw(site, bottom, &work->drawn);
    caves_draw(&work->near, work->shape, bottom, &work->drawn);
    if (!buried || !work->drawn.blank)
        TRY(draw_props(work, bottom));
    if (surface)
        cover_draw(&work->grown, site, bottom, &work->drawn);
    return canvas_pack(&work->drawn, made);
}

/// `buried` says that the chunk is known to be far under the ground.
static kiln_status make_chunk(column *work, int32_t bottom, bool buried, chunk *made) {
    if (!buried || caves_touch_chunk(&work->near, bottom))
        return draw_chunk(work, bottom, made);
    made->uniform = KILN_STONE;
    return KILN_OK;
}

static column *column_create(const land *shape, props *store, plot area) {
    column *work = malloc(sizeof *work);
    if (work) {
        work->shape = shape;
        work->store = store;
        work->measured = work->surveyed = work->scattered = false;
        work->placed = (placed_props){0};
        caves_find(&work->near, shape, area);
    }
    return work;
}

kiln_status landscape_generate(const land *shape, props *store, chunk_key bottom, int count, chunk *chunks) {
    int64_t width = CHUNK_SIDE << bottom.level;
    plot area = {bottom.x * width, bottom.z * width, bottom.level};
    land_range range = land_range_of(shape, area.x + width / 2, area.z + width / 2, (int)width / 2);
    const int64_t deepest = -(KILN_MAX_TERRAIN_HEIGHT + 1000) * KILN_CELLS_PER_METRE;
    column *work = NULL;
    kiln_status status = KILN_OK;
    for (int i = 0; i < count && status == KILN_OK; i++) {
        int64_t y = ((int64_t)bottom.y + i) * width;
        if (y >= range.highest + PROP_HEIGHT + width)
            chunks[i].uniform = land_open_material(shape, y);
        else if (y + width < deepest)
            chunks[i].uniform = KILN_STONE;
        else if (!work && !(work = column_create(shape, store, area)))
            status = FAIL_MEMORY();
        else
            status = make_chunk(work, (int32_t)(y >> area.level), y + 2 * width <= range.lowest, &chunks[i]);
    }
    if (work)
        free(work->placed.items);
    free(work);
    return status;
}
