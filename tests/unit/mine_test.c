/* The motif method, and its fidelity against a plain search over all that a whole tree can run. */
#include <criterion/criterion.h>

#include "mine/accuracy.h"
#include "mine/reduce.h"

enum { LETTER_COUNT = 8, EPISODE_COUNT = 30, EPISODE_LENGTH = 40 };

static const char *const NAMES[LETTER_COUNT] = {"a", "b", "c", "d", "e", "f", "g", "h"};

/* Episodes of equal length, with no observations, and actions still to be filled in. */
static Replay *blank_replay(Arena *arena, size_t episode_count, uint32_t length)
{
    Action *actions = ARENA_ARRAY(arena, Action, LETTER_COUNT);
    for (int32_t action = 0; action < LETTER_COUNT; action++)
        actions[action].name = NAMES[action];
    Interface *interface = ARENA_NEW(arena, Interface);
    *interface = (Interface){.name = "player", .actions = actions, .action_count = LETTER_COUNT};
    interface_complete(arena, interface);
    Replay *replay = ARENA_NEW(arena, Replay);
    size_t row_count = episode_count * length;
    *replay = (Replay){.interface = interface,
                       .row_count = row_count,
                       .actions = ARENA_ARRAY(arena, int32_t, row_count),
                       .ages = ARENA_ARRAY(arena, uint32_t, row_count),
                       .inputs = ARENA_NEW(arena, BtqValue),
                       .episodes = ARENA_ARRAY(arena, Stretch, episode_count),
                       .episode_count = episode_count};
    for (uint32_t row = 0; row < row_count; row++) {
        replay->ages[row] = row % length;
        replay->episodes[row / length] = (Stretch){row - row % length, row + 1};
    }
    return replay;
}

/* Three random routines, played with slips and swaps among random actions. */
static Replay *random_replay(Arena *arena, BtqRandom *random)
{
    Replay *replay = blank_replay(arena, EPISODE_COUNT, EPISODE_LENGTH);
    uint64_t routines = btq_random_bits(random);
    for (size_t row = 0; row < replay->row_count;) {
        uint64_t routine = replay->ages[row] == 0 ? 0 : btq_random_below(random, 4);
        uint64_t swap = btq_random_below(random, 2);
        for (uint64_t step = 0; step < 8 && row < replay->row_count; step++) {
            uint64_t place = step / 2 == 1 ? step ^ swap : step;
            bool is_slip = routine == 3 || btq_random_below(random, 15) == 0;
            if (btq_random_below(random, step == 5 ? 2 : 30) == 0)
                continue;
            replay->actions[row] = (int32_t)((is_slip ? btq_random_bits(random)
                                                      : btq_mix(routines + 8 * routine + place)) %
                                             LETTER_COUNT);
            if (++row % EPISODE_LENGTH == 0)
                break;
        }
    }
    return replay;
}

/* By how many rows have gone by: the most of them that can have been produced. */
typedef struct {
    int kept[EPISODE_LENGTH + 1];
} Produced;

static Produced better(Produced first, Produced second)
{
    for (int i = 0; i <= EPISODE_LENGTH; i++)
        first.kept[i] = MAX(first.kept[i], second.kept[i]);
    return first;
}

static Produced produce(const Node *node, const int32_t *actions, Produced before);

static const Node *step_of(const Node *node, size_t number)
{
    if (node->kind != NODE_SEQUENCE)
        return number == 0 ? node : NULL;
    return number < node->child_count ? node->children[number] : NULL;
}

static Produced interleave(const Node *node, size_t left, size_t right, const int32_t *actions,
                           Produced before)
{
    Produced after = before;
    const Node *next = step_of(node->children[0], left);
    if (next != NULL)
        after = interleave(node, left + 1, right, actions, produce(next, actions, before));
    next = step_of(node->children[1], right);
    if (next != NULL)
        after = better(after,
                       interleave(node, left, right + 1, actions, produce(next, actions, before)));
    return after;
}

