/* Both trees are rebound to one interface that has all that either has. Their diagrams of attempts
 * are then laid over each other, and each way of parting gets its region described. */
#include "tree/diff.h"

#include <string.h>

#include "tree/attempts.h"
#include "tree/bind.h"
#include "tree/print.h"

enum { STEP_TEXT_LIMIT = 200 };

typedef struct {
    Arena *arena;
    const char *const *paths;
    GArray *comparisons;
    GPtrArray *notes;
    bool is_same;
} Comparing;

/* A tree of each file, on the interfaces that binding gave them. */
typedef struct {
    const Behavior *const *behaviors;
    const Tree *trees[2];
} TreePair;

static void add_note(Comparing *comparing, char *note, bool is_difference)
{
    g_ptr_array_add(comparing->notes, note);
    comparing->is_same &= !is_difference;
}

static bool merge_observation(const Comparing *comparing, Observation *merged,
                              const Observation *other, GError **error)
{
    if (!observation_has_same_type(merged, other)) {
        g_autoptr(GString) types = g_string_new(NULL);
        observation_describe_type(types, merged);
        g_string_append_printf(types, " in %s, but ", comparing->paths[0]);
        observation_describe_type(types, other);
        return error_set(error, ERROR_INPUT, "the observation '%s' is %s in %s", merged->name,
                         types->str, comparing->paths[1]);
    }
    merged->is_ranged &= other->is_ranged;
    merged->low = MIN(merged->low, other->low);
    merged->high = MAX(merged->high, other->high);
    if (merged->clause.kind == BUCKETS_NONE)
        merged->clause = other->clause;
    return true;
}

static Interface *merge_observations(Comparing *comparing, const Interface *first,
                                     const Interface *second, GError **error)
{
    Observation *observations = ARENA_ARRAY(comparing->arena, Observation, OBSERVATION_LIMIT);
    Interface *merged = ARENA_NEW(comparing->arena, Interface);
    *merged = (Interface){.name = first->name, .observations = observations};
    for (; merged->observation_count < first->observation_count; merged->observation_count++)
        observations[merged->observation_count] = first->observations[merged->observation_count];
    for (int32_t number = 0; number < second->observation_count; number++) {
        const Observation *other = &second->observations[number];
        int32_t place = interface_find_observation(first, other->name);
        if (place < 0 && merged->observation_count == OBSERVATION_LIMIT) {
            error_set(error, ERROR_INPUT,
                      "the two files have more than %d observations between them",
                      OBSERVATION_LIMIT);
            return NULL;
        }
        if (place < 0)
            observations[merged->observation_count++] = *other;
        else if (!merge_observation(comparing, &observations[place], other, error))
            return NULL;
        else if (observation_bucket_name(&observations[place], 0) != NULL &&
                 observation_bucket_name(other, 0) != NULL &&
                 !observation_is_cut_alike(&first->observations[place], other))
            add_note(comparing,
                     arena_printf(
                         comparing->arena,
                         "the buckets of '%s' differ; their names here are as in %s", other->name,
                         comparing->paths[first->observations[place].clause.kind == BUCKETS_NONE]),
                     false);
    }
    return merged;
}

static void merge_actions(Comparing *comparing, Interface *merged, const Behavior *const *behaviors)
{
    Action *actions = ARENA_ARRAY(comparing->arena, Action, (size_t)2 * ACTION_LIMIT);
    merged->actions = actions;
    for (int side = 0; side < 2; side++) {
        const Interface *own = behaviors[side]->interface;
        for (const Action *action = own->actions; action < own->actions + own->action_count;
             action++) {
            int32_t place = interface_find_action(merged, action->name);
            if (place < 0)
                actions[merged->action_count++] =
                    (Action){.name = action->name, .commits = action->commits};
            else if (actions[place].commits != action->commits)
                add_note(comparing,
                         arena_printf(comparing->arena, "'%s' commits only in %s", action->name,
                                      comparing->paths[action->commits]),
                         true);
        }
    }
    interface_complete(comparing->arena, merged);
}

