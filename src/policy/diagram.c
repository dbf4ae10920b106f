/* Nodes are interned, and two diagrams are combined by walking them together, each pair once. */
#include "policy/diagram.h"

/* What a pair of nodes costs, in time and in memory, beside one edge. */
enum { PAIR_EFFORT = 8 };

typedef struct {
    const Diagram *left, *right;
} Pair;

typedef struct {
    DiagramSpace *space;
    DiagramRule *rule;
    const void *user;
    GHashTable *results; /* by Pair */
} Combining;

static uint64_t mixed(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 32;
}

static guint hash_node(const void *key)
{
    const Diagram *node = key;
    uint64_t hash = mixed((uint64_t)node->variable, (uintptr_t)node->value);
    for (uint32_t edge = 0; edge < node->edge_count; edge++)
        hash = mixed(mixed(hash, (uint64_t)node->edges[edge].last),
                     (uintptr_t)node->edges[edge].child);
    return (guint)hash;
}

static gboolean are_equal_nodes(const void *key, const void *other_key)
{
    const Diagram *node = key;
    const Diagram *other = other_key;
    bool is_equal = node->variable == other->variable && node->value == other->value &&
                    node->edge_count == other->edge_count;
    for (uint32_t edge = 0; is_equal && edge < node->edge_count; edge++)
        is_equal = node->edges[edge].last == other->edges[edge].last &&
                   node->edges[edge].child == other->edges[edge].child;
    return is_equal;
}

static const Diagram *intern(DiagramSpace *space, Diagram node)
{
    Diagram *known = g_hash_table_lookup(space->nodes, &node);
    if (known == NULL) {
        node.edges = arena_copy(space->arena, node.edges, node.edge_count, sizeof *node.edges);
        known = arena_copy(space->arena, &node, 1, sizeof node);
        g_hash_table_add(space->nodes, known);
    }
    return known;
}

DiagramSpace *diagram_space_new(const Interface *interface)
{
    DiagramSpace *space = g_new(DiagramSpace, 1);
    *space = (DiagramSpace){.arena = arena_new(),
                            .interface = interface,
                            .nodes = g_hash_table_new(hash_node, are_equal_nodes),
                            .tests = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                            .unknowns = g_ptr_array_new()};
    space->none = diagram_leaf(space, NULL);
    space->all = diagram_leaf(space, space);
    return space;
}

void diagram_space_free(DiagramSpace *space)
{
    g_hash_table_unref(space->nodes);
    g_hash_table_unref(space->tests);
    g_ptr_array_unref(space->unknowns);
    arena_free(space->arena);
    g_free(space);
}

bool diagram_spend(DiagramSpace *space, size_t effort)
{
    space->effort += effort;
    space->is_spent |= space->effort > DIAGRAM_EFFORT_LIMIT;
    return !space->is_spent;
}

Ranks diagram_variable_ranks(const DiagramSpace *space, int32_t variable)
{
    if (variable >= space->interface->observation_count)
        return (Ranks){0, 1};
    return observation_ranks(&space->interface->observations[variable]);
}

Ranks diagram_edge_ranks(const DiagramSpace *space, const Diagram *node, uint32_t edge)
{
    return (Ranks){edge > 0 ? node->edges[edge - 1].last + 1
                            : diagram_variable_ranks(space, node->variable).first,
                   node->edges[edge].last};
}

const Diagram *diagram_leaf(DiagramSpace *space, const void *value)
{
    return intern(space, (Diagram){.variable = DIAGRAM_LEAF, .value = value});
}

void diagram_edges_add(GArray *edges, int64_t last, const Diagram *child)
{
    if (edges->len == 0 || g_array_index(edges, DiagramEdge, edges->len - 1).child != child)
        g_array_set_size(edges, edges->len + 1);
    g_array_index(edges, DiagramEdge, edges->len - 1) = (DiagramEdge){last, child};
}

