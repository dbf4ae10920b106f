/* The smallest change of input that changes a tree's action. The inputs that lead to each action
 * are a decision diagram, and the nearest of them is a shortest path through it. Tests that a
 * diagram cannot see into are probed by bisection, one observation at a time. The interpreter
 * confirms every answer. */
#include <math.h>
#include <string.h>

#include "policy/edges.h"
#include "report/explain.h"
#include "tree/attempts.h"
#include "tree/interpret.h"

typedef struct {
    Arena *arena;
    const Interface *interface;
    const Node *root;
    const BtqValue *inputs;
    uint64_t given;
    int32_t action;
    DiagramSpace *space;
    GHashTable *routes; /* from a node of a diagram to its Route */
    GArray *changes;    /* of InputChange */
} Search;

/* The cheapest way from a node into the region. */
typedef struct {
    double cost;
    int64_t rank;
    const Diagram *next;
} Route;

/* From 0 to 1: the share of the range, or with no range, of the values' own size. */
static double distance_between(const Observation *observation, BtqValue from, BtqValue to)
{
    double first = observation_number(observation, from);
    double second = observation_number(observation, to);
    double range = fabs(first) + fabs(second);
    if (observation->type != TYPE_FLOAT &&
        (observation->type != TYPE_INT || observation->is_ranged))
        range = (double)observation->high - observation->low;
    else if (observation->clause.kind == BUCKETS_EVEN)
        range = observation->clause.high - observation->clause.low;
    return first == second ? 0 : fmin(fabs(first - second) / range, 1);
}

static bool is_given(const Search *search, int32_t variable)
{
    return variable < search->interface->observation_count &&
           (search->given & observation_bit(variable)) != 0;
}

/* One more change outweighs any distance. */
static Route follow_edge(const Search *search, const Diagram *node, uint32_t edge)
{
    Ranks ranks = diagram_edge_ranks(search->space, node, edge);
    Route route = {0, ranks.first, node->edges[edge].child};
    if (!is_given(search, node->variable))
        return route;
    const Observation *observation = &search->interface->observations[node->variable];
    BtqValue from = search->inputs[node->variable];
    int64_t own = observation_rank(observation, from);
    route.rank = CLAMP(own, ranks.first, ranks.last);
    if (route.rank != own)
        route.cost =
            OBSERVATION_LIMIT +
            distance_between(observation, from, observation_value(observation, route.rank));
    return route;
}

static Route find_route(const Search *search, const Diagram *node)
{
    if (diagram_is_leaf(node))
        return (Route){.cost = node == search->space->all ? 0 : INFINITY};
    const Route *known = g_hash_table_lookup(search->routes, node);
    if (known != NULL)
        return *known;
    Route best = {.cost = INFINITY};
    for (uint32_t edge = 0; edge < node->edge_count; edge++) {
        Route route = follow_edge(search, node, edge);
        route.cost += find_route(search, route.next).cost;
        best = route.cost < best.cost ? route : best;
    }
    g_hash_table_insert(search->routes, (void *)node,
                        arena_copy(search->arena, &best, 1, sizeof best));
    return best;
}

static int compare_changes(const void *left, const void *right)
{
    const InputChange *first = left;
    const InputChange *second = right;
    int more = __builtin_popcountll(first->changed) - __builtin_popcountll(second->changed);
    if (more != 0 || first->distance == second->distance)
        return more != 0 ? more : first->action - second->action;
    return first->distance < second->distance ? -1 : 1;
}

/* Keeps the inputs if they are the best yet for some other action. */
static void offer(const Search *search, const BtqValue *inputs)
{
    const Interface *interface = search->interface;
    InputChange change = {inputs, 0, 0, interpret_decide(interface, search->root, inputs)};
    if (change.action == search->action || !interface_is_valid(interface, inputs))
        return;
    for (int32_t number = 0; number < interface->observation_count; number++) {
        double distance = distance_between(&interface->observations[number], search->inputs[number],
                                           inputs[number]);
        if (distance > 0 && is_given(search, number)) {
            change.changed |= observation_bit(number);
            change.distance += distance;
        }
    }
    for (guint index = 0; index < search->changes->len; index++) {
        InputChange *known = &g_array_index(search->changes, InputChange, index);
        if (known->action == change.action) {
            *known = compare_changes(&change, known) < 0 ? change : *known;
            return;
        }
    }
    g_array_append_val(search->changes, change);
}

