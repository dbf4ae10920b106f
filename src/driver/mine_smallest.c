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
#include "tree/bind.h"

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
    Tree tree = {.name = "main", .instance = EVERY_INSTANCE};
    tree.root = frame_fill(arena, frame_of_one_hole(arena), cut, &draft,
                           leaf_shares(arena, remembering, cut, &draft));
    /* The same names and types, so this cannot fail. */
    mining->behavior = *behavior_bind(arena, &(Behavior){cut, (const Tree *const[]){&tree}, 1},
                                      history_with_depth(arena, open, depth), "", NULL);
    mining->behavior.interface = declare(arena, cut, given);
}
