/* Explanations of random trees, held against blind search with the reference interpreter. */
#include <criterion/criterion.h>
#include <string.h>

#include "random_tree.h"
#include "report/explain.h"
#include "tree/interpret.h"

enum { TRIES = 150 };

static const uint64_t ALL_GIVEN = (1 << RANDOM_OBSERVATION_COUNT) - 1;

static BtqValue sane_input(GRand *random, const Observation *observation)
{
    return observation_sanitize(observation, random_input(random, observation));
}

static int64_t rank_gap(const Observation *observation, BtqValue first, BtqValue second)
{
    return ABS(observation_rank(observation, first) - observation_rank(observation, second));
}

static const InputChange *find_change(const Explanation *explanation, int32_t action)
{
    for (size_t index = 0; index < explanation->change_count; index++) {
        if (explanation->changes[index].action == action)
            return &explanation->changes[index];
    }
    return NULL;
}

/* Gives how many blind changes of one or two observations led to another action. */
static int try_changes(GRand *random, const Interface *interface, const Node *root,
                       const BtqValue *inputs, const Explanation *explanation)
{
    int found = 0;
    for (int attempt = 0; attempt < TRIES; attempt++) {
        BtqValue other[RANDOM_OBSERVATION_COUNT];
        memcpy(other, inputs, sizeof other);
        int count = 1 + attempt % 2;
        int32_t number = 0;
        for (int change = 0; change < count; change++) {
            number = g_rand_int_range(random, 0, RANDOM_OBSERVATION_COUNT);
            other[number] = sane_input(random, &interface->observations[number]);
        }
        int32_t action = interpret_decide(interface, root, other);
        if (action == interpret_decide(interface, root, inputs) ||
            !interface_is_valid(interface, other))
            continue;
        found++;
        const InputChange *change = find_change(explanation, action);
        cr_assert(change != NULL && __builtin_popcountll(change->changed) <= count, "%s",
                  interface->name);
        const Observation *observation = &interface->observations[number];
        if (count == 1 && change->changed == observation_bit(number) &&
            observation->type != TYPE_FLOAT && observation->is_ranged)
            cr_assert_leq(rank_gap(observation, change->inputs[number], inputs[number]),
                          rank_gap(observation, other[number], inputs[number]));
    }
    return found;
}

Test(explain, no_blind_change_is_smaller_than_those_given)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    const TreeFile *file = random_tree_file(arena, (RandomTrees){7, 90, TREES_MIXED, 25});
    int found = 0;
    for (int32_t agent = 0; agent < file->behavior_count; agent++) {
        const Interface *interface = file->behaviors[agent].interface;
        const Node *root = behavior_find_tree(&file->behaviors[agent], "main", 0)->root;
        BtqValue inputs[RANDOM_OBSERVATION_COUNT];
        for (int32_t number = 0; number < RANDOM_OBSERVATION_COUNT; number++)
            inputs[number] = sane_input(random, &interface->observations[number]);
        Explanation explanation = explain_tick(arena, interface, root, inputs, ALL_GIVEN);
        cr_assert_eq(explanation.attempt_count > 0 ? explanation.attempts[0] : NO_ACTION,
                     interpret_decide(interface, root, inputs));
        if (explanation.changes_are_exact)
            found += try_changes(random, interface, root, inputs, &explanation);
    }
    cr_assert_gt(found, 200, "only %d changes were tried", found);
}
