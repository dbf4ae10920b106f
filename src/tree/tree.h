/* Behavior trees: what the synthesizers write, people edit and the back ends read. Nodes are
 * immutable once built, and may be shared. */
#ifndef BTQC_TREE_TREE_H
#define BTQC_TREE_TREE_H

#include "policy/condition.h"

typedef struct Tree Tree;
typedef struct Node Node;

struct Node {
    NodeKind kind;
    int32_t number; /* an action's, or the N of the node */
    const Tree *subtree;
    const Condition *condition;
    const Node *const *children;
    size_t child_count;
    const float *weights;    /* of `random`, one per child */
    const NearPoint *points; /* of `nearest`, one per child */
    const char *label;       /* may be null */
    const char *comment;     /* printed at the end of the node's first line; may be null */
    Span span;               /* empty unless the node was read from source */
    uint32_t line;           /* likewise 0 */
};

struct Tree {
    const char *name;
    const char *doc;
    int32_t instance; /* the N of `tree main[N]`, or EVERY_INSTANCE */
    const Node *root;
    Span span; /* empty unless the tree was read from source */
};

/* One agent's interface and trees. */
typedef struct {
    const Interface *interface;
    const Tree *const *trees;
    size_t tree_count;
} Behavior;

/* All that a .bt file holds; for a spec, all of it that policies see. */
typedef struct {
    const Behavior *behaviors; /* for a model, one per agent, in order */
    int32_t behavior_count;
    const SpecTest *spec_tests;
    size_t spec_test_count;
    const Source *source; /* null unless it was read from source */
} TreeFile;

/* Null, with diagnostics, on any error. */
const TreeFile *tree_file_from_model(Arena *arena, const Model *model, Diagnostics *diagnostics);

/* The instance's own tree of that name, or else the agent's; null if there is neither. */
const Tree *behavior_find_tree(const Behavior *behavior, const char *name, int32_t instance);

Node *node_action(Arena *arena, int32_t action);
Node *node_subtree(Arena *arena, const Tree *subtree);
Node *node_check(Arena *arena, const Condition *condition);
Node *node_when(Arena *arena, const Condition *condition, const Node *child);

/* Any node with children; the list is copied. */
Node *node_composite(Arena *arena, NodeKind kind, const Node *const *children, size_t count);

/* As written in source: "sticky selector". */
const char *node_kind_name(NodeKind kind);

/* Written with braces. */
static inline bool node_kind_is_composite(NodeKind kind)
{
    return kind >= NODE_SELECTOR && kind <= NODE_NEAREST;
}

static inline bool node_kind_is_sequence(NodeKind kind)
{
    return kind == NODE_SEQUENCE || kind == NODE_REACTIVE_SEQUENCE;
}

/* Written with an N. */
static inline bool node_kind_has_number(NodeKind kind)
{
    return kind == NODE_PARALLEL || kind == NODE_REPEAT || kind == NODE_RETRY ||
           kind == NODE_COOLDOWN || kind == NODE_TIMEOUT;
}

/* What it does on a tick depends on earlier ticks. */
static inline bool node_kind_has_memory(NodeKind kind)
{
    return kind == NODE_SEQUENCE || kind == NODE_STICKY_SELECTOR || kind == NODE_RANDOM ||
           kind == NODE_NEAREST || kind == NODE_ONCE || node_kind_has_number(kind);
}

typedef struct {
    size_t size;  /* tests plus action leaves, counting each subtree that is reached once */
    size_t nodes; /* as written */
    size_t depth;
} TreeMeasure;

TreeMeasure tree_measure(const Node *root);

/* Calls `visit`, if any, on each node in reading order, entering a subtree only the first time that
 * it is named. `entered` is the set of those subtrees; it may be null, or be kept across calls. */
void node_visit(const Node *node, GHashTable *entered, void (*visit)(const Node *, void *),
                void *user);

#endif
