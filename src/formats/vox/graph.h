/// The scene graph of a `.vox` file: which models show where, at each frame.
#ifndef KILN_FORMATS_VOX_GRAPH_H
#define KILN_FORMATS_VOX_GRAPH_H

#include "formats/vox/cursor.h"
#include "voxel/assembly.h"

enum {
    VOX_MAX_DEPTH = 256,
    VOX_MAX_VISITS = 1 << 21, ///< Visible nodes, counting one once for each path to it.
    VOX_MAX_SHIFT = 1 << 20,  ///< Small enough that no path through the graph overflows.
};

typedef struct vox_model {
    shape voxels;
    int32_t size[3];
} vox_model;

/// A transform's placement or a shape's model, from one frame on.
typedef struct vox_key {
    int32_t frame;
    uint32_t order; ///< In the file, which settles ties.
    uint32_t model;
    placement place;
} vox_key;

typedef enum vox_node_kind {
    VOX_TRANSFORM,
    VOX_GROUP,
    VOX_SHAPE,
} vox_node_kind;

typedef struct vox_node {
    int32_t id, layer;
    vox_node_kind kind;
    bool hidden, loops;
    uint32_t first_child, child_count;
    uint32_t first_key, key_count;
    uint32_t visits, height; ///< Of the visible graph from this node down; 0 until measured.
    bool measuring;
} vox_node;

/// Zero is empty.
typedef struct vox_graph {
    ARRAY(vox_model) models;
    ARRAY(vox_node) nodes;
    ARRAY(int32_t) children; ///< Ids as read, and indices into `nodes` once linked.
    ARRAY(vox_key) keys;
    ARRAY(int32_t) hidden_layers;
    size_t root;
} vox_graph;

kiln_status vox_read_node(vox_graph *graph, vox_node_kind kind, vox_cursor *content); ///< nTRN, nGRP, nSHP
kiln_status vox_read_layer(vox_graph *graph, vox_cursor *content);                    ///< LAYR

/// Resolves and checks every reference, once the whole file is read, and counts the frames.
kiln_status vox_graph_link(vox_graph *graph, int *frames);

/// Appends the visible parts of a frame, in Kiln's axes.
kiln_status vox_graph_arrange(const vox_graph *graph, int frame, assembly *whole);

void vox_graph_free(vox_graph *graph);

#endif
