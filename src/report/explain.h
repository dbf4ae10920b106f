/* Why a fresh tick of a tree picks the action that it does, and what would make it pick another. */
#ifndef BTQC_REPORT_EXPLAIN_H
#define BTQC_REPORT_EXPLAIN_H

#include "tree/tree.h"

/* A node that the tick entered. The first action that is tried stays running. */
typedef struct {
    const Node *node;
    int32_t depth;
    BtqStatus status;
    const Condition *condition; /* its own, or its action's `requires`; may be null */
    bool holds;
    uint64_t deciders; /* bit N is set if observation N made the condition what it is */
} ExplainedStep;

typedef struct {
    const BtqValue *inputs;
    uint64_t changed; /* a bit for each observation */
    double distance;  /* the sum of the changes, each as a share of its observation's range */
    int32_t action;   /* or NO_ACTION */
} InputChange;

typedef struct {
    const ExplainedStep *steps;
    size_t step_count;
    const int32_t *attempts; /* the actions that are tried if each fails in turn */
    size_t attempt_count;
    /* The nearest valid inputs for each other action: by fewest changes, then by distance. */
    const InputChange *changes;
    size_t change_count;
    bool changes_are_exact; /* false if the tree's tests were too intricate to be sure */
} Explanation;

/* A bit for each observation that the tree, or a `requires` of its actions, reads. */
uint64_t tree_observations(const Interface *interface, const Node *root);

/* The tree must ship. `given` has a bit for each input that means something, and covers
 * tree_observations. */
Explanation explain_tick(Arena *arena, const Interface *interface, const Node *root,
                         const BtqValue *inputs, uint64_t given);

/* The part of it that finds `changes`. */
void explain_changes(Arena *arena, const Interface *interface, const Node *root,
                     const BtqValue *inputs, uint64_t given, Explanation *explanation);

static inline uint64_t observation_bit(int32_t observation)
{
    return UINT64_C(1) << observation;
}

#endif
