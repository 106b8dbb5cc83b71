/// Checks the cuts of a ranked frame by statics.
///
/// All that lies beyond a cut is a free body, whose weight and moment the cut must carry. Its joints act as
/// one section, however far apart they are, so four posts share a slab and none takes its leverage. Going
/// inwards from the last rank, free bodies only merge, so every cut costs a few additions.
#ifndef KILN_SIM_SUPPORT_LOADS_H
#define KILN_SIM_SUPPORT_LOADS_H

#include "sim/support/ranking.h"

/// A tree has 20 kg of wood at least, and a twentieth of its mass in leaves.
enum {
    TREE_WOOD = 20 * 4096,
    TREE_LEAVES = 20,
};

/// A node's cut. Loads are shares of its strength, and past 1 it fails.
typedef struct cut_load {
    float total;
    float firm;      ///< The strength of its firm joints, in kPa for each face.
    bool crushes;    ///< Whether weight alone is too much for what bears it from below.
    bool holds_tree; ///< Whether it is around wood and leaves, with no firm joint at a wound.
    int32_t parent;  ///< The node whose free body next takes in this one's; UNRANKED for none.
} cut_load;

/// Zero is ready for use.
typedef struct loads {
    ARRAY(cut_load) cuts; ///< By node, for those that are ranked.
    float worst;
    const frame *graph;
    const ranking *ranked;
    const int32_t *wanted;
    const node_list *order;         ///< The nodes that get free bodies, by rank.
    ARRAY(struct free_body) bodies; ///< In that order.
    node_list owners, places;       ///< By node: a later node of its free body, and its own place in `order`.
    node_list beyond, beyond_order; ///< The nodes that wanted loads depend on: marked, and listed by rank.
} loads;

void loads_free(loads *self);

/// Loads are found by these three in turn. The first and the last are safe on workers, and the second uses
/// them all. With `wanted`, only the nodes that it marks get loads. Those up to `harmless` may be overstated
/// as far as that.
kiln_status loads_open(loads *self, const frame *graph, const ranking *ranked, const int32_t *wanted);
void loads_start(loads *self, field *cells);
void loads_close(loads *self, double harmless);

#endif
