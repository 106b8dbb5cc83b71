#include "voxel/quantise.h"

#include "base/hash.h"
#include "base/maths.h"
#include "base/status.h"

#include <stdlib.h>

enum {
    CHANNELS = 3,
    MAX_CLUSTERS = KILN_PALETTE_SIZE - 1,
};

/// The cell's place, or the free one where it would go.
static census_item *find_item(const census *counted, kiln_cell cell) {
    size_t mask = counted->capacity - 1, index = hash_mix(cell) & mask;
    while (counted->items[index].cell != cell && counted->items[index].cell != KILN_AIR)
        index = (index + 1) & mask;
    return &counted->items[index];
}

static kiln_status grow(census *counted) {
    census grown = {.count = counted->count, .capacity = MAX(2 * counted->capacity, 1024)};
    grown.items = calloc(grown.capacity, sizeof *grown.items);
    if (!grown.items)
        return FAIL_MEMORY();
    for (size_t i = 0; i < counted->capacity; i++)
        if (counted->items[i].cell != KILN_AIR)
            *find_item(&grown, counted->items[i].cell) = counted->items[i];
    free(counted->items);
    *counted = grown;
    return KILN_OK;
}

kiln_status census_add(census *counted, kiln_cell cell, uint32_t voxels) {
    if (2 * counted->count >= counted->capacity)
        TRY(grow(counted));
    census_item *item = find_item(counted, cell);
    counted->count += item->cell == KILN_AIR;
    item->cell = cell;
    item->voxels += voxels;
    return KILN_OK;
}

uint8_t census_entry(const census *counted, kiln_cell cell) {
    return find_item(counted, cell)->entry;
}

void census_match(census *counted, const kiln_palette *palette, kiln_model_report *report) {
    *report = (kiln_model_report){.colors = (uint32_t)counted->count, .entries = (int)counted->count};
    for (int entry = MAX_CLUSTERS; entry > 0 && counted->count > 0; entry--)
        find_item(counted, palette->entries[entry])->entry = (uint8_t)entry;
}

/// Cells of one material that share an entry.
typedef struct cluster {
    census_item *items;
    size_t count;
    double mean[CHANNELS];
    double error; ///< Squared, summed over voxels, in the channel where it is greatest.
    int widest;   ///< That channel.
} cluster;

static int channel_of(kiln_cell cell, int channel) {
    return (int)(cell >> 8 * channel & 0xFF);
}

static cluster measure_cluster(census_item *items, size_t count) {
    cluster made = {.items = items, .count = count};
    for (int channel = 0; channel < CHANNELS; channel++) {
        double voxels = 0, sum = 0, error = 0;
        for (size_t i = 0; i < count; i++) {
            voxels += items[i].voxels;
            sum += (double)items[i].voxels * channel_of(items[i].cell, channel);
        }
        made.mean[channel] = sum / voxels;
        for (size_t i = 0; i < count; i++) {
            double difference = channel_of(items[i].cell, channel) - made.mean[channel];
            error += items[i].voxels * difference * difference;
        }
        if (error > made.error) {
            made.error = error;
            made.widest = channel;
        }
    }
    return made;
}

/// Keeps the cells below the mean, and returns the rest.
static cluster split_cluster(cluster *whole) {
    census_item *items = whole->items;
    size_t below = 0, count = whole->count;
    for (size_t i = 0; i < count; i++) {
        census_item item = items[i];
        if (channel_of(item.cell, whole->widest) < whole->mean[whole->widest]) {
            items[i] = items[below];
            items[below++] = item;
        }
    }
    *whole = measure_cluster(items, below);
    return measure_cluster(items + below, count - below);
}

/// Copies the counted cells into `items`, with a cluster for each material. Returns the number of clusters.
static int group_by_material(const census *counted, census_item *items, cluster *clusters) {
    size_t next[KILN_MAX_MATERIALS + 1] = {0};
    for (size_t i = 0; i < counted->capacity; i++)
        if (counted->items[i].cell != KILN_AIR)
            next[kiln_cell_material(counted->items[i].cell) + 1]++;
    for (int material = 1; material < KILN_MAX_MATERIALS; material++)
        next[material] += next[material - 1];
    for (size_t i = 0; i < counted->capacity; i++)
        if (counted->items[i].cell != KILN_AIR)
            items[next[kiln_cell_material(counted->items[i].cell)]++] = counted->items[i];
    int count = 0;
    for (int material = 1; material < KILN_MAX_MATERIALS; material++)
        if (next[material] > next[material - 1])
            clusters[count++] =
                measure_cluster(items + next[material - 1], next[material] - next[material - 1]);
    return count;
}

static int split_clusters(cluster *clusters, int count) {
    for (; count < MAX_CLUSTERS; count++) {
        cluster *worst = clusters;
        for (int i = 1; i < count; i++)
            if (clusters[i].error > worst->error)
                worst = &clusters[i];
        if (worst->error == 0)
            break;
        clusters[count] = split_cluster(worst);
    }
    return count;
}

static kiln_cell mean_cell(const cluster *group) {
    uint32_t rgb = 0;
    for (int channel = 0; channel < CHANNELS; channel++)
        rgb |= (uint32_t)lround(group->mean[channel]) << 8 * channel;
    return kiln_cell_paint(kiln_cell_material(group->items[0].cell), rgb);
}

kiln_status census_quantise(census *counted, kiln_palette *palette, kiln_model_report *report) {
    *palette = (kiln_palette){0};
    *report = (kiln_model_report){.colors = (uint32_t)counted->count};
    if (counted->count == 0)
        return KILN_OK;
    census_item *items = calloc(counted->count, sizeof *items);
    if (!items)
        return FAIL_MEMORY();
    cluster clusters[MAX_CLUSTERS] = {0};
    report->entries = split_clusters(clusters, group_by_material(counted, items, clusters));
    for (int entry = 1; entry <= report->entries; entry++) {
        const cluster *group = &clusters[entry - 1];
        kiln_cell chosen = palette->entries[entry] = mean_cell(group);
        for (size_t i = 0; i < group->count; i++) {
            kiln_cell cell = group->items[i].cell;
            find_item(counted, cell)->entry = (uint8_t)entry;
            for (int channel = 0; channel < CHANNELS; channel++)
                report->largest_error =
                    MAX(report->largest_error, abs(channel_of(cell, channel) - channel_of(chosen, channel)));
        }
    }
    free(items);
    return KILN_OK;
}
