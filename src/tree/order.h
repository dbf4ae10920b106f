/* The numbers by which `random` and `nearest` put their children in order.
 *
 * A `random` picks each next child from those not yet tried. Its roll is a hash of the seed and of
 * the roll's number, so rolls change nothing, and the seed moves on by SEED_STEP once a tick. */
#ifndef BTQC_TREE_ORDER_H
#define BTQC_TREE_ORDER_H

#include "tree/tree.h"

#define SEED_STEP UINT32_C(0x9E3779B9)

/* The node's weights, scaled so that their sum cannot overflow. */
const float *order_weights(Arena *arena, const Node *random);

/* By observation: what a `nearest` divides a difference by. That is the observation's range, or the
 * range that its even buckets cut, or else the spread of the node's own points. */
const float *order_ranges(Arena *arena, const Interface *interface, const Node *nearest);

#endif
