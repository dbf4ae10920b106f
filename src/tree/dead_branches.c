/* Finds the nodes that no run of ticks can reach. Going up the tree, each node gets the inputs on
 * which it may succeed, fail or keep busy, whatever its memory holds and whatever actions return.
 * Going down, each gets the inputs on which it may be ticked. All these sets err on the large side,
 * so a branch that is called dead is dead. */
#include <string.h>

#include "tree/analysis.h"

typedef struct {
    const Region *succeeds, *fails;
    const Region *is_busy; /* runs an action, or reports running */
    bool commits;          /* it may be ticked with the guards above it set aside */
} Outcomes;

typedef struct {
    DiagramSpace *space;
    const Interface *interface;
    const Region *valid;
    GHashTable *outcomes; /* by node */
    GPtrArray *trees;     /* each after those that it names */
    GHashTable *contexts; /* by tree: the inputs on which any use of it is ticked */
    GArray *found;        /* of DeadBranch */
} Search;

static const Outcomes *outcomes_of(Search *search, const Node *node);

/* Follows a selector or a sequence ticked on `context`, and either fills in each child's own
 * context or gives the outcomes. */
static Outcomes follow_in_order(Search *search, const Node *node, const Region *context,
                                const Region **contexts)
{
    DiagramSpace *space = search->space;
    bool is_sequence = node_kind_is_sequence(node->kind);
    bool resumes = node->kind == NODE_SEQUENCE || node->kind == NODE_STICKY_SELECTOR;
    const Region *reach = context;
    g_autofree const Region **stops = g_new0(const Region *, node->child_count);
    g_autofree const Region **busy = g_new0(const Region *, node->child_count);
    for (size_t number = 0; number < node->child_count; number++) {
        const Outcomes *child = outcomes_of(search, node->children[number]);
        bool is_busy = region_and(space, reach, child->is_busy) != space->none;
        /* The inputs may change while it runs, and the children before it are not asked again. */
        if (is_busy && resumes)
            reach = region_or(space, reach, context);
        if (contexts != NULL)
            contexts[number] = reach;
        busy[number] = region_and(space, reach, child->is_busy);
        stops[number] = region_and(space, reach, is_sequence ? child->fails : child->succeeds);
        if (is_busy && child->commits)
            reach = context = search->valid;
        reach = region_and(space, reach, is_sequence ? child->succeeds : child->fails);
        if (is_busy && node->kind == NODE_SEQUENCE && reach != space->none)
            reach = context;
    }
    size_t count = contexts == NULL ? node->child_count : 0;
    const Region *stopped = region_union(space, stops, count);
    return (Outcomes){.succeeds = is_sequence ? reach : stopped,
                      .fails = is_sequence ? stopped : reach,
                      .is_busy = region_union(space, busy, count)};
}

/* `parallel`, `random` and `nearest`, whose children may finish on different ticks. */
static Outcomes in_any_order(Search *search, const Node *node)
{
    DiagramSpace *space = search->space;
    Outcomes result = {space->none, space->all, space->none, false};
    for (size_t number = 0; number < node->child_count; number++) {
        const Outcomes *child = outcomes_of(search, node->children[number]);
        result.succeeds = region_or(space, result.succeeds, child->succeeds);
        result.is_busy = region_or(space, result.is_busy, child->is_busy);
    }
    if (node->kind == NODE_PARALLEL)
        result.succeeds = space->all;
    return result;
}

static Outcomes guarded(Search *search, const Condition *condition, Outcomes inner)
{
    DiagramSpace *space = search->space;
    const Region *holds = region_of(space, condition);
    inner.succeeds = region_and(space, holds, inner.succeeds);
    inner.fails = region_or(space, inner.fails, region_without(space, space->all, holds));
    inner.is_busy = region_and(space, holds, inner.is_busy);
    return inner;
}

static Outcomes decorated(Search *search, const Node *node)
{
    DiagramSpace *space = search->space;
    Outcomes inner = *outcomes_of(search, node->children[0]);
    Outcomes result = inner;
    if (node->kind == NODE_WHEN)
        return guarded(search, node->condition, inner);
    if (node->kind == NODE_INVERT) {
        result.succeeds = inner.fails;
        result.fails = inner.succeeds;
    } else if (node->kind == NODE_SUCCEED) {
        result.succeeds = region_or(space, inner.succeeds, inner.fails);
        result.fails = space->none;
    } else if (node->kind == NODE_REPEAT || node->kind == NODE_RETRY) {
        result.is_busy = region_or(space, inner.is_busy,
                                   node->kind == NODE_REPEAT ? inner.succeeds : inner.fails);
    } else {
        result.fails = space->all;
    }
    return result;
}

static const Outcomes *outcomes_of_tree(Search *search, const Tree *tree)
{
    const Outcomes *outcomes = outcomes_of(search, tree->root);
    if (!g_hash_table_contains(search->contexts, tree)) {
        g_hash_table_insert(search->contexts, (void *)tree, NULL);
        g_ptr_array_add(search->trees, (void *)tree);
    }
    return outcomes;
}

