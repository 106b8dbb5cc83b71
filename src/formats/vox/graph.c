#include "formats/vox/graph.h"

#include "base/maths.h"
#include "base/status.h"

#include <stdlib.h>

static const placement unmoved = {.axis = {0, 1, 2}, .sign = {1, 1, 1}};

/// Bits 0 to 3 say where the first two rows of the matrix are not zero, and bits 4 to 6 which are negative.
static kiln_status unpack_rotation(int32_t bits, placement *place) {
    int first = bits & 3, second = bits >> 2 & 3;
    if (first == 3 || second == 3 || first == second)
        return FAIL(KILN_ERROR_FORMAT, "%d is not a rotation", bits);
    place->axis[0] = first;
    place->axis[1] = second;
    place->axis[2] = 3 - first - second;
    for (int i = 0; i < 3; i++)
        place->sign[i] = bits >> (4 + i) & 1 ? -1 : 1;
    return KILN_OK;
}

static kiln_status read_placement(vox_cursor dictionary, placement *place) {
    enum {
        UNTURNED = 1 << 2
    };
    int32_t rotation = UNTURNED;
    TRY(vox_find_ints(dictionary, "_r", 1, &rotation));
    TRY(unpack_rotation(rotation, place));
    TRY(vox_find_ints(dictionary, "_t", 3, place->shift));
    for (int i = 0; i < 3; i++)
        if (place->shift[i] < -VOX_MAX_SHIFT || place->shift[i] > VOX_MAX_SHIFT)
            return FAIL(KILN_ERROR_LIMIT, "a node is moved by %d voxels; the limit is %d", place->shift[i],
                        VOX_MAX_SHIFT);
    return KILN_OK;
}

static int compare_ints(const void *a, const void *b) {
    int32_t first = *(const int32_t *)a, second = *(const int32_t *)b;
    return (first > second) - (first < second);
}

static int compare_keys(const void *a, const void *b) {
    const vox_key *first = a, *second = b;
    int by_frame = compare_ints(&first->frame, &second->frame);
    return by_frame ? by_frame : (first->order > second->order) - (first->order < second->order);
}

static int compare_nodes(const void *a, const void *b) {
    return compare_ints(&((const vox_node *)a)->id, &((const vox_node *)b)->id);
}

static kiln_status read_keys(vox_graph *graph, vox_node *node, vox_cursor *content) {
    node->first_key = (uint32_t)graph->keys.count;
    node->key_count = vox_take_count(content, 4);
    for (uint32_t i = 0; i < node->key_count; i++) {
        vox_key key = {.order = i, .model = node->kind == VOX_SHAPE ? vox_take_uint(content) : 0};
        vox_cursor dictionary = vox_take_dictionary(content);
        TRY(read_placement(dictionary, &key.place));
        TRY(vox_find_ints(dictionary, "_f", 1, &key.frame));
        if (key.frame < 0 || key.frame >= KILN_MAX_MODEL_FRAMES)
            return FAIL(KILN_ERROR_LIMIT, "a key is at frame %d; frames run from 0 to %d", key.frame,
                        KILN_MAX_MODEL_FRAMES - 1);
        TRY(ARRAY_PUSH(graph->keys, key));
    }
    if (node->key_count > 1)
        qsort(graph->keys.items + node->first_key, node->key_count, sizeof(vox_key), compare_keys);
    return KILN_OK;
}

static bool flag_is_set(vox_cursor dictionary, const char *key) {
    return vox_text_is(vox_find(dictionary, key), "1");
}

