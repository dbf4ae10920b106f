/* Gathers the cuts that the tests make, and fills the table by following the graph for a sample of
 * each class. A test that is more than a cut, such as `x < y`, is an axis of its own. */
#include "emit/state_table.h"

#include <math.h>

enum { MOST_AXES = 18, MOST_ENTRIES = 1 << MOST_AXES, MOST_FILLING_STEPS = 20000000 };

typedef struct {
    const Term *subject; /* an input, or a test that is not a cut */
    GArray *gathered;
    Cuts cuts;
    int32_t rank; /* while the table is being filled */
    BtqValue sample;
} Axis;

struct StateTable {
    Axis axes[MOST_AXES];
    int32_t axis_count;
    Axis *by_input[OBSERVATION_LIMIT];
    bool is_too_large;
    size_t steps;
    size_t entry_count;
    int32_t *entries;
};

size_t term_operation_count(const Term *term)
{
    size_t count = 0;
    if (term->kind == TERM_CALL) {
        for (const Step *step = term->routine->body.first; step != NULL; step = step->next)
            count += step->term != NULL ? term_operation_count(step->term) : 40;
    } else if (term->kind == TERM_WITHIN) {
        count = 1 + (term->low != INT32_MIN && term->high != INT32_MAX && term->low != term->high);
    } else if (term->kind != TERM_NOT) {
        count = (size_t)MAX(term->operand_count - 1, term->kind == TERM_INPUT && term->type == TYPE_BOOL);
    }
    for (int32_t i = 0; i < term->operand_count; i++)
        count += term_operation_count(term->operands[i]);
    return count;
}

/* The input that a test cuts, or null. */
static const Term *input_cut_by(const Term *test)
{
    if (test->kind == TERM_INPUT)
        return test;
    bool is_cut = test->kind == TERM_WITHIN ||
                  ((test->kind == TERM_LESS || test->kind == TERM_LESS_EQUAL) &&
                   test->operands[1]->kind == TERM_CONSTANT && test->operands[1]->value.real < INFINITY);
    return is_cut && test->operands[0]->kind == TERM_INPUT ? test->operands[0] : NULL;
}

static Axis *find_axis(StateTable *table, const Term *subject)
{
    if (subject->kind == TERM_INPUT)
        return table->by_input[subject->number];
    for (int32_t i = 0; i < table->axis_count; i++) {
        if (table->axes[i].subject == subject)
            return &table->axes[i];
    }
    return NULL;
}

static void add_cut(StateTable *table, const Term *subject, BtqValue cut)
{
    Axis *axis = find_axis(table, subject);
    if (axis == NULL) {
        table->is_too_large |= table->axis_count == MOST_AXES;
        if (table->is_too_large)
            return;
        axis = &table->axes[table->axis_count++];
        *axis = (Axis){.subject = subject, .gathered = g_array_new(FALSE, FALSE, sizeof cut)};
        if (subject->kind == TERM_INPUT)
            table->by_input[subject->number] = axis;
    }
    g_array_append_val(axis->gathered, cut);
}

static bool is_logic(const Term *test)
{
    return test->kind == TERM_NOT || test->kind == TERM_AND || test->kind == TERM_OR;
}

static void gather_cuts(StateTable *table, const Term *test)
{
    const Term *input = input_cut_by(test);
    if (is_logic(test)) {
        for (int32_t i = 0; i < test->operand_count; i++)
            gather_cuts(table, test->operands[i]);
    } else if (input == NULL || input == test) {
        add_cut(table, test, (BtqValue){1});
    } else if (test->kind == TERM_WITHIN) {
        if (test->low != INT32_MIN)
            add_cut(table, input, (BtqValue){test->low});
        if (test->high != INT32_MAX)
            add_cut(table, input, (BtqValue){test->high + 1});
    } else {
        float edge = test->operands[1]->value.real;
        add_cut(table, input,
                (BtqValue){.real = test->kind == TERM_LESS ? edge : nextafterf(edge, INFINITY)});
    }
}

static int compare_ints(gconstpointer left, gconstpointer right)
{
    const BtqValue *a = left;
    const BtqValue *b = right;
    return (a->integer > b->integer) - (a->integer < b->integer);
}

static int compare_floats(gconstpointer left, gconstpointer right)
{
    const BtqValue *a = left;
    const BtqValue *b = right;
    return (a->real > b->real) - (a->real < b->real);
}