const Diagram *diagram_node(DiagramSpace *space, int32_t variable, const GArray *edges)
{
    const DiagramEdge *first = &g_array_index(edges, DiagramEdge, 0);
    if (edges->len == 1)
        return first->child;
    return intern(space, (Diagram){.variable = variable, .edge_count = edges->len, .edges = first});
}

static guint hash_pair(const void *key)
{
    const Pair *pair = key;
    return (guint)mixed(mixed(0, (uintptr_t)pair->left), (uintptr_t)pair->right);
}

static gboolean are_equal_pairs(const void *key, const void *other_key)
{
    const Pair *pair = key;
    const Pair *other = other_key;
    return pair->left == other->left && pair->right == other->right;
}

static const Diagram *combine(Combining *combining, Pair pair);

/* Walks the edges of both together. One that does not test the variable has a single edge. */
static const Diagram *split(Combining *combining, Pair pair)
{
    int32_t variable = MIN(pair.left->variable, pair.right->variable);
    int64_t end = diagram_variable_ranks(combining->space, variable).last;
    DiagramEdge whole[] = {{end, pair.left}, {end, pair.right}};
    const DiagramEdge *left = pair.left->variable == variable ? pair.left->edges : &whole[0];
    const DiagramEdge *right = pair.right->variable == variable ? pair.right->edges : &whole[1];
    g_autoptr(GArray) edges = g_array_sized_new(FALSE, FALSE, sizeof(DiagramEdge), 4);
    for (;;) {
        int64_t last = MIN(left->last, right->last);
        diagram_edges_add(edges, last, combine(combining, (Pair){left->child, right->child}));
        if (last == end)
            return diagram_node(combining->space, variable, edges);
        left += left->last == last;
        right += right->last == last;
    }
}

static const Diagram *combine(Combining *combining, Pair pair)
{
    DiagramSpace *space = combining->space;
    if (!diagram_spend(space, 1))
        return space->none;
    const Diagram *result =
        combining->results != NULL ? g_hash_table_lookup(combining->results, &pair) : NULL;
    if (result != NULL)
        return result;
    size_t before = space->effort;
    result = combining->rule(space, pair.left, pair.right, combining->user);
    /* What a rule answers for nothing is not worth keeping. */
    if (result != NULL && space->effort == before)
        return result;
    if (result == NULL)
        result = split(combining, pair);
    if (combining->results == NULL)
        combining->results = g_hash_table_new_full(hash_pair, are_equal_pairs, g_free, NULL);
    Pair *key = g_new(Pair, 1);
    *key = pair;
    g_hash_table_insert(combining->results, key, (void *)result);
    diagram_spend(space, PAIR_EFFORT);
    return result;
}

const Diagram *diagram_combine(DiagramSpace *space, const Diagram *left, const Diagram *right,
                               DiagramRule *rule, const void *user)
{
    Combining combining = {space, rule, user, NULL};
    const Diagram *result = combine(&combining, (Pair){left, right});
    g_clear_pointer(&combining.results, g_hash_table_unref);
    return result;
}

/* By halves, so that a long list does not go over its growing result again and again. */
const Diagram *diagram_fold(DiagramSpace *space, const Diagram *const *diagrams, size_t count,
                            DiagramRule *rule, const void *user)
{
    if (count == 1)
        return diagrams[0];
    size_t half = count / 2;
    const Diagram *left = diagram_fold(space, diagrams, half, rule, user);
    const Diagram *right = diagram_fold(space, diagrams + half, count - half, rule, user);
    return diagram_combine(space, left, right, rule, user);
}

static void gather_leaves(const Diagram *diagram, GHashTable *seen, GPtrArray *leaves)
{
    if (!g_hash_table_add(seen, (void *)diagram))
        return;
    if (diagram_is_leaf(diagram))
        g_ptr_array_add(leaves, (void *)diagram);
    for (uint32_t edge = 0; edge < diagram->edge_count; edge++)
        gather_leaves(diagram->edges[edge].child, seen, leaves);
}

GPtrArray *diagram_leaves(const Diagram *diagram)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *leaves = g_ptr_array_new();
    gather_leaves(diagram, seen, leaves);
    return leaves;
}