static BtqValue *copy_inputs(const Search *search)
{
    return arena_copy(search->arena, search->inputs, (size_t)search->interface->observation_count,
                      sizeof(BtqValue));
}

static void offer_nearest(const Search *search, const Region *region)
{
    if (isinf(find_route(search, region).cost))
        return;
    BtqValue *inputs = copy_inputs(search);
    for (const Diagram *node = region; !diagram_is_leaf(node);) {
        Route route = find_route(search, node);
        if (node->variable < search->interface->observation_count)
            inputs[node->variable] =
                observation_value(&search->interface->observations[node->variable], route.rank);
        node = route.next;
    }
    offer(search, inputs);
}

static bool keeps_action(const Search *search, BtqValue *inputs, int32_t number, int64_t rank)
{
    inputs[number] = observation_value(&search->interface->observations[number], rank);
    return interpret_decide(search->interface, search->root, inputs) == search->action;
}

/* Strides out toward `end` until the action changes, then closes in on where it does. */
static void probe(const Search *search, int32_t number, int64_t end)
{
    BtqValue *inputs = copy_inputs(search);
    int64_t same = observation_rank(&search->interface->observations[number], inputs[number]);
    int64_t other = same;
    for (int64_t stride = 1; keeps_action(search, inputs, number, other); stride *= 2) {
        if (other == end)
            return;
        same = other;
        other = end > same ? MIN(same + stride, end) : MAX(same - stride, end);
    }
    while (ABS(other - same) > 1) {
        int64_t middle = same + (other - same) / 2;
        *(keeps_action(search, inputs, number, middle) ? &same : &other) = middle;
    }
    keeps_action(search, inputs, number, other);
    offer(search, inputs);
}

static void note_order(const Node *node, void *has_own_order)
{
    *(bool *)has_own_order |= node->kind == NODE_NEAREST || node->kind == NODE_RANDOM;
}

/* Gives whether the answer is exact. */
static bool search_diagram(const Search *search)
{
    DiagramSpace *space = search->space;
    g_autoptr(AttemptFinder) finder = attempt_finder_new(space, KEEP_FIRST_ACTION);
    const Diagram *choices = attempts_of(finder, search->interface, search->root);
    const Region *valid = region_valid(space, search->interface);
    g_autoptr(GPtrArray) leaves = diagram_leaves(choices);
    for (guint index = 0; index < leaves->len && !space->is_spent; index++) {
        const Region *region =
            region_and(space, region_of_leaf(space, choices, leaves->pdata[index]), valid);
        if (!space->is_spent)
            offer_nearest(search, region);
    }
    bool has_own_order = false;
    g_autoptr(GHashTable) entered = g_hash_table_new(NULL, NULL);
    node_visit(search->root, entered, note_order, &has_own_order);
    return !space->is_spent && space->unknowns->len == 0 && !has_own_order;
}

void explain_changes(Arena *arena, const Interface *interface, const Node *root,
                     const BtqValue *inputs, uint64_t given, Explanation *explanation)
{
    g_autoptr(DiagramSpace) space = diagram_space_new(interface);
    g_autoptr(GHashTable) routes = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(InputChange));
    Search search = {.arena = arena,
                     .interface = interface,
                     .root = root,
                     .inputs = inputs,
                     .given = given,
                     .action = interpret_decide(interface, root, inputs),
                     .space = space,
                     .routes = routes,
                     .changes = changes};
    explanation->changes_are_exact = search_diagram(&search);
    for (int32_t number = 0; number < interface->observation_count; number++) {
        if (explanation->changes_are_exact || !is_given(&search, number))
            continue;
        Ranks ranks = observation_ranks(&interface->observations[number]);
        probe(&search, number, ranks.first);
        probe(&search, number, ranks.last);
    }
    g_array_sort(changes, compare_changes);
    explanation->changes = arena_copy(arena, changes->data, changes->len, sizeof(InputChange));
    explanation->change_count = changes->len;
}