static void sort_cuts(Arena *arena, Axis *axis)
{
    g_autoptr(GArray) gathered = g_steal_pointer(&axis->gathered);
    GCompareFunc compare = axis->subject->type == TYPE_FLOAT ? compare_floats : compare_ints;
    g_array_sort(gathered, compare);
    BtqValue *values = arena_copy(arena, gathered->data, gathered->len, sizeof(BtqValue));
    int32_t count = 1;
    for (guint i = 1; i < gathered->len; i++) {
        if (compare(&values[i], &values[count - 1]) != 0)
            values[count++] = values[i];
    }
    axis->cuts = (Cuts){axis->subject, values, count};
}

static bool holds(StateTable *table, const Term *test)
{
    table->steps++;
    if (test->kind == TERM_NOT)
        return !holds(table, test->operands[0]);
    if (is_logic(test)) {
        bool decider = test->kind == TERM_OR;
        for (int32_t i = 0; i < test->operand_count; i++) {
            if (holds(table, test->operands[i]) == decider)
                return decider;
        }
        return !decider;
    }
    const Term *input = input_cut_by(test);
    if (input == NULL || input == test)
        return find_axis(table, test)->rank != 0;
    BtqValue sample = find_axis(table, input)->sample;
    if (test->kind == TERM_WITHIN)
        return sample.integer >= test->low && sample.integer <= test->high;
    float edge = test->operands[1]->value.real;
    return test->kind == TERM_LESS ? sample.real < edge : sample.real <= edge;
}

static void set_rank(Axis *axis, int32_t rank)
{
    axis->rank = rank;
    if (rank > 0)
        axis->sample = axis->cuts.values[rank - 1];
    else if (axis->subject->type == TYPE_FLOAT)
        axis->sample.real = -INFINITY;
    else
        axis->sample.integer = INT32_MIN;
}

/* The first axis is the least significant digit of an index. */
static bool fill(StateTable *table, const Choice *root)
{
    for (int32_t i = 0; i < table->axis_count; i++)
        set_rank(&table->axes[i], 0);
    for (size_t entry = 0; entry < table->entry_count; entry++) {
        const Choice *choice = root;
        while (choice->test != NULL)
            choice = holds(table, choice->test) ? choice->yes : choice->no;
        table->entries[entry] = choice->result->value.integer;
        if (table->steps > MOST_FILLING_STEPS)
            return false;
        for (Axis *axis = table->axes; axis < table->axes + table->axis_count; axis++) {
            set_rank(axis, (axis->rank + 1) % (axis->cuts.count + 1));
            if (axis->rank != 0)
                break;
        }
    }
    return true;
}

const StateTable *state_table_new(Arena *arena, const Choices *choices)
{
    StateTable *table = ARENA_NEW(arena, StateTable);
    for (size_t i = 0; i < choices->test_count && !table->is_too_large; i++)
        gather_cuts(table, choices->tests[i]->test);
    double entry_count = 1;
    for (int32_t i = 0; i < table->axis_count; i++) {
        sort_cuts(arena, &table->axes[i]);
        entry_count *= table->axes[i].cuts.count + 1;
    }
    /* A small tree is not worth a large table: the game needs the cache too. */
    double most_entries = MIN(MOST_ENTRIES, 16.0 * (double)choices->test_count * (double)choices->test_count + 512);
    if (table->is_too_large || entry_count > most_entries)
        return NULL;
    table->entry_count = (size_t)entry_count;
    table->entries = ARENA_ARRAY(arena, int32_t, table->entry_count);
    return fill(table, choices->root) ? table : NULL;
}

Cost state_table_cost(const StateTable *table)
{
    Cost cost = {.look_ups = 1};
    for (const Axis *axis = table->axes; axis < table->axes + table->axis_count; axis++) {
        Cost ranking = cuts_cost(&axis->cuts);
        cost.operations += 1 + ranking.operations;
        cost.look_ups += ranking.look_ups;
        if (axis->subject->kind != TERM_INPUT)
            cost.operations += term_operation_count(axis->subject);
    }
    return cost;
}

const Term *state_table_look_up(Vocabulary *vocabulary, Cursor at, const StateTable *table)
{
    Arena *arena = at.arena;
    const Term *index = term_int(arena, 0);
    int32_t stride = 1;
    for (const Axis *axis = table->axes; axis < table->axes + table->axis_count; axis++) {
        const Term *digit = term_binary(arena, TERM_MULTIPLY, cuts_rank(vocabulary, at, &axis->cuts),
                                        term_int(arena, stride));
        index = build_let(at, "state", term_binary(arena, TERM_ADD, index, digit));
        stride *= axis->cuts.count + 1;
    }
    return term_table(arena, "by_state", table->entries, table->entry_count, index);
}
