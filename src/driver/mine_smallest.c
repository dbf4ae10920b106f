/* Writes the default method's draft as a tree. Its tests of numbers are spelled with the numbers
 * themselves, since `minerals >= 150` says more than a bucket's made-up name; the buckets that are
 * declared have just those edges. */
#include "driver/mine.h"
#include "driver/synthesize_pupil.h"
#include "mine/cutting.h"
#include "mine/history.h"
#include "mine/imitate.h"
#include "policy/edges.h"
#include "synth/frame.h"

static int32_t depth_tested(const Draft *draft, int32_t own_count)
{
    int32_t depth = 0;
    for (int32_t line = 0; line < draft->count; line++)
        depth = MAX(depth, draft->lines[line].test.observation - own_count + 1);
    return depth;
}

/* A number that the tree never tests is declared as it was. */
static const Interface *declare(Arena *arena, const Interface *cut, const Interface *given)
{
    Interface *interface = arena_copy(arena, cut, 1, sizeof *cut);
    Observation *observations =
        arena_copy(arena, cut->observations, (size_t)cut->observation_count, sizeof(Observation));
    for (int32_t number = 0; number < given->observation_count; number++) {
        if (observations[number].bucket_count == 1 &&
            !observation_is_open(&given->observations[number]))
            observations[number] = given->observations[number];
    }
    interface->observations = observations;
    interface_complete(arena, interface);
    return interface;
}

static const double *leaf_shares(Arena *arena, const Replay *replay, const Interface *interface,
                                 const Draft *draft)
{
    const Node *root = frame_fill(arena, frame_of_one_hole(arena), interface, draft, NULL);
    double *shares = ARENA_ARRAY(arena, double, node_leaf_count(root));
    accuracy_share_leaves(replay, interface, root, shares);
    return shares;
}

typedef struct {
    Arena *arena;
    const Interface *cut;
    const Interface *open; /* the same, before its numbers were cut */
} Speller;

/* A test of a cut number is of one range of buckets, or of all but one. */
static const Condition *spell_test(const Speller *speller, const Condition *test)
{
    const Observation *observation = &speller->cut->observations[test->observation];
    Arena *arena = speller->arena;
    BucketRange range = test->ranges[0];
    if (test->range_count == 2)
        range = (BucketRange){range.last + 1, test->ranges[1].first - 1};
    Ranks ranks = observation_bucket_ranks(observation, range.first, range.last);
    const Condition *spelled =
        range.first == 0
            ? condition_relate(arena, OPERATION_LESS,
                               condition_input(arena, speller->open, test->observation),
                               condition_number(arena, observation->type,
                                                observation_value(observation, ranks.last + 1)))
            : condition_in_ranks(arena, speller->open, test->observation, &ranks, 1);
    if (condition_test_count(spelled) > 1)
        return test;
    return test->range_count == 2 ? condition_not(arena, spelled) : spelled;
}

static const Condition *spell_condition(const Speller *speller, const Condition *condition)
{
    if (condition->kind == CONDITION_BUCKETS &&
        observation_is_open(&speller->open->observations[condition->observation]))
        return spell_test(speller, condition);
    if (condition->kind != CONDITION_OPERATION)
        return condition;
    g_autofree const Condition **operands = g_new(const Condition *, condition->operand_count);
    for (int32_t i = 0; i < condition->operand_count; i++)
        operands[i] = spell_condition(speller, condition->operands[i]);
    return condition_apply(speller->arena, *condition, operands, condition->operand_count);
}

static const Node *spell_node(const Speller *speller, const Node *node)
{
    Node *copy = arena_copy(speller->arena, node, 1, sizeof *node);
    const Node **children = ARENA_ARRAY(speller->arena, const Node *, node->child_count);
    for (size_t i = 0; i < node->child_count; i++)
        children[i] = spell_node(speller, node->children[i]);
    copy->children = children;
    if (node->condition != NULL)
        copy->condition = spell_condition(speller, node->condition);
    return copy;
}

void mine_smallest(Arena *arena, const Replay *replay, int32_t depth, const SynthesisGoal *goal,
                   Mining *mining)
{
    const Interface *given = replay->interface;
    const Interface *open = cutting_open(arena, given);
    g_autoptr(Replay) remembering = history_fill(replay, history_with_depth(arena, open, depth));
    Imitation imitation = imitate(arena, remembering, depth, goal);
    g_auto(Draft) draft = imitation.draft;
    mining->trade_offs = imitation.trade_offs;
    mining->trade_off_count = imitation.trade_off_count;

    depth = depth_tested(&draft, given->observation_count);
    const Interface *cut = edges_keep_used(
        arena, history_with_depth(arena, imitation.interface, depth), (Draft *const[]){&draft}, 1);
    mining->uses = leaf_shares(arena, remembering, cut, &draft);
    Speller speller = {arena, cut, history_with_depth(arena, open, depth)};
    Tree *tree = ARENA_NEW(arena, Tree);
    *tree = (Tree){.name = "main", .instance = EVERY_INSTANCE};
    tree->root = spell_node(&speller,
                            frame_fill(arena, frame_of_one_hole(arena), cut, &draft, mining->uses));
    mining->behavior =
        (Behavior){declare(arena, cut, given), arena_copy(arena, &tree, 1, sizeof(Tree *)), 1};
}
