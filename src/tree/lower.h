/* The meaning of every node, written once: a tree becomes routines of the lowered form. */
#ifndef BTQC_TREE_LOWER_H
#define BTQC_TREE_LOWER_H

#include "tree/lower_condition.h"

/* A subtree counts, and keeps its own state, wherever it is reached. */
enum { EXPANDED_NODE_LIMIT = 250000, EXPANDED_DEPTH_LIMIT = 1024 };

/* Every tree's memory starts with these two words. */
enum { STAMP_WORD, SEED_WORD, FIRST_FREE_WORD };

typedef struct {
    int32_t action;
    const char *label; /* of the nearest composite that has one, or else its subtree's name */
    uint32_t line;
} Leaf;

typedef struct Shape Shape;

/* A tree with its subtrees expanded, ready to lower. */
typedef struct {
    Vocabulary *vocabulary;
    Shape *root;
    const Leaf *leaves; /* in reading order */
    int32_t leaf_count;
    bool needs_memory;  /* a tick can depend on those before it */
    bool follows_state; /* see BtqProgram */
    /* It needs no memory, and a tick ends with the status of its first action that does not fail.
     */
    bool is_priority_list;
} Outline;

/* `is_split` cuts a large tree into routines of a size that compilers are quick with. Fails only
 * on a tree past a limit. */
const Outline *lower_outline(Vocabulary *vocabulary, const Node *root, bool is_split,
                             GError **error);

/* int tick(), over memory that is zero at first but for the seed, with a word for each slot. A tree
 * that needs no memory keeps none, and so reports no halts. */
Routine *lower_for_simulator(const Outline *outline, uint32_t *memory_words);

/* What a game calls. */
typedef struct {
    Routine *tick;   /* int (): a status */
    Routine *abort;  /* void () */
    Routine *elapse; /* void (int ticks); a negative count is one that overflowed */
    Routine *leaf;   /* int (): the last leaf of the latest tick, or -1 */
    uint32_t memory_words;
} Ticker;

/* Memory that does not bear `stamp` is taken to be fresh, but for its seed. `first_leaf` may be
 * null; for a priority list it is a quicker way to the result of lower_probe(PROBE_LEAF). */
Ticker lower_for_game(const Outline *outline, int32_t stamp, Routine *first_leaf);

typedef enum { PROBE_ACTION, PROBE_LEAF } Probe;

/* A part of a probe gives a status, or this plus what it found. */
enum { PROBE_FOUND = BTQ_RUNNING + 1 };

/* int (): the first action or leaf that a tick of fresh memory would try, or -1. */
Routine *lower_probe(const Outline *outline, Probe probe);

#endif
