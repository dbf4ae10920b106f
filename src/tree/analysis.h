/* What trees do over all inputs at once, worked out on decision diagrams. */
#ifndef BTQC_TREE_ANALYSIS_H
#define BTQC_TREE_ANALYSIS_H

#include "policy/region.h"
#include "tree/tree.h"

/* Warns of branches that can never run, and of inputs for which a `main` tree picks no action.
 * `diagnostics` is on the file's source. */
void tree_file_analyze(const TreeFile *file, Diagnostics *diagnostics);

typedef enum {
    /* Of a guard or a `requires`: */
    DEAD_NEVER_TRUE,
    DEAD_RULED_OUT, /* by `never` */
    DEAD_FALSE_HERE,
    /* Of a child, and those after it: */
    DEAD_AFTER_SUCCESS,
    DEAD_AFTER_FAILURE
} DeadCause;

typedef struct {
    const Node *node;
    DeadCause cause;
} DeadBranch;

/* The outermost dead branches, as DeadBranch. If the space is spent there may be more. */
GArray *find_dead_branches(DiagramSpace *space, const Behavior *behavior);

/* The valid inputs on which a fresh tick is sure to try no action. */
const Region *find_idle_inputs(DiagramSpace *space, const Interface *interface, const Node *root);

#endif
