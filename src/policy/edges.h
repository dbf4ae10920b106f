/* Bucket edges for numbers that nobody has cut yet: round ones, where the values lie. */
#ifndef BTQC_POLICY_EDGES_H
#define BTQC_POLICY_EDGES_H

#include "policy/interface.h"

/* Whether it says `buckets auto` and has no edges yet. */
bool observation_is_open(const Observation *observation);

double observation_number(const Observation *observation, BtqValue raw);

/* The number with the fewest digits that is above `low` and at most `high`. */
double edge_between(const Observation *observation, double low, double high);

/* Appends to `edges` (of double) at most `limit` round edges that share `values` (of double, which
 * are sorted here) out evenly; then sorts the edges and drops repeats. */
void edges_from_values(const Observation *observation, GArray *values, int32_t limit,
                       GArray *edges);

/* Sorts an array of double and drops repeats. */
void edges_sort(GArray *edges);

/* How many edges, up to `limit`, each of `open_count` observations can get while the interface's
 * table stays within `value_limit` values. */
int32_t edges_affordable(const Interface *interface, int32_t open_count, double value_limit,
                         int32_t limit);

/* interface_with_edges, from an array of double. */
const Interface *interface_with_edge_array(Arena *arena, const Interface *interface,
                                           int32_t observation, const GArray *edges);

#endif
