/* Random trees and inputs for property tests. The trees are written as source and read back, so
 * each is one that a user could have written.
 *
 * Agent N is `caseN`. All have the same observations and actions by name and type, so that one host
 * can drive any; their ranges, edges, `requires` and `commits` differ:
 *
 *   flag: bool; count: a small range; level: a range in buckets low, middle, high and top;
 *   total: int; mood: the enum Mood { calm, wary, angry }; speed: float in buckets slow, brisk and
 *   fast; angle: float in even buckets; alert: bool. The actions are act0 to act4. */
#ifndef BTQC_TESTS_RANDOM_TREE_H
#define BTQC_TESTS_RANDOM_TREE_H

#include "tree/tree.h"

enum { RANDOM_OBSERVATION_COUNT = 8, RANDOM_ACTION_COUNT = 5 };

typedef enum {
    TREES_MIXED,       /* each agent takes one of the others */
    TREES_SYNTHESIZED, /* `selector`, `when`, actions and subtrees; cuts only at bucket edges */
    TREES_RULES,       /* also `check`, raw comparisons and arithmetic */
    TREES_EVERY_NODE   /* also `commits` */
} TreeFlavor;

typedef struct {
    uint32_t seed;
    int32_t agent_count;
    TreeFlavor flavor;
    int32_t most_nodes; /* roughly, in one agent; 0: most are small, and a few have hundreds */
} RandomTrees;

char *random_tree_source(RandomTrees trees);

/* Aborts, showing why, unless the text is a good file. */
const TreeFile *tree_file_from_text(Arena *arena, const char *text);

const TreeFile *random_tree_file(Arena *arena, RandomTrees trees);

/* A raw input for any observation: often on or beside an edge, sometimes out of range or a NaN. */
BtqValue random_input(GRand *random, const Observation *observation);

/* Changes a few of the inputs, or none, or all, as a game's turns do. */
void random_change_inputs(GRand *random, const Interface *interface, BtqValue *inputs);

#endif
