/* Decision diagrams: functions from an agent's inputs to values, held so that equal functions are
 * the same pointer. A node cuts one variable's ranks into intervals. The variables are the
 * observations, in order, and then tests that are taken as plain unknowns, true or false. All work
 * is counted, and once it passes the limit results mean nothing: ask `is_spent` before using one.
 */
#ifndef BTQC_POLICY_DIAGRAM_H
#define BTQC_POLICY_DIAGRAM_H

#include "policy/condition.h"

/* About a second's work. */
enum { DIAGRAM_EFFORT_LIMIT = 20000000, DIAGRAM_LEAF = INT32_MAX };

typedef struct Diagram Diagram;

/* The ranks after those of the edge before, up to `last`. */
typedef struct {
    int64_t last;
    const Diagram *child;
} DiagramEdge;

struct Diagram {
    int32_t variable; /* or DIAGRAM_LEAF */
    uint32_t edge_count;
    const DiagramEdge *edges;
    const void *value; /* of a leaf */
};

typedef struct {
    Arena *arena;
    const Interface *interface;
    const Diagram *none, *all; /* the leaves of regions */
    GHashTable *nodes;
    GHashTable *tests;   /* the regions of comparisons, by their text */
    GPtrArray *unknowns; /* of Condition */
    size_t effort;
    bool is_spent;
} DiagramSpace;

DiagramSpace *diagram_space_new(const Interface *interface);
void diagram_space_free(DiagramSpace *space);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiagramSpace, diagram_space_free)

/* False once the limit is passed. */
bool diagram_spend(DiagramSpace *space, size_t effort);

Ranks diagram_variable_ranks(const DiagramSpace *space, int32_t variable);
Ranks diagram_edge_ranks(const DiagramSpace *space, const Diagram *node, uint32_t edge);

const Diagram *diagram_leaf(DiagramSpace *space, const void *value);

/* Adds an edge to a growing array of them, or lengthens the last one if it has the same child. */
void diagram_edges_add(GArray *edges, int64_t last, const Diagram *child);

/* The edges cover the variable, and their children test only later ones. */
const Diagram *diagram_node(DiagramSpace *space, int32_t variable, const GArray *edges);

/* Gives the result for a pair, or null to have it split further. Two leaves must get a result. */
typedef const Diagram *DiagramRule(DiagramSpace *space, const Diagram *left, const Diagram *right,
                                   const void *user);

const Diagram *diagram_combine(DiagramSpace *space, const Diagram *left, const Diagram *right,
                               DiagramRule *rule, const void *user);

/* The same over any number of diagrams, at least one, for a rule under which grouping is free. */
const Diagram *diagram_fold(DiagramSpace *space, const Diagram *const *diagrams, size_t count,
                            DiagramRule *rule, const void *user);

/* Its leaves, from the lowest inputs up. */
GPtrArray *diagram_leaves(const Diagram *diagram);

static inline bool diagram_is_leaf(const Diagram *diagram)
{
    return diagram->variable == DIAGRAM_LEAF;
}

#endif
