/* Each use of a node is an object with its own state, ticked by recursion and halted at once, the
 * way that behavior trees are usually written. */
#include "tree/interpret.h"

#include <math.h>

#include "tree/order.h"

enum { NO_CHILD = -1 };

typedef struct Task Task;
struct Task {
    const Node *node;
    Task *parent;
    Task *children;
    int32_t child_count;
    FiredLeaf leaf;
    int32_t first_roll;
    const float *numbers; /* the weights of a `random`, or the ranges of a `nearest` */

    /* Halting resets these. */
    bool is_running;
    int32_t current; /* the child at which it stopped */
    int32_t attempts;
    int64_t started;
    bool is_finished; /* as the child of a `parallel`, `random` or `nearest` */
    BtqStatus result;

    bool has_succeeded;
    int64_t succeeded;
};

struct Interpreter {
    const Interface *interface;
    Task root;
    int32_t leaf_count;
    int32_t roll_count;
    uint32_t seed;
    int64_t now;
    uint64_t runs;
    FiredLeaf fired;
    const BtqValue *inputs;
    const BtqProgramHost *host;
    const InterpreterWatcher *watcher;
};

typedef struct {
    const char *label, *tree_name;
} Titles;

static void build(Interpreter *interpreter, Arena *arena, Task *task, const Node *node,
                  Titles titles)
{
    for (; node->kind == NODE_SUBTREE; node = node->subtree->root)
        titles.tree_name = node->subtree->name;
    if (node->label != NULL)
        titles.label = node->label;
    task->node = node;
    task->current = NO_CHILD;
    task->child_count = (int32_t)node->child_count;
    task->children = ARENA_ARRAY(arena, Task, node->child_count);
    if (node->kind == NODE_ACTION)
        task->leaf = (FiredLeaf){interpreter->leaf_count++, node,
                                 titles.label != NULL ? titles.label : titles.tree_name};
    if (node->kind == NODE_NEAREST)
        task->numbers = order_ranges(arena, interpreter->interface, node);
    if (node->kind == NODE_RANDOM) {
        task->numbers = order_weights(arena, node);
        task->first_roll = interpreter->roll_count;
        interpreter->roll_count += task->child_count;
    }
    for (int32_t i = 0; i < task->child_count; i++) {
        task->children[i].parent = task;
        build(interpreter, arena, &task->children[i], node->children[i], titles);
    }
}

Interpreter *interpreter_new(Arena *arena, const Interface *interface, const Node *root,
                             uint32_t seed)
{
    Interpreter *interpreter = ARENA_NEW(arena, Interpreter);
    *interpreter = (Interpreter){.interface = interface, .seed = seed, .fired.number = -1};
    build(interpreter, arena, &interpreter->root, root, (Titles){0});
    return interpreter;
}

static void halt(const Interpreter *interpreter, Task *task);

static void reset(const Interpreter *interpreter, Task *task)
{
    for (int32_t i = 0; i < task->child_count; i++) {
        halt(interpreter, &task->children[i]);
        task->children[i].is_finished = false;
    }
    task->is_running = false;
    task->current = NO_CHILD;
    task->attempts = 0;
}

static void halt(const Interpreter *interpreter, Task *task)
{
    if (!task->is_running)
        return;
    if (task->node->kind == NODE_ACTION && interpreter->host->halt != NULL)
        interpreter->host->halt(interpreter->host->user, task->node->number);
    reset(interpreter, task);
}

static bool is_committed(const Interpreter *interpreter, const Task *task)
{
    if (!task->is_running)
        return false;
    if (task->node->kind == NODE_ACTION)
        return interpreter->interface->actions[task->node->number].commits;
    for (int32_t i = 0; i < task->child_count; i++) {
        if (is_committed(interpreter, &task->children[i]))
            return true;
    }
    return false;
}

static bool holds(const Interpreter *interpreter, const Condition *condition)
{
    return condition == NULL ||
           condition_holds(condition, interpreter->interface, interpreter->inputs);
}

/* Halts whatever a branch that holds `task` takes over from. */
static void halt_other_branches(const Interpreter *interpreter, const Task *task)
{
    for (; task->parent != NULL; task = task->parent) {
        Task *parent = task->parent;
        if (parent->current != NO_CHILD && &parent->children[parent->current] != task) {
            halt(interpreter, &parent->children[parent->current]);
            parent->current = NO_CHILD;
        }
    }
}

static BtqStatus tick(Interpreter *interpreter, Task *task);

static BtqStatus tick_action(Interpreter *interpreter, Task *task)
{
    const Action *action = &interpreter->interface->actions[task->node->number];
    if (!is_committed(interpreter, task) && !holds(interpreter, action->requirement)) {
        halt(interpreter, task);
        return BTQ_FAILURE;
    }
    halt_other_branches(interpreter, task);
    interpreter->runs++;
    interpreter->fired = task->leaf;
    BtqStatus status =
        interpreter->host->run(interpreter->host->user, task->node->number, task->leaf.number);
    return status == BTQ_SUCCESS || status == BTQ_RUNNING ? status : BTQ_FAILURE;
}