static const char *step_text(const Attempts *attempts, size_t step)
{
    static const char *const endings[] = {"no action", "no action, but succeeds",
                                          "no action, but keeps running", "more"};
    return step < attempts->count ? attempts->steps[step] : endings[attempts->ending];
}

/* The leaf for two lists that differ holds a Difference, one for each way of parting. */
static const Diagram *rule_part(DiagramSpace *space, const Diagram *left, const Diagram *right,
                                const void *user)
{
    if (left == right)
        return space->none;
    if (!diagram_is_leaf(left) || !diagram_is_leaf(right))
        return NULL;
    const Attempts *first = left->value;
    const Attempts *second = right->value;
    size_t step = 0;
    while (step < MIN(first->count, second->count) && first->steps[step] == second->steps[step])
        step++;
    Difference parting = {.after = step > 0 ? first->steps[step - 1] : NULL,
                          .steps = {step_text(first, step), step_text(second, step)}};
    char *key = g_strdup_printf("%p %p %p", (const void *)parting.after,
                                (const void *)parting.steps[0], (const void *)parting.steps[1]);
    diagram_spend(space, step + 8);
    GHashTable *partings = (GHashTable *)user;
    const Diagram *leaf = g_hash_table_lookup(partings, key);
    if (leaf == NULL)
        leaf = diagram_leaf(space, arena_copy(space->arena, &parting, 1, sizeof parting));
    g_hash_table_insert(partings, key, (void *)leaf);
    return leaf;
}

static const Diagram *rule_within(DiagramSpace *space, const Diagram *region,
                                  const Diagram *diagram, G_GNUC_UNUSED const void *user)
{
    if (region == space->none || diagram == space->none)
        return space->none;
    return region == space->all ? diagram : NULL;
}

static const char *shortened(Arena *arena, const char *step)
{
    if (step == NULL)
        return NULL;
    return arena_printf(arena, "%.*s%s", STEP_TEXT_LIMIT, step,
                        strlen(step) > STEP_TEXT_LIMIT ? "..." : "");
}

static Difference describe(Arena *arena, DiagramSpace *space, const Difference *parting,
                           const Region *region, const Region *valid)
{
    BtqValue *example = ARENA_ARRAY(arena, BtqValue, OBSERVATION_LIMIT);
    bool has_example = region_find_example(space, region, example);
    RegionCases cases = region_cases(space, region, valid, DIFFERENCE_CASE_LIMIT);
    const char **texts = ARENA_ARRAY(arena, const char *, cases.count);
    for (size_t number = 0; number < cases.count; number++) {
        g_autoptr(GString) text = g_string_new(NULL);
        condition_print(text, cases.cases[number], space->interface);
        texts[number] = arena_string(arena, text->str, text->len);
    }
    return (Difference){
        .cases = texts,
        .case_count = cases.count,
        .has_more_cases = !cases.is_whole,
        .after = shortened(arena, parting->after),
        .steps = {shortened(arena, parting->steps[0]), shortened(arena, parting->steps[1])},
        .example = has_example ? example : NULL};
}

/* Differences in the first action come before those in what is tried once it has failed. */
static void list_differences(Arena *arena, DiagramSpace *space, const Diagram *partings,
                             const Region *valid, TreeComparison *comparison)
{
    g_autoptr(GPtrArray) leaves = diagram_leaves(partings);
    g_ptr_array_remove(leaves, (void *)space->none);
    Difference *differences = ARENA_ARRAY(arena, Difference, DIFFERENCE_LIMIT);
    comparison->differences = differences;
    comparison->total = leaves->len;
    comparison->count = 0;
    for (int is_later = 0; is_later < 2; is_later++) {
        for (guint number = 0; number < leaves->len && comparison->count < DIFFERENCE_LIMIT;
             number++) {
            const Diagram *leaf = leaves->pdata[number];
            const Difference *parting = leaf->value;
            if ((parting->after != NULL) != is_later)
                continue;
            const Region *region = region_of_leaf(space, partings, leaf);
            if (space->is_spent)
                return;
            differences[comparison->count++] = describe(arena, space, parting, region, valid);
        }
    }
}

