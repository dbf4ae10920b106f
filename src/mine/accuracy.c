/* Trees are run by the reference interpreter, against which every compiled form is tested. */
#include "mine/accuracy.h"

#include "tree/interpret.h"

/* A tick may run no action, as when a sequence ends with an optional step. */
enum { TICK_TRIES = 2 };

static BtqStatus queue_action(void *user, int32_t action, int32_t leaf G_GNUC_UNUSED)
{
    g_queue_push_tail(user, GINT_TO_POINTER(action));
    return BTQ_SUCCESS;
}

/* A `parallel` runs several actions in one tick; they are taken for the next few rows. */
double accuracy_of_tree(const Replay *replay, const Node *root, uint32_t seed)
{
    g_autoptr(Arena) arena = arena_new();
    Interpreter *interpreter = interpreter_new(arena, replay->interface, root, seed);
    g_auto(GQueue) actions = G_QUEUE_INIT;
    BtqProgramHost host = {.run = queue_action, .user = &actions};
    size_t right = 0;
    for (size_t row = 0; row < replay->row_count; row++) {
        if (replay->ages[row] == 0) {
            interpreter_abort(interpreter, &host);
            g_queue_clear(&actions);
        }
        for (int tries = 0; tries < TICK_TRIES && actions.length == 0; tries++)
            interpreter_tick(interpreter, replay_inputs(replay, row), &host);
        right += actions.length > 0 &&
                 GPOINTER_TO_INT(g_queue_pop_head(&actions)) == replay->actions[row];
    }
    return (double)right / (double)replay->row_count;
}

void accuracy_share_leaves(const Replay *replay, const Interface *interface, const Node *root,
                           double *shares)
{
    g_autoptr(Arena) arena = arena_new();
    Interpreter *interpreter = interpreter_new(arena, interface, root, 0);
    g_auto(GQueue) actions = G_QUEUE_INIT;
    for (size_t row = 0; row < replay->row_count; row++) {
        interpreter_tick(interpreter, replay_inputs(replay, row),
                         &(BtqProgramHost){.run = queue_action, .user = &actions});
        if (actions.length > 0)
            shares[interpreter_leaf(interpreter).number] += 1 / (double)replay->row_count;
        g_queue_clear(&actions);
    }
}

enum { GRAM_BITS = 9, EPISODE_START = ACTION_LIMIT + 1 };

const char *gram_name(int length)
{
    static const char *const names[GRAM_LIMIT] = {"most frequent", "2-gram", "3-gram", "4-gram",
                                                  "5-gram"};
    return names[length];
}

/* The `length` actions before the row. */
static uint64_t context_of(const Replay *replay, size_t row, uint32_t length)
{
    uint64_t context = 0;
    for (uint32_t step = 1; step <= length; step++)
        context =
            context << GRAM_BITS |
            (uint64_t)(step > replay->ages[row] ? EPISODE_START : replay->actions[row - step] + 1);
    return context;
}

static int compare_grams(const void *first, const void *second)
{
    uint64_t left = *(const uint64_t *)first;
    uint64_t right = *(const uint64_t *)second;
    return (left > right) - (left < right);
}

static int compare_contexts(const void *first, const void *second)
{
    uint64_t contexts[] = {*(const uint64_t *)first >> GRAM_BITS,
                           *(const uint64_t *)second >> GRAM_BITS};
    return compare_grams(&contexts[0], &contexts[1]);
}

/* Fills `grams` with each context and its commonest action, in order, and gives their number. */
static size_t find_commonest(const Replay *training, uint32_t length, uint64_t *grams)
{
    for (size_t row = 0; row < training->row_count; row++)
        grams[row] =
            context_of(training, row, length) << GRAM_BITS | (uint64_t)training->actions[row];
    qsort(grams, training->row_count, sizeof *grams, compare_grams);
    size_t count = 0;
    size_t most = 0;
    for (size_t first = 0, end = 0; first < training->row_count; first = end) {
        while (end < training->row_count && grams[end] == grams[first])
            end++;
        if (count == 0 || compare_contexts(&grams[count - 1], &grams[first]) != 0) {
            count++;
            most = 0;
        }
        if (end - first > most) {
            most = end - first;
            grams[count - 1] = grams[first];
        }
    }
    return count;
}

void accuracy_of_grams(const Replay *training, const Replay *test, double accuracies[GRAM_LIMIT])
{
    g_autofree uint64_t *grams = g_new(uint64_t, training->row_count);
    g_autofree int32_t *guesses = g_new0(int32_t, test->row_count);
    for (uint32_t length = 0; length < GRAM_LIMIT; length++) {
        size_t count = find_commonest(training, length, grams);
        size_t right = 0;
        for (size_t row = 0; row < test->row_count; row++) {
            uint64_t key = context_of(test, row, length) << GRAM_BITS;
            const uint64_t *gram = bsearch(&key, grams, count, sizeof *grams, compare_contexts);
            if (gram != NULL)
                guesses[row] = (int32_t)(*gram - key);
            right += guesses[row] == test->actions[row];
        }
        accuracies[length] = (double)right / (double)test->row_count;
    }
}