static BtqStatus stop_at(const Interpreter *interpreter, Task *task, int32_t child)
{
    if (task->current != NO_CHILD && task->current != child)
        halt(interpreter, &task->children[task->current]);
    task->current = child;
    return BTQ_RUNNING;
}

/* The selectors and sequences. */
static BtqStatus tick_in_order(Interpreter *interpreter, Task *task)
{
    NodeKind kind = task->node->kind;
    bool resumes =
        kind == NODE_SEQUENCE || kind == NODE_STICKY_SELECTOR || is_committed(interpreter, task);
    BtqStatus goes_on =
        kind == NODE_SELECTOR || kind == NODE_STICKY_SELECTOR ? BTQ_FAILURE : BTQ_SUCCESS;
    for (int32_t i = resumes ? MAX(task->current, 0) : 0; i < task->child_count; i++) {
        uint64_t runs = interpreter->runs;
        BtqStatus status = tick(interpreter, &task->children[i]);
        if (status == BTQ_RUNNING)
            return stop_at(interpreter, task, i);
        if (status != goes_on)
            return status;
        if (kind == NODE_SEQUENCE && interpreter->runs != runs && i + 1 < task->child_count)
            return stop_at(interpreter, task, i + 1);
    }
    return goes_on;
}

static BtqStatus parallel_outcome(const Task *task)
{
    int32_t successes = 0;
    int32_t open = 0;
    for (int32_t i = 0; i < task->child_count; i++) {
        open += !task->children[i].is_finished;
        successes += task->children[i].is_finished && task->children[i].result == BTQ_SUCCESS;
    }
    if (successes >= task->node->number)
        return BTQ_SUCCESS;
    return successes + open < task->node->number ? BTQ_FAILURE : BTQ_RUNNING;
}

static BtqStatus tick_parallel(Interpreter *interpreter, Task *task)
{
    bool was_decided = task->is_running && parallel_outcome(task) != BTQ_RUNNING;
    for (Task *child = task->children; child < task->children + task->child_count; child++) {
        if (child->is_finished || (was_decided && !child->is_running))
            continue;
        child->result = tick(interpreter, child);
        child->is_finished = child->result != BTQ_RUNNING;
    }
    BtqStatus outcome = parallel_outcome(task);
    bool must_wait = false;
    for (int32_t i = 0; i < task->child_count && outcome != BTQ_RUNNING; i++) {
        if (is_committed(interpreter, &task->children[i]))
            must_wait = true;
        else
            halt(interpreter, &task->children[i]);
    }
    return must_wait ? BTQ_RUNNING : outcome;
}

static uint32_t scramble(uint32_t bits)
{
    bits = (bits ^ bits >> 16) * UINT32_C(0x85EBCA6B);
    bits = (bits ^ bits >> 13) * UINT32_C(0xC2B2AE35);
    return bits ^ bits >> 16;
}

/* `roll` counts from 1 in each tick. */
static int32_t pick_at_random(const Interpreter *interpreter, const Task *task, int32_t roll)
{
    float total = 0;
    for (int32_t i = 0; i < task->child_count; i++)
        total += task->children[i].is_finished ? 0 : task->numbers[i];
    uint32_t bits = scramble(scramble(interpreter->seed) + (uint32_t)(task->first_roll + roll));
    float point = total * ((float)(bits >> 8) / 0x1p24F);
    int32_t pick = NO_CHILD;
    for (int32_t i = 0; i < task->child_count && point >= 0; i++) {
        if (!task->children[i].is_finished) {
            pick = i;
            point -= task->numbers[i];
        }
    }
    return pick;
}

static float distance(const Interpreter *interpreter, const Task *task, const NearPoint *point)
{
    float sum = 0;
    for (const NearValue *near = point->values; near < point->values + point->count; near++) {
        const Observation *observation = &interpreter->interface->observations[near->observation];
        BtqValue value = observation_sanitize(observation, interpreter->inputs[near->observation]);
        float seen = observation->type == TYPE_FLOAT ? value.real : (float)value.integer;
        sum += fabsf(seen - (float)near->value) / task->numbers[near->observation];
    }
    return point->count == 0 ? 0 : sum / (float)point->count;
}

static int32_t pick_nearest(const Interpreter *interpreter, const Task *task)
{
    const NearPoint *points = task->node->points;
    int32_t pick = NO_CHILD;
    for (int32_t i = 0; i < task->child_count; i++) {
        if (!task->children[i].is_finished &&
            (pick == NO_CHILD ||
             distance(interpreter, task, &points[i]) < distance(interpreter, task, &points[pick])))
            pick = i;
    }
    return pick;
}

/* `random` and `nearest`. */
static BtqStatus tick_by_pick(Interpreter *interpreter, Task *task)
{
    int32_t roll = 0;
    for (int32_t pick = task->current;; pick = NO_CHILD) {
        if (pick == NO_CHILD)
            pick = task->node->kind == NODE_RANDOM ? pick_at_random(interpreter, task, ++roll)
                                                   : pick_nearest(interpreter, task);
        if (pick == NO_CHILD)
            return BTQ_FAILURE;
        BtqStatus status = tick(interpreter, &task->children[pick]);
        if (status != BTQ_FAILURE)
            return status == BTQ_RUNNING ? stop_at(interpreter, task, pick) : status;
        task->children[pick].is_finished = true;
    }
}