static Produced produce(const Node *node, const int32_t *actions, Produced before)
{
    Produced after = before;
    if (node->kind == NODE_SUBTREE)
        return produce(node->subtree->root, actions, before);
    if (node->kind == NODE_PARALLEL)
        return interleave(node, 0, 0, actions, before);
    for (int i = 1; node->kind == NODE_ACTION && i <= EPISODE_LENGTH; i++)
        after.kept[i] = MAX(MAX(before.kept[i], after.kept[i - 1]),
                            before.kept[i - 1] + (actions[i - 1] == node->number));
    for (int32_t turn = 0; turn < (node->kind == NODE_REPEAT ? node->number : 1); turn++) {
        for (size_t i = 0; i < node->child_count; i++)
            after = node->kind == NODE_RANDOM
                        ? better(after, produce(node->children[i], actions, before))
                        : produce(node->children[i], actions, after);
    }
    return after;
}

Test(mine, fidelity_is_never_overstated_nor_below_the_least)
{
    for (uint64_t seed = 1; seed <= 9; seed++) {
        g_autoptr(Arena) arena = arena_new();
        const Replay *replay = random_replay(arena, &(BtqRandom){seed});
        ReductionGoal goal = {.least_fidelity = 1 - 0.03 * (double)(seed % 3), .seed = seed};
        Reduction reduction = reduce_by_motifs(arena, replay, &goal);
        const Node *root = reduction.behavior.trees[0]->root;
        size_t kept = 0;
        for (size_t first = 0; first < replay->row_count; first += EPISODE_LENGTH)
            kept +=
                (size_t)produce(root, replay->actions + first, (Produced){0}).kept[EPISODE_LENGTH];
        cr_assert_gt(reduction.motif_count, 0);
        cr_assert_lt(tree_measure(root).nodes, replay_node_count(replay));
        cr_assert_geq(kept, replay->row_count - reduction.lost);
        cr_assert_leq(kept, replay->row_count - reduction.lost / 2);
        cr_assert_leq(reduction.lost, (1 - goal.least_fidelity) * (double)replay->row_count);
    }
}

Test(mine, sites_are_the_copies_of_a_word_however_they_abut)
{
    static const char text[] = "abcdabcdhhabhcdgggacdffffabcd";
    static const Stretch wanted[] = {{0, 4}, {4, 8}, {10, 15}, {18, 21}, {25, 29}};
    g_autoptr(Arena) arena = arena_new();
    Replay *replay = blank_replay(arena, 1, sizeof text - 1);
    for (size_t row = 0; row < replay->row_count; row++)
        replay->actions[row] = text[row] - 'a';
    g_autoptr(Corpus) corpus = corpus_new(replay, NULL);
    corpus_refresh(corpus, &(BtqRandom){1});
    Pattern pattern = {.width = 4, .site_price = SCORE_UNIT};
    for (uint8_t letter = 0; letter < 4; letter++)
        pattern.columns[letter] = column_of_letter(letter);
    g_autoptr(Aligner) aligner = aligner_new();
    g_autoptr(GArray) sites = g_array_new(false, false, sizeof(Site));
    int64_t total = pattern_align(aligner, &pattern, corpus, corpus->free, sites);
    cr_assert_eq(sites->len, G_N_ELEMENTS(wanted));
    for (guint i = 0; i < sites->len; i++) {
        const Site *site = &g_array_index(sites, Site, i);
        cr_assert_arr_eq(&site->rows, &wanted[i], sizeof(Stretch));
        total -= site->score;
    }
    cr_assert_eq(total, 0);
    cr_assert_arr_eq(g_array_index(sites, Site, 2).places, ((uint8_t[]){0, 1, 3, 4}), 4);
    cr_assert_arr_eq(g_array_index(sites, Site, 3).places, ((uint8_t[]){0, SKIPPED, 1, 2}), 4);
}

Test(mine, grams_back_off_where_a_context_is_new)
{
    g_autoptr(Arena) arena = arena_new();
    Replay *training = blank_replay(arena, 1, 7);
    Replay *test = blank_replay(arena, 1, 4);
    memcpy(training->actions, (int32_t[]){0, 1, 0, 1, 0, 2, 0}, 7 * sizeof(int32_t));
    memcpy(test->actions, (int32_t[]){3, 0, 1, NO_ACTION}, 4 * sizeof(int32_t));
    double accuracies[GRAM_LIMIT];
    accuracy_of_grams(training, test, accuracies);
    cr_assert_eq(accuracies[0], 0.25);
    cr_assert_eq(accuracies[1], 0.5);
    cr_assert_eq(accuracies[GRAM_LIMIT - 1], 0.5);
}
