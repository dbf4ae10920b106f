/* The analysis of trees, against trying every input in the reference interpreter. */
#include <criterion/criterion.h>
#include <string.h>

#include "random_tree.h"
#include "tree/analysis.h"
#include "tree/diff.h"
#include "tree/interpret.h"

enum { INPUT_COUNT = 3 };

static const char *const TESTS[] = {
    "a",      "not a", "n < 2",        "n >= 2",           "n == 3",    "n + m > 4",
    "m != 1", "n < m", "a and m == 0", "n in {0, 3} or a", "m * n == 2"};

static const char *any_test(GRand *random)
{
    return TESTS[g_rand_int_range(random, 0, G_N_ELEMENTS(TESTS))];
}

/* The first few kinds have no memory. */
static void add_node(GString *out, GRand *random, int depth, bool has_memory)
{
    static const char *const kinds[] = {"selector {",
                                        "selector {",
                                        "reactive sequence {",
                                        "when",
                                        "when",
                                        "when",
                                        "succeed",
                                        "invert",
                                        "sequence {",
                                        "sequence {",
                                        "sticky selector {",
                                        "parallel 1 {",
                                        "parallel 2 {",
                                        "random {",
                                        "repeat 2",
                                        "retry 2",
                                        "once",
                                        "cooldown 2",
                                        "timeout 2"};
    if (depth == 0 || g_rand_int_range(random, 0, 6) == 0) {
        if (g_rand_int_range(random, 0, 3) == 0)
            g_string_append_printf(out, "check %s;\n", any_test(random));
        else
            g_string_append_printf(out, "x%d;\n", g_rand_int_range(random, 0, 3));
        return;
    }
    const char *kind = kinds[g_rand_int_range(random, 0, has_memory ? G_N_ELEMENTS(kinds) : 8)];
    bool is_composite = g_str_has_suffix(kind, "{");
    g_string_append_printf(out, "%s ", kind);
    if (strcmp(kind, "when") == 0)
        g_string_append_printf(out, "%s => ", any_test(random));
    for (int count = is_composite ? g_rand_int_range(random, 2, 4) : 1; count > 0; count--) {
        g_string_append(out, g_str_has_prefix(kind, "random") ? "1: " : "");
        add_node(out, random, depth - 1, has_memory);
    }
    g_string_append(out, is_composite ? "}\n" : "");
}

static const TreeFile *small_file(Arena *arena, uint32_t seed, int depth, bool has_memory)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) text =
        g_string_new("agent g { observe a: bool; observe n: 0..3; observe m: 0..2;\n"
                     "never a and n == 1; action x0;\n");
    g_string_append_printf(text, "action x1 requires %s;\n", any_test(random));
    g_string_append_printf(text, "action x2 requires %s%s;\ntree main {\n", any_test(random),
                           has_memory && seed % 2 == 0 ? " commits" : "");
    add_node(text, random, depth, has_memory);
    return tree_file_from_text(arena, g_string_append(text, "} }")->str);
}

static bool contains(const Region *region, const DiagramSpace *space, const BtqValue *inputs)
{
    while (!diagram_is_leaf(region)) {
        const DiagramEdge *edge = region->edges;
        const Observation *observation = &space->interface->observations[region->variable];
        while (edge->last <
               observation_rank(observation,
                                observation_sanitize(observation, inputs[region->variable])))
            edge++;
        region = edge->child;
    }
    return region == space->all;
}

static bool any_case_holds(RegionCases cases, const Interface *interface, const BtqValue *inputs)
{
    bool holds = false;
    for (size_t number = 0; number < cases.count; number++)
        holds |= condition_holds(cases.cases[number], interface, inputs);
    return holds;
}

static void note_random(const Node *node, void *user)
{
    *(bool *)user |= node->kind == NODE_RANDOM;
}