static Outcomes work_out(Search *search, const Node *node)
{
    const Region *all = search->space->all;
    const Region *none = search->space->none;
    if (node->kind == NODE_ACTION) {
        const Action *action = &search->interface->actions[node->number];
        return guarded(search, action->requirement, (Outcomes){all, all, all, action->commits});
    }
    if (node->kind == NODE_LEARN)
        return (Outcomes){all, all, all, true};
    if (node->kind == NODE_CHECK)
        return guarded(search, node->condition, (Outcomes){all, none, none, false});
    if (node->kind == NODE_SUBTREE)
        return *outcomes_of_tree(search, node->subtree);
    if (!node_kind_is_composite(node->kind))
        return decorated(search, node);
    return node->kind < NODE_PARALLEL ? follow_in_order(search, node, all, NULL)
                                      : in_any_order(search, node);
}

static const Outcomes *outcomes_of(Search *search, const Node *node)
{
    Outcomes *outcomes = g_hash_table_lookup(search->outcomes, node);
    if (outcomes != NULL)
        return outcomes;
    outcomes = ARENA_NEW(search->space->arena, Outcomes);
    *outcomes = work_out(search, node);
    for (size_t number = 0; number < node->child_count; number++)
        outcomes->commits |= outcomes_of(search, node->children[number])->commits;
    if (outcomes->commits && outcomes->succeeds != search->space->none)
        outcomes->succeeds = search->space->all;
    if (outcomes->commits && outcomes->fails != search->space->none)
        outcomes->fails = search->space->all;
    g_hash_table_insert(search->outcomes, (void *)node, outcomes);
    return outcomes;
}

static void note(Search *search, const Node *node, DeadCause cause)
{
    DeadBranch branch = {node, cause};
    if (!search->space->is_spent)
        g_array_append_val(search->found, branch);
}

/* The inputs that get past a guard or a `requires`; if there are none, the node is noted. */
static const Region *pass_guard(Search *search, const Node *node, const Condition *condition,
                                const Region *context)
{
    DiagramSpace *space = search->space;
    const Region *holds = region_of(space, condition);
    const Region *passing = region_and(space, context, holds);
    if (holds == space->none)
        note(search, node, DEAD_NEVER_TRUE);
    else if (passing == space->none)
        note(search, node,
             region_and(space, holds, search->valid) == space->none ? DEAD_RULED_OUT
                                                                    : DEAD_FALSE_HERE);
    return passing;
}

static void descend(Search *search, const Node *node, const Region *context)
{
    DiagramSpace *space = search->space;
    if (node->kind == NODE_ACTION)
        pass_guard(search, node, search->interface->actions[node->number].requirement, context);
    if (node->kind == NODE_WHEN)
        context = pass_guard(search, node, node->condition, context);
    if (node->kind == NODE_SUBTREE) {
        const Region *earlier = g_hash_table_lookup(search->contexts, node->subtree);
        g_hash_table_insert(
            search->contexts, (void *)node->subtree,
            (void *)(earlier != NULL ? region_or(space, earlier, context) : context));
    }
    if (context == space->none || node->child_count == 0)
        return;
    bool is_composite = node_kind_is_composite(node->kind);
    if (is_composite && node->kind >= NODE_PARALLEL && outcomes_of(search, node)->commits)
        context = search->valid;
    g_autofree const Region **contexts = g_new(const Region *, node->child_count);
    for (size_t number = 0; number < node->child_count; number++)
        contexts[number] = context;
    if (is_composite && node->kind < NODE_PARALLEL)
        follow_in_order(search, node, context, contexts);
    for (size_t number = 0; number < node->child_count; number++) {
        if (contexts[number] == space->none) {
            note(search, node->children[number],
                 node_kind_is_sequence(node->kind) ? DEAD_AFTER_FAILURE : DEAD_AFTER_SUCCESS);
            return;
        }
        descend(search, node->children[number], contexts[number]);
    }
}

GArray *find_dead_branches(DiagramSpace *space, const Behavior *behavior)
{
    g_autoptr(GHashTable) outcomes = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) contexts = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) trees = g_ptr_array_new();
    Search search = {.space = space,
                     .interface = behavior->interface,
                     .valid = region_valid(space, behavior->interface),
                     .outcomes = outcomes,
                     .trees = trees,
                     .contexts = contexts,
                     .found = g_array_new(FALSE, FALSE, sizeof(DeadBranch))};
    for (size_t number = 0; number < behavior->tree_count; number++)
        outcomes_of_tree(&search, behavior->trees[number]);
    /* A tree that no live branch names is taken as one that is run by itself. */
    for (guint number = trees->len; number > 0 && search.valid != space->none; number--) {
        const Tree *tree = trees->pdata[number - 1];
        const Region *context = g_hash_table_lookup(contexts, tree);
        bool stands_alone = context == NULL || strcmp(tree->name, "main") == 0;
        descend(&search, tree->root, stands_alone ? search.valid : context);
    }
    return search.found;
}
