/* The longest common subsequence of the rows and anything that the node can run. Each node turns
 * the best values before it, by how many rows have gone by, into those after it. */
#include "mine/recall.h"

/* One action kept outweighs any number added. */
enum { KEPT_VALUE = 1 << 12, PARALLEL_LIMIT = 16 };

typedef struct {
    int32_t after[RECALL_ROW_LIMIT + 1];
} Values;

typedef struct {
    const Replay *replay;
    Stretch rows;
    const Condition *guard; /* over the node in hand; may be null */
} Reading;

static bool guard_holds(const Reading *reading, uint32_t count)
{
    const Replay *replay = reading->replay;
    uint32_t row = row_within_episode(replay, reading->rows, reading->rows.first + count);
    return reading->guard == NULL ||
           condition_holds(reading->guard, replay->interface, replay_inputs(replay, row));
}

static void keep_better(const Reading *reading, Values *values, const Values *other)
{
    for (uint32_t count = 0; count <= stretch_length(reading->rows); count++)
        values->after[count] = MAX(values->after[count], other->after[count]);
}

static void pass_action(const Reading *reading, int32_t action, Values *values)
{
    int32_t previous = values->after[0]--;
    for (uint32_t count = 1; count <= stretch_length(reading->rows); count++) {
        int32_t best = MAX(values->after[count] - 1, values->after[count - 1]);
        if (reading->replay->actions[reading->rows.first + count - 1] == action &&
            guard_holds(reading, count - 1))
            best = MAX(best, previous + KEPT_VALUE);
        previous = values->after[count];
        values->after[count] = best;
    }
}

static void pass_node(const Reading *reading, const Node *node, Values *values);

static void pass_choice(const Reading *reading, const Node *node, Values *values)
{
    Values before = *values;
    pass_node(reading, node->children[0], values);
    for (size_t i = 1; i < node->child_count; i++) {
        Values other = before;
        pass_node(reading, node->children[i], &other);
        keep_better(reading, values, &other);
    }
}

/* Where the guard holds its child runs, so to go past it there is to add an action. */
static void pass_guard(const Reading *reading, const Node *node, Values *values)
{
    Reading guarded = {reading->replay, reading->rows, node->condition};
    Values past = *values;
    for (uint32_t count = 0; count <= stretch_length(reading->rows); count++) {
        past.after[count] -= guard_holds(&guarded, count);
        if (count > 0)
            past.after[count] = MAX(past.after[count], past.after[count - 1]);
    }
    pass_node(&guarded, node->children[0], values);
    keep_better(reading, values, &past);
}

static size_t step_count(const Node *node)
{
    return node->kind == NODE_SEQUENCE ? node->child_count : 1;
}

static const Node *step_at(const Node *node, size_t number)
{
    return node->kind == NODE_SEQUENCE ? node->children[number] : node;
}

/* The steps of its two children, interleaved in any way. */
static void pass_parallel(const Reading *reading, const Node *node, Values *values)
{
    const Node *left = node->children[0];
    const Node *right = node->children[1];
    Values by_right[PARALLEL_LIMIT] = {*values};
    for (size_t taken = 0; taken <= step_count(left); taken++) {
        if (taken > 0)
            pass_node(reading, step_at(left, taken - 1), &by_right[0]);
        for (size_t i = 1; i <= step_count(right); i++) {
            Values other = by_right[i - 1];
            pass_node(reading, step_at(right, i - 1), &other);
            if (taken > 0) {
                pass_node(reading, step_at(left, taken - 1), &by_right[i]);
                keep_better(reading, &other, &by_right[i]);
            }
            by_right[i] = other;
        }
    }
    *values = by_right[step_count(right)];
}

static void pass_node(const Reading *reading, const Node *node, Values *values)
{
    if (node->kind == NODE_ACTION) {
        pass_action(reading, node->number, values);
    } else if (node->kind == NODE_RANDOM) {
        pass_choice(reading, node, values);
    } else if (node->kind == NODE_WHEN) {
        pass_guard(reading, node, values);
    } else if (node->kind == NODE_PARALLEL) {
        pass_parallel(reading, node, values);
    } else {
        for (int32_t turn = 0; turn < (node->kind == NODE_REPEAT ? node->number : 1); turn++) {
            for (size_t i = 0; i < node->child_count; i++)
                pass_node(reading, node->children[i], values);
        }
    }
}

Recall recall_rows(const Replay *replay, const Node *node, Stretch rows)
{
    Values values = {0};
    pass_node(&(Reading){replay, rows, NULL}, node, &values);
    int32_t value = values.after[stretch_length(rows)];
    int32_t kept = (value + KEPT_VALUE - 1) / KEPT_VALUE;
    return (Recall){(uint32_t)kept, (uint32_t)(kept * KEPT_VALUE - value)};
}