Test(analysis, idle_inputs_are_those_with_no_decision)
{
    for (uint32_t seed = 0; seed < 600; seed++) {
        g_autoptr(Arena) arena = arena_new();
        const Behavior *behavior = small_file(arena, seed, 4, true)->behaviors;
        const Interface *interface = behavior->interface;
        const Node *root = behavior->trees[0]->root;
        g_autoptr(DiagramSpace) space = diagram_space_new(interface);
        const Region *idle = find_idle_inputs(space, interface, root);
        RegionCases cases = region_cases(space, idle, region_valid(space, interface), 24);
        bool is_random = false;
        node_visit(root, NULL, note_random, &is_random);
        BtqValue inputs[INPUT_COUNT];
        for (StateIndex state = 0; state < interface->state_count; state++) {
            interface_state_inputs(interface, state, inputs);
            bool is_valid = interface_is_valid(interface, inputs);
            bool is_idle = is_valid && interpret_decide(interface, root, inputs) == NO_ACTION;
            bool is_found = contains(idle, space, inputs);
            cr_assert(is_found == is_idle || (is_random && is_idle), "seed %u", seed);
            cr_assert(!is_valid || any_case_holds(cases, interface, inputs) == is_found, "seed %u",
                      seed);
        }
        cr_assert_eq(region_find_example(space, idle, inputs), idle != space->none);
        cr_assert(idle == space->none || contains(idle, space, inputs));
    }
}

typedef struct {
    Interpreter *interpreter;
    GRand *random;
    GHashTable *fired;
} Fuzzing;

static BtqStatus run_at_random(void *user, G_GNUC_UNUSED int32_t action, G_GNUC_UNUSED int32_t leaf)
{
    Fuzzing *fuzzing = user;
    g_hash_table_add(fuzzing->fired, (void *)interpreter_leaf(fuzzing->interpreter).node);
    return (BtqStatus)g_rand_int_range(fuzzing->random, 0, 3);
}

static void expect_unfired(const Node *node, void *user)
{
    cr_assert_not(g_hash_table_contains(user, node), "the action on line %u ran", node->line);
}

Test(analysis, nothing_in_a_dead_branch_ever_runs)
{
    guint found = 0;
    for (uint32_t seed = 0; seed < 1000; seed++) {
        g_autoptr(Arena) arena = arena_new();
        const Behavior *behavior = small_file(arena, seed, 4, true)->behaviors;
        g_autoptr(DiagramSpace) space = diagram_space_new(behavior->interface);
        g_autoptr(GArray) dead = find_dead_branches(space, behavior);
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(GHashTable) fired = g_hash_table_new(NULL, NULL);
        Fuzzing fuzzing = {
            interpreter_new(arena, behavior->interface, behavior->trees[0]->root, seed), random,
            fired};
        for (int tick = 0; dead->len > 0 && tick < 1500; tick++) {
            BtqValue inputs[INPUT_COUNT];
            interface_state_inputs(behavior->interface, g_rand_int(random) % 24, inputs);
            if (interface_is_valid(behavior->interface, inputs))
                interpreter_tick(fuzzing.interpreter, inputs,
                                 &(BtqProgramHost){.run = run_at_random, .user = &fuzzing});
        }
        for (guint number = 0; number < dead->len; number++)
            node_visit(g_array_index(dead, DeadBranch, number).node, NULL, expect_unfired, fired);
        found += dead->len;
    }
    cr_assert_gt(found, 200);
}

/* The actions that a fresh tick tries, and its status, when the bits of `successes` say which
 * succeed. */
typedef struct {
    GString *calls;
    uint32_t successes;
} Trial;

static BtqStatus run_as_told(void *user, int32_t action, G_GNUC_UNUSED int32_t leaf)
{
    Trial *trial = user;
    g_string_append_printf(trial->calls, "x%d ", action);
    return (trial->successes >> action & 1) != 0 ? BTQ_SUCCESS : BTQ_FAILURE;
}

static char *try_tree(const TreeFile *file, const BtqValue *inputs, uint32_t successes)
{
    g_autoptr(Arena) arena = arena_new();
    Trial trial = {g_string_new(NULL), successes};
    const Behavior *behavior = file->behaviors;
    BtqStatus status =
        interpreter_tick(interpreter_new(arena, behavior->interface, behavior->trees[0]->root, 0),
                         inputs, &(BtqProgramHost){.run = run_as_told, .user = &trial});
    g_string_append_printf(trial.calls, "%d", status);
    return g_string_free(trial.calls, FALSE);
}

