/* Sets of inputs, as diagrams whose leaves are `none` and `all`. A comparison is worked out exactly
 * where its observations have few enough values; otherwise it becomes an unknown, which may be true
 * or false of any input. So an empty region is surely empty, but one with unknowns may only seem to
 * hold something: an example is the proof. */
#ifndef BTQC_POLICY_REGION_H
#define BTQC_POLICY_REGION_H

#include "policy/diagram.h"

typedef Diagram Region;

/* A null condition always holds. */
const Region *region_of(DiagramSpace *space, const Condition *condition);

/* The inputs that no `never` of `interface` rules out. Its observations are the space's. */
const Region *region_valid(DiagramSpace *space, const Interface *interface);

/* Where a diagram leads to one of its leaves. */
const Region *region_of_leaf(DiagramSpace *space, const Diagram *diagram, const Diagram *leaf);

/* One variable has one of these ranks, which rise. */
const Region *region_of_ranks(DiagramSpace *space, int32_t variable, const Ranks *ranks,
                              size_t count);

const Region *region_and(DiagramSpace *space, const Region *left, const Region *right);
const Region *region_or(DiagramSpace *space, const Region *left, const Region *right);
const Region *region_union(DiagramSpace *space, const Region *const *regions, size_t count);
const Region *region_without(DiagramSpace *space, const Region *left, const Region *right);

/* Fills `inputs` with round values that are surely in the region; false if it finds none. */
bool region_find_example(DiagramSpace *space, const Region *region, BtqValue *inputs);

/* Few and short conditions, each an `and` of tests, that together cover a region. */
typedef struct {
    const Condition *const *cases;
    size_t count;
    bool is_whole; /* false if more would be needed than were allowed */
} RegionCases;

/* What lies outside `valid` is covered or not, whichever reads better. The result is the space's.
 */
RegionCases region_cases(DiagramSpace *space, const Region *region, const Region *valid,
                         size_t limit);

/* "hp=20 armed=true", for all the observations. */
void inputs_print(GString *out, const Interface *interface, const BtqValue *inputs);

#endif
