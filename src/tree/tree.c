/* Building, walking and measuring trees. */
#include "tree/tree.h"

#include <string.h>

const Tree *behavior_find_tree(const Behavior *behavior, const char *name, int32_t instance)
{
    const Tree *shared = NULL;
    for (size_t number = 0; number < behavior->tree_count; number++) {
        const Tree *tree = behavior->trees[number];
        if (strcmp(tree->name, name) != 0)
            continue;
        if (tree->instance == instance)
            return tree;
        if (tree->instance == EVERY_INSTANCE)
            shared = tree;
    }
    return shared;
}

static Node *node_new(Arena *arena, Node node)
{
    return arena_copy(arena, &node, 1, sizeof node);
}

Node *node_action(Arena *arena, int32_t action)
{
    return node_new(arena, (Node){.kind = NODE_ACTION, .number = action});
}

Node *node_subtree(Arena *arena, const Tree *subtree)
{
    return node_new(arena, (Node){.kind = NODE_SUBTREE, .subtree = subtree});
}

Node *node_check(Arena *arena, const Condition *condition)
{
    return node_new(arena, (Node){.kind = NODE_CHECK, .condition = condition});
}

Node *node_composite(Arena *arena, NodeKind kind, const Node *const *children, size_t count)
{
    return node_new(arena, (Node){.kind = kind,
                                  .children = arena_copy(arena, children, count, sizeof(Node *)),
                                  .child_count = count});
}

Node *node_when(Arena *arena, const Condition *condition, const Node *child)
{
    Node *node = node_composite(arena, NODE_WHEN, &child, 1);
    node->condition = condition;
    return node;
}

const char *node_kind_name(NodeKind kind)
{
    static const char *const names[] = {[NODE_ACTION] = "action",
                                        [NODE_SUBTREE] = "subtree",
                                        [NODE_CHECK] = "check",
                                        [NODE_WHEN] = "when",
                                        [NODE_SELECTOR] = "selector",
                                        [NODE_SEQUENCE] = "sequence",
                                        [NODE_STICKY_SELECTOR] = "sticky selector",
                                        [NODE_REACTIVE_SEQUENCE] = "reactive sequence",
                                        [NODE_PARALLEL] = "parallel",
                                        [NODE_RANDOM] = "random",
                                        [NODE_NEAREST] = "nearest",
                                        [NODE_INVERT] = "invert",
                                        [NODE_SUCCEED] = "succeed",
                                        [NODE_REPEAT] = "repeat",
                                        [NODE_RETRY] = "retry",
                                        [NODE_ONCE] = "once",
                                        [NODE_COOLDOWN] = "cooldown",
                                        [NODE_TIMEOUT] = "timeout",
                                        [NODE_LEARN] = "learn"};
    return names[kind];
}

void node_visit(const Node *node, GHashTable *entered, void (*visit)(const Node *, void *),
                void *user)
{
    g_autoptr(GHashTable) own = entered == NULL ? g_hash_table_new(NULL, NULL) : NULL;
    if (entered == NULL)
        entered = own;
    if (visit != NULL)
        visit(node, user);
    if (node->kind == NODE_SUBTREE && g_hash_table_add(entered, (void *)node->subtree))
        node_visit(node->subtree->root, entered, visit, user);
    for (size_t number = 0; number < node->child_count; number++)
        node_visit(node->children[number], entered, visit, user);
}

typedef struct {
    TreeMeasure measure;
    GHashTable *depths; /* of the subtrees met; made only on need, since a search measures often */
} Measuring;

/* Gives the node's depth. The name of a subtree stands for its root, and adds no level. */
static size_t measure_node(Measuring *measuring, const Node *node)
{
    measuring->measure.nodes++;
    if (node->kind == NODE_SUBTREE) {
        if (measuring->depths == NULL)
            measuring->depths = g_hash_table_new(NULL, NULL);
        size_t depth = GPOINTER_TO_SIZE(g_hash_table_lookup(measuring->depths, node->subtree));
        if (depth == 0) {
            depth = measure_node(measuring, node->subtree->root);
            g_hash_table_insert(measuring->depths, (void *)node->subtree, GSIZE_TO_POINTER(depth));
        }
        return depth;
    }
    measuring->measure.size += node->kind == NODE_ACTION;
    if (node->condition != NULL)
        measuring->measure.size += condition_test_count(node->condition);
    size_t deepest = 0;
    for (size_t number = 0; number < node->child_count; number++) {
        size_t depth = measure_node(measuring, node->children[number]);
        deepest = MAX(deepest, depth);
    }
    return deepest + 1;
}

TreeMeasure tree_measure(const Node *root)
{
    Measuring measuring = {0};
    measuring.measure.depth = measure_node(&measuring, root);
    g_clear_pointer(&measuring.depths, g_hash_table_unref);
    return measuring.measure;
}
