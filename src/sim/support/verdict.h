/// Decides what falls: what is cut off or overloaded now, unless it stood just so before.
#ifndef KILN_SIM_SUPPORT_VERDICT_H
#define KILN_SIM_SUPPORT_VERDICT_H

#include "sim/support/loads.h"

typedef enum fate {
    FATE_STANDS = -1,
    FATE_FALLS = -2,
    FATE_CRUSHED = -3, ///< It falls as a piece of its own.
} fate;

/// One way of cutting the frame, in both views.
typedef struct trial {
    ranking ranked[VIEW_COUNT];
    loads carried[VIEW_COUNT];
    ARRAY(float) excess, worst_beyond; ///< By node: the load of a cut that breaks, or else 0.
    node_list wanted;
    float worst;
    bool worsened;
    bool may_break; ///< If not, it need not be compared with what stood before.
} trial;

enum {
    TRIAL_DISTANCE,
    TRIAL_STRENGTH,
    TRIAL_WOUNDS, ///< Only looks for felled trees.
    TRIAL_COUNT
};

/// Zero is ready for use.
typedef struct verdict {
    frame frames[VIEW_COUNT];
    trial trials[TRIAL_COUNT];
    node_list fates; ///< By node of now.
    size_t falling;
    double harmless;
    bool may_be_felled, is_chip;
    bool is_cut_off, is_overloaded; ///< Some of it, as it is now.
    bool broke; ///< Whether any of those fall from overload, which may shift the load on the rest.
    /// Something that is overloaded and still stands is worse off than before, so the precedents must be
    /// kept.
    bool worsened;
    node_list labels[VIEW_COUNT], reached;
    ARRAY(int64_t) afloat_masses;
} verdict;

void verdict_free(verdict *self);

/// Finds the loads as they are now, and no more. `harmless` is as in loads_close().
kiln_status verdict_weigh(verdict *self, lots *land, const gathering *found, double harmless);

/// The greatest share of its strength that a weighed node's cuts use; 0 if it is not joined to the ground.
float verdict_stress(const verdict *self, int32_t index);

/// Weighs a change. Only an edit or a blast fells a tree: fire takes so many twigs that a standing one would
/// pass for felled.
kiln_status verdict_open(verdict *self, lots *land, const gathering *found, cause why);

/// Follows verdict_open(), and sets the fates.
kiln_status verdict_reach(verdict *self, field *cells);

#endif
