/* Runs a probe backwards. All that it remembers is the status of the last node, so what is left to
 * do at any step is three graphs, one for each status. */
#include "emit/choices.h"

enum { STATUS_COUNT = BTQ_RUNNING + 1 };

typedef struct {
    Choice *by_status[STATUS_COUNT];
} Future;

typedef struct {
    Arena *arena;
    GPtrArray *tests;
    GHashTable *results;
    bool is_stuck;
} Walk;

typedef struct {
    const Local *status;
    Future on_break;
    const Future *on_return; /* null in the probe itself */
} Scope;

static Future whatever_status(Choice *choice)
{
    return (Future){{choice, choice, choice}};
}

static Choice *result(Walk *walk, int32_t value)
{
    Choice *choice = g_hash_table_lookup(walk->results, GINT_TO_POINTER(value));
    if (choice == NULL) {
        choice = ARENA_NEW(walk->arena, Choice);
        choice->result = term_int(walk->arena, value);
        g_hash_table_insert(walk->results, GINT_TO_POINTER(value), choice);
    }
    return choice;
}

static bool reads_locals(const Term *term)
{
    for (int32_t i = 0; i < term->operand_count; i++) {
        if (reads_locals(term->operands[i]))
            return true;
    }
    return term->kind == TERM_LOCAL;
}

static Future choose(Walk *walk, const Term *test, Future yes, Future no)
{
    Future future = yes;
    for (int status = 0; status < STATUS_COUNT; status++) {
        if (yes.by_status[status] == no.by_status[status])
            continue;
        if (status > 0 && yes.by_status[status] == yes.by_status[status - 1] &&
            no.by_status[status] == no.by_status[status - 1]) {
            future.by_status[status] = future.by_status[status - 1];
            continue;
        }
        Choice *choice = future.by_status[status] = ARENA_NEW(walk->arena, Choice);
        *choice = (Choice){.test = test, .yes = yes.by_status[status], .no = no.by_status[status]};
        g_ptr_array_add(walk->tests, choice);
    }
    return future;
}

static Future walk_steps(Walk *walk, const Steps *steps, Future after, Scope scope);

static Future walk_if(Walk *walk, const Step *step, Future after, Scope scope)
{
    bool is_negated = step->term->kind == TERM_NOT;
    const Term *test = is_negated ? step->term->operands[0] : step->term;
    bool is_of_status = test->kind == TERM_WITHIN && test->operands[0]->kind == TERM_LOCAL &&
                        test->operands[0]->local == scope.status;
    /* A part that has found an action has already given its result here. */
    if (is_of_status && test->low >= PROBE_FOUND)
        return after;
    Future yes = walk_steps(walk, is_negated ? &step->otherwise : &step->body, after, scope);
    Future no = walk_steps(walk, is_negated ? &step->body : &step->otherwise, after, scope);
    if (!is_of_status) {
        walk->is_stuck |= reads_locals(test);
        return choose(walk, test, yes, no);
    }
    for (int status = MAX(test->low, 0); status <= MIN(test->high, BTQ_RUNNING); status++)
        no.by_status[status] = yes.by_status[status];
    return no;
}

/* A probe's first local is its status. */
static Future walk_routine(Walk *walk, const Routine *routine, const Future *on_return)
{
    return walk_steps(walk, &routine->body, (Future){0},
                      (Scope){.status = routine->locals, .on_return = on_return});
}

static Future walk_step(Walk *walk, const Step *step, Future after, Scope scope)
{
    const Term *term = step->term;
    switch (step->kind) {
    case STEP_COMMENT:
        return after;
    case STEP_IF:
        return walk_if(walk, step, after, scope);
    case STEP_ONCE:
        scope.on_break = after;
        return walk_steps(walk, &step->body, after, scope);
    case STEP_BREAK:
        return scope.on_break;
    case STEP_RETURN:
        if (term->kind != TERM_CONSTANT)
            return *scope.on_return;
        return whatever_status(
            result(walk, term->value.integer - (scope.on_return != NULL ? PROBE_FOUND : 0)));
    default:
        if (step->kind == STEP_SET_LOCAL && step->local == scope.status) {
            if (term->kind == TERM_CONSTANT)
                return whatever_status(after.by_status[term->value.integer]);
            if (term->kind == TERM_CALL)
                return walk_routine(walk, term->routine, &after);
        }
        walk->is_stuck = true;
        return after;
    }
}

static Future walk_steps(Walk *walk, const Steps *steps, Future after, Scope scope)
{
    g_autoptr(GPtrArray) list = g_ptr_array_new();
    for (Step *step = steps->first; step != NULL; step = step->next)
        g_ptr_array_add(list, step);
    for (guint i = list->len; i > 0 && !walk->is_stuck; i--)
        after = walk_step(walk, g_ptr_array_index(list, i - 1), after, scope);
    return after;
}

const Choices *choices_from_probe(Arena *arena, const Routine *probe)
{
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    g_autoptr(GHashTable) results = g_hash_table_new(NULL, NULL);
    Walk walk = {.arena = arena, .tests = tests, .results = results};
    Choice *root = walk_routine(&walk, probe, NULL).by_status[BTQ_FAILURE];
    if (walk.is_stuck)
        return NULL;
    root->is_reached = true;
    for (guint i = tests->len; i > 0; i--) {
        Choice *choice = g_ptr_array_index(tests, i - 1);
        if (choice->is_reached)
            choice->yes->is_reached = choice->no->is_reached = true;
    }
    const Choice **reached = ARENA_ARRAY(arena, const Choice *, tests->len);
    Choices *choices = ARENA_NEW(arena, Choices);
    *choices = (Choices){.root = root, .tests = reached};
    for (guint i = 0; i < tests->len; i++) {
        Choice *choice = g_ptr_array_index(tests, i);
        if (choice->is_reached) {
            choice->place = choices->test_count;
            reached[choices->test_count++] = choice;
        }
    }
    return choices;
}