/* False if the effort ran out before anything could be said. */
static bool compare_trees(Arena *arena, const TreePair *pair, Detail detail,
                          TreeComparison *comparison)
{
    g_autoptr(DiagramSpace) space = diagram_space_new(comparison->interface);
    g_autoptr(AttemptFinder) finder = attempt_finder_new(space, detail);
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const Diagram *attempts[2];
    const Region *valid = space->none;
    for (int side = 0; side < 2; side++) {
        const Interface *interface = pair->behaviors[side]->interface;
        attempts[side] = attempts_of(finder, interface, pair->trees[side]->root);
        valid = region_or(space, valid, region_valid(space, interface));
    }
    const Diagram *partings = diagram_combine(space, attempts[0], attempts[1], rule_part, known);
    partings = diagram_combine(space, valid, partings, rule_within, NULL);
    if (space->is_spent)
        return false;
    /* Putting them into words has an allowance of its own. */
    space->effort = 0;
    list_differences(arena, space, partings, valid, comparison);
    return true;
}

static void note_memory(const Node *node, void *user)
{
    *(bool *)user |= node_kind_has_memory(node->kind);
}

static void note_subtree(const Node *node, void *user)
{
    if (node->kind == NODE_SUBTREE)
        g_ptr_array_add(user, (void *)node->subtree);
}

/* The tree, its subtrees and what its actions require, as source. */
static char *whole_text(const Behavior *behavior, const Tree *tree)
{
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) trees = g_ptr_array_new();
    Tree bare = {.name = "main", .instance = EVERY_INSTANCE, .root = tree->root};
    g_ptr_array_add(trees, &bare);
    node_visit(tree->root, NULL, note_subtree, named);
    for (guint number = 0; number < named->len; number++) {
        if (g_hash_table_add(seen, named->pdata[number]))
            g_ptr_array_add(trees, named->pdata[number]);
    }
    Behavior whole = {behavior->interface, (const Tree *const *)trees->pdata, trees->len};
    return tree_file_print(&(TreeFile){.behaviors = &whole, .behavior_count = 1});
}

static bool are_written_alike(const TreePair *pair)
{
    g_autofree char *first = whole_text(pair->behaviors[0], pair->trees[0]);
    g_autofree char *second = whole_text(pair->behaviors[1], pair->trees[1]);
    return strcmp(first, second) == 0;
}

static bool compare_pair(Comparing *comparing, const TreePair *pair, TreeComparison comparison,
                         GError **error)
{
    Arena *arena = comparing->arena;
    bool has_memory = false;
    const char *caveat = NULL;
    if (!are_written_alike(pair)) {
        for (int side = 0; side < 2; side++)
            node_visit(pair->trees[side]->root, NULL, note_memory, &has_memory);
        if (has_memory)
            caveat = "have memory, so they may also differ once the inputs change between ticks";
        if (!compare_trees(arena, pair, KEEP_EVERY_STEP, &comparison)) {
            caveat = "are too intricate to compare past the first action that each tries";
            if (!compare_trees(arena, pair, KEEP_FIRST_ACTION, &comparison))
                return error_set(error, ERROR_INPUT,
                                 "the trees of '%s' are too intricate to compare; compare smaller "
                                 "parts of them",
                                 comparison.agent);
        }
    }
    if (caveat != NULL)
        add_note(comparing, arena_printf(arena, "the trees of '%s' %s", comparison.agent, caveat),
                 true);
    comparing->is_same &= comparison.total == 0;
    g_array_append_val(comparing->comparisons, comparison);
    return true;
}

static bool has_own_main(const Behavior *behavior, int32_t instance)
{
    const Tree *tree = behavior_find_tree(behavior, "main", instance);
    return tree != NULL && tree->instance == instance;
}

