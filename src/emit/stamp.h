/* The number by which memory records which tree wrote it. */
#ifndef BTQC_EMIT_STAMP_H
#define BTQC_EMIT_STAMP_H

#include "tree/tree.h"

/* Never zero. It is the same for every target, and does not change with comments, labels or layout,
 * so a save outlives those. The tree is within the limits of tree/lower.h. */
int32_t tree_stamp(const Interface *interface, const Node *root);

#endif