kiln_status vox_read_node(vox_graph *graph, vox_node_kind kind, vox_cursor *content) {
    vox_node node = {
        .id = vox_take_int(content), .kind = kind, .first_child = (uint32_t)graph->children.count};
    vox_cursor attributes = vox_take_dictionary(content);
    node.hidden = flag_is_set(attributes, "_hidden");
    node.loops = flag_is_set(attributes, "_loop");
    node.child_count = kind == VOX_GROUP ? vox_take_count(content, 4) : kind == VOX_TRANSFORM;
    for (uint32_t i = 0; i < node.child_count; i++)
        TRY(ARRAY_PUSH(graph->children, vox_take_int(content)));
    if (kind == VOX_TRANSFORM) {
        vox_take_int(content); // Reserved.
        node.layer = vox_take_int(content);
    }
    if (kind != VOX_GROUP)
        TRY(read_keys(graph, &node, content));
    return ARRAY_PUSH(graph->nodes, node);
}

kiln_status vox_read_layer(vox_graph *graph, vox_cursor *content) {
    int32_t id = vox_take_int(content);
    return flag_is_set(vox_take_dictionary(content), "_hidden") ? ARRAY_PUSH(graph->hidden_layers, id)
                                                                : KILN_OK;
}

static vox_node *find_node(const vox_graph *graph, int32_t id) {
    return bsearch(&(vox_node){.id = id}, graph->nodes.items, graph->nodes.count, sizeof(vox_node),
                   compare_nodes);
}

static bool layer_is_hidden(const vox_graph *graph, int32_t id) {
    return id >= 0 && graph->hidden_layers.count > 0 &&
           bsearch(&id, graph->hidden_layers.items, graph->hidden_layers.count, sizeof id, compare_ints);
}

static kiln_status link_node(vox_graph *graph, vox_node *node, int *frames) {
    if (node > graph->nodes.items && node[-1].id == node->id)
        return FAIL(KILN_ERROR_FORMAT, "two nodes have the number %d", node->id);
    node->hidden |= node->kind == VOX_TRANSFORM && layer_is_hidden(graph, node->layer);
    for (uint32_t i = 0; i < node->child_count; i++) {
        int32_t *id = &graph->children.items[node->first_child + i];
        const vox_node *child = find_node(graph, *id);
        if (!child)
            return FAIL(KILN_ERROR_FORMAT, "node %d refers to node %d, which is missing", node->id, *id);
        *id = (int32_t)(child - graph->nodes.items);
    }
    for (uint32_t i = 0; i < node->key_count; i++) {
        const vox_key *key = &graph->keys.items[node->first_key + i];
        if (node->kind == VOX_SHAPE && key->model >= graph->models.count)
            return FAIL(KILN_ERROR_FORMAT, "node %d refers to model %u, which is missing", node->id,
                        key->model);
        *frames = MAX(*frames, key->frame + 1);
    }
    return KILN_OK;
}

static vox_node *child_of(const vox_graph *graph, const vox_node *node, uint32_t index) {
    return &graph->nodes.items[graph->children.items[node->first_child + index]];
}

/// Looks at each node once, however many paths lead to it.
static kiln_status measure(vox_graph *graph, vox_node *node, uint32_t depth) {
    if (node->measuring)
        return FAIL(KILN_ERROR_FORMAT, "node %d contains itself", node->id);
    if (depth + MAX(node->height, 1) > VOX_MAX_DEPTH)
        return FAIL(KILN_ERROR_LIMIT, "the scene's nodes are nested over %d deep; ungroup some",
                    VOX_MAX_DEPTH);
    if (node->visits > 0)
        return KILN_OK;
    node->measuring = true;
    node->visits = node->height = 1;
    for (uint32_t i = 0; i < node->child_count && !node->hidden; i++) {
        vox_node *child = child_of(graph, node, i);
        TRY(measure(graph, child, depth + 1));
        node->height = MAX(node->height, child->height + 1);
        node->visits += child->visits;
        if (node->visits > VOX_MAX_VISITS)
            return FAIL(KILN_ERROR_LIMIT, "the scene expands to over %d nodes; merge some objects",
                        VOX_MAX_VISITS);
    }
    node->measuring = false;
    return KILN_OK;
}

