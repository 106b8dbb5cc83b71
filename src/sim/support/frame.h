/// The graph that load is carried on: a node for each part of each gathered brick, in one view.
#ifndef KILN_SIM_SUPPORT_FRAME_H
#define KILN_SIM_SUPPORT_FRAME_H

#include "sim/support/gather.h"

enum {
    NODE_GROUND = -1
};

/// What ranking needs of a joint, which is too large to be read each time.
typedef struct way {
    uint8_t grade : 7; ///< The bits of its strength if it is firm, and otherwise 0.
    bool leads_sideways : 1;
} way;

typedef struct node {
    lot *in;
    const part *own;
    const joint *joints;
    const int32_t *targets; ///< The node at the other end of each joint.
    const way *ways;
    int32_t joint_count;
    int32_t corner[3]; ///< Of its brick, in half cells from that of the first member.
    /// With the powder and liquid that lie on it. The moments are about the same origin, along x and z.
    int64_t mass, moment[2];
    bool landed, wounded;
} node;

typedef ARRAY(int32_t) node_list;

/// Zero is ready for use.
typedef struct frame {
    ARRAY(node) nodes;
    node_list targets;
    node_list first_nodes, first_targets; ///< By member.
    ARRAY(way) ways;
    view when;
} frame;

void frame_dismantle(frame *self);
kiln_status frame_build(frame *self, lots *land, const gathering *found, view when);

/// Makes a list `count` long, with `value` throughout.
kiln_status node_list_fill(node_list *list, size_t count, int32_t value);

/// Gives the label of `from` to each node that has the label `open` and is joined to it through such nodes,
/// and appends them all to `reached`, which has room for them.
void frame_flood(const frame *self, int32_t from, int32_t open, int32_t *labels, node_list *reached);

#endif