static BtqStatus tick_attempts(Interpreter *interpreter, Task *task, BtqStatus counted)
{
    if (task->node->number < 1)
        return counted;
    BtqStatus status = tick(interpreter, task->children);
    return status == counted && ++task->attempts < task->node->number ? BTQ_RUNNING : status;
}

/* `once` and `cooldown`. */
static BtqStatus tick_after_rest(Interpreter *interpreter, Task *task)
{
    if (task->has_succeeded &&
        (task->node->kind == NODE_ONCE || interpreter->now - task->succeeded <= task->node->number))
        return BTQ_FAILURE;
    BtqStatus status = tick(interpreter, task->children);
    if (status == BTQ_SUCCESS) {
        task->has_succeeded = true;
        task->succeeded = interpreter->now;
    }
    return status;
}

static BtqStatus tick_child_if(Interpreter *interpreter, Task *task, bool is_allowed)
{
    return is_allowed || is_committed(interpreter, task) ? tick(interpreter, task->children)
                                                         : BTQ_FAILURE;
}

static BtqStatus tick_node(Interpreter *interpreter, Task *task)
{
    const Node *node = task->node;
    switch (node->kind) {
    case NODE_ACTION:
        return tick_action(interpreter, task);
    case NODE_CHECK:
        return holds(interpreter, node->condition) ? BTQ_SUCCESS : BTQ_FAILURE;
    case NODE_WHEN:
        return tick_child_if(interpreter, task, holds(interpreter, node->condition));
    case NODE_TIMEOUT:
        return tick_child_if(interpreter, task, interpreter->now - task->started < node->number);
    case NODE_SELECTOR:
    case NODE_SEQUENCE:
    case NODE_STICKY_SELECTOR:
    case NODE_REACTIVE_SEQUENCE:
        return tick_in_order(interpreter, task);
    case NODE_PARALLEL:
        return tick_parallel(interpreter, task);
    case NODE_RANDOM:
    case NODE_NEAREST:
        return tick_by_pick(interpreter, task);
    case NODE_INVERT:
    case NODE_SUCCEED: {
        BtqStatus status = tick(interpreter, task->children);
        if (status == BTQ_SUCCESS && node->kind == NODE_INVERT)
            return BTQ_FAILURE;
        return status == BTQ_FAILURE ? BTQ_SUCCESS : status;
    }
    case NODE_REPEAT:
        return tick_attempts(interpreter, task, BTQ_SUCCESS);
    case NODE_RETRY:
        return tick_attempts(interpreter, task, BTQ_FAILURE);
    case NODE_ONCE:
    case NODE_COOLDOWN:
        return tick_after_rest(interpreter, task);
    default:
        return BTQ_FAILURE;
    }
}

/* A node that finishes halts whatever is still running in it. */
static BtqStatus tick(Interpreter *interpreter, Task *task)
{
    if (!task->is_running)
        task->started = interpreter->now;
    const InterpreterWatcher *watcher = interpreter->watcher;
    if (watcher != NULL)
        watcher->enter(watcher->user, task->node);
    BtqStatus status = tick_node(interpreter, task);
    if (watcher != NULL)
        watcher->leave(watcher->user, task->node, status);
    if (status == BTQ_RUNNING)
        task->is_running = true;
    else
        reset(interpreter, task);
    return status;
}

void interpreter_watch(Interpreter *interpreter, const InterpreterWatcher *watcher)
{
    interpreter->watcher = watcher;
}

void interpreter_seed(Interpreter *interpreter, uint32_t seed)
{
    interpreter->seed = seed;
}

BtqStatus interpreter_tick(Interpreter *interpreter, const BtqValue *inputs,
                           const BtqProgramHost *host)
{
    interpreter->inputs = inputs;
    interpreter->host = host;
    interpreter->fired = (FiredLeaf){.number = -1};
    interpreter->now++;
    BtqStatus status = tick(interpreter, &interpreter->root);
    interpreter->seed += SEED_STEP;
    return status;
}

void interpreter_abort(Interpreter *interpreter, const BtqProgramHost *host)
{
    interpreter->host = host;
    halt(interpreter, &interpreter->root);
}

void interpreter_elapse(Interpreter *interpreter, uint32_t ticks)
{
    interpreter->now += ticks;
}

FiredLeaf interpreter_leaf(const Interpreter *interpreter)
{
    return interpreter->fired;
}

static BtqStatus note_first(void *user, int32_t action, int32_t leaf)
{
    (void)leaf;
    int32_t *first = user;
    if (*first == NO_ACTION)
        *first = action;
    return BTQ_RUNNING;
}

int32_t interpret_decide(const Interface *interface, const Node *root, const BtqValue *inputs)
{
    g_autoptr(Arena) arena = arena_new();
    int32_t first = NO_ACTION;
    interpreter_tick(interpreter_new(arena, interface, root, 0), inputs,
                     &(BtqProgramHost){.run = note_first, .user = &first});
    return first;
}