kiln_status vox_graph_link(vox_graph *graph, int *frames) {
    if (graph->models.count == 0)
        return FAIL(KILN_ERROR_FORMAT, "the file holds no model");
    if (graph->nodes.count == 0) {
        if (graph->models.count > KILN_MAX_MODEL_FRAMES)
            return FAIL(KILN_ERROR_LIMIT, "the file has %zu frames; the limit is %d", graph->models.count,
                        KILN_MAX_MODEL_FRAMES);
        *frames = (int)graph->models.count;
        return KILN_OK;
    }
    qsort(graph->nodes.items, graph->nodes.count, sizeof(vox_node), compare_nodes);
    if (graph->hidden_layers.count > 1)
        qsort(graph->hidden_layers.items, graph->hidden_layers.count, sizeof(int32_t), compare_ints);
    *frames = 1;
    for (size_t i = 0; i < graph->nodes.count; i++)
        TRY(link_node(graph, &graph->nodes.items[i], frames));
    vox_node *root = find_node(graph, 0);
    if (!root)
        return FAIL(KILN_ERROR_FORMAT, "node 0, the root of the scene, is missing");
    graph->root = (size_t)(root - graph->nodes.items);
    return measure(graph, root, 0);
}

/// Between keys the position slides, rounded towards zero; the rotation and the model hold.
static vox_key sample_keys(const vox_graph *graph, const vox_node *node, int frame) {
    const vox_key *key = &graph->keys.items[node->first_key], *last = key + node->key_count - 1;
    if (node->loops) {
        int period = last->frame - key->frame + 1;
        frame = key->frame + ((frame - key->frame) % period + period) % period;
    }
    for (const vox_key *high = last; key < high;) {
        const vox_key *middle = high - (high - key) / 2;
        if (middle->frame <= frame)
            key = middle;
        else
            high = middle - 1;
    }
    vox_key sampled = *key;
    if (key < last && frame > key->frame) {
        int64_t since = frame - key->frame, until = key[1].frame - frame;
        for (int i = 0; i < 3; i++)
            sampled.place.shift[i] =
                (int32_t)((key->place.shift[i] * until + key[1].place.shift[i] * since) / (since + until));
    }
    return sampled;
}

/// A model turns about the corner at half its size, rounded down.
static kiln_status place_model(const vox_model *model, const placement *place, assembly *whole) {
    if (model->voxels.bricks == 0)
        return KILN_OK;
    placement centre = unmoved;
    for (int i = 0; i < 3; i++)
        centre.shift[i] = -(model->size[i] / 2);
    return ARRAY_PUSH(whole->parts, (assembly_part){&model->voxels, placement_compose(place, &centre)});
}

static kiln_status arrange_node(const vox_graph *graph, const vox_node *node, int frame, placement place,
                                assembly *whole) {
    if (node->hidden)
        return KILN_OK;
    if (node->key_count > 0) {
        vox_key key = sample_keys(graph, node, frame);
        if (node->kind == VOX_SHAPE)
            return place_model(&graph->models.items[key.model], &place, whole);
        place = placement_compose(&place, &key.place);
    }
    for (uint32_t i = 0; i < node->child_count; i++)
        TRY(arrange_node(graph, child_of(graph, node, i), frame, place, whole));
    return KILN_OK;
}

kiln_status vox_graph_arrange(const vox_graph *graph, int frame, assembly *whole) {
    const placement y_up = {.axis = {0, 2, 1}, .sign = {1, 1, -1}};
    // Before there were scene graphs, the models of a file were the frames of an animation.
    if (graph->nodes.count == 0)
        return place_model(&graph->models.items[frame], &y_up, whole);
    return arrange_node(graph, &graph->nodes.items[graph->root], frame, y_up, whole);
}

void vox_graph_free(vox_graph *graph) {
    free(graph->models.items);
    free(graph->nodes.items);
    free(graph->children.items);
    free(graph->keys.items);
    free(graph->hidden_layers.items);
}
