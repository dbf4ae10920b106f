/* Restates trees in terms of another interface. A bucket test becomes a test of the same raw
 * values, and an input is clamped where the trees' own range is the narrower, as compiled code
 * would do. */
#include "tree/bind.h"

#include <string.h>

#include "base/suggest.h"

typedef struct {
    Arena *arena;
    const Interface *own;
    const Interface *target;
    const char *path;
    int32_t observations[OBSERVATION_LIMIT]; /* the target's number for each of our own */
    int32_t actions[ACTION_LIMIT];
    GHashTable *bound; /* conditions, nodes and trees, so that what was shared stays shared */
    const Observation *rescaled; /* one that a `nearest` would measure differently, if any */
    /* For an enum whose members the target has in another order: our own number for each of those.
     */
    const int32_t *members[OBSERVATION_LIMIT];
    const Observation *renumbered; /* such an enum that is used as a number, if any */
} Binding;

static bool report_missing(const Binding *binding, const char *kind, const Suggestion *suggestion,
                           GError **error)
{
    g_autofree char *hint = suggestion->best != NULL
                                ? g_strdup_printf("; did you mean '%s'?", suggestion->best)
                                : g_strdup("");
    return error_set(error, ERROR_INPUT,
                     "%s has the %s '%s', but agent '%s' of the spec does not%s", binding->path,
                     kind, suggestion->written, binding->target->name, hint);
}

/* Null unless both are enums of the same members. */
static const int32_t *match_members(Arena *arena, const Observation *own, const Observation *other)
{
    if (own->type != TYPE_ENUM || other->type != TYPE_ENUM ||
        own->bucket_count != other->bucket_count)
        return NULL;
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
    for (int32_t member = 0; member < own->bucket_count; member++)
        g_hash_table_insert(numbers, (char *)own->enumeration->members[member],
                            GINT_TO_POINTER(member + 1));
    int32_t *members = ARENA_ARRAY(arena, int32_t, (size_t)own->bucket_count);
    for (int32_t member = 0; member < own->bucket_count; member++) {
        members[member] =
            GPOINTER_TO_INT(g_hash_table_lookup(numbers, other->enumeration->members[member])) - 1;
        if (members[member] < 0)
            return NULL;
    }
    return members;
}

static bool match_observation(Binding *binding, int32_t number, GError **error)
{
    const Interface *target = binding->target;
    const Observation *own = &binding->own->observations[number];
    binding->observations[number] = interface_find_observation(target, own->name);
    if (binding->observations[number] < 0) {
        Suggestion suggestion = {.written = own->name};
        for (int32_t other = 0; other < target->observation_count; other++)
            suggestion_offer(&suggestion, target->observations[other].name);
        return report_missing(binding, "observation", &suggestion, error);
    }
    const Observation *other = &target->observations[binding->observations[number]];
    if (observation_has_same_type(own, other))
        return true;
    binding->members[number] = match_members(binding->arena, own, other);
    if (binding->members[number] != NULL)
        return true;
    g_autoptr(GString) types = g_string_new(NULL);
    observation_describe_type(types, own);
    g_string_append_printf(types, " in %s, but ", binding->path);
    observation_describe_type(types, other);
    return error_set(error, ERROR_INPUT, "the observation '%s' of '%s' is %s in the spec",
                     own->name, target->name, types->str);
}

static bool match_action(Binding *binding, int32_t number, GError **error)
{
    Suggestion suggestion = {.written = binding->own->actions[number].name};
    binding->actions[number] = interface_find_action(binding->target, suggestion.written);
    if (binding->actions[number] >= 0)
        return true;
    for (int32_t other = 0; other < binding->target->action_count; other++)
        suggestion_offer(&suggestion, binding->target->actions[other].name);
    return report_missing(binding, "action", &suggestion, error);
}

static const Condition *bind_members(const Binding *binding, const Condition *test)
{
    g_autoptr(GArray) ranks = g_array_new(false, false, sizeof(Ranks));
    BtqValue inputs[OBSERVATION_LIMIT] = {0};
    for (int32_t member = 0; member < binding->own->observations[test->observation].bucket_count;
         member++) {
        inputs[test->observation].integer = binding->members[test->observation][member];
        if (!condition_holds(test, binding->own, inputs))
            continue;
        if (ranks->len > 0 && g_array_index(ranks, Ranks, ranks->len - 1).last == member - 1)
            g_array_index(ranks, Ranks, ranks->len - 1).last = member;
        else
            g_array_append_vals(ranks, &(Ranks){member, member}, 1);
    }
    return condition_in_ranks(binding->arena, binding->target,
                              binding->observations[test->observation],
                              (const Ranks *)(const void *)ranks->data, ranks->len);
}