static bool trees_differ(const TreeFile *const *files, const BtqValue *inputs)
{
    bool differ = false;
    for (uint32_t successes = 0; successes < 8; successes++) {
        g_autofree char *first = try_tree(files[0], inputs, successes);
        g_autofree char *second = try_tree(files[1], inputs, successes);
        differ |= strcmp(first, second) != 0;
    }
    return differ;
}

/* All the cases that a comparison prints, read back as one condition. */
static const Behavior *read_cases(Arena *arena, const TreeComparison *comparison)
{
    g_autoptr(GString) text =
        g_string_new("agent g { observe a: bool; observe n: 0..3; observe m: 0..2;"
                     "action x requires false");
    for (size_t number = 0; number < comparison->count; number++) {
        for (size_t one = 0; one < comparison->differences[number].case_count; one++)
            g_string_append_printf(text, " or (%s)", comparison->differences[number].cases[one]);
    }
    return tree_file_from_text(arena, g_string_append(text, "; }")->str)->behaviors;
}

Test(diff, the_printed_conditions_cover_every_difference)
{
    int needless = 0;
    int differing = 0;
    for (uint32_t seed = 0; seed < 400; seed++) {
        g_autoptr(Arena) arena = arena_new();
        const TreeFile *files[] = {small_file(arena, seed, 2, false),
                                   small_file(arena, seed + 1, 2, false)};
        const FileComparison *result =
            tree_files_compare(arena, files, (const char *[]){"a", "b"}, NULL);
        const Interface *told = read_cases(arena, result->comparisons)->interface;
        for (StateIndex state = 0; state < told->state_count; state++) {
            BtqValue inputs[INPUT_COUNT];
            interface_state_inputs(told, state, inputs);
            if (!interface_is_valid(files[0]->behaviors->interface, inputs))
                continue;
            bool differ = trees_differ(files, inputs);
            bool is_told = interface_is_available(told, inputs, 0);
            cr_assert(is_told || !differ, "seed %u", seed);
            needless += is_told && !differ;
            differing += differ;
        }
    }
    /* Two ways of writing one thing, such as `invert invert x` and `x`, are shown as different. */
    cr_assert_lt(needless * 50, differing, "%d of %d", needless, differing);
}

static void expect_region(const Condition *condition, const Interface *interface, GRand *random,
                          int *exact)
{
    g_autoptr(DiagramSpace) space = diagram_space_new(interface);
    /* A small allowance keeps the comparisons that cannot be worked out from taking long. */
    space->effort = DIAGRAM_EFFORT_LIMIT - 40000;
    const Region *region = region_of(space, condition);
    if (space->unknowns->len > 0 || space->is_spent)
        return;
    ++*exact;
    for (int trial = 0; trial < 100; trial++) {
        BtqValue inputs[RANDOM_OBSERVATION_COUNT];
        for (int number = 0; number < RANDOM_OBSERVATION_COUNT; number++)
            inputs[number] = random_input(random, &interface->observations[number]);
        if (contains(region, space, inputs) != condition_holds(condition, interface, inputs)) {
            g_autoptr(GString) text = g_string_new(NULL);
            condition_print(text, condition, interface);
            inputs_print(g_string_append(text, " at "), interface, inputs);
            cr_assert_fail("%s", text->str);
        }
    }
}

static void gather_condition(const Node *node, void *user)
{
    if (node->condition != NULL)
        g_ptr_array_add(user, (void *)node->condition);
}

Test(region, holds_the_inputs_that_its_condition_does)
{
    int exact = 0;
    for (uint32_t seed = 1; seed <= 150; seed++) {
        g_autoptr(Arena) arena = arena_new();
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(GPtrArray) conditions = g_ptr_array_new();
        const Behavior *behavior =
            random_tree_file(arena, (RandomTrees){seed, 1, TREES_RULES, 30})->behaviors;
        node_visit(behavior_find_tree(behavior, "main", 0)->root, NULL, gather_condition,
                   conditions);
        for (guint number = 0; number < conditions->len; number++)
            expect_region(conditions->pdata[number], behavior->interface, random, &exact);
    }
    cr_assert_gt(exact, 300);
}
