/* The trees of Schwab and Hlavacs's genetic algorithm, and its operators. A genome is an array of
 * Gene in reading order. Its selectors are sticky and its sequences resume, so that a sequence of
 * actions is played out to its end as a plan would be. */
#ifndef BTQC_PLAN_GENOME_H
#define BTQC_PLAN_GENOME_H

#include "btq_random.h"
#include "plan/sequences.h"
#include "synth/repertoire.h"
#include "tree/tree.h"

enum { PRECONDITION_LIMIT = 4 };

typedef struct {
    int32_t observation;
    BucketRange buckets;
} Precondition;

typedef struct {
    NodeKind kind; /* an action, a `when`, a sticky selector or a sequence */
    int32_t depth;
    int32_t action;
    int32_t precondition_count;
    Precondition preconditions[PRECONDITION_LIMIT];
} Gene;

typedef struct {
    const Repertoire *repertoire;
    BtqRandom random;
} Nature;

/* A selector over a random few of the characteristic sequences, within `size_limit`. */
GArray *genome_greedy(Nature *nature, const NgramModel *model, size_t size_limit);

/* Replaces a random node with a random subtree of the donor. */
void genome_cross(Nature *nature, GArray *genome, const GArray *donor);

/* The two kinds of mutation: one changes a node, and the other adds or removes a condition. */
void genome_mutate_node(Nature *nature, GArray *genome);
void genome_mutate_conditions(Nature *nature, GArray *genome);

/* The number of ways to make it smaller by one step, not all of which apply; and a copy that is
 * changed in one of them, or null. The first ways drop nodes with all that is under them. */
size_t genome_cut_count(const GArray *genome);
GArray *genome_cut(const GArray *genome, size_t cut);

size_t genome_size(const GArray *genome);
size_t genome_test_count(const GArray *genome);
const Node *genome_tree(Arena *arena, const Interface *interface, const GArray *genome);

#endif