static const Condition *bind_buckets(const Binding *binding, const Condition *test)
{
    if (binding->members[test->observation] != NULL)
        return bind_members(binding, test);
    const Observation *own = &binding->own->observations[test->observation];
    Ranks all = observation_ranks(own);
    g_autofree Ranks *ranks = condition_bucket_ranks(test, own);
    size_t count = 0;
    for (int32_t number = 0; number < test->range_count; number++) {
        Ranks next = ranks[number];
        if (next.first <= next.last)
            ranks[count++] = (Ranks){next.first == all.first ? INT64_MIN : next.first,
                                     next.last == all.last ? INT64_MAX : next.last};
    }
    return condition_in_ranks(binding->arena, binding->target,
                              binding->observations[test->observation], ranks, count);
}

static const Condition *bind_input(Binding *binding, int32_t observation)
{
    const Observation *own = &binding->own->observations[observation];
    if (binding->members[observation] != NULL)
        binding->renumbered = own;
    const Observation *other = &binding->target->observations[binding->observations[observation]];
    const Condition *input =
        condition_input(binding->arena, binding->target, binding->observations[observation]);
    if (own->type != TYPE_INT || (own->low <= other->low && own->high >= other->high))
        return input;
    const Condition *operands[] = {
        input, condition_number(binding->arena, TYPE_INT, (BtqValue){.integer = own->low}),
        condition_number(binding->arena, TYPE_INT, (BtqValue){.integer = own->high})};
    return condition_apply(
        binding->arena,
        (Condition){.kind = CONDITION_OPERATION, .type = TYPE_INT, .operation = OPERATION_CLAMP},
        operands, 3);
}

static const Condition *bind_condition(Binding *binding, const Condition *condition);

static const Condition *bind_operands(Binding *binding, const Condition *condition)
{
    size_t count = (size_t)condition->operand_count;
    const Condition **operands = ARENA_ARRAY(binding->arena, const Condition *, count);
    for (size_t number = 0; number < count; number++)
        operands[number] = bind_condition(binding, condition->operands[number]);
    /* A raw comparison may fall on one of the target's edges. */
    if (condition->kind == CONDITION_OPERATION && operation_compares(condition->operation) &&
        operands[0]->kind == CONDITION_INPUT && operands[1]->kind == CONDITION_CONSTANT)
        return condition_compare(binding->arena, binding->target, operands[0]->observation,
                                 condition->operation, operands[1]->value);
    return condition_apply(binding->arena, *condition, operands, condition->operand_count);
}

static const Condition *bind_condition(Binding *binding, const Condition *condition)
{
    const Condition *bound = g_hash_table_lookup(binding->bound, condition);
    if (bound != NULL)
        return bound;
    if (condition->kind == CONDITION_BUCKETS)
        bound = bind_buckets(binding, condition);
    else if (condition->kind == CONDITION_INPUT)
        bound = bind_input(binding, condition->observation);
    else
        bound = condition->operand_count > 0 ? bind_operands(binding, condition) : condition;
    g_hash_table_insert(binding->bound, (void *)condition, (void *)bound);
    return bound;
}

static NearPoint bind_point(Binding *binding, const NearPoint *point)
{
    NearValue *values =
        arena_copy(binding->arena, point->values, (size_t)point->count, sizeof *values);
    for (int32_t number = 0; number < point->count; number++) {
        const Observation *own = &binding->own->observations[values[number].observation];
        if (binding->members[values[number].observation] != NULL)
            binding->renumbered = own;
        values[number].observation = binding->observations[values[number].observation];
        const Observation *other = &binding->target->observations[values[number].observation];
        if (own->is_ranged ? !other->is_ranged || own->low != other->low || own->high != other->high
                           : !observation_is_cut_alike(own, other))
            binding->rescaled = own;
    }
    return (NearPoint){values, point->count};
}

static const Tree *bind_tree(Binding *binding, const Tree *tree);

static const Node *bind_node(Binding *binding, const Node *node)
{
    Node *bound = g_hash_table_lookup(binding->bound, node);
    if (bound != NULL)
        return bound;
    bound = arena_copy(binding->arena, node, 1, sizeof *node);
    g_hash_table_insert(binding->bound, (void *)node, bound);
    if (node->kind == NODE_ACTION)
        bound->number = binding->actions[node->number];
    if (node->kind == NODE_SUBTREE)
        bound->subtree = bind_tree(binding, node->subtree);
    if (node->condition != NULL)
        bound->condition = bind_condition(binding, node->condition);
    const Node **children = ARENA_ARRAY(binding->arena, const Node *, node->child_count);
    for (size_t number = 0; number < node->child_count; number++)
        children[number] = bind_node(binding, node->children[number]);
    bound->children = children;
    if (node->kind == NODE_NEAREST) {
        NearPoint *points = ARENA_ARRAY(binding->arena, NearPoint, node->child_count);
        for (size_t number = 0; number < node->child_count; number++)
            points[number] = bind_point(binding, &node->points[number]);
        bound->points = points;
    }
    return bound;
}