static bool compare_mains(Comparing *comparing, const Behavior *const *behaviors,
                          const Interface *merged, int32_t instance_count, GError **error)
{
    for (int32_t instance = EVERY_INSTANCE; instance < instance_count; instance++) {
        TreePair pair = {behaviors,
                         {behavior_find_tree(behaviors[0], "main", instance),
                          behavior_find_tree(behaviors[1], "main", instance)}};
        if (!has_own_main(behaviors[0], instance) && !has_own_main(behaviors[1], instance))
            continue;
        TreeComparison comparison = {
            .agent = merged->name, .instance = instance, .interface = merged};
        if (pair.trees[0] != NULL && pair.trees[1] != NULL) {
            if (!compare_pair(comparing, &pair, comparison, error))
                return false;
        } else {
            const char *index =
                instance == EVERY_INSTANCE ? "" : arena_printf(comparing->arena, "[%d]", instance);
            add_note(comparing,
                     arena_printf(comparing->arena, "only %s has a 'tree main%s' for '%s'",
                                  comparing->paths[pair.trees[0] == NULL], index, merged->name),
                     true);
        }
    }
    return true;
}

static bool compare_behaviors(Comparing *comparing, const Behavior *const *behaviors,
                              GError **error)
{
    Interface *merged =
        merge_observations(comparing, behaviors[0]->interface, behaviors[1]->interface, error);
    if (merged == NULL)
        return false;
    merge_actions(comparing, merged, behaviors);
    const Behavior *bound[2];
    for (int side = 0; side < 2; side++) {
        bound[side] =
            behavior_bind(comparing->arena, behaviors[side], merged, comparing->paths[side], error);
        if (bound[side] == NULL)
            return false;
    }
    return compare_mains(
        comparing, bound, merged,
        MAX(behaviors[0]->interface->instance_count, behaviors[1]->interface->instance_count),
        error);
}

static const Behavior *find_partner(const TreeFile *own, const Behavior *behavior,
                                    const TreeFile *other)
{
    if (own->behavior_count == 1 && other->behavior_count == 1)
        return other->behaviors;
    for (int32_t agent = 0; agent < other->behavior_count; agent++) {
        if (strcmp(other->behaviors[agent].interface->name, behavior->interface->name) == 0)
            return &other->behaviors[agent];
    }
    return NULL;
}

const FileComparison *tree_files_compare(Arena *arena, const TreeFile *const files[2],
                                         const char *const paths[2], GError **error)
{
    g_autoptr(GArray) comparisons = g_array_new(FALSE, FALSE, sizeof(TreeComparison));
    g_autoptr(GPtrArray) notes = g_ptr_array_new();
    Comparing comparing = {arena, paths, comparisons, notes, true};
    for (int side = 0; side < 2; side++) {
        for (int32_t agent = 0; agent < files[side]->behavior_count; agent++) {
            const Behavior *own = &files[side]->behaviors[agent];
            const Behavior *pair[] = {own, find_partner(files[side], own, files[1 - side])};
            if (pair[1] == NULL && own->tree_count > 0)
                add_note(&comparing,
                         arena_printf(arena, "only %s has the agent '%s'", paths[side],
                                      own->interface->name),
                         true);
            if (pair[1] != NULL && side == 0 && !compare_behaviors(&comparing, pair, error))
                return NULL;
        }
    }
    if (comparisons->len == 0) {
        error_set(error, ERROR_INPUT, "%s and %s have no agent with a 'tree main' in common",
                  paths[0], paths[1]);
        return NULL;
    }
    FileComparison result = {.comparisons = arena_copy(arena, comparisons->data, comparisons->len,
                                                       sizeof(TreeComparison)),
                             .count = comparisons->len,
                             .notes = arena_copy(arena, notes->pdata, notes->len, sizeof(char *)),
                             .note_count = notes->len,
                             .is_same = comparing.is_same};
    return arena_copy(arena, &result, 1, sizeof result);
}
