/* The path comes from watching the reference interpreter, so it is what the compiled tree does. */
#include "report/explain.h"

#include "tree/interpret.h"

typedef struct {
    const Interface *interface;
    const BtqValue *inputs;
    GArray *steps; /* of ExplainedStep */
    GArray *open;  /* of guint: the steps that are entered and not yet left */
} Walk;

static const Condition *own_condition(const Interface *interface, const Node *node)
{
    return node->kind == NODE_ACTION ? interface->actions[node->number].requirement
                                     : node->condition;
}

/* One false operand is enough to explain an `and`, and one true one an `or`. */
static uint64_t find_deciders(const Walk *walk, const Condition *condition)
{
    if (condition_is_operation(condition, OPERATION_NOT))
        return find_deciders(walk, condition->operands[0]);
    bool is_or = condition_is_operation(condition, OPERATION_OR);
    if (!is_or && !condition_is_operation(condition, OPERATION_AND))
        return condition_observations(condition);
    uint64_t deciders = 0;
    for (int32_t index = 0; index < condition->operand_count; index++) {
        uint64_t own = find_deciders(walk, condition->operands[index]);
        if (condition_holds(condition->operands[index], walk->interface, walk->inputs) == is_or)
            return own;
        deciders |= own;
    }
    return deciders;
}

static void enter(void *user, const Node *node)
{
    Walk *walk = user;
    ExplainedStep step = {.node = node,
                          .depth = (int32_t)walk->open->len,
                          .condition = own_condition(walk->interface, node),
                          .holds = true};
    if (step.condition != NULL) {
        step.holds = condition_holds(step.condition, walk->interface, walk->inputs);
        step.deciders = find_deciders(walk, step.condition);
    }
    g_array_append_val(walk->open, walk->steps->len);
    g_array_append_val(walk->steps, step);
}

static void leave(void *user, const Node *node, BtqStatus status)
{
    (void)node;
    Walk *walk = user;
    guint step = g_array_index(walk->open, guint, walk->open->len - 1);
    g_array_index(walk->steps, ExplainedStep, step).status = status;
    g_array_set_size(walk->open, walk->open->len - 1);
}

static BtqStatus keep_running(void *user, int32_t action, int32_t leaf)
{
    (void)user;
    (void)action;
    (void)leaf;
    return BTQ_RUNNING;
}

static BtqStatus note_and_fail(void *attempts, int32_t action, int32_t leaf)
{
    (void)leaf;
    g_array_append_val(attempts, action);
    return BTQ_FAILURE;
}

Explanation explain_tick(Arena *arena, const Interface *interface, const Node *root,
                         const BtqValue *inputs, uint64_t given)
{
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(ExplainedStep));
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) attempts = g_array_new(FALSE, FALSE, sizeof(int32_t));
    Walk walk = {interface, inputs, steps, open};
    InterpreterWatcher watcher = {enter, leave, &walk};
    Interpreter *watched = interpreter_new(arena, interface, root, 0);
    interpreter_watch(watched, &watcher);
    interpreter_tick(watched, inputs, &(BtqProgramHost){.run = keep_running});
    interpreter_tick(interpreter_new(arena, interface, root, 0), inputs,
                     &(BtqProgramHost){.run = note_and_fail, .user = attempts});
    Explanation explanation = {
        .steps = arena_copy(arena, steps->data, steps->len, sizeof(ExplainedStep)),
        .step_count = steps->len,
        .attempts = arena_copy(arena, attempts->data, attempts->len, sizeof(int32_t)),
        .attempt_count = attempts->len};
    explain_changes(arena, interface, root, inputs, given, &explanation);
    return explanation;
}

typedef struct {
    const Interface *interface;
    uint64_t read;
} Reading;

static void note_reading(const Node *node, void *user)
{
    Reading *reading = user;
    const Condition *condition = own_condition(reading->interface, node);
    if (condition != NULL)
        reading->read |= condition_observations(condition);
    for (size_t child = 0; node->kind == NODE_NEAREST && child < node->child_count; child++) {
        for (int32_t value = 0; value < node->points[child].count; value++)
            reading->read |= observation_bit(node->points[child].values[value].observation);
    }
}

uint64_t tree_observations(const Interface *interface, const Node *root)
{
    Reading reading = {interface, 0};
    g_autoptr(GHashTable) entered = g_hash_table_new(NULL, NULL);
    node_visit(root, entered, note_reading, &reading);
    return reading.read;
}