static const Tree *bind_tree(Binding *binding, const Tree *tree)
{
    Tree *bound = g_hash_table_lookup(binding->bound, tree);
    if (bound == NULL) {
        bound = arena_copy(binding->arena, tree, 1, sizeof *tree);
        g_hash_table_insert(binding->bound, (void *)tree, bound);
        bound->root = bind_node(binding, tree->root);
    }
    return bound;
}

static const Condition *both_requirements(const Binding *binding, const Condition *own,
                                          const Condition *other)
{
    if (other == NULL)
        return own;
    /* Mostly they are the same, and one test of it is enough. */
    g_autoptr(GString) own_text = g_string_new(NULL);
    g_autoptr(GString) other_text = g_string_new(NULL);
    condition_print(own_text, own, binding->target);
    condition_print(other_text, other, binding->target);
    return g_string_equal(own_text, other_text) ? other : condition_and(binding->arena, own, other);
}

static const Interface *bind_interface(Binding *binding)
{
    const Interface *target = binding->target;
    Interface *bound = arena_copy(binding->arena, target, 1, sizeof *target);
    Action *actions =
        arena_copy(binding->arena, target->actions, (size_t)target->action_count, sizeof *actions);
    const Condition **nevers =
        ARENA_ARRAY(binding->arena, const Condition *, binding->own->never_count);
    for (size_t number = 0; number < binding->own->never_count; number++)
        nevers[number] = bind_condition(binding, binding->own->nevers[number]);
    bound->nevers = nevers;
    bound->never_count = binding->own->never_count;
    bound->actions = actions;
    for (int32_t number = 0; number < binding->own->action_count; number++) {
        const Action *own = &binding->own->actions[number];
        Action *action = &actions[binding->actions[number]];
        action->commits = own->commits;
        if (own->requirement != NULL)
            action->requirement = both_requirements(
                binding, bind_condition(binding, own->requirement), action->requirement);
    }
    return bound;
}

static void note_observations(const Node *node, void *user)
{
    uint64_t *read = user;
    *read |= node->condition != NULL ? condition_observations(node->condition) : 0;
    for (size_t child = 0; node->kind == NODE_NEAREST && child < node->child_count; child++) {
        for (int32_t number = 0; number < node->points[child].count; number++)
            *read |= UINT64_C(1) << node->points[child].values[number].observation;
    }
}

/* A tree that was mined from a game's own log declares the log's `time`, which the game's spec need
 * not observe. That matters only if something reads it. */
static bool is_idle_time(const Behavior *behavior, int32_t number)
{
    if (strcmp(behavior->interface->observations[number].name, "time") != 0)
        return false;
    uint64_t read = interface_rule_observations(behavior->interface);
    g_autoptr(GHashTable) entered = g_hash_table_new(NULL, NULL);
    for (size_t tree = 0; tree < behavior->tree_count; tree++)
        node_visit(behavior->trees[tree]->root, entered, note_observations, &read);
    return (read >> number & 1) == 0;
}

const Behavior *behavior_bind(Arena *arena, const Behavior *behavior, const Interface *target,
                              const char *path, GError **error)
{
    g_autoptr(GHashTable) bound = g_hash_table_new(NULL, NULL);
    Binding binding = {
        .arena = arena, .own = behavior->interface, .target = target, .path = path, .bound = bound};
    for (int32_t number = 0; number < binding.own->observation_count; number++) {
        if (!is_idle_time(behavior, number) && !match_observation(&binding, number, error))
            return NULL;
    }
    for (int32_t number = 0; number < binding.own->action_count; number++) {
        if (!match_action(&binding, number, error))
            return NULL;
    }
    const Tree **trees = ARENA_ARRAY(arena, const Tree *, behavior->tree_count);
    for (size_t number = 0; number < behavior->tree_count; number++)
        trees[number] = bind_tree(&binding, behavior->trees[number]);
    if (binding.rescaled != NULL) {
        error_set(error, ERROR_INPUT,
                  "'nearest' in %s scales '%s' by its range, which is not the same in the spec",
                  path, binding.rescaled->name);
        return NULL;
    }
    Behavior result = {bind_interface(&binding), trees, behavior->tree_count};
    if (binding.renumbered != NULL) {
        error_set(error, ERROR_INPUT,
                  "%s uses '%s' as a number, and the spec has its members in another order", path,
                  binding.renumbered->name);
        return NULL;
    }
    return arena_copy(arena, &result, 1, sizeof result);
}
