/* A probe (tree/lower.h) as a graph of two-way choices, from which forms with no branch are made.
 */
#ifndef BTQC_EMIT_CHOICES_H
#define BTQC_EMIT_CHOICES_H

#include "tree/lower.h"

typedef struct Choice Choice;
struct Choice {
    const Term *test; /* reads only inputs; null in a result */
    Choice *yes, *no;
    const Term *result; /* a constant */
    bool is_reached;
    size_t place; /* among the tests */
};

typedef struct {
    const Choice *root;
    const Choice *const *tests; /* those that the root reaches, each after those that it does */
    size_t test_count;
} Choices;

/* Null for a probe that counts or loops, as `parallel`, `random` and `nearest` do. */
const Choices *choices_from_probe(Arena *arena, const Routine *probe);

#endif
